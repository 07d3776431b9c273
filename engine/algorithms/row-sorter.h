#pragma once

#include "algorithms/sorter.h"
#include "exec/operator.h"
#include "table/packed.h"

/* Rows that an operator holds back and then emits in order: a sorter whose payloads are packed rows. With no
 * keys and the rows' positions as sequence numbers, it restores the order of the input. */
typedef struct {
    RfPacking *packing;
    RfSorter *sorter; /* add rows that are already packed straight to this */
    RfCursor *cursor; /* private */
} RfRowSorter;

/* Packs the origin and what is needed of two ports (or one, twice) that have the first input's columns. */
RfPacking *rf_packing_for_ports(RfOperator *op, guint port, guint other_port);

/* Takes over the reference to `packing`. For `start` or later. */
RfRowSorter *rf_row_sorter_new(RfOperator *owner, RfPacking *packing);
void rf_row_sorter_free(RfRowSorter *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfRowSorter, rf_row_sorter_free)

/* Adds a whole batch, whose rows are numbered from `first`. `keys` may be NULL. */
gboolean rf_row_sorter_add(RfRowSorter *rows, RfTask *task, RfBatch *batch, const RfColumn *keys,
                           guint64 first, GError **error);
/* For `end_input`. Accepts NULL. */
gboolean rf_row_sorter_close(RfRowSorter *rows, GError **error);

/* The records of the next batch. Call it in turn, and rf_row_sorter_unpack() after the turn. */
RfRecords *rf_row_sorter_take(RfRowSorter *rows, GError **error);
RfBatch *rf_row_sorter_unpack(const RfRowSorter *rows, RfRecords *records);

/* A whole `produce`: emits the next batch of each port's closed sorter. A port may have NULL. */
RfProduce rf_row_sorters_produce(RfRowSorter *const *by_port, guint n_ports, RfTask *task, GError **error);

/* Takes the call's turn just to count `batch` into `*n_rows`, and returns the position of its first row. */
guint64 rf_number_rows(RfTask *task, const RfBatch *batch, guint64 *n_rows);
