#pragma once

#include "table/batch.h"

/* "orders.csv, line 21: ", or "" for a row that has no origin. */
char *rf_row_place(RfBatch *batch, guint row);
/* Sets `error` to a message about a cell that cannot be written, and returns FALSE. */
gboolean rf_fail_cell(GError **error, RfBatch *batch, guint row, const char *column, RfText value,
                      const char *problem);
