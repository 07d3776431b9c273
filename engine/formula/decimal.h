#pragma once

#include "table/number.h"

/* Decimal arithmetic: exact up to 18 significant digits and RF_NUMBER_MAX_SCALE places, and rounded half to
 * even beyond. Whatever returns a gboolean returns FALSE for a result beyond 1e308. */

#define RF_COEFFICIENT_LIMIT G_GINT64_CONSTANT(1000000000000000000)
/* Of square roots, logarithms and the like. */
#define RF_INEXACT_DIGITS 15

static inline gboolean rf_coefficient_fits(gint64 coefficient)
{
    return (guint64)coefficient + (RF_COEFFICIENT_LIMIT - 1) < 2 * (guint64)RF_COEFFICIENT_LIMIT - 1;
}

static inline RfNumber rf_decimal_negate(RfNumber number)
{
    return (RfNumber){-number.coefficient, number.scale};
}

/* The number nearest to coefficient / 10^scale that has at most `digits` digits. `inexact` says that the true
 * magnitude is a little larger; the coefficient must then have a digit to spare. */
gboolean rf_decimal_make(__int128 coefficient, gint64 scale, gboolean inexact, int digits, RfNumber *result);

gboolean rf_decimal_add(RfNumber a, RfNumber b, RfNumber *result);
gboolean rf_decimal_subtract(RfNumber a, RfNumber b, RfNumber *result);
gboolean rf_decimal_multiply(RfNumber a, RfNumber b, RfNumber *result);
/* For both, `b` is not zero. A quotient has no needless zeros; a remainder has the sign of `a`. */
gboolean rf_decimal_divide(RfNumber a, RfNumber b, RfNumber *result);
gboolean rf_decimal_remainder(RfNumber a, RfNumber b, RfNumber *result);

typedef enum {
    RF_ROUND_NEAREST, /* halves away from zero */
    RF_ROUND_FLOOR,
    RF_ROUND_CEILING,
} RfRounding;

/* To `places` decimal places (negative: to tens, hundreds and so on), adding zeros as far as 18 digits go. */
gboolean rf_decimal_round(RfNumber number, int places, RfRounding rounding, RfNumber *result);

/* Without the zeros that end its fraction. */
RfNumber rf_decimal_reduce(RfNumber number);

/* FALSE unless the number is whole and has at most 18 digits. */
gboolean rf_decimal_to_integer(RfNumber number, gint64 *integer);

/* To 15 digits, without needless zeros. `number` is not negative. */
RfNumber rf_decimal_sqrt(RfNumber number);

/* An exact total of any numbers. Starts zeroed, and may be moved with memcpy(). */
typedef struct {
    /* The total is coefficient / 10^scale + wide. Only rf_sum_add() takes the coefficient past 2^126, and it
     * would need 2^66 calls to overflow it. */
    __int128 coefficient __attribute__((packed, aligned(8)));
    gint32 scale;
    struct RfWide *wide; /* NULL until the coefficient is not enough; then a few hundred bytes at most */
} RfSum;

void rf_sum_add_scaled(RfSum *sum, __int128 coefficient, gint32 scale);

static inline void rf_sum_add(RfSum *sum, RfNumber number)
{
    if (G_LIKELY(number.scale == sum->scale))
        sum->coefficient += number.coefficient;
    else
        rf_sum_add_scaled(sum, number.coefficient, number.scale);
}

/* Whether a product of two coefficients can be added without taking the sum past 2^126. */
static inline gboolean rf_sum_has_room(const RfSum *sum)
{
    return (guint64)(sum->coefficient >> 64) + (G_GUINT64_CONSTANT(1) << 61) < G_GUINT64_CONSTANT(1) << 62;
}

/* For loops over numbers of mixed scales. Both change nothing and return FALSE in the rare other cases. */
static inline gboolean rf_sum_add_quickly(RfSum *sum, RfNumber number)
{
    guint gap = (guint)(sum->scale - number.scale);
    if (G_UNLIKELY(gap > RF_NUMBER_DIGITS || !rf_sum_has_room(sum)))
        return FALSE;
    sum->coefficient += (__int128)number.coefficient * rf_powers_of_ten[gap];
    return TRUE;
}

static inline gboolean rf_sum_add_square_quickly(RfSum *sum, RfNumber number)
{
    guint gap = (guint)(sum->scale - 2 * number.scale);
    gint64 aligned = 0;
    if (G_UNLIKELY(gap > RF_NUMBER_DIGITS || !rf_sum_has_room(sum) ||
                   __builtin_mul_overflow(number.coefficient, rf_powers_of_ten[gap], &aligned)))
        return FALSE;
    sum->coefficient += (__int128)aligned * number.coefficient;
    return TRUE;
}

void rf_sum_add_square(RfSum *sum, RfNumber number);
/* The same two for a number of over 18 digits, given as the text that its cell keeps. */
void rf_sum_add_digits(RfSum *sum, RfText digits);
void rf_sum_add_digits_square(RfSum *sum, RfText digits);

/* None of these changes the sum, and each rounds once. */
gboolean rf_sum_total(const RfSum *sum, RfNumber *result);
/* `count` is at least 1. */
gboolean rf_sum_mean(const RfSum *sum, guint64 count, RfNumber *result);
/* The sample standard deviation, to 15 digits. `count` is at least 2. */
gboolean rf_sum_deviation(const RfSum *sum, const RfSum *squares, guint64 count, RfNumber *result);

void rf_sum_clear(RfSum *sum);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfSum, rf_sum_clear)
