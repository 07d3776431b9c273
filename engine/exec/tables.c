#include "exec/tables.h"

typedef struct {
    RfOperator op;
    RfTable *table;
    RfTableRoom room;
    GHashTable *counted;
    guint n_counted; /* of the table's batches */
    gsize bytes;     /* of those */
} TableOperator;

static void clear(RfOperator *op)
{
    TableOperator *self = (TableOperator *)op;
    rf_unref(self->table);
    g_clear_pointer(&self->counted, g_hash_table_unref);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    const GPtrArray *batches = ((TableOperator *)op)->table->batches;
    guint64 chunk = rf_task_chunk(task);
    if (chunk < batches->len)
        rf_task_emit(task, RF_PORT_MAIN, rf_ref(batches->pdata[chunk]));
    return chunk + 1 < batches->len ? RF_PRODUCE_MORE : RF_PRODUCE_DONE;
}

RfOperator *rf_table_reader_new(RfTable *table)
{
    static const RfOperatorClass class = {.size = sizeof(TableOperator), .produce = produce, .clear = clear};
    TableOperator *self = rf_operator_new(&class, NULL, 0, 0);
    self->table = rf_ref(table);
    rf_operator_set_schema(&self->op, RF_PORT_MAIN, rf_ref(table->schema));
    return &self->op;
}

static gboolean is_full(TableOperator *self)
{
    const GPtrArray *batches = self->table->batches;
    if (self->room.text_made && *self->room.text_made < self->room.bytes / 2)
        return FALSE;
    while (self->n_counted < batches->len)
        self->bytes += rf_batch_footprint(batches->pdata[self->n_counted++], self->counted);
    return self->bytes > self->room.bytes;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    TableOperator *self = (TableOperator *)op;
    rf_task_enter(task);
    guint64 room = is_full(self) ? 0 : self->room.rows - self->table->n_rows;
    if (batch->n_rows <= room) {
        rf_table_append(self->table, batch);
        return TRUE;
    }
    g_autoptr(RfBatch) first = rf_batch_slice(batch, 0, (guint)room);
    rf_table_append(self->table, first);
    self->table->cut = TRUE;
    return rf_fail(error, RF_ERROR_LIMIT, "There are more rows than a preview keeps");
}

RfOperator *rf_table_filler_new(RfTable *table, RfTableRoom room)
{
    static const RfOperatorClass class = {.size = sizeof(TableOperator), .push = push, .clear = clear};
    TableOperator *self = rf_operator_new(&class, &table->schema, 1, 0);
    self->table = rf_ref(table);
    self->room = room;
    self->counted = g_hash_table_new(NULL, NULL);
    return &self->op;
}
