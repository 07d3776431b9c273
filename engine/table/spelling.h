#pragma once

#include "base/vector.h"
#include "table/column.h"

/* Between text and values, a column at a time. */

/* The text column `texts` read as `type`. Its empty cells stay empty and its mismatched ones, which only
 * written forms have, stay mismatched. */
RfColumn *rf_column_read(RfColumn *texts, RfType type, RfReading reading);

/* Turns the text column `texts`, which is not sealed yet, into the written forms and states of what it reads
 * as. Cells that are in written form already are only checked. */
void rf_column_respell(RfColumn *texts, RfType type, RfReading reading);

/* The written forms and states of any column's cells. */
RfColumn *rf_column_write(RfColumn *column);

/* Whether padded `text` is a number of up to 16 characters in written form: nearly all numbers in files. If
 * so, `*point` is where its point is, or its length. */
static inline gboolean rf_is_plain_number(RfText text, guint *point)
{
    if (text.length - 1 >= 16)
        return FALSE;
    RfVector vector = rf_vector_load(text.bytes);
    guint end = 1u << text.length;
    guint minus = text.bytes[0] == '-';
    guint digits = rf_vector_find_digits(vector) & (end - 1);
    guint points = rf_vector_find(vector, '.') & (end - 1);
    guint edges = (minus + 1) | end >> 1;
    /* 007 is a code, and -0.0 is written without its sign. */
    guint odd_zero = (text.bytes[minus] == '0') & (minus | digits >> 1);
    *point = (guint)__builtin_ctz(points | end);
    return (((digits | points | minus) ^ (end - 1)) | (points & (points - 1)) | (edges & ~digits) |
            odd_zero) == 0;
}
