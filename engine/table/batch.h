#pragma once

#include "table/column.h"

/* How many rows a step puts in a batch that it makes itself. Batches from elsewhere may be of any size. */
guint rf_batch_rows_for(guint n_columns);
/* For tests: 0 restores the default. Sources then cut tiny chunks too. */
void rf_batch_force_rows(guint rows);
guint rf_batch_forced_rows(void);

/* The hidden column that says where each row came from: a number, see rf_origin(). */
#define RF_ORIGIN G_MAXUINT

/* A line of the file with this name. The origin of the line after it is one more. */
gint64 rf_origin(const char *file, guint64 line);
/* A file's origins differ from one process to the next, so stored ones are kept as these. */
const char *rf_origin_file(gint64 origin);
#define RF_ORIGIN_LINE_MASK ((G_GINT64_CONSTANT(1) << 40) - 1)
/* "orders.csv, line 21" */
char *rf_origin_describe(gint64 origin);

/* Some rows of a table. Its maker sets the columns; from then on it is immutable and any thread may read it.
 * A column is decoded when it is first asked for, so passing one on, or dropping rows, costs nothing per
 * cell. A column that no later step needs may be absent. Shared: rf_ref(), rf_unref(). */
typedef struct RfSlot RfSlot;
typedef struct {
    RfShared shared;
    guint n_rows;
    guint n_columns;
    RfSlot *slots[]; /* private */
} RfBatch;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfBatch, rf_unref)

/* With every column absent. */
RfBatch *rf_batch_new(guint n_rows, guint n_columns);
/* With the rows, origins and first columns of `from`; any further columns are absent. */
RfBatch *rf_batch_new_from(RfBatch *from, guint n_columns);

/* Takes over the reference to a sealed column. */
void rf_batch_set(RfBatch *batch, guint index, RfColumn *column);
/* Gives `batch` a column of `from`, which has as many rows, or its absence. */
void rf_batch_share(RfBatch *batch, guint index, RfBatch *from, guint from_index);

gboolean rf_batch_has(const RfBatch *batch, guint index);
/* The cells of a column that is present. The batch keeps the reference. */
RfColumn *rf_batch_column(RfBatch *batch, guint index);
/* Their written forms as `texts`, with the cells' own `states`, mismatched too. Cells that were read in
 * written form are not decoded for this. The batch keeps the reference. */
RfColumn *rf_batch_written(RfBatch *batch, guint index);

/* The given rows, in any order and any number of times. */
RfBatch *rf_batch_take(RfBatch *batch, const guint32 *rows, guint count);
RfBatch *rf_batch_slice(RfBatch *batch, guint first, guint count);

/* Roughly the memory that the batch holds beyond what is in `counted`, a set of pointers that it adds to. */
gsize rf_batch_footprint(RfBatch *batch, GHashTable *counted);

/* Cells that are not decoded yet: the start of a shared struct. */
typedef struct RfCells RfCells;
struct RfCells {
    RfShared shared;
    gsize footprint;
    /* Makes a sealed column of `field` in `rows` (NULL: the first `count`), of values or of written forms. */
    RfColumn *(*read)(RfCells *cells, guint field, const guint32 *rows, guint count, gboolean written);
};

void rf_batch_defer(RfBatch *batch, guint index, RfCells *cells, guint field);

/* What a column is read from, with its `field` and `rows` as for `read`; NULL for a column that a step made.
 */
RfCells *rf_batch_cells(const RfBatch *batch, guint index, guint *field, const guint32 **rows);
