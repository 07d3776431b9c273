#include "algorithms/division.h"
#include "algorithms/key-table.h"
#include "algorithms/row-sorter.h"
#include "flow/binding.h"
#include "sql/step.h"

/* Rows stream through a table of the keys seen so far. Once that is full it only answers, and rows with new
 * keys wait: sorted by key to find the first of each, and then back into the order of the input. */

enum {
    PORT_REST = RF_PORT_EXTRA,
    N_PORTS
};

typedef struct {
    RfOperator op;
    GArray *keys; /* of RfKeyPart */
    RfKeyTable *seen;
    gsize reserved;
    gboolean full;
    guint64 n_rows;
    RfPacking *packing;
    RfSorter *undecided;
    RfRowSorter *waiting[N_PORTS]; /* for the linked ports */
} Dedupe;

static void need(RfOperator *op, guint8 **inputs)
{
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, inputs[0]);
    rf_operator_need_passed(op, PORT_REST, 0, inputs[0]);
    rf_keys_need(((Dedupe *)op)->keys, inputs[0]);
}

/* A filter on a key drops all of that key's rows or none, unless equal keys can differ, as 1.0 and 1 do. */
static int trace(RfOperator *op, guint input, guint column)
{
    Dedupe *self = (Dedupe *)op;
    RfType type = rf_schema_field(op->inputs[0], column)->type;

    if (type == RF_TYPE_NUMBER || type == RF_TYPE_DATETIME)
        return -1;
    return rf_keys_find(self->keys, column) < 0 ? -1 : (int)column;
}

static gboolean start(RfOperator *op, GError **error)
{
    Dedupe *self = (Dedupe *)op;

    self->seen = rf_key_table_new();
    self->packing = rf_packing_for_ports(op, RF_PORT_MAIN, PORT_REST);
    self->undecided = rf_sorter_new(op->account, op->n_workers, op->cancellable);
    for (guint port = 0; port < N_PORTS; port++)
        if (port != RF_PORT_ERRORS && op->needed[port])
            self->waiting[port] = rf_row_sorter_new(op, rf_ref(self->packing));
    return TRUE;
}

/* The table is kept when it is full, so it leaves half the memory to the sorters that then take over. */
static gboolean make_room(Dedupe *self, const RfColumn *keys)
{
    RfAccount *account = self->op.account;
    gsize footprint = rf_key_table_footprint(self->seen, keys);
    return footprint <= rf_budget_limit(account->budget) / 2 &&
           rf_account_reserve(account, &self->reserved, footprint);
}

static gboolean put_aside(Dedupe *self, RfTask *task, RfBatch *batch, const RfColumn *keys, guint64 first,
                          const RfDivision *unseen, GError **error)
{
    g_autoptr(RfColumn) packed = rf_pack(self->packing, batch);
    RfRowSorter *rest = self->waiting[PORT_REST];
    guint worker = rf_task_worker(task);

    return rf_sorter_add_rows(self->undecided, worker, keys, first, packed, unseen->kept, unseen->n_kept,
                              error) &&
           (!rest || rf_sorter_add_rows(rest->sorter, worker, NULL, first, packed, unseen->rest,
                                        unseen->n_rest, error));
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Dedupe *self = (Dedupe *)op;
    g_autoptr(RfColumn) keys = rf_keys_encode_array(batch, self->keys);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    g_autofree guint32 *ids = g_new(guint32, batch->n_rows);
    g_auto(RfDivision) unseen = rf_division_new(batch->n_rows);

    rf_task_enter(task);
    guint64 first = self->n_rows;
    guint32 next_id = rf_key_table_length(self->seen);
    gboolean full = self->full = self->full || !make_room(self, keys);
    if (!full)
        rf_key_table_add(self->seen, keys, hashes, ids);
    self->n_rows += batch->n_rows;
    rf_task_leave(task);

    if (full) {
        rf_key_table_find(self->seen, keys, hashes, ids);
        for (guint row = 0; row < batch->n_rows; row++)
            rf_division_add(&unseen, row, ids[row] == RF_NO_KEY);
        return put_aside(self, task, batch, keys, first, &unseen, error);
    }
    for (guint row = 0; row < batch->n_rows; row++)
        rf_division_add(&unseen, row, ids[row] == next_id + unseen.n_kept);
    rf_division_emit(&unseen, op, task, batch, PORT_REST);
    return TRUE;
}

static gboolean decide(Dedupe *self, GError **error)
{
    g_autoptr(RfSorter) undecided = g_steal_pointer(&self->undecided);
    g_autoptr(RfCursor) cursor = rf_sorter_finish(undecided, error);
    if (!cursor)
        return FALSE;

    g_auto(RfBuffer) key = {0};
    GError *failure = NULL;

    for (const RfRecord *record; (record = rf_cursor_next(cursor, &failure));) {
        RfRowSorter *rows = self->waiting[rf_key_begins(&key, record->key) ? RF_PORT_MAIN : PORT_REST];
        RfRecord in_place = {RF_NO_TEXT, record->sequence, record->payload};
        if (rows && !rf_sorter_add(rows->sorter, 0, &in_place, error))
            return FALSE;
    }
    return rf_succeeded(failure, error);
}

static void forget_keys(Dedupe *self)
{
    g_clear_pointer(&self->seen, rf_key_table_free);
    if (self->reserved)
        rf_account_reserve(self->op.account, &self->reserved, 0);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Dedupe *self = (Dedupe *)op;

    forget_keys(self);
    return decide(self, error) && rf_row_sorter_close(self->waiting[RF_PORT_MAIN], error) &&
           rf_row_sorter_close(self->waiting[PORT_REST], error);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    return rf_row_sorters_produce(((Dedupe *)op)->waiting, N_PORTS, task, error);
}

static void clear(RfOperator *op)
{
    Dedupe *self = (Dedupe *)op;

    forget_keys(self);
    g_array_unref(self->keys);
    rf_unref(self->packing);
    rf_sorter_free(self->undecided);
    for (guint port = 0; port < N_PORTS; port++)
        rf_row_sorter_free(self->waiting[port]);
}

static const RfOperatorClass dedupe_class = {
    .size = sizeof(Dedupe),
    .filters_gain = TRUE,
    .need = need,
    .trace = trace,
    .start = start,
    .push = push,
    .end_input = end_input,
    .produce = produce,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(GArray) named = rf_step_get_entries(binding->step, "keys");
    GArray *keys = rf_binding_keys(binding, "keys", error);
    if (!keys)
        return NULL;
    for (guint column = 0; named->len == 0 && column < rf_schema_length(binding->inputs[0]); column++)
        g_array_append_vals(keys, &(RfKeyPart){column}, 1);

    Dedupe *self = rf_binding_new_operator(binding, &dedupe_class);
    self->keys = keys;
    return &self->op;
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    RfSqlRows rows = rf_sql_input(sql, 0);
    const char *keys = rf_sql_rows_keys(&rows, RF_SQL_PARTS(((Dedupe *)op)->keys));
    const char *copy = rf_sql_let_over(&sql->writer, "row_number()", keys, rows.order, "copy");
    rows.where = RF_SQL(&sql->writer, "$1 = 1", copy);
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
    rows.where = RF_SQL(&sql->writer, "$1 > 1", copy);
    rf_sql_emit(sql, PORT_REST, &rows);
}

static char *summarize(RfStep *step)
{
    g_autofree char *names = rf_step_list_names(step, "keys");
    return names ? g_strconcat("by ", names, NULL) : g_strdup("by all columns");
}

static const RfSetting settings[] = {
    {"keys", RF_SETTING_COLUMNS, "Compare",
     "Rows are duplicates when they are equal in these columns. Empty cells equal each other, and 1.0 equals "
     "1.",
     .empty_label = "All columns"},
    {NULL},
};

static const RfPort ports[] = {
    {"rest", "Duplicates", "The rows that were removed, in their order."},
    {NULL},
};

const RfStepType rf_step_dedupe = {
    .name = "dedupe",
    .label = "Remove Duplicates",
    .help = "Keeps the first of the rows that are the same. To keep the newest or the largest, sort first.",
    .keywords = "distinct unique deduplicate repeated",
    .category = RF_CATEGORY_ARRANGE,
    .n_inputs = 1,
    .settings = settings,
    .ports = ports,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
