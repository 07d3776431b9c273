#include "table/spelled-date.h"

enum {
    FIRST_SHORT_YEAR = 69, /* of the 1900s */
    LONGEST_TIME_TAIL = 24 /* seconds, their fraction and a zone */
};

static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

typedef struct {
    const char *at, *end;
} Cursor;

/* One of the three parts of a date. A month's name has no digits. */
typedef struct {
    int value;
    int digits;
} Part;

static char take_one_of(Cursor *cursor, const char *characters)
{
    for (; cursor->at < cursor->end && *characters; characters++)
        if (*cursor->at == *characters)
            return *cursor->at++;
    return 0;
}

static gboolean take_word(Cursor *cursor, const char *word)
{
    gsize length = strlen(word);
    if ((gsize)(cursor->end - cursor->at) < length || g_ascii_strncasecmp(cursor->at, word, length) != 0)
        return FALSE;
    cursor->at += length;
    return TRUE;
}

static gboolean take_spaces(Cursor *cursor)
{
    const char *start = cursor->at;
    while (take_one_of(cursor, " ") || (cursor->at < cursor->end && (guint8)*cursor->at >= 0x80 &&
                                        (take_word(cursor, "\u00a0") || take_word(cursor, "\u202f"))))
        continue;
    return cursor->at > start;
}

static Part take_digits(Cursor *cursor)
{
    Part part = {0};
    for (; part.digits < 5 && cursor->at < cursor->end && g_ascii_isdigit(*cursor->at); part.digits++)
        part.value = part.value * 10 + *cursor->at++ - '0';
    return part;
}

/* The number, from 1, of the name that comes next, whole or cut to three or four letters; or 0. */
static int take_name(Cursor *cursor, const char *const *names)
{
    gsize length = 0;
    while (cursor->at + length < cursor->end && g_ascii_isalpha(cursor->at[length]))
        length++;
    for (int i = 0; length >= 3 && names[i]; i++) {
        if ((*cursor->at | 0x20) == names[i][0] && g_ascii_strncasecmp(cursor->at, names[i], length) == 0 &&
            (length <= 4 || !names[i][length])) {
            cursor->at += length;
            return i + 1;
        }
    }
    return 0;
}

static inline gboolean starts_one_of(const char *letters, const char *const *names)
{
    gboolean found = FALSE;
#pragma GCC unroll 12
    for (; *names; names++)
        found |= (((letters[0] ^ (*names)[0]) | (letters[1] ^ (*names)[1]) | (letters[2] ^ (*names)[2])) &
                  ~0x20) == 0;
    return found;
}

gboolean rf_spelled_date_may_start(const char *letters)
{
    return starts_one_of(letters, months) || starts_one_of(letters, weekdays);
}

static gboolean take_part(Cursor *cursor, Part *part)
{
    *part = take_digits(cursor);
    if (!part->digits)
        part->value = take_name(cursor, months);
    return part->digits || part->value;
}

/* What is between two parts, as its first character that is not a space; 0 if nothing is. */
static char take_gap(Cursor *cursor)
{
    char gap = take_one_of(cursor, "/-.,");
    if (!gap && (take_word(cursor, "st") || take_word(cursor, "nd") || take_word(cursor, "rd") ||
                 take_word(cursor, "th")))
        gap = take_one_of(cursor, ",");
    return (char)(take_spaces(cursor) && !gap ? ' ' : gap);
}

static gboolean is_short(Part part)
{
    return part.digits == 1 || part.digits == 2;
}

/* 0, which is in no date, if the part is no year. */
static int year_of(Part part)
{
    if (part.digits == 2)
        return part.value + (part.value >= FIRST_SHORT_YEAR ? 1900 : 2000);
    return part.digits == 4 && part.value >= 1000 ? part.value : 0;
}

static gboolean take_date(Cursor *cursor, RfDate *dmy, RfDate *mdy, RfSpelledDate *date)
{
    Part parts[3];
    char gaps[2];
    for (int i = 0; i < 3; i++) {
        if (!take_part(cursor, &parts[i]))
            return FALSE;
        if (i < 2)
            gaps[i] = take_gap(cursor);
    }
    gboolean named = !parts[0].digits || !parts[1].digits;
    if (named ? (!gaps[0] || !gaps[1]) && parts[2].digits != 4
              : gaps[0] != gaps[1] || gaps[0] == ' ' || gaps[0] == ',' || !gaps[0])
        return FALSE;

    if (parts[0].digits == 4 && parts[1].digits <= 2 && is_short(parts[2])) {
        *dmy = *mdy = (RfDate){year_of(parts[0]), parts[1].value, parts[2].value};
        return TRUE;
    }
    if (parts[0].digits > 2 || parts[1].digits > 2 || (!parts[0].digits && !parts[1].digits))
        return FALSE;
    *dmy = (RfDate){year_of(parts[2]), parts[1].value, parts[0].value};
    *mdy = (RfDate){dmy->year, dmy->day, dmy->month};
    if (named)
        *dmy = *mdy = parts[0].digits ? *dmy : *mdy;
    if (named || parts[2].digits == 4)
        return TRUE;
    date->year_first = (RfDate){year_of(parts[0]), parts[1].value, parts[2].value};
    date->needs_setting = gaps[0] == '-';
    /* 1.2.10 is a version. */
    return gaps[0] == '/' || (parts[0].digits == 2 && parts[1].digits == 2);
}

/* Takes AM or PM off the end, and gives the hours that it adds; or -1. */
static int cut_half_day(Cursor *cursor)
{
    static const char *const endings[] = {"am", "pm", "a.m.", "p.m."};
    for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
        gssize length = (gssize)strlen(endings[i]);
        if (cursor->end - cursor->at >= length &&
            take_word(&(Cursor){cursor->end - length, cursor->end}, endings[i])) {
            cursor->end -= length;
            return (int)i % 2 * 12;
        }
    }
    return -1;
}

/* Reads all the rest as a time on 1970-01-01, by spelling it for rf_datetime_read(). */
static gboolean read_time(Cursor cursor, gint64 *instant, gint32 *detail)
{
    take_one_of(&cursor, ",");
    if (!take_spaces(&cursor) && !take_one_of(&cursor, "T"))
        return FALSE;
    int half_day = cut_half_day(&cursor);
    Part hour = take_digits(&cursor);
    if (!is_short(hour) || (half_day >= 0 && (hour.value < 1 || hour.value > 12)))
        return FALSE;
    if (half_day >= 0)
        hour.value = hour.value % 12 + half_day;

    char plain[16 + LONGEST_TIME_TAIL] = "1970-01-01 ";
    char *to = plain + strlen(plain);
    *to++ = (char)('0' + hour.value / 10);
    *to++ = (char)('0' + hour.value % 10);
    if (cursor.end - cursor.at > LONGEST_TIME_TAIL)
        return FALSE;
    if (half_day >= 0 && !take_one_of(&(Cursor){cursor.at, cursor.end}, ":"))
        to = g_stpcpy(to, ":00");
    for (char next; (next = take_one_of(&cursor, "0123456789:.,"));)
        *to++ = (char)(next == ',' ? '.' : next);
    take_spaces(&cursor);
    if (take_word(&cursor, "UTC") || take_word(&cursor, "GMT"))
        to = cursor.at == cursor.end ? g_stpcpy(to, "Z") : to;
    to = mempcpy(to, cursor.at, (gsize)(cursor.end - cursor.at));
    return rf_datetime_read((RfText){plain, (gsize)(to - plain)}, instant, detail);
}

static RfValue value_on(RfDate day, RfType type, gint64 time, gint32 detail)
{
    if (!rf_date_is_valid(day))
        return (RfValue){type, RF_MISMATCHED, 0, 0, RF_NO_TEXT};
    return rf_value_of(type, rf_date_to_days(day) * (type == RF_TYPE_DATE ? 1 : RF_DAY) + time, detail);
}

gboolean rf_spelled_date_read(RfText text, RfSpelledDate *date)
{
    Cursor cursor = {text.bytes, text.bytes + text.length};
    if (take_name(&cursor, weekdays) && !take_gap(&cursor))
        return FALSE;
    RfDate dmy, mdy;
    gint64 time = 0;
    gint32 detail = 0;
    *date = (RfSpelledDate){0};
    if (!take_date(&cursor, &dmy, &mdy, date))
        return FALSE;
    date->type = cursor.at < cursor.end ? RF_TYPE_DATETIME : RF_TYPE_DATE;
    if (date->type == RF_TYPE_DATETIME && !read_time(cursor, &time, &detail))
        return FALSE;
    date->dmy = value_on(dmy, date->type, time, detail);
    date->mdy = value_on(mdy, date->type, time, detail);
    return date->dmy.state == RF_VALID || date->mdy.state == RF_VALID;
}
