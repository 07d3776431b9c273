#include "formula/decimal.h"

#include <math.h>

typedef unsigned __int128 Magnitude;

/* The most digits that a signed 128-bit number always holds. */
#define ROOM 38
#define LARGEST_EXPONENT 308

#define TEN_TO_THE_13 ((Magnitude)10000000000000)
#define THIRTEEN_POWERS(first) \
    (first), (first)*10, (first)*100, (first)*1000, (first)*10000, (first)*100000, (first)*1000000, \
        (first)*10000000, (first)*100000000, (first)*1000000000, (first)*10000000000, (first)*100000000000, \
        (first)*1000000000000

static inline Magnitude power_of_ten(int exponent)
{
    static const Magnitude powers[ROOM + 1] = {THIRTEEN_POWERS((Magnitude)1), THIRTEEN_POWERS(TEN_TO_THE_13),
                                               THIRTEEN_POWERS(TEN_TO_THE_13 * TEN_TO_THE_13)};
    return powers[exponent];
}

static inline int count_digits(Magnitude magnitude)
{
    guint64 high = (guint64)(magnitude >> 64);
    int bits = (high ? 128 : 64) - __builtin_clzll(high ? high : (guint64)magnitude | 1);
    int estimate = (bits * 1233) >> 12;
    return estimate + (magnitude >= power_of_ten(estimate));
}

static inline guint64 magnitude_of(RfNumber number)
{
    return (guint64)ABS(number.coefficient);
}

/* The result fits. */
static inline guint64 divide(Magnitude dividend, Magnitude divisor)
{
#ifdef __x86_64__
    /* The compiler, which does not know that it fits, would call a function. */
    if (G_LIKELY(divisor >> 64 == 0)) {
        guint64 low = (guint64)dividend, high = (guint64)(dividend >> 64);
        __asm__ volatile("divq %2" : "+a"(low), "+d"(high) : "r"((guint64)divisor) : "cc");
        return low;
    }
#endif
    return (guint64)(dividend / divisor);
}

/* Half to even, without a branch that could only guess. The result fits. */
static inline guint64 divide_rounding(Magnitude dividend, Magnitude divisor, gboolean inexact)
{
    guint64 kept = divide(dividend, divisor);
    return kept + ((dividend - kept * divisor) * 2 + ((kept | (inexact != 0)) & 1) > divisor);
}

static inline gint64 with_sign(guint64 magnitude, gboolean negative)
{
    return (gint64)((magnitude ^ -(guint64)negative) + (guint64)negative);
}

gboolean rf_decimal_make(__int128 coefficient, gint64 scale, gboolean inexact, int digits, RfNumber *result)
{
    Magnitude sign = (Magnitude)(coefficient >> 127);
    Magnitude magnitude = ((Magnitude)coefficient ^ sign) - sign;
    gint64 excess = MAX(count_digits(magnitude) - digits, scale - RF_NUMBER_MAX_SCALE);
    guint64 kept = (guint64)magnitude;
    if (excess > 0) {
        kept = excess > ROOM ? 0 : divide_rounding(magnitude, power_of_ten((int)excess), inexact);
        scale -= excess;
        if (kept == (guint64)rf_powers_of_ten[digits]) {
            kept /= 10;
            scale--;
        }
    }
    if (G_UNLIKELY(scale < 0)) {
        gint64 zeros = MIN(-scale, RF_NUMBER_DIGITS - rf_count_digits(kept));
        kept *= (guint64)rf_powers_of_ten[zeros];
        scale = kept ? scale + zeros : 0;
        gint64 exponent = RF_NUMBER_DIGITS - 1 - scale;
        if (exponent > LARGEST_EXPONENT || (exponent == LARGEST_EXPONENT && kept > RF_COEFFICIENT_LIMIT / 10))
            return FALSE;
    }
    *result = (RfNumber){with_sign(kept, coefficient < 0), (gint32)scale};
    return TRUE;
}

static inline gboolean make_exact(__int128 coefficient, gint64 scale, RfNumber *result)
{
    if (G_LIKELY(coefficient > -RF_COEFFICIENT_LIMIT && coefficient < RF_COEFFICIENT_LIMIT && scale >= 0 &&
                 scale <= RF_NUMBER_MAX_SCALE)) {
        *result = (RfNumber){(gint64)coefficient, (gint32)scale};
        return TRUE;
    }
    return rf_decimal_make(coefficient, scale, FALSE, RF_NUMBER_DIGITS, result);
}

gboolean rf_decimal_add(RfNumber a, RfNumber b, RfNumber *result)
{
    int scale = MAX(a.scale, b.scale);
    if (G_LIKELY(scale - MIN(a.scale, b.scale) <= RF_NUMBER_DIGITS))
        return make_exact((__int128)a.coefficient * rf_powers_of_ten[scale - a.scale] +
                              (__int128)b.coefficient * rf_powers_of_ten[scale - b.scale],
                          scale, result);
    RfNumber coarse = a.scale < b.scale ? a : b;
    RfNumber fine = a.scale < b.scale ? b : a;
    if (coarse.coefficient == 0) {
        *result = fine;
        return TRUE;
    }
    int gap = fine.scale - coarse.scale;
    int shift = MIN(gap, ROOM - rf_count_digits(magnitude_of(coarse)));
    __int128 sum = coarse.coefficient * (__int128)power_of_ten(shift);
    /* Where the two cannot be aligned, the fine one is too small to change the 18th digit. */
    if (shift == gap)
        sum += fine.coefficient;
    return make_exact(sum, coarse.scale + shift, result);
}

gboolean rf_decimal_subtract(RfNumber a, RfNumber b, RfNumber *result)
{
    return rf_decimal_add(a, rf_decimal_negate(b), result);
}

gboolean rf_decimal_multiply(RfNumber a, RfNumber b, RfNumber *result)
{
    return make_exact((__int128)a.coefficient * b.coefficient, a.scale + b.scale, result);
}

static inline void drop_zeros(RfNumber *number, int count, gint64 unit)
{
    if (number->scale >= count && number->coefficient % unit == 0) {
        number->coefficient /= unit;
        number->scale -= count;
    }
}

G_ALWAYS_INLINE static inline RfNumber reduce(RfNumber number)
{
    if (number.coefficient == 0)
        return (RfNumber){0, 0};
    if (G_LIKELY(number.coefficient % 100)) {
        /* One result in ten ends in a zero, which is too many for a branch. */
        gint64 tenth = number.coefficient / 10;
        gint64 drops = (tenth * 10 == number.coefficient) & (number.scale > 0);
        return (RfNumber){number.coefficient + ((tenth - number.coefficient) & -drops),
                          number.scale - (gint32)drops};
    }
    drop_zeros(&number, 16, G_GINT64_CONSTANT(10000000000000000));
    drop_zeros(&number, 8, 100000000);
    drop_zeros(&number, 4, 10000);
    drop_zeros(&number, 2, 100);
    drop_zeros(&number, 1, 10);
    return number;
}

RfNumber rf_decimal_reduce(RfNumber number)
{
    return reduce(number);
}

gboolean rf_decimal_divide(RfNumber a, RfNumber b, RfNumber *result)
{
    guint64 magnitude = magnitude_of(a), divisor = magnitude_of(b);
    int digits = rf_count_digits(magnitude), divisor_digits = rf_count_digits(divisor);
    gboolean negative = (a.coefficient < 0) != (b.coefficient < 0);
    /* This shift gives a quotient of exactly 18 digits. */
    int shift = RF_NUMBER_DIGITS + divisor_digits - digits -
                (magnitude * (guint64)rf_powers_of_ten[RF_NUMBER_DIGITS - digits] >=
                 divisor * (guint64)rf_powers_of_ten[RF_NUMBER_DIGITS - divisor_digits]);
    int scale = a.scale - b.scale + shift;
    gboolean fits;
    if (G_LIKELY(scale <= RF_NUMBER_MAX_SCALE)) {
        guint64 quotient = divide_rounding(magnitude * power_of_ten(shift), divisor, FALSE);
        fits = make_exact(with_sign(quotient, negative), scale, result);
    } else {
        Magnitude dividend = magnitude * power_of_ten(shift);
        guint64 quotient = (guint64)(dividend / divisor);
        fits = rf_decimal_make(with_sign(quotient, negative), scale,
                               (Magnitude)quotient * divisor != dividend, RF_NUMBER_DIGITS, result);
    }
    if (!fits)
        return FALSE;
    *result = reduce(*result);
    return TRUE;
}

gboolean rf_decimal_remainder(RfNumber a, RfNumber b, RfNumber *result)
{
    guint64 rest = magnitude_of(a);
    guint64 divisor = magnitude_of(b);
    if (a.scale >= b.scale) {
        int gap = a.scale - b.scale;
        if (gap + rf_count_digits(divisor) <= RF_NUMBER_DIGITS)
            rest %= divisor * (guint64)rf_powers_of_ten[gap];
    } else {
        for (int gap = b.scale - a.scale; gap > 0; gap -= RF_NUMBER_DIGITS)
            rest = (guint64)(rest * power_of_ten(MIN(gap, RF_NUMBER_DIGITS)) % divisor);
    }
    return make_exact(a.coefficient < 0 ? -(gint64)rest : (gint64)rest, MAX(a.scale, b.scale), result);
}

gboolean rf_decimal_round(RfNumber number, int places, RfRounding rounding, RfNumber *result)
{
    gint64 excess = (gint64)number.scale - places;
    if (excess <= 0) {
        /* Zero has no digits to run out of. */
        gint64 zeros = number.coefficient ? MIN(-excess, RF_NUMBER_DIGITS) : 0;
        gint64 scale = number.coefficient ? number.scale + zeros : places;
        return make_exact(number.coefficient * (__int128)power_of_ten((int)zeros), scale, result);
    }
    guint64 unit = excess > RF_NUMBER_DIGITS ? G_MAXUINT64 : (guint64)rf_powers_of_ten[excess];
    guint64 kept = magnitude_of(number) / unit;
    guint64 rest = magnitude_of(number) % unit;
    if (rounding == RF_ROUND_NEAREST)
        kept += rest * 2 >= unit;
    else
        kept += rest && (number.coefficient < 0) == (rounding == RF_ROUND_FLOOR);
    return make_exact(number.coefficient < 0 ? -(gint64)kept : (gint64)kept, places, result);
}

gboolean rf_decimal_to_integer(RfNumber number, gint64 *integer)
{
    if (number.scale > 0)
        number = rf_decimal_reduce(number);
    *integer = number.coefficient;
    return number.scale == 0;
}

RfNumber rf_decimal_sqrt(RfNumber number)
{
    guint64 magnitude = magnitude_of(number);
    if (!magnitude)
        return (RfNumber){0, 0};
    /* A square with an even scale, whose root has just the digits that are wanted. */
    int shift = 2 * RF_INEXACT_DIGITS - rf_count_digits(magnitude);
    shift -= (number.scale + shift) & 1;
    gint64 first = rf_powers_of_ten[shift / 2], second = rf_powers_of_ten[shift - shift / 2];
    gint64 root = (gint64)(sqrt((double)number.coefficient * (double)first * (double)second) + 0.5);
    /* That is off by one at most, so what is left of the square is small, even though these products wrap. */
    gint64 rest = (gint64)(magnitude * (guint64)first * (guint64)second - (guint64)root * (guint64)root);
    root += (rest > root) - (rest <= -root);
    RfNumber result = {0};
    make_exact(root, (number.scale + shift) / 2, &result);
    return reduce(result);
}
