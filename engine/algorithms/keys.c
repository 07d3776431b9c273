#include "algorithms/keys.h"

#include "algorithms/fold.h"
#include "base/vector.h"
#include "table/calendar.h"
#include "table/number.h"

/* A key is its parts end to end. The first byte of a part is EMPTY, or MISMATCHED before the cell's text, or
 * the start of a valid cell:
 *
 *   text      each byte plus one, which UTF-8 leaves room for, then a zero; all inverted to descend
 *   number    a byte of sign and exponent, then groups of 14 digits, each with a bit for "more follow"
 *   others    a big-endian count from the middle of the range, negated to descend
 *
 * Nearly every number takes 7 bytes, which the sorter compares as one word. */
enum {
    ZERO = 0x7f,
    TINY = 0x80, /* this and VAST are followed by the exponent in full */
    UNIT = 0xbe,
    VAST = 0xfd,
    MISMATCHED = 0xfe,
    EMPTY = 0xff,
};

#define GROUP_DIGITS 14
#define GROUP_BYTES 6
/* The most that a part takes beyond the length of its cell's text. */
#define MOST_OVERHEAD (1 + 4 + 2 * GROUP_BYTES)

typedef struct {
    RfColumn *column;
    RfType type;
    gboolean descending;
    /* The column's own, which would have to be read again after every byte that is written. */
    const guint8 *states;
    const gint64 *values;
    const gint32 *details;
    const RfText *texts;
} Part;

static inline char *put_big_endian(char *to, guint64 number, guint n_bytes)
{
    guint64 bytes = GUINT64_TO_BE(number << (64 - 8 * n_bytes));
    memcpy(to, &bytes, sizeof bytes);
    return to + n_bytes;
}

static inline char *put_text(char *to, RfText text, gboolean descending)
{
    guint8 invert = descending ? 0xff : 0;
    gsize at = 0;
    do {
        RfVector bytes = (rf_vector_load(text.bytes + at) + 1) ^ invert;
        memcpy(to + at, &bytes, sizeof bytes);
        at += sizeof bytes;
    } while (at < text.length);
    to[text.length] = (char)invert;
    return to + text.length + 1;
}

/* For a number of 0.DIGITS times ten to the `exponent`. `invert` is all ones below zero. */
static inline char *put_exponent(char *to, int exponent, guint64 invert)
{
    int lead = CLAMP(UNIT + exponent, TINY, VAST);
    *to++ = (char)(invert ? 2 * ZERO - lead : lead);
    if (G_UNLIKELY(lead == TINY || lead == VAST))
        to = put_big_endian(to, ((guint32)exponent + 0x80000000U) ^ invert, 4);
    return to;
}

static inline char *put_group(char *to, guint64 digits, gboolean more, guint64 invert)
{
    return put_big_endian(to, (digits << 1 | (guint64)more) ^ invert, GROUP_BYTES);
}

static inline char *put_number(char *to, gint64 coefficient, int scale, gboolean descending)
{
    if (coefficient == 0) {
        *to = ZERO;
        return to + 1;
    }
    guint64 invert = (coefficient < 0) != descending ? G_MAXUINT64 : 0;
    guint64 magnitude = ABS(coefficient);
    int n_digits = rf_count_digits(magnitude);

    to = put_exponent(to, n_digits - scale, invert);
    if (G_LIKELY(n_digits <= GROUP_DIGITS))
        return put_group(to, magnitude * rf_powers_of_ten[GROUP_DIGITS - n_digits], FALSE, invert);

    guint64 divisor = rf_powers_of_ten[n_digits - GROUP_DIGITS];
    guint64 rest = magnitude % divisor;
    to = put_group(to, magnitude / divisor, rest != 0, invert);
    return rest ? put_group(to, rest * rf_powers_of_ten[2 * GROUP_DIGITS - n_digits], FALSE, invert) : to;
}

/* The same bytes as put_number(), from a plain decimal of any length. */
static char *put_long_number(char *to, RfText text, gboolean descending)
{
    const char *at = text.bytes;
    const char *end = at + text.length;
    const char *point = memchr(at, '.', text.length);
    guint64 invert = (*at == '-') != descending ? G_MAXUINT64 : 0;

    if (!point)
        point = end;
    while (at < end && *at < '1')
        at++;
    if (at == end)
        return put_number(to, 0, 0, descending);
    while (end[-1] < '1')
        end--;

    to = put_exponent(to, (int)(point - at) + (at > point), invert);
    while (at < end) {
        guint64 digits = 0;
        for (int i = 0; i < GROUP_DIGITS; i++) {
            at += at == point && at < end;
            digits = digits * 10 + (at < end ? *at++ - '0' : 0);
        }
        to = put_group(to, digits, at < end, invert);
    }
    return to;
}

static inline char *put_count(char *to, gint64 count, guint n_bytes, gboolean descending)
{
    guint64 middle = G_GUINT64_CONSTANT(1) << (8 * n_bytes - 1);
    return put_big_endian(to, middle + (descending ? -count : count), n_bytes);
}

G_ALWAYS_INLINE static inline char *put_cell(char *to, const Part *part, guint row, guint8 *key_state)
{
    RfState state = part->states[row];

    if (G_UNLIKELY(rf_state_is_empty(state))) {
        *key_state = RF_MISSING;
        *to = (char)EMPTY;
        return to + 1;
    }
    if (part->type == RF_TYPE_TEXT)
        return put_text(to, part->texts[row], part->descending);
    if (G_UNLIKELY(state == RF_MISMATCHED)) {
        *to = (char)MISMATCHED;
        return put_text(to + 1, part->texts[row], part->descending);
    }
    if (part->type == RF_TYPE_NUMBER) {
        if (G_UNLIKELY(part->texts && part->texts[row].length))
            return put_long_number(to, part->texts[row], part->descending);
        return put_number(to, part->values[row], part->details[row], part->descending);
    }
    if (part->type == RF_TYPE_DATETIME) {
        to = put_count(to, part->values[row], 8, part->descending);
        return put_count(to, part->details[row] & RF_NANOSECONDS_MASK, 2, part->descending);
    }
    return put_count(to, part->values[row], part->type == RF_TYPE_DATE ? 3 : 1, part->descending);
}

static Part prepare_part(RfBatch *batch, const RfKeyPart *key)
{
    gboolean written = (key->flags & RF_KEY_WRITTEN) != 0;
    RfColumn *column = written ? rf_batch_written(batch, key->column) : rf_batch_column(batch, key->column);
    RfType type = written ? RF_TYPE_TEXT : column->type;
    gboolean descending = (key->flags & RF_KEY_DESCENDING) != 0;

    if (type == RF_TYPE_TEXT && (key->flags & (RF_KEY_DICTIONARY | RF_KEY_IGNORE_CASE)))
        column = rf_fold_texts(column, (key->flags & RF_KEY_DICTIONARY) != 0);
    else
        rf_ref(column);
    return (Part){column, type, descending, column->states, column->values, column->details, column->texts};
}

static gsize most_bytes(const Part *part)
{
    const RfColumn *column = part->column;
    gsize bytes = (gsize)column->length * (part->type == RF_TYPE_TEXT ? 1 : MOST_OVERHEAD);
    for (guint row = 0; column->texts && row < column->length; row++)
        bytes += column->texts[row].length;
    return bytes;
}

/* Row by row, because each part is written in whole words that run over into the place of the next. */
G_ALWAYS_INLINE static inline char *put_keys(char *to, const Part *parts, guint n_parts, RfColumn *keys)
{
    RfText *texts = keys->texts;
    guint8 *states = keys->states;

    for (guint row = 0, n_rows = keys->length; row < n_rows; row++) {
        char *start = to;
#pragma GCC unroll 2
        for (guint i = 0; i < n_parts; i++)
            to = put_cell(to, &parts[i], row, &states[row]);
        texts[row] = (RfText){start, to - start};
    }
    return to;
}

RfColumn *rf_keys_encode(RfBatch *batch, const RfKeyPart *parts, guint n_parts)
{
    RfColumn *keys = rf_column_new(RF_TYPE_TEXT, batch->n_rows);
    g_autofree Part *prepared = g_new(Part, n_parts);
    gsize room = 0;

    for (guint i = 0; i < n_parts; i++) {
        prepared[i] = prepare_part(batch, &parts[i]);
        room += most_bytes(&prepared[i]);
    }

    char *start = rf_arena_reserve(&keys->arena, room);
    char *end;
    /* Copies of the parts that no store can alias stay in registers. */
    if (n_parts == 1)
        end = put_keys(start, (Part[]){prepared[0]}, 1, keys);
    else if (n_parts == 2)
        end = put_keys(start, (Part[]){prepared[0], prepared[1]}, 2, keys);
    else
        end = put_keys(start, prepared, n_parts, keys);
    rf_arena_keep(&keys->arena, end - start);

    for (guint i = 0; i < n_parts; i++)
        rf_unref(prepared[i].column);
    return rf_column_seal(keys);
}

static gsize number_length(const guint8 *bytes)
{
    if (bytes[0] == ZERO)
        return 1;
    gboolean negative = bytes[0] < ZERO;
    int lead = negative ? 2 * ZERO - bytes[0] : bytes[0];
    gsize length = (lead == TINY || lead == VAST ? 5 : 1) + GROUP_BYTES;
    while ((bytes[length - 1] & 1) != negative)
        length += GROUP_BYTES;
    return length;
}

RfText rf_key_take_part(RfText *key, RfType type)
{
    const guint8 *bytes = (const guint8 *)key->bytes;
    RfText part = {key->bytes, 1};
    if (bytes[0] == EMPTY)
        part.length = 1;
    else if (type == RF_TYPE_TEXT || bytes[0] == MISMATCHED)
        part.length = strnlen(key->bytes, key->length) + 1;
    else if (type == RF_TYPE_NUMBER)
        part.length = number_length(bytes);
    else if (type != RF_TYPE_BOOLEAN)
        part.length = type == RF_TYPE_DATE ? 3 : 10;
    *key = (RfText){key->bytes + part.length, key->length - part.length};
    return part;
}

const char *rf_key_part_text(RfText part, GString *scratch)
{
    g_string_set_size(scratch, part.length - 1);
    for (gsize at = 0; at < scratch->len; at++)
        scratch->str[at] = (char)((guint8)part.bytes[at] - 1);
    return scratch->str;
}

int rf_keys_find(const GArray *parts, guint column)
{
    for (guint i = 0; i < parts->len; i++)
        if (g_array_index(parts, RfKeyPart, i).column == column)
            return (int)i;
    return -1;
}

void rf_keys_need(const GArray *parts, guint8 *needed)
{
    for (guint i = 0; i < parts->len; i++)
        needed[g_array_index(parts, RfKeyPart, i).column] = TRUE;
}
