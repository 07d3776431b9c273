#pragma once

#include "formats/type-fit.h"
#include "table/packed.h"
#include "table/spool.h"

/* Rows as a database gives them: packed (table/packed.h), but with cells of text that need not be
 * in written form, and whose types may be known only later. */

static inline void rf_text_row_add(RfBuffer *row, RfState state, RfText text)
{
    char *at =
        rf_varint_put(rf_buffer_reserve(row, text.length + RF_LONGEST_VARINT), text.length << 2 | state);
    row->length = (gsize)((char *)mempcpy(at, text.bytes, text.length) - row->bytes);
}

/* Some rows in memory. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfBuffer bytes;
    GArray *ends; /* of gsize, by row */
} RfTextRows;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfTextRows, rf_unref)

RfTextRows *rf_text_rows_new(void);
/* Ends the row that was added to `bytes`, unless it is past the limit of a row's size. */
gboolean rf_text_rows_end(RfTextRows *rows, GError **error);
/* Whether they are enough for a batch. */
gboolean rf_text_rows_are_full(const RfTextRows *rows);

/* The rows have a cell for each column that `packing` lists, which is read as its type when it is asked for.
 */
RfBatch *rf_text_rows_batch(RfTextRows *rows, RfPacking *packing);

/* The same for cells that are in written form already, and keep their states. */
RfBatch *rf_text_rows_unpack(RfTextRows *rows, RfPacking *packing);

/* `fits` has an entry for each cell of a row. */
void rf_text_rows_fit(RfTextRows *rows, RfTypeFit *fits, guint n_columns);

/* Rows may wait in a spool, as one record, until their types are known. */
gboolean rf_text_rows_spool(RfTextRows *rows, RfSpool *spool, GError **error);
RfTextRows *rf_text_rows_from_record(RfText record);

/* NULs are allowed. */
gboolean rf_cell_is_utf8(RfText text);
