#pragma once

#include "formula/decimal.h"

#include <gmp.h>

/* A decimal of any length, coefficient / 10^scale: the slow path behind long numbers and large sums. */
typedef struct RfWide {
    mpz_t coefficient;
    gint64 scale;
} RfWide;

void rf_wide_init(RfWide *wide, __int128 coefficient, gint64 scale);
/* From a plain decimal. */
void rf_wide_init_digits(RfWide *wide, RfText digits);
void rf_wide_clear(RfWide *wide);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfWide, rf_wide_clear)

/* These are exact, and leave their result in the first argument. */
void rf_wide_add(RfWide *wide, const RfWide *other);
void rf_wide_subtract(RfWide *wide, const RfWide *other);
void rf_wide_multiply(RfWide *wide, const RfWide *other);
void rf_wide_remainder(RfWide *wide, const RfWide *divisor);
void rf_wide_power(RfWide *wide, guint exponent);
void rf_wide_round(RfWide *wide, int places, RfRounding rounding);

/* These round once, as their counterparts in decimal.h do. */
gboolean rf_wide_to_number(const RfWide *wide, RfNumber *result);
gboolean rf_wide_quotient(const RfWide *dividend, const RfWide *divisor, RfNumber *result);
gboolean rf_wide_root_of_quotient(const RfWide *dividend, const RfWide *divisor, RfNumber *result);

/* As a plain decimal. */
char *rf_wide_write(const RfWide *wide);
