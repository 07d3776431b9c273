#pragma once

#include "exec/operator.h"
#include "table/table.h"

/* A source of a table's rows. */
RfOperator *rf_table_reader_new(RfTable *table);

typedef struct {
    guint64 rows;
    gsize bytes;
    /* Counting bytes takes time. Unless this is NULL, they are counted only once it has grown to half of
     * them. */
    const _Atomic guint64 *text_made;
} RfTableRoom;

/* An operator that adds its input to `table`. Past `room` it marks the table as cut and fails with
 * RF_ERROR_LIMIT, which is how it stops an executor that is all or nothing. */
RfOperator *rf_table_filler_new(RfTable *table, RfTableRoom room);
