#pragma once

#include "base/arena.h"

#define RF_NUMBER_DIGITS 18
#define RF_NUMBER_MAX_SCALE 350

/* coefficient / 10^scale. The coefficient has at most 18 digits, and exactly 18 if the scale is negative, so
 * that a number and its written form stand for each other. The value is at most 1e308. */
typedef struct {
    gint64 coefficient;
    gint32 scale;
} RfNumber;

extern const gint64 rf_powers_of_ten[RF_NUMBER_DIGITS + 1];

/* How many digits `magnitude` (at most 10^18) has; 0 has none. */
static inline int rf_count_digits(guint64 magnitude)
{
    int estimate = ((64 - __builtin_clzll(magnitude | 1)) * 1233) >> 12;
    return estimate + (magnitude >= (guint64)rf_powers_of_ten[estimate]);
}

static inline int rf_number_compare(RfNumber a, RfNumber b)
{
    /* Past 18 places apart, any coefficient but 0 outweighs the other. */
    int shift = CLAMP(b.scale - a.scale, -RF_NUMBER_DIGITS, RF_NUMBER_DIGITS);
    __int128 left = (__int128)a.coefficient * rf_powers_of_ten[MAX(shift, 0)];
    __int128 right = (__int128)b.coefficient * rf_powers_of_ten[MAX(-shift, 0)];
    return (left > right) - (left < right);
}

/* Writes the plain decimal to `to` (RF_WRITTEN_MAX bytes) and returns its length. */
gsize rf_number_write(RfNumber number, char *to);
/* The same for many, as padded text in `arena`. */
void rf_numbers_write(const gint64 *coefficients, const gint32 *scales, guint count, RfText *texts,
                      RfArena *arena);

typedef enum {
    RF_NUMBER_NONE = 0,
    RF_NUMBER_READ = 1 << 0,
    RF_NUMBER_CODE = 1 << 1,    /* spelled like a code: 007, +49, 12E3, a whole number of over 18 digits */
    RF_NUMBER_ROUNDED = 1 << 2, /* its written form has more digits than `number` holds */
} RfNumberSpelling;

/* Reads [sign] digits [. digits] [e [sign] digits], rounding half to even. */
RfNumberSpelling rf_number_read(RfText text, RfNumber *number);

/* The written form, with all its digits, of text that rf_number_read() reads. */
RfText rf_number_respell(RfText text, RfArena *arena);
