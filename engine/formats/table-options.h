#pragma once

#include "table/rule.h"

#define RF_DETECT (-1)

/* What the user has said of a table in a CSV file or a sheet; the rest is detected. */
typedef struct {
    gint64 skip_rows;   /* or RF_DETECT: titles */
    gint64 header_rows; /* or RF_DETECT; true is 1 and false is 0 */
    gint64 skip_footer; /* rows that are not blank, or RF_DETECT: a totals row */
    RfDecimal decimal;
    RfDateOrder date_order;
    const char *const *empty_values; /* may be NULL */
    GHashTable *types;               /* column name to RfType; may be NULL */
} RfTableOptions;

#define RF_DETECT_TABLE ((RfTableOptions){RF_DETECT, RF_DETECT, RF_DETECT})
