#pragma once

#include "exec/operator.h"
#include "table/table.h"

/* A source of a table's rows. */
RfOperator *rf_table_reader_new(RfTable *table);

/* An operator that adds its input to `table`. Past `most_rows`, or once the table holds `most_bytes`, it
 * marks the table as cut and fails with RF_ERROR_LIMIT, which is how it stops an executor that is all or
 * nothing. */
RfOperator *rf_table_filler_new(RfTable *table, guint64 most_rows, gsize most_bytes);
