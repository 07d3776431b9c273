#pragma once

#include "table/value.h"

/* A cell as SQL expressions. The plain form, which is for people to read, has only `value`. The exact form,
 * which Spark runs, can tell all that RfValue can. */
typedef struct {
    RfType type;
    /* A STRING, DECIMAL, BOOLEAN, DATE or TIMESTAMP_NTZ (the instant, on the clock of UTC). NULL where the
     * cell is empty or mismatched; empty text may be '' too. */
    const char *value;
    /* A STRING: the written form of a valid cell, with its own decimal places or offset, and the text of a
     * mismatched one. The pointer is NULL for text, and wherever `value` says it all. */
    const char *text;
    gboolean may_mismatch; /* else no cell is */
    gboolean zoned;        /* some datetimes may have an offset */
    /* `value` cannot hold every cell (nanoseconds, over 38 digits), so they may only be passed on or written.
     */
    gboolean opaque;

    /* A number is a DECIMAL(digits + scale, scale). In the plain form both are 0 unless it is known to be
     * whole. */
    int digits, scale;
    gboolean inexact; /* it comes from a quotient or the like, and so agrees only to a precision */
} RfSqlCell;

/* New expressions over a cell of the exact form. */

/* A STRING in written form; NULL or '' where the cell is empty. */
char *rf_sql_cell_written(const RfSqlCell *cell);
/* A BOOLEAN that is never NULL. */
char *rf_sql_cell_is_mismatched(const RfSqlCell *cell);
char *rf_sql_cell_is_empty(const RfSqlCell *cell);
/* One expression that is the same for cells that are one key (1.0 and 1), and NULL for every empty cell. */
char *rf_sql_cell_key(const RfSqlCell *cell);

/* Text as a literal for Spark: one line of ASCII in which nothing means anything to spark-sql, neither ; nor
 * ${…}. */
char *rf_sql_spark_text(const char *text);
/* The bytes that Spark's hex() gave these digits for, up to the first character that is none. */
GString *rf_sql_decode_hex(const char *digits);
