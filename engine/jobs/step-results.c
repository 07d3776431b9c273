#include "jobs/step-results.h"

#include "exec/tables.h"

/* A step that multiplies rows is cut off at this many, or at this many cells, unless it was given more. */
enum {
    MOST_ROWS = 1000000,
    MOST_CELLS = 20000000,
    MOST_RESULTS = 2 * RF_MAX_STEPS
};

static void clear_result(gpointer data)
{
    RfStepResult *self = data;
    for (guint port = 0; port < self->n_ports; port++) {
        rf_unref(self->schemas[port]);
        rf_unref(self->tables[port]);
    }
    g_free(self->schemas);
    g_free(self->tables);
    g_free(self->error);
    g_ptr_array_unref(self->warnings);
}

static void add_warnings(RfStepResult *self, const RfOutcome *outcome, RfOnError on_error)
{
    if (outcome->first_row_error && on_error == RF_ON_ERROR_STOP)
        g_ptr_array_add(self->warnings,
                        g_strdup_printf("%" G_GUINT64_FORMAT " %s that would stop a run. %s",
                                        (guint64)outcome->emptied,
                                        outcome->emptied == 1 ? "row has an error" : "rows have errors",
                                        outcome->first_row_error));
    char *remarks = rf_outcome_remarks(outcome);
    if (remarks)
        g_ptr_array_add(self->warnings, remarks);
}

static void ask_for_everything(RfOperator *op, RfStep *step)
{
    op->previewing = TRUE;
    for (guint port = 0; port < op->n_ports; port++)
        if (rf_step_has_port(step, port))
            rf_operator_link(op, port, NULL);
    if (!op->class->need)
        return;
    g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
    for (guint input = 0; input < op->n_inputs; input++)
        g_ptr_array_add(flags, g_new0(guint8, rf_schema_length(op->inputs[input]) + 1));
    op->class->need(op, (guint8 **)flags->pdata);
}

static void compute(RfStepResult *self, RfOperator *op, RfStep *step, RfTable *const *inputs,
                    const RfExecutorOptions *options)
{
    RfExecutorOptions all_or_nothing = *options;
    all_or_nothing.all_or_nothing = TRUE;
    g_autoptr(RfExecutor) executor = rf_executor_new(&all_or_nothing);
    g_autofree RfFeed *feeds = g_new0(RfFeed, op->n_inputs + 1);
    guint64 rows_given = 0;
    for (guint input = 0; input < op->n_inputs; input++) {
        feeds[input].node = rf_executor_add(executor, rf_table_reader_new(inputs[input]), NULL, NULL, FALSE);
        rows_given += inputs[input]->n_rows;
    }
    ask_for_everything(op, step);
    g_autofree char *described = rf_step_describe(step);
    g_autofree char *name = g_strconcat("Step ", described, NULL);
    RfNode *node = rf_executor_add(executor, rf_ref(op), feeds, name, FALSE);
    for (guint port = 0; port < op->n_ports; port++) {
        if (!op->needed[port])
            continue;
        guint n_columns = op->schemas[port] ? rf_schema_length(op->schemas[port]) : 0;
        guint64 most =
            op->n_inputs ? MAX(rows_given, MIN(MOST_ROWS, MOST_CELLS / (n_columns + 1))) : G_MAXUINT64;
        self->tables[port] = rf_table_new(op->schemas[port]);
        rf_executor_add(executor, rf_table_filler_new(self->tables[port], most), &(RfFeed){node, port}, NULL,
                        TRUE);
    }
    rf_executor_run(executor);

    const RfOutcome *outcome = rf_node_outcome(node);
    self->error = outcome->error ? g_strdup(outcome->error->message) : NULL;
    self->partial = op->partial;
    add_warnings(self, outcome, op->on_error);
    for (guint port = 0; port < op->n_ports; port++) {
        if (!self->tables[port])
            continue;
        rf_unref(self->tables[port]->schema);
        self->tables[port]->schema = rf_ref(op->schemas[port]);
        self->tables[port]->cut = !outcome->complete;
    }
}

RfStepResult *rf_step_result_new(RfBinding *binding, RfTable *const *inputs, const RfExecutorOptions *options)
{
    g_autoptr(RfStepResult) self = rf_shared_new(sizeof *self, clear_result);
    self->n_ports = MAX(rf_step_n_ports(binding->step), RF_PORT_EXTRA);
    self->schemas = g_new0(RfSchema *, self->n_ports);
    self->tables = g_new0(RfTable *, self->n_ports);
    self->warnings = g_ptr_array_new_with_free_func(g_free);

    g_autoptr(GError) error = NULL;
    g_autoptr(RfOperator) op = rf_binding_bind(binding, &error);
    RfStepFlags flags = rf_step_type(binding->step)->flags;
    self->computed = inputs || !op;
    if (!op)
        self->error = g_strdup(error->message);
    else if (inputs && (flags & RF_STEP_OUTPUT))
        self->tables[RF_PORT_MAIN] = rf_ref(inputs[0]);
    else if (inputs)
        compute(self, op, binding->step, inputs, options);
    for (guint port = 0; !self->error && (inputs || !(flags & RF_STEP_LATE_COLUMNS)) && port < op->n_ports;
         port++)
        self->schemas[port] = rf_ref(op->schemas[port]);
    return g_cancellable_is_cancelled(options->cancellable) ? NULL : g_steal_pointer(&self);
}

GHashTable *rf_step_results_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, rf_unref);
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    guint64 left = ((const RfStepResult *)a)->last_used;
    guint64 right = ((const RfStepResult *)b)->last_used;
    return (left < right) - (left > right);
}

static gboolean is_older(gpointer key, gpointer result, gpointer oldest_kept)
{
    return ((RfStepResult *)result)->last_used < *(guint64 *)oldest_kept;
}

void rf_step_results_trim(GHashTable *results, guint64 now)
{
    /* Results share most of their columns, so each is counted with the newest that holds it. */
    g_autoptr(GList) newest = g_list_sort(g_hash_table_get_values(results), compare_newest_first);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    gsize size = 0;
    guint count = 0;
    for (const GList *each = newest; each; each = each->next) {
        const RfStepResult *result = each->data;
        for (guint port = 0; port < result->n_ports; port++)
            for (guint i = 0; result->tables[port] && i < result->tables[port]->batches->len; i++)
                size += rf_batch_footprint(result->tables[port]->batches->pdata[i], counted);
        if ((size > RF_KEPT_PREVIEW_BYTES || ++count > MOST_RESULTS) && result->last_used < now) {
            guint64 oldest_kept = result->last_used + 1;
            g_hash_table_foreach_remove(results, is_older, &oldest_kept);
            return;
        }
    }
}
