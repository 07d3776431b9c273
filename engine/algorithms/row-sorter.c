#include "algorithms/row-sorter.h"

RfPacking *rf_packing_for_ports(RfOperator *op, guint port, guint other_port)
{
    g_autofree guint8 *needed = g_new0(guint8, rf_schema_length(op->inputs[0]) + 1);

    rf_operator_need_passed(op, port, 0, needed);
    rf_operator_need_passed(op, other_port, 0, needed);
    return rf_packing_new(op->inputs[0], needed, TRUE);
}

RfRowSorter *rf_row_sorter_new(RfOperator *owner, RfPacking *packing)
{
    RfRowSorter *rows = g_new0(RfRowSorter, 1);
    rows->packing = packing;
    rows->sorter = rf_sorter_new(owner->account, owner->n_workers, owner->cancellable);
    return rows;
}

void rf_row_sorter_free(RfRowSorter *rows)
{
    if (!rows)
        return;
    rf_cursor_free(rows->cursor);
    rf_sorter_free(rows->sorter);
    rf_unref(rows->packing);
    g_free(rows);
}

gboolean rf_row_sorter_add(RfRowSorter *rows, RfTask *task, RfBatch *batch, const RfColumn *keys,
                           guint64 first, GError **error)
{
    g_autoptr(RfColumn) packed = rf_pack(rows->packing, batch);
    return rf_sorter_add_rows(rows->sorter, rf_task_worker(task), keys, first, packed, NULL, batch->n_rows,
                              error);
}

gboolean rf_row_sorter_close(RfRowSorter *rows, GError **error)
{
    if (!rows)
        return TRUE;
    rows->cursor = rf_sorter_finish(rows->sorter, error);
    return rows->cursor != NULL;
}

RfRecords *rf_row_sorter_take(RfRowSorter *rows, GError **error)
{
    return rf_cursor_take(rows->cursor, rf_batch_rows_for(rows->packing->n_cells), error);
}

RfBatch *rf_row_sorter_unpack(const RfRowSorter *rows, RfRecords *records)
{
    return rf_unpack(rows->packing, records->payloads, records->count, records);
}

RfProduce rf_row_sorters_produce(RfRowSorter *const *by_port, guint n_ports, RfTask *task, GError **error)
{
    g_autoptr(GPtrArray) taken = g_ptr_array_new_with_free_func(rf_unref);
    RfProduce outcome = RF_PRODUCE_DONE;

    rf_task_enter(task);
    for (guint port = 0; port < n_ports; port++) {
        RfRecords *records = by_port[port] ? rf_row_sorter_take(by_port[port], error) : NULL;
        if (by_port[port] && !records)
            return RF_PRODUCE_FAILED;
        g_ptr_array_add(taken, records);
    }
    rf_task_leave(task);

    for (guint port = 0; port < n_ports; port++) {
        RfRecords *records = taken->pdata[port];
        if (by_port[port] && records->count) {
            rf_task_emit(task, port, rf_row_sorter_unpack(by_port[port], records));
            outcome = RF_PRODUCE_MORE;
        }
    }
    return outcome;
}

guint64 rf_number_rows(RfTask *task, const RfBatch *batch, guint64 *n_rows)
{
    rf_task_enter(task);
    guint64 first = *n_rows;
    *n_rows += batch->n_rows;
    rf_task_leave(task);
    return first;
}
