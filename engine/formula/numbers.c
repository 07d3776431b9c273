#include "formula/arithmetic.h"
#include "formula/operators.h"

#include <float.h>
#include <math.h>

#define FEWEST_PLACES (-308)
/* A whole power is worked out exactly if it has no more digits than this before it is rounded. */
#define MOST_POWER_DIGITS 20000

static RfValue absolute(RfWork *work, const RfValue *arguments)
{
    return rf_value_sign(&arguments[0]) < 0 ? rf_work_negate(work, &arguments[0]) : arguments[0];
}

static void absolute_columns(RfWork *work)
{
    if (rf_keeps_text(work->arguments[0])) {
        rf_work_cells(work);
        return;
    }
    RfArrays from = rf_arrays(work->arguments[0]);
    RfArrays to = rf_arrays(work->result);
    for (guint row = 0, n_rows = work->n_rows; row < n_rows; row++) {
        guint i = row & from.mask;
        rf_arrays_set(to, row, from.states[i], llabs(from.values[i]), from.details[i]);
    }
}

static RfValue round_cell(RfWork *work, const RfValue *arguments)
{
    gint64 places = work->n_arguments > 1 ? arguments[1].value : 0;
    if (places < FEWEST_PLACES || places > RF_NUMBER_MAX_SCALE)
        return rf_work_fail(work, "The number of places must be from %d to %d", FEWEST_PLACES,
                            RF_NUMBER_MAX_SCALE);
    if (!arguments[0].text.length) {
        RfNumber result;
        gboolean fits = rf_decimal_round(rf_number_of(&arguments[0]), (int)places, work->option, &result);
        if (!fits || places <= 0 || result.scale == places)
            return rf_work_number(work, fits, &result);
    }
    /* Over 18 digits go in or come out. */
    g_auto(RfWide) wide;
    rf_wide_init_value(&wide, &arguments[0]);
    rf_wide_round(&wide, (int)places, work->option);
    return rf_work_wide(work, &wide);
}

static inline gboolean round_quickly(RfNumber number, int places, RfRounding rounding, gint64 *coefficient)
{
    int excess = number.scale - places;
    if (ABS(excess) > RF_NUMBER_DIGITS)
        return FALSE;
    /* One of the two factors is 1: that is quicker than a branch where scales vary. */
    guint64 unit = (guint64)rf_powers_of_ten[MAX(excess, 0)];
    gboolean outwards = (number.coefficient < 0) == (rounding == RF_ROUND_FLOOR);
    guint64 lift = rounding == RF_ROUND_NEAREST ? unit / 2 : (unit - 1) & -(guint64)outwards;
    gint64 kept = (gint64)(((guint64)ABS(number.coefficient) + lift) / unit);
    return !__builtin_mul_overflow(number.coefficient < 0 ? -kept : kept, rf_powers_of_ten[MAX(-excess, 0)],
                                   coefficient) &&
           rf_coefficient_fits(*coefficient);
}

static void round_columns(RfWork *work)
{
    gboolean fixed = work->n_arguments == 1 || work->arguments[1]->length == 1;
    RfValue places = work->n_arguments == 1 ? rf_value_of_integer(0) : rf_cell(work->arguments[1], 0);
    if (!fixed || places.state != RF_VALID || places.detail || (guint64)places.value > RF_NUMBER_DIGITS ||
        rf_keeps_text(work->arguments[0])) {
        rf_work_cells(work);
        return;
    }
    RfArrays from = rf_arrays(work->arguments[0]);
    RfArrays to = rf_arrays(work->result);
    for (guint row = 0, n_rows = work->n_rows; row < n_rows; row++) {
        guint i = row & from.mask;
        gint64 coefficient;
        if (G_LIKELY(round_quickly((RfNumber){from.values[i], from.details[i]}, (int)places.value,
                                   work->option, &coefficient)))
            rf_arrays_set(to, row, from.states[i], coefficient, (gint32)places.value);
        else
            rf_work_cell(work, row);
    }
}

static RfValue square_root(RfWork *work, const RfValue *arguments)
{
    if (rf_value_sign(&arguments[0]) < 0)
        return rf_work_fail(work, "A negative number has no square root");
    RfNumber root = rf_decimal_sqrt(rf_number_of(&arguments[0]));
    return rf_value_of(RF_TYPE_NUMBER, root.coefficient, root.scale);
}

static long double power_of_ten(int exponent)
{
    if (exponent < 0 || exponent > 2 * RF_NUMBER_DIGITS)
        return powl(10, exponent);
    int half = exponent / 2;
    return (long double)rf_powers_of_ten[half] * rf_powers_of_ten[exponent - half];
}

/* A long double has 19 digits and a far wider range than a number, which leaves room to round to 15. */
static long double to_float(RfNumber number)
{
    return (long double)number.coefficient / power_of_ten(number.scale);
}

static RfValue from_float(RfWork *work, long double value)
{
    if (fabsl(value) < 1e-400L)
        return rf_value_of_integer(0);
    if (fabsl(value) > 1e400L)
        return rf_work_number(work, FALSE, NULL);
    /* That leaves 18 digits, or 19 of which the first is 1. */
    int scale = RF_NUMBER_DIGITS - 1 - (int)floor(ilogbl(value) * G_LOG_2_BASE_10);
    long double scaled = value * power_of_ten(scale);
    gint64 whole = (gint64)scaled;
    RfNumber result;
    if (!rf_decimal_make(whole, scale, (long double)whole != scaled, RF_INEXACT_DIGITS, &result))
        return rf_work_number(work, FALSE, NULL);
    result = rf_decimal_reduce(result);
    return rf_work_number(work, TRUE, &result);
}

/* Near 1, the digits that matter are those of the difference from 1, so that is taken in decimal. */
static long double logarithm_of(RfNumber number)
{
    long double value = to_float(number);
    RfNumber excess;
    if (value > 0.5L && value < 2 && rf_decimal_subtract(number, (RfNumber){1, 0}, &excess))
        return log1pl(to_float(excess));
    return logl(value);
}

/* In units of 2^-64. */
#define LN_2 ((__int128)G_GUINT64_CONSTANT(0xb17217f7d1cf79ac))
#define LN_10 ((__int128)2 << 64 | G_GUINT64_CONSTANT(0x4d763776aaa2b05c))

/* A double is far quicker, and for a number near 1 nearly always settles all 15 digits of the result. The
 * powers of two and ten are added in fixed point. FALSE where the errors could change the last digit. */
static inline gboolean natural_logarithm_quickly(RfNumber number, RfNumber *result)
{
    if ((guint)number.scale > RF_NUMBER_DIGITS)
        return FALSE;
    int twos = 63 - __builtin_clzll((guint64)(number.coefficient + number.coefficient / 2));
    double rest = log((double)number.coefficient / (double)((gint64)1 << twos));
    __int128 value = (__int128)(gint64)(rest * 0x1p62) * 4 + twos * LN_2 - number.scale * LN_10;
    unsigned __int128 size = value < 0 ? -value : value;
    int scale = RF_INEXACT_DIGITS - 1 + (size >> 64 < 1) - (size >> 64 >= 10);
    guint64 factor = (guint64)rf_powers_of_ten[scale];
    /* That is a last place of log(), half of one for each constant, and the rounding of a long coefficient.
     */
    guint64 error = (1024 + 64 + (number.coefficient >> 53 ? 2048 : 0)) * factor;
    unsigned __int128 scaled = size * factor + ((guint64)1 << 63);
    gint64 digits = (gint64)(scaled >> 64);
    *result = rf_decimal_reduce((RfNumber){value < 0 ? -digits : digits, scale});
    return digits > rf_powers_of_ten[RF_INEXACT_DIGITS - 1] && (guint64)scaled + error > 2 * error;
}

/* The option is the base, or 0 for e. */
static RfValue logarithm(RfWork *work, const RfValue *arguments)
{
    if (arguments[0].value <= 0)
        return rf_work_fail(work, "Only a number above zero has a logarithm");
    RfNumber result;
    if (!work->option && natural_logarithm_quickly(rf_number_of(&arguments[0]), &result))
        return rf_value_of(RF_TYPE_NUMBER, result.coefficient, result.scale);
    return from_float(work,
                      logarithm_of(rf_number_of(&arguments[0])) / (work->option ? logl(work->option) : 1));
}

static RfValue exponential(RfWork *work, const RfValue *arguments)
{
    return from_float(work, expl(to_float(rf_number_of(&arguments[0]))));
}

static gboolean whole_power(const RfValue *base, gint64 exponent, RfNumber *result)
{
    if (exponent == 2 && !base->text.length)
        return rf_decimal_multiply(rf_number_of(base), rf_number_of(base), result);
    g_auto(RfWide) power;
    g_auto(RfWide) one;
    rf_wide_init_value(&power, base);
    rf_wide_init(&one, 1, 0);
    rf_wide_power(&power, (guint)ABS(exponent));
    return exponent < 0 ? rf_wide_quotient(&one, &power, result) : rf_wide_to_number(&power, result);
}

static RfValue power(RfWork *work, const RfValue *arguments)
{
    const RfValue *base = &arguments[0];
    RfNumber exponent = rf_decimal_reduce(rf_number_of(&arguments[1]));
    if (!base->value && exponent.coefficient < 0)
        return rf_work_fail_division(work);
    gint64 digits = MAX((gint64)base->text.length, MAX(rf_count_digits((guint64)ABS(base->value)), 1));
    if (exponent.scale == 0 && ABS(exponent.coefficient) <= MOST_POWER_DIGITS / digits) {
        RfNumber result;
        return rf_work_number(work, whole_power(base, exponent.coefficient, &result), &result);
    }
    if (base->value < 0 && exponent.scale > 0)
        return rf_work_fail(work, "A negative number has no fractional power");
    if (!base->value)
        return rf_value_of_integer(!exponent.coefficient);
    long double magnitude =
        expl(to_float(exponent) * logarithm_of((RfNumber){ABS(base->value), base->detail}));
    gboolean odd = exponent.scale == 0 && exponent.coefficient % 2;
    return from_float(work, base->value < 0 && odd ? -magnitude : magnitude);
}

/* The option says whether to take the mean. */
static RfValue row_total(RfWork *work, const RfValue *arguments)
{
    g_auto(RfSum) sum = {0};
    guint count = 0;
    for (guint i = 0; i < work->n_arguments; i++) {
        count += arguments[i].state == RF_VALID;
        if (arguments[i].text.length)
            rf_sum_add_digits(&sum, arguments[i].text);
        else
            rf_sum_add(&sum, rf_number_of(&arguments[i]));
    }
    if (!count)
        return rf_value_empty(RF_TYPE_NUMBER);
    RfNumber result;
    return rf_work_number(
        work, work->option ? rf_sum_mean(&sum, count, &result) : rf_sum_total(&sum, &result), &result);
}

const RfFunction rf_number_functions[] = {
    {{"abs", "abs(number)", "The number without its minus sign.", "abs(-4.50)", "4.50", "Number"},
     "n",
     .type = RF_TYPE_NUMBER,
     .cell = absolute,
     .columns = absolute_columns},
    {{"round", "round(number[, places])",
      "Rounds to exactly that many decimal places, or none; halves go away from zero. Negative places round "
      "to tens, hundreds and so on.",
      "round(2.675, 2)", "2.68", "Number"},
     "ni",
     .optional = 1,
     .type = RF_TYPE_NUMBER,
     .option = RF_ROUND_NEAREST,
     .cell = round_cell,
     .columns = round_columns},
    {{"floor", "floor(number)", "Rounds down to a whole number.", "floor(-1.5)", "-2", "Number"},
     "n",
     .type = RF_TYPE_NUMBER,
     .option = RF_ROUND_FLOOR,
     .cell = round_cell,
     .columns = round_columns},
    {{"ceil", "ceil(number)", "Rounds up to a whole number.", "ceil(1.2)", "2", "Number"},
     "n",
     .type = RF_TYPE_NUMBER,
     .option = RF_ROUND_CEILING,
     .cell = round_cell,
     .columns = round_columns},
    {{"sqrt", "sqrt(number)", "The square root, to 15 digits.", "sqrt(6.25)", "2.5", "Number"},
     "n",
     .type = RF_TYPE_NUMBER,
     .cell = square_root},
    {{"power", "power(number, exponent)",
      "The number raised to the exponent; to 15 digits if that has a fraction.", "power(1.05, 3)", "1.157625",
      "Number"},
     "nn",
     .type = RF_TYPE_NUMBER,
     .cell = power},
    {{"ln", "ln(number)", "The natural logarithm, to 15 digits.", "ln(2)", "0.693147180559945", "Number"},
     "n",
     .type = RF_TYPE_NUMBER,
     .cell = logarithm},
    {{"log10", "log10(number)", "The logarithm to base 10, to 15 digits.", "log10(1000)", "3", "Number"},
     "n",
     .type = RF_TYPE_NUMBER,
     .option = 10,
     .cell = logarithm},
    {{"exp", "exp(number)", "e raised to the number, to 15 digits.", "exp(1)", "2.71828182845905", "Number"},
     "n",
     .type = RF_TYPE_NUMBER,
     .cell = exponential},
    {{"row_sum", "row_sum(number, …)",
      "The total of several numbers in one row. Unlike +, it ignores empty ones.", "row_sum(1.50, null, 2)",
      "3.50", "Number"},
     "N",
     .repeats = TRUE,
     .type = RF_TYPE_NUMBER,
     .cell = row_total},
    {{"row_avg", "row_avg(number, …)", "The mean of several numbers in one row, ignoring empty ones.",
      "row_avg(1, null, 2)", "1.5", "Number"},
     "N",
     .repeats = TRUE,
     .type = RF_TYPE_NUMBER,
     .option = TRUE,
     .cell = row_total},
    {{0}},
};
