#pragma once

#include "table/table.h"

typedef struct {
    RfText text; /* lives as long as the table */
    guint64 count;
} RfTallied;

/* Of RfTallied: each written form in a column, the commonest first and equally common ones by code point.
 * Empty cells are left out. */
GArray *rf_tally_column(RfTable *table, guint column);
