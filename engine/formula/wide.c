#include "formula/wide.h"

/* More digits than any result keeps, and few enough for 128 bits. */
#define WORKING_DIGITS 24

typedef struct {
    mpz_t value;
} Integer;

static void integer_clear(Integer *integer)
{
    mpz_clear(integer->value);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Integer, integer_clear)

static void init_power_of_ten(Integer *power, gint64 exponent)
{
    mpz_init(power->value);
    mpz_ui_pow_ui(power->value, 10, (unsigned long)exponent);
}

static void append_zeros(mpz_t integer, gint64 count)
{
    if (count <= 0)
        return;
    g_auto(Integer) power;
    init_power_of_ten(&power, count);
    mpz_mul(integer, integer, power.value);
}

/* Exact, or one too many. */
static gint64 estimate_digits(const mpz_t integer)
{
    return (gint64)mpz_sizeinbase(integer, 10);
}

static __int128 narrow(const mpz_t integer)
{
    __int128 magnitude = 0;
    mpz_export(&magnitude, NULL, 1, sizeof magnitude, 0, 0, integer);
    return mpz_sgn(integer) < 0 ? -magnitude : magnitude;
}

void rf_wide_init(RfWide *wide, __int128 coefficient, gint64 scale)
{
    unsigned __int128 magnitude =
        coefficient < 0 ? -(unsigned __int128)coefficient : (unsigned __int128)coefficient;
    mpz_init(wide->coefficient);
    mpz_import(wide->coefficient, 1, 1, sizeof magnitude, 0, 0, &magnitude);
    if (coefficient < 0)
        mpz_neg(wide->coefficient, wide->coefficient);
    wide->scale = scale;
}

void rf_wide_init_digits(RfWide *wide, RfText digits)
{
    g_autofree char *copy = g_strndup(digits.bytes, digits.length);
    char *point = strchr(copy, '.');
    wide->scale = point ? (gint64)strlen(point + 1) : 0;
    if (point)
        memmove(point, point + 1, (gsize)wide->scale + 1);
    mpz_init_set_str(wide->coefficient, copy, 10);
}

void rf_wide_clear(RfWide *wide)
{
    mpz_clear(wide->coefficient);
}

static void combine_aligned(RfWide *wide, const RfWide *other,
                            void (*combine)(mpz_ptr, mpz_srcptr, mpz_srcptr))
{
    g_auto(Integer) aligned;
    mpz_init_set(aligned.value, other->coefficient);
    append_zeros(aligned.value, wide->scale - other->scale);
    append_zeros(wide->coefficient, other->scale - wide->scale);
    wide->scale = MAX(wide->scale, other->scale);
    combine(wide->coefficient, wide->coefficient, aligned.value);
}

void rf_wide_add(RfWide *wide, const RfWide *other)
{
    combine_aligned(wide, other, mpz_add);
}

void rf_wide_subtract(RfWide *wide, const RfWide *other)
{
    combine_aligned(wide, other, mpz_sub);
}

void rf_wide_remainder(RfWide *wide, const RfWide *divisor)
{
    combine_aligned(wide, divisor, mpz_tdiv_r);
}

void rf_wide_multiply(RfWide *wide, const RfWide *other)
{
    mpz_mul(wide->coefficient, wide->coefficient, other->coefficient);
    wide->scale += other->scale;
}

void rf_wide_power(RfWide *wide, guint exponent)
{
    mpz_pow_ui(wide->coefficient, wide->coefficient, exponent);
    wide->scale *= exponent;
}

void rf_wide_round(RfWide *wide, int places, RfRounding rounding)
{
    gint64 excess = wide->scale - places;
    wide->scale = places;
    if (excess <= 0) {
        append_zeros(wide->coefficient, -excess);
        return;
    }
    g_auto(Integer) unit;
    init_power_of_ten(&unit, excess);
    if (rounding == RF_ROUND_FLOOR) {
        mpz_fdiv_q(wide->coefficient, wide->coefficient, unit.value);
    } else if (rounding == RF_ROUND_CEILING) {
        mpz_cdiv_q(wide->coefficient, wide->coefficient, unit.value);
    } else {
        g_auto(Integer) half;
        mpz_init(half.value);
        mpz_tdiv_q_2exp(half.value, unit.value, 1);
        (mpz_sgn(wide->coefficient) < 0 ? mpz_sub : mpz_add)(wide->coefficient, wide->coefficient,
                                                             half.value);
        mpz_tdiv_q(wide->coefficient, wide->coefficient, unit.value);
    }
}

/* Sets `quotient` to dividend * 10^shift / divisor, cut off, and says whether anything was lost. */
static gboolean divide_shifted(mpz_t quotient, const mpz_t dividend, const mpz_t divisor, gint64 shift)
{
    g_auto(Integer) rest;
    mpz_init_set(rest.value, divisor);
    mpz_set(quotient, dividend);
    append_zeros(quotient, shift);
    append_zeros(rest.value, -shift);
    mpz_tdiv_qr(quotient, rest.value, quotient, rest.value);
    return mpz_sgn(rest.value) != 0;
}

gboolean rf_wide_to_number(const RfWide *wide, RfNumber *result)
{
    gint64 shift = MIN(0, WORKING_DIGITS - estimate_digits(wide->coefficient));
    g_auto(Integer) one;
    g_auto(Integer) kept;
    mpz_init_set_ui(one.value, 1);
    mpz_init(kept.value);
    gboolean inexact = divide_shifted(kept.value, wide->coefficient, one.value, shift);
    return rf_decimal_make(narrow(kept.value), wide->scale + shift, inexact, RF_NUMBER_DIGITS, result);
}

static gboolean make_reduced(const mpz_t coefficient, gint64 scale, gboolean inexact, int digits,
                             RfNumber *result)
{
    if (!rf_decimal_make(narrow(coefficient), scale, inexact, digits, result))
        return FALSE;
    *result = rf_decimal_reduce(*result);
    return TRUE;
}

gboolean rf_wide_quotient(const RfWide *dividend, const RfWide *divisor, RfNumber *result)
{
    gint64 shift =
        WORKING_DIGITS + estimate_digits(divisor->coefficient) - estimate_digits(dividend->coefficient);
    g_auto(Integer) quotient;
    mpz_init(quotient.value);
    gboolean inexact = divide_shifted(quotient.value, dividend->coefficient, divisor->coefficient, shift);
    return make_reduced(quotient.value, dividend->scale - divisor->scale + shift, inexact, RF_NUMBER_DIGITS,
                        result);
}

gboolean rf_wide_root_of_quotient(const RfWide *dividend, const RfWide *divisor, RfNumber *result)
{
    gint64 shift = WORKING_DIGITS + WORKING_DIGITS + estimate_digits(divisor->coefficient) -
                   estimate_digits(dividend->coefficient);
    /* The root's scale is half the square's, which must therefore be even. */
    shift += (dividend->scale - divisor->scale + shift) & 1;
    g_auto(Integer) root;
    g_auto(Integer) rest;
    mpz_init(root.value);
    mpz_init(rest.value);
    gboolean inexact = divide_shifted(root.value, dividend->coefficient, divisor->coefficient, shift);
    mpz_sqrtrem(root.value, rest.value, root.value);
    return make_reduced(root.value, (dividend->scale - divisor->scale + shift) / 2,
                        inexact || mpz_sgn(rest.value), RF_INEXACT_DIGITS, result);
}

char *rf_wide_write(const RfWide *wide)
{
    g_autofree char *digits = g_malloc((gsize)estimate_digits(wide->coefficient) + 2);
    GString *text = g_string_new(mpz_get_str(digits, 10, wide->coefficient));
    gssize first = digits[0] == '-';
    for (gint64 zeros = digits[0] == '0' ? 0 : -wide->scale; zeros > 0; zeros--)
        g_string_append_c(text, '0');
    if (wide->scale > 0) {
        gint64 missing = wide->scale + 1 - ((gssize)text->len - first);
        g_autofree char *zeros = g_strnfill((gsize)MAX(missing, 0), '0');
        g_string_insert(text, first, zeros);
        g_string_insert_c(text, (gssize)text->len - wide->scale, '.');
    }
    return g_string_free(text, FALSE);
}
