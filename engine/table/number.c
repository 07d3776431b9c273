#include "table/number.h"

enum {
    MOST_WHOLE_DIGITS = 309,
    LARGEST_EXPONENT = 9999
};

const gint64 rf_powers_of_ten[RF_NUMBER_DIGITS + 1] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
};

/* A spelled number, as the digits of `whole` and `fraction` over 10^scale. */
typedef struct {
    gboolean negative;
    gboolean code;
    RfText whole;
    RfText fraction;
    gssize first; /* of the digits, the first that is not 0 */
    gssize count;
    gssize scale;
} Spelled;

static RfText take_digits(const char **at, const char *end)
{
    const char *start = *at;
    while (*at < end && g_ascii_isdigit(**at))
        (*at)++;
    return (RfText){start, (gsize)(*at - start)};
}

static char take_one_of(const char **at, const char *end, char one, char other)
{
    return (char)(*at < end && (**at == one || **at == other) ? *(*at)++ : 0);
}

/* 0 outside the digits that were spelled. */
static int digit_at(const Spelled *spelled, gssize index)
{
    gssize in_fraction = index - (gssize)spelled->whole.length;
    if (index < 0 || index >= spelled->count)
        return 0;
    return (in_fraction < 0 ? spelled->whole.bytes[index] : spelled->fraction.bytes[in_fraction]) - '0';
}

static gboolean split(RfText text, Spelled *spelled)
{
    const char *at = text.bytes;
    const char *end = at + text.length;
    char sign = take_one_of(&at, end, '+', '-');
    spelled->negative = sign == '-';
    spelled->whole = take_digits(&at, end);
    gboolean point = take_one_of(&at, end, '.', '.') != 0;
    spelled->fraction = take_digits(&at, end);
    spelled->count = (gssize)(spelled->whole.length + spelled->fraction.length);
    spelled->scale = (gssize)spelled->fraction.length;
    if (!spelled->count)
        return FALSE;
    spelled->code = !point && (sign == '+' || spelled->count > RF_NUMBER_DIGITS ||
                               (spelled->count > 1 && spelled->whole.bytes[0] == '0'));
    if (take_one_of(&at, end, 'e', 'E')) {
        sign = take_one_of(&at, end, '+', '-');
        RfText digits = take_digits(&at, end);
        gssize exponent = 0;
        for (gsize i = 0; i < digits.length && exponent <= LARGEST_EXPONENT; i++)
            exponent = exponent * 10 + digits.bytes[i] - '0';
        if (!digits.length || exponent > LARGEST_EXPONENT)
            return FALSE;
        spelled->scale += sign == '-' ? exponent : -exponent;
        spelled->code = !point && !sign;
    }
    for (spelled->first = 0; spelled->first < spelled->count && !digit_at(spelled, spelled->first);)
        spelled->first++;
    if (spelled->first == spelled->count) {
        spelled->negative = FALSE;
        spelled->scale = MAX(spelled->scale, 0);
    }
    return at == end;
}

RfNumberSpelling rf_number_read(RfText text, RfNumber *number)
{
    Spelled spelled;
    if (!split(text, &spelled))
        return RF_NUMBER_NONE;

    /* The coefficient is the digits before `end`: all down to the units or the last place, if they fit. */
    gssize point = spelled.count - spelled.scale;
    gssize end = MIN(point + CLAMP(spelled.scale, 0, RF_NUMBER_MAX_SCALE), spelled.first + RF_NUMBER_DIGITS);
    gint64 coefficient = 0;
    for (gssize i = spelled.first; i < end; i++)
        coefficient = coefficient * 10 + digit_at(&spelled, i);

    int next = digit_at(&spelled, end);
    gboolean more = FALSE;
    for (gssize i = MAX(end + 1, 0); i < spelled.count && !more; i++)
        more = digit_at(&spelled, i) != 0;
    gboolean rounded = next || more || (end < spelled.count && spelled.scale > 0);
    coefficient += next > 5 || (next == 5 && (more || coefficient % 2));
    gssize scale = end - point;
    if (coefficient == rf_powers_of_ten[RF_NUMBER_DIGITS]) {
        coefficient /= 10;
        scale--;
    }
    gssize whole_digits = rf_count_digits((guint64)coefficient) - scale;
    if (whole_digits > MOST_WHOLE_DIGITS ||
        (whole_digits == MOST_WHOLE_DIGITS && coefficient > rf_powers_of_ten[RF_NUMBER_DIGITS - 1]))
        return RF_NUMBER_NONE;

    *number = (RfNumber){spelled.negative ? -coefficient : coefficient, (gint32)scale};
    return RF_NUMBER_READ | (spelled.code ? RF_NUMBER_CODE : 0) | (rounded ? RF_NUMBER_ROUNDED : 0);
}

RfText rf_number_respell(RfText text, RfArena *arena)
{
    Spelled spelled;
    if (!split(text, &spelled))
        g_return_val_if_reached(RF_NO_TEXT);
    gssize point = spelled.count - spelled.scale;
    gssize start = MIN(spelled.first, point - 1);
    gssize end = MAX(spelled.count, point);
    char *to = rf_arena_reserve(arena, (gsize)(end - start) + 2);
    gsize length = 0;
    if (spelled.negative)
        to[length++] = '-';
    for (gssize i = start; i < end; i++) {
        if (i == point)
            to[length++] = '.';
        to[length++] = (char)('0' + digit_at(&spelled, i));
    }
    return rf_arena_keep(arena, length);
}
