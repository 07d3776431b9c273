#pragma once

#include "table/table.h"

/* Looks at a preview's cells on behalf of pickers. The work is bounded, so the main thread may do it. */

/* How often each written form occurs in a column's first `most_rows` rows: text to count. Empty cells and
 * long texts are left out. */
GHashTable *rf_cells_tally(RfTable *table, guint column, guint most_rows);

/* The texts of a tally, commonest first. The tally keeps them. */
GPtrArray *rf_cells_commonest(GHashTable *tally);

/* The field of that name in a table that may be NULL, or NULL. */
const RfField *rf_cells_field(RfTable *table, const char *name, guint *index);
