#include "formula/wide.h"

#include <float.h>
#include <math.h>

#define COEFFICIENT_BOUND ((__int128)1 << 126)

static void add_wide(RfSum *sum, const RfWide *addend)
{
    if (!sum->wide) {
        sum->wide = g_new(RfWide, 1);
        rf_wide_init(sum->wide, 0, 0);
    }
    rf_wide_add(sum->wide, addend);
}

/* Multiplies by 10^count, if that is positive. FALSE on overflow. */
static gboolean append_zeros(__int128 *coefficient, int count)
{
    for (; count > 0; count -= RF_NUMBER_DIGITS)
        if (__builtin_mul_overflow(*coefficient, rf_powers_of_ten[MIN(count, RF_NUMBER_DIGITS)], coefficient))
            return FALSE;
    return TRUE;
}

void rf_sum_add_scaled(RfSum *sum, __int128 coefficient, gint32 scale)
{
    __int128 total = sum->coefficient;
    __int128 aligned = coefficient;
    if (append_zeros(&total, scale - sum->scale) && append_zeros(&aligned, sum->scale - scale) &&
        !__builtin_add_overflow(total, aligned, &total) && total > -COEFFICIENT_BOUND &&
        total < COEFFICIENT_BOUND) {
        sum->coefficient = total;
        sum->scale = MAX(sum->scale, scale);
        return;
    }
    g_auto(RfWide) earlier;
    rf_wide_init(&earlier, sum->coefficient, sum->scale);
    add_wide(sum, &earlier);
    sum->coefficient = coefficient;
    sum->scale = scale;
}

void rf_sum_add_square(RfSum *sum, RfNumber number)
{
    rf_sum_add_scaled(sum, (__int128)number.coefficient * number.coefficient, 2 * number.scale);
}

static void add_power_of_digits(RfSum *sum, RfText digits, guint exponent)
{
    g_auto(RfWide) addend;
    rf_wide_init_digits(&addend, digits);
    rf_wide_power(&addend, exponent);
    add_wide(sum, &addend);
}

void rf_sum_add_digits(RfSum *sum, RfText digits)
{
    add_power_of_digits(sum, digits, 1);
}

void rf_sum_add_digits_square(RfSum *sum, RfText digits)
{
    add_power_of_digits(sum, digits, 2);
}

static void init_total(RfWide *total, const RfSum *sum)
{
    rf_wide_init(total, sum->coefficient, sum->scale);
    if (sum->wide)
        rf_wide_add(total, sum->wide);
}

gboolean rf_sum_total(const RfSum *sum, RfNumber *result)
{
    if (!sum->wide)
        return rf_decimal_make(sum->coefficient, sum->scale, FALSE, RF_NUMBER_DIGITS, result);
    g_auto(RfWide) total;
    init_total(&total, sum);
    return rf_wide_to_number(&total, result);
}

gboolean rf_sum_mean(const RfSum *sum, guint64 count, RfNumber *result)
{
    if (!sum->wide && sum->coefficient > -RF_COEFFICIENT_LIMIT && sum->coefficient < RF_COEFFICIENT_LIMIT &&
        count < RF_COEFFICIENT_LIMIT)
        return rf_decimal_divide((RfNumber){(gint64)sum->coefficient, sum->scale},
                                 (RfNumber){(gint64)count, 0}, result);
    g_auto(RfWide) total;
    g_auto(RfWide) divisor;
    init_total(&total, sum);
    rf_wide_init(&divisor, count, 0);
    return rf_wide_quotient(&total, &divisor, result);
}

/* Extended precision mostly settles all 15 digits. FALSE where its errors could change the last. */
static gboolean deviation_quickly(const RfSum *sum, const RfSum *squares, guint64 count, RfNumber *result)
{
    __int128 spread = 0, square = 0;
    if (LDBL_MANT_DIG < 64 || sum->wide || squares->wide || squares->scale != 2 * sum->scale ||
        __builtin_mul_overflow(squares->coefficient, count, &spread) ||
        __builtin_mul_overflow(sum->coefficient, sum->coefficient, &square))
        return FALSE;
    long double root =
        sqrtl((long double)(spread - square) / ((long double)count * (long double)(count - 1)));
    if (root < 1 || root >= (long double)rf_powers_of_ten[RF_INEXACT_DIGITS])
        return FALSE;
    int shift = RF_INEXACT_DIGITS - rf_count_digits((guint64)root);
    root *= (long double)rf_powers_of_ten[shift];
    gint64 rounded = llrintl(root);
    if (fabsl(root - (long double)rounded) > 0.499L || sum->scale + shift > RF_NUMBER_MAX_SCALE ||
        !rf_decimal_make(rounded, sum->scale + shift, FALSE, RF_INEXACT_DIGITS, result))
        return FALSE;
    *result = rf_decimal_reduce(*result);
    return TRUE;
}

gboolean rf_sum_deviation(const RfSum *sum, const RfSum *squares, guint64 count, RfNumber *result)
{
    if (deviation_quickly(sum, squares, count, result))
        return TRUE;
    g_auto(RfWide) total;
    g_auto(RfWide) spread;
    g_auto(RfWide) n;
    g_auto(RfWide) pairs;
    init_total(&total, sum);
    init_total(&spread, squares);
    rf_wide_init(&n, count, 0);
    rf_wide_init(&pairs, count - 1, 0);

    /* The variance is (n * squares - sum^2) / (n * (n - 1)); being exact, the difference loses nothing. */
    rf_wide_multiply(&spread, &n);
    rf_wide_power(&total, 2);
    rf_wide_subtract(&spread, &total);
    rf_wide_multiply(&pairs, &n);
    return rf_wide_root_of_quotient(&spread, &pairs, result);
}

void rf_sum_clear(RfSum *sum)
{
    if (sum->wide)
        rf_wide_clear(sum->wide);
    g_free(sum->wide);
    *sum = (RfSum){0};
}
