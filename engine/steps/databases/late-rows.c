#include "steps/databases/late-rows.h"

static RfSpool *spool_of(RfLateRows *self, RfOperator *op)
{
    if (!self->spool)
        self->spool = rf_spool_new(op->account);
    return self->spool;
}

gboolean rf_late_rows_add(RfLateRows *self, RfOperator *op, RfTextRows *rows, GError **error)
{
    return rf_text_rows_spool(rows, spool_of(self, op), error);
}

gboolean rf_late_rows_close(RfLateRows *self, RfOperator *op, RfSchema *schema, GError **error)
{
    rf_operator_set_schema(op, RF_PORT_MAIN, schema);
    self->packing = rf_packing_new(schema, NULL, FALSE);
    return rf_spool_close(spool_of(self, op), error);
}

RfProduce rf_late_rows_produce(RfLateRows *self, RfTask *task, GError **error)
{
    if (!self->packing || rf_task_chunk(task) >= rf_spool_n_pages(self->spool))
        return RF_PRODUCE_DONE;
    g_autoptr(RfSpoolPage) page = rf_spool_read_page(self->spool, (guint)rf_task_chunk(task), error);
    if (!page)
        return RF_PRODUCE_FAILED;
    const char *at = page->bytes;
    for (guint i = 0; i < page->count; i++) {
        gsize length = rf_varint_get(&at);
        g_autoptr(RfTextRows) rows = rf_text_rows_from_record((RfText){at, length});
        rf_task_emit(task, RF_PORT_MAIN, rf_text_rows_batch(rows, self->packing));
        at += length;
    }
    return RF_PRODUCE_MORE;
}

void rf_late_rows_clear(RfLateRows *self)
{
    rf_unref(self->spool);
    rf_unref(self->packing);
}
