#pragma once

#include "base/vector.h"
#include "table/column.h"
#include "table/number.h"

/* A plain number is one in written form, but for having `mark` as its point: nearly all numbers in files. All
 * text here is padded. */

#define RF_LONGEST_PLAIN_NUMBER 32

/* The arguments after `text` have a bit for each of its bytes that is such a character. */
static inline gboolean rf_has_plain_shape(RfText text, guint64 digits, guint64 zeros, guint64 points,
                                          guint64 minuses, guint *point)
{
    guint64 end = G_GUINT64_CONSTANT(1) << text.length;
    guint64 minus = minuses & 1;
    digits &= end - 1;
    points &= end - 1;
    guint64 edges = (minus + 1) | end >> 1;
    /* 007 is a code, and -0.0 is written without its sign. */
    guint64 odd_zero = (zeros & (minus + 1) & digits >> 1) | (minus & ((digits & ~zeros) - 1) >> 63);
    *point = (guint)__builtin_ctzll(points | end);
    return (((digits | points | minus) ^ (end - 1)) | (points & (points - 1)) | (edges & ~digits) |
            odd_zero) == 0;
}

/* Whether `text` is a plain number of up to 16 characters. If so, `*point` is where that is, or its length.
 */
static inline gboolean rf_is_short_number(RfText text, char mark, guint *point)
{
    if (text.length - 1 >= 16)
        return FALSE;
    RfVector vector = rf_vector_load(text.bytes);
    return rf_has_plain_shape(text, rf_vector_find_digits(vector), rf_vector_find(vector, '0'),
                              rf_vector_find(vector, mark), rf_vector_find(vector, '-'), point);
}

/* The same for up to RF_LONGEST_PLAIN_NUMBER characters, of which at most 18 are before the point. */
static inline gboolean rf_is_plain_number(RfText text, char mark, guint *point)
{
    if (text.length <= 16 || text.length > RF_LONGEST_PLAIN_NUMBER)
        return rf_is_short_number(text, mark, point);
    RfVector low = rf_vector_load(text.bytes), high = rf_vector_load(text.bytes + 16);
    return rf_has_plain_shape(text, rf_vector_find_digits(low) | rf_vector_find_digits(high) << 16,
                              rf_vector_find(low, '0') | rf_vector_find(high, '0') << 16,
                              rf_vector_find(low, mark) | rf_vector_find(high, mark) << 16,
                              rf_vector_find(low, '-'), point) &&
           *point - (text.bytes[0] == '-') <= 18;
}

/* FALSE unless `text` is a plain number that needs no rounding. */
gboolean rf_plain_number_read(RfText text, char mark, RfNumber *number);

/* Sets the rows of the number column `to` whose `cells` are zero-length, or plain numbers that need no
 * rounding. Puts the other rows in `missed`, and returns how many they are. */
guint rf_plain_numbers_read(RfColumn *to, const RfText *cells, char mark, guint32 *missed);

/* The first row from `row` on whose cell is neither zero-length nor a plain number; or `count`. */
guint rf_plain_numbers_skip(const RfText *cells, guint row, guint count, char mark);
