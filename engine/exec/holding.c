#include "exec/holding.h"

#include "exec/executor-private.h"

/* A holder only takes rows and a replay only gives them; a gate does both. */
typedef struct {
    RfOperator op;
    RfHeldRows *rows;
    RfOperator *from; /* for a holder whose columns come late */
    guint from_port;
    const _Atomic gboolean *open; /* for a gate */
    _Atomic gboolean holding;
} Holding;

static void clear_rows(gpointer data)
{
    RfHeldRows *rows = data;
    rf_unref(rows->schema);
    rf_unref(rows->packing);
    rf_unref(rows->spool);
    rf_unref(rows->keeper);
}

RfHeldRows *rf_held_rows_new(void)
{
    return rf_shared_new(sizeof(RfHeldRows), clear_rows);
}

static void clear(RfOperator *op)
{
    Holding *self = (Holding *)op;
    rf_unref(self->rows);
    rf_unref(self->from);
}

/* In turn, or alone. */
static void prepare(Holding *self)
{
    RfHeldRows *rows = self->rows;
    if (rows->spool)
        return;
    rows->schema = rf_ref(self->from ? self->from->schemas[self->from_port] : self->op.inputs[0]);
    rows->packing = rf_packing_new(rows->schema, self->op.needed[RF_PORT_MAIN], TRUE);
    rows->spool = rf_spool_new(self->op.account);
    self->holding = TRUE;
}

/* Once a gate has held a row back it holds all the rest too, to keep their order. */
static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Holding *self = (Holding *)op;
    g_autoptr(RfColumn) packed = self->holding ? rf_pack(self->rows->packing, batch) : NULL;
    rf_task_enter(task);
    if (!self->holding && self->open && *self->open) {
        rf_task_emit(task, RF_PORT_MAIN, rf_ref(batch));
        return TRUE;
    }
    prepare(self);
    if (!packed)
        packed = rf_pack(self->rows->packing, batch);
    return rf_spool_add(self->rows->spool, packed->texts, packed->length, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Holding *self = (Holding *)op;
    prepare(self);
    return rf_spool_close(self->rows->spool, error);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    RfHeldRows *rows = ((Holding *)op)->rows;
    if (rows->keeper)
        return rows->keeper->class->produce(rows->keeper, task, error);
    if (rf_task_chunk(task) >= rf_spool_n_pages(rows->spool))
        return RF_PRODUCE_DONE;
    g_autoptr(RfSpoolPage) page = rf_spool_read_page(rows->spool, (guint)rf_task_chunk(task), error);
    if (!page)
        return RF_PRODUCE_FAILED;
    rf_task_emit(task, RF_PORT_MAIN, rf_unpack_page(rows->packing, page));
    return RF_PRODUCE_MORE;
}

RfOperator *rf_gate_new(RfSchema *schema, const _Atomic gboolean *open)
{
    static const RfOperatorClass class = {
        .size = sizeof(Holding), .push = push, .end_input = end_input, .produce = produce, .clear = clear};
    Holding *self = rf_operator_new(&class, &schema, 1, 0);
    self->rows = rf_held_rows_new();
    self->open = open;
    return &self->op;
}

static gboolean refer_to_keeper(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Holding *self = (Holding *)op;
    self->rows->schema = rf_ref(self->from->schemas[RF_PORT_MAIN]);
    self->rows->keeper = rf_ref(self->from);
    return TRUE;
}

RfOperator *rf_holder_new(RfHeldRows *rows, RfOperator *from, guint port)
{
    static const RfOperatorClass class = {
        .size = sizeof(Holding), .push = push, .end_input = end_input, .clear = clear};
    static const RfOperatorClass referring = {
        .size = sizeof(Holding), .end_input = refer_to_keeper, .clear = clear};
    gboolean kept = from->class->replays && port == RF_PORT_MAIN;
    Holding *self = rf_operator_new(kept ? &referring : &class, &from->schemas[port], 1, 0);
    self->rows = rf_ref(rows);
    self->from = rf_ref(from);
    self->from_port = port;
    return &self->op;
}

RfOperator *rf_replay_new(RfHeldRows *rows)
{
    static const RfOperatorClass class = {.size = sizeof(Holding), .produce = produce, .clear = clear};
    Holding *self = rf_operator_new(&class, NULL, 0, 0);
    self->rows = rf_ref(rows);
    rf_operator_set_schema(&self->op, RF_PORT_MAIN, rf_ref(rows->schema));
    return &self->op;
}
