#pragma once

#include "table/plain-numbers.h"
#include "table/rule.h"

/* Between text and values, a column at a time. */

/* The text column `texts` read as `type`. Its empty cells stay empty and its mismatched ones, which only
 * written forms have, stay mismatched. */
RfColumn *rf_column_read(RfColumn *texts, RfType type, RfReading reading);

/* The same for text that is spelled by `rule`. */
RfColumn *rf_column_read_by(RfColumn *texts, const RfRule *rule);

/* Turns the text column `texts`, which is not sealed yet, into the written forms and states of what it reads
 * as. Cells that are in written form already are only checked. */
void rf_column_respell(RfColumn *texts, const RfRule *rule);

/* The written forms and states of any column's cells. */
RfColumn *rf_column_write(RfColumn *column);

/* Whether the first 16 bytes of padded `text` lie between those of `low` and `high`, wherever `bits` says. */
static inline gboolean rf_is_between(const char *text, const char low[16], const char high[16], guint bits)
{
    RfVector vector = rf_vector_load(text);
    RfVector inside = (RfVector)((vector >= rf_vector_load(low)) & (vector <= rf_vector_load(high)));
    return (rf_vector_bits(inside) & bits) == bits;
}

static inline guint rf_two_digits(const char *at)
{
    return (guint)(at[0] * 10 + at[1] - '0' * 11);
}

/* For text that has a date's shape. The 29th of February is left to the full reading. */
static inline gboolean rf_is_plain_day(const char *at)
{
    static const guint8 days[20] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return rf_two_digits(at + 8) - 1 < days[rf_two_digits(at + 5)];
}

/* A quick test that padded `text` is a valid cell of `type`, not text, in written form. It misses rare ones.
 */
static inline gboolean rf_is_written(RfText text, RfType type)
{
    static const char low[] = "1000-00-00 00:00:00";
    static const char high[] = "9999-19-39 29:59:59";
    guint point = 0;
    switch (type) {
    case RF_TYPE_NUMBER:
        return rf_is_plain_number(text, '.', &point);
    case RF_TYPE_DATE:
        return text.length == 10 && rf_is_between(text.bytes, low, high, 0x3ff) &&
               rf_is_plain_day(text.bytes);
    case RF_TYPE_DATETIME:
        return text.length == strlen(low) && rf_is_between(text.bytes, low, high, 0xffff) &&
               rf_is_between(text.bytes + 3, low + 3, high + 3, 0xffff) && rf_is_plain_day(text.bytes) &&
               rf_two_digits(text.bytes + 11) < 24;
    default:
        return rf_text_equal(text, rf_text("true")) || rf_text_equal(text, rf_text("false"));
    }
}

/* A quick way from padded 31/01/2024 or 31.01.2024 14:05:00 to a written form of the same length, in `to`
 * (RF_PADDING bytes). It misses other spellings. */
static inline gboolean rf_reorder_date(RfText text, RfType type, RfDateOrder order, char *to)
{
    const char *at = text.bytes;
    if (at[2] != at[5] || at[2] < '-' || at[2] > '/')
        return FALSE;
    guint16 day, month;
    guint32 year;
    memcpy(&day, at + (order == RF_DATE_ORDER_DMY ? 0 : 3), sizeof day);
    memcpy(&month, at + (order == RF_DATE_ORDER_DMY ? 3 : 0), sizeof month);
    memcpy(&year, at + 6, sizeof year);
    memcpy(to, &year, sizeof year);
    to[4] = to[7] = '-';
    memcpy(to + 5, &month, sizeof month);
    memcpy(to + 8, &day, sizeof day);
    memcpy(to + 10, at + 10, 16);
    return rf_is_written((RfText){to, text.length}, type);
}
