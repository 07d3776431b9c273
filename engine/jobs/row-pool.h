#pragma once

#include "table/packed.h"
#include "table/table.h"

/* Copies of rows that are picked out of a stream, so that they hold on to nothing else of it. */

typedef struct {
    guint64 priority;
    guint64 position;
    guint32 class;
    guint32 size; /* about that of its line in a CSV file */
    const char *packed;
} RfPooledRow;

typedef struct {
    guint64 rows, bytes;
} RfExtent;

static inline RfExtent rf_extent_add(RfExtent a, RfExtent b)
{
    return (RfExtent){a.rows + b.rows, a.bytes + b.bytes};
}

/* One row always fits, however long it is. */
static inline gboolean rf_extent_fits(RfExtent extent, RfExtent room)
{
    return extent.rows <= room.rows && (extent.bytes <= room.bytes || extent.rows == 1);
}

/* One thread at a time, but for rf_row_pool_copy(). */
typedef struct {
    RfSchema *schema;
    RfPacking *packing;
    GArray *rows; /* of RfPooledRow */
    RfExtent extent;
    RfArena arena; /* with the rows' bytes, and those of some that were dropped */
} RfRowPool;

void rf_row_pool_init(RfRowPool *pool, RfSchema *schema);
void rf_row_pool_clear(RfRowPool *pool);

static inline RfPooledRow *rf_row_pool_at(const RfRowPool *pool, guint index)
{
    return &g_array_index(pool->rows, RfPooledRow, index);
}

/* A new array with a copy of each of those rows of `batch`, whose `position` is its row there. Their bytes
 * are freed with the array; adding copies them again. */
RfPooledRow *rf_row_pool_copy(const RfRowPool *pool, RfBatch *batch, const guint32 *rows, guint count);
void rf_row_pool_add(RfRowPool *pool, const RfPooledRow *row);

/* Drops the rows for which `keeps`, which is asked in their order, says FALSE. */
void rf_row_pool_retain(RfRowPool *pool, gboolean (*keeps)(const RfPooledRow *row, gpointer data),
                        gpointer data);
/* The lowest priority that `room` cannot hold along with all those below it; FALSE if all the rows fit. */
gboolean rf_row_pool_find_bound(const RfRowPool *pool, RfExtent room, guint64 *bound);

/* Empties the pool into a table, in the order of the positions. */
RfTable *rf_row_pool_take_table(RfRowPool *pool);
