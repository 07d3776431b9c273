#include "steps/databases/file-query.h"

#include "exec/executor.h"
#include "flow/json.h"
#include "steps/databases/sql.h"

typedef struct {
    RfOperator op;
    RfOperator *source;
    RfOperator *query;
    RfLateRows late;
    gboolean answered; /* in turn */
} FileQuery;

static void clear(RfOperator *op)
{
    FileQuery *self = (FileQuery *)op;
    rf_unref(self->source);
    rf_unref(self->query);
    rf_late_rows_clear(&self->late);
}

static gboolean pass_outcome_on(const RfNode *node, RfTask *task, GError **error)
{
    const RfOutcome *outcome = rf_node_outcome(node);
    for (guint i = 0; outcome->remarks && i < outcome->remarks->len; i++) {
        const RfRemark *remark = &g_array_index(outcome->remarks, RfRemark, i);
        rf_task_remark(task, remark->one, remark->many, remark->count);
    }
    for (guint i = 0; outcome->measures && i < outcome->measures->len; i++) {
        const RfMeasure *measure = &g_array_index(outcome->measures, RfMeasure, i);
        rf_task_measure(task, measure->name, measure->column, measure->count, measure->example);
    }
    rf_task_remark(task, "row with an error kept", "rows with errors kept", outcome->emptied);
    if (outcome->error)
        g_propagate_error(error, g_error_copy(outcome->error));
    return !outcome->error;
}

/* The file goes to the query in an executor of their own. */
static gboolean answer(FileQuery *self, RfTask *task, GError **error)
{
    RfOperator *op = &self->op;
    RfOperator *source = self->source;
    source->on_error = op->on_error;
    source->previewing = self->query->previewing = op->previewing;
    g_autofree guint8 *needed = g_new0(guint8, rf_schema_length(source->schemas[RF_PORT_MAIN]) + 1);
    self->query->class->need(self->query, &needed);
    rf_operator_link(source, RF_PORT_MAIN, needed);
    if (source->class->need)
        source->class->need(source, NULL);

    g_autoptr(RfExecutor) executor =
        rf_executor_new(&(RfExecutorOptions){op->account->budget, op->n_workers, TRUE, op->cancellable});
    RfNode *reading = rf_executor_add(executor, rf_ref(source), NULL, NULL, FALSE);
    RfNode *querying = rf_executor_add(executor, rf_ref(self->query), &(RfFeed){reading}, NULL, TRUE);
    rf_executor_run(executor);
    op->files_read = source->files_read;
    op->partial = source->partial || self->query->partial;
    rf_operator_set_schema(op, RF_PORT_MAIN, rf_ref(self->query->schemas[RF_PORT_MAIN]));
    rf_task_progress(task, op->source_bytes);
    return pass_outcome_on(reading, task, error) && pass_outcome_on(querying, task, error) &&
           rf_task_check(task, error);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    FileQuery *self = (FileQuery *)op;
    rf_task_enter(task);
    gboolean first = !self->answered;
    self->answered = TRUE;
    if (first && !answer(self, task, error))
        return RF_PRODUCE_FAILED;
    rf_task_leave(task);
    return rf_late_rows_produce(&self->late, task, error);
}

RfStepFlags rf_file_query_flags(RfStep *step)
{
    return rf_json_is_empty(rf_step_get(step, "query")) ? 0 : RF_STEP_LATE_COLUMNS | rf_query_flags(step);
}

RfOperator *rf_file_query_wrap(RfBinding *binding, RfOperator *source, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(FileQuery), .produce = produce, .clear = clear};
    if (!source || !rf_file_query_flags(binding->step))
        return source;
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &class);
    FileQuery *self = (FileQuery *)op;
    self->source = source;
    if (rf_step_get_boolean(binding->step, "incremental") ||
        rf_step_on_error(binding->step) == RF_ON_ERROR_REJECT) {
        rf_fail(
            error, RF_ERROR_FLOW,
            "A source with a query can neither be incremental nor reject rows. Put the query in a SQL step "
            "after it");
        return NULL;
    }
    op->source_bytes = source->source_bytes;
    op->detected = source->detected ? g_array_ref(source->detected) : NULL;
    rf_operator_set_schema(op, RF_PORT_MAIN, rf_schema_new());
    self->query =
        rf_query_new(binding, source->schemas, (const char *[]){"source", NULL}, 1, &self->late, error);
    return self->query ? g_steal_pointer(&op) : NULL;
}
