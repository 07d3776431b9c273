#include "backends/peek.h"

#include "algorithms/key-table.h"
#include "plan/plan.h"
#include "plan/resources.h"

typedef struct {
    RfPeek *peek;
    RfKeyTable *seen;
    GArray *cells; /* of RfValue */
    RfArena arena;
} Findings;

typedef struct {
    RfOperator op;
    Findings *findings;
} Peeking;

void rf_peek_clear(RfPeek *peek)
{
    g_clear_pointer(&peek->schema, rf_unref);
    g_clear_pointer(&peek->cells, rf_unref);
}

static void need(RfOperator *op, guint8 **inputs)
{
    int column = ((Peeking *)op)->findings->peek->column;
    if (column >= 0)
        inputs[0][column] = TRUE;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Findings *findings = ((Peeking *)op)->findings;
    int column = findings->peek->column;
    rf_task_enter(task);
    if (column < 0 || findings->cells->len > RF_MAX_COLUMNS) {
        rf_task_satisfy(task);
        return TRUE;
    }
    g_autoptr(RfColumn) keys = rf_keys_encode(batch, &(RfKeyPart){(guint)column}, 1);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    g_autofree guint32 *numbers = g_new(guint32, batch->n_rows);
    rf_key_table_add(findings->seen, keys, hashes, numbers);
    for (guint row = 0; row < batch->n_rows; row++) {
        if (numbers[row] != findings->cells->len)
            continue;
        RfValue cell = rf_column_get(rf_batch_column(batch, column), row);
        cell.text = cell.text.length ? rf_arena_copy(&findings->arena, cell.text) : RF_NO_TEXT;
        g_array_append_val(findings->cells, cell);
    }
    return TRUE;
}

static RfOperator *new_peeking(RfSchema *schema, gpointer data, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Peeking), .need = need, .push = push};
    Peeking *self = rf_operator_new(&class, &schema, 1, 0);
    self->findings = data;
    self->findings->peek->schema = rf_ref(schema);
    return &self->op;
}

static gboolean run(RfLinks *links, RfSource source, Findings *findings, GError **error)
{
    RfEnvironment *environment = rf_links_environment(links);
    rf_links_add_tap(links, source, new_peeking, findings);
    RfPlanOptions options = {.executor = rf_resources_for(environment, 0, 0), .lenient = TRUE};
    g_auto(RfRunRecord) record = {0};
    rf_plan_run(links, &options, &record);
    rf_unref(options.executor.budget);
    if (g_cancellable_set_error_if_cancelled(environment->cancellable, error))
        return FALSE;
    const char *failure = record.error;
    for (guint i = 0; !failure && i < links->n_steps; i++)
        failure = record.steps[i].error;
    return !failure || rf_fail(error, RF_ERROR_DATA,
                               "Its columns depend on the data, which could not be read: %s", failure);
}

gboolean rf_peek(RfLinks *links, RfSource source, RfPeek *peek, GError **error)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(RfValue));
    Findings findings = {peek, rf_key_table_new(), cells};
    gboolean ran = run(links, source, &findings, error);
    if (ran && peek->column >= 0) {
        peek->cells = rf_column_new(rf_schema_field(peek->schema, (guint)peek->column)->type, cells->len);
        for (guint i = 0; i < cells->len; i++)
            rf_column_set(peek->cells, i, &g_array_index(cells, RfValue, i));
        rf_column_seal(peek->cells);
    }
    rf_key_table_free(findings.seen);
    rf_arena_clear(&findings.arena);
    return ran;
}
