#include "jobs/step-results.h"

#include "exec/tables.h"

/* A step that multiplies rows is cut off at this many, or at this many cells, unless it was given more. */
enum {
    MOST_ROWS = 1000000,
    MOST_CELLS = 20000000,
    KEPT_RESULTS = 2 * RF_MAX_STEPS,
    MOST_RESULTS = 3 * RF_MAX_STEPS,
    /* A step also decodes columns of its inputs. */
    GUESS_TIMES = 2
};

static void drop_rows(RfStepResult *self)
{
    for (guint port = 0; port < self->n_ports; port++) {
        self->dropped |= self->tables[port] != NULL;
        g_clear_pointer(&self->tables[port], rf_unref);
    }
    g_clear_pointer(&self->right, rf_unref);
    g_clear_pointer(&self->fetched, rf_key_table_free);
}

static void clear_result(gpointer data)
{
    RfStepResult *self = data;
    drop_rows(self);
    for (guint port = 0; port < self->n_ports; port++)
        rf_unref(self->schemas[port]);
    g_free(self->schemas);
    g_free(self->tables);
    g_free(self->counts);
    g_free(self->error);
    g_free(self->untrusted);
    g_free(self->run_error);
    g_ptr_array_unref(self->warnings);
    g_clear_pointer(&self->detected, g_array_unref);
    g_clear_pointer(&self->measures, g_array_unref);
}

RfStepResult *rf_step_result_new(guint n_ports)
{
    RfStepResult *self = rf_shared_new(sizeof *self, clear_result);
    self->n_ports = n_ports;
    self->schemas = g_new0(RfSchema *, n_ports);
    self->tables = g_new0(RfTable *, n_ports);
    self->counts = g_new(gint64, n_ports);
    for (guint port = 0; port < n_ports; port++)
        self->counts[port] = -1;
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    self->whole = TRUE;
    return self;
}

void rf_step_result_set_table(RfStepResult *self, guint port, RfTable *table)
{
    rf_unref(self->tables[port]);
    rf_unref(self->schemas[port]);
    self->tables[port] = table;
    self->schemas[port] = rf_ref(table->schema);
    self->counts[port] = (gint64)table->n_rows;
    self->whole &= !table->cut;
    self->computed = TRUE;
}

static void fail(RfStepResult *self, const GError *error)
{
    if (g_error_matches(error, RF_ERROR, RF_ERROR_TRUST)) {
        self->untrusted = g_strdup(error->message);
        return;
    }
    self->error = g_strdup(error->message);
    self->computed = TRUE;
    if (g_error_matches(error, RF_ERROR, RF_ERROR_ENCODING)) {
        g_clear_pointer(&self->detected, g_array_unref);
        rf_detected_add(&self->detected, "encoding", NULL);
    }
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

static void ask_for_ports(RfOperator *op, RfStep *step, guint n_ports)
{
    op->previewing = TRUE;
    for (guint port = 0; port < n_ports; port++)
        if (rf_step_has_port(step, port))
            rf_operator_link(op, port, NULL);
    if (!op->class->need)
        return;
    g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
    for (guint input = 0; input < op->n_inputs; input++)
        g_ptr_array_add(flags, g_new0(guint8, rf_schema_length(op->inputs[input]) + 1));
    op->class->need(op, (guint8 **)flags->pdata);
}

/* By its first batch alone, since a walk over all of them can take longer than a step. */
static gsize guess_size(const RfTable *table, GHashTable *counted)
{
    if (!table || !table->n_rows)
        return 0;
    RfBatch *first = table->batches->pdata[0];
    return rf_batch_footprint(first, counted) * MAX(table->batches->len, table->n_rows / first->n_rows);
}

/* What a port's rows may hold: as much as the inputs, which they mostly share, and the memory limit. */
static gsize find_most_bytes(const RfOperator *op, RfTable *const *inputs, const RfExecutorOptions *options)
{
    gsize most = MIN(rf_budget_limit(options->budget), RF_KEPT_PREVIEW_BYTES);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    for (guint input = 0; input < op->n_inputs; input++)
        most += guess_size(inputs[input], counted);
    return op->n_inputs ? most : G_MAXSIZE;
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
    op->memo = op->n_inputs == 2 ? &inputs[1]->memo : NULL;
    ask_for_ports(op, step, self->lacks_ports ? RF_PORT_EXTRA : op->n_ports);
    g_autofree RfTable **tables = g_new0(RfTable *, op->n_ports);
    g_autofree char *described = rf_step_describe(step, rf_step_id(step));
    g_autofree char *name = g_strconcat("Step ", described, NULL);
    RfNode *node = rf_executor_add(executor, rf_ref(op), feeds, name, FALSE);
    RfTableRoom room = {.bytes = find_most_bytes(op, inputs, options)};
    /* Any other long cells of these steps are views of their inputs. */
    if (!op->n_inputs || (rf_step_flags(step) & RF_STEP_ROW_WISE))
        room.text_made = &rf_node_outcome(node)->text_made;
    for (guint port = 0; port < op->n_ports; port++) {
        if (!op->needed[port])
            continue;
        guint n_columns = op->schemas[port] ? rf_schema_length(op->schemas[port]) : 0;
        room.rows =
            op->n_inputs ? MAX(rows_given, MIN(MOST_ROWS, MOST_CELLS / (n_columns + 1))) : G_MAXUINT64;
        tables[port] = rf_table_new(op->schemas[port]);
        rf_executor_add(executor, rf_table_filler_new(tables[port], room), &(RfFeed){node, port}, NULL, TRUE);
    }
    rf_executor_run(executor);

    const RfOutcome *outcome = rf_node_outcome(node);
    self->computed = TRUE;
    self->whole = !op->partial;
    self->measures = outcome->measures ? g_array_ref(outcome->measures) : NULL;
    if (outcome->error)
        fail(self, outcome->error);
    add_warnings(self, outcome, op->on_error);
    if (!outcome->error && !outcome->complete)
        g_ptr_array_add(self->warnings,
                        g_strdup("It gives more rows than a preview keeps, so only the first are used"));
    for (guint port = 0; port < op->n_ports; port++) {
        g_autoptr(RfTable) table = tables[port];
        if (!table || outcome->error || !op->schemas[port])
            continue;
        rf_unref(table->schema);
        table->schema = rf_ref(op->schemas[port]);
        table->cut = !outcome->complete;
        rf_step_result_set_table(self, port, g_steal_pointer(&table));
    }
}

RfStepResult *rf_step_result_compute(RfBinding *binding, RfTable *const *inputs, RfEffort effort,
                                     const RfExecutorOptions *options)
{
    RfStepResult *self = rf_step_result_new(MAX(rf_step_n_ports(binding->step), RF_PORT_EXTRA));
    g_autoptr(GError) error = NULL;
    g_autoptr(RfOperator) op = rf_binding_bind(binding, &error);
    RfStepFlags flags = rf_step_flags(binding->step);
    if (op && op->detected)
        self->detected = g_array_ref(op->detected);
    for (guint port = 0; op && !(flags & RF_STEP_LATE_COLUMNS) && port < op->n_ports; port++)
        self->schemas[port] = rf_ref(op->schemas[port]);
    if (!op)
        fail(self, error);
    if (inputs && (flags & RF_STEP_OUTPUT) && !self->error) {
        /* What an output would write can be shown without it. */
        g_clear_pointer(&self->untrusted, g_free);
        rf_step_result_set_table(self, RF_PORT_MAIN, rf_ref(inputs[0]));
    } else if (inputs && op) {
        op->may_defer = effort != RF_EFFORT_FULL;
        self->lacks_ports =
            effort == RF_EFFORT_MAIN_PORT && op->n_ports > RF_PORT_EXTRA && !(flags & RF_STEP_LATE_COLUMNS);
        compute(self, op, binding->step, inputs, options);
        self->unchecked = op->deferred || self->lacks_ports;
    }
    return self;
}

void rf_step_results_init(RfStepResults *self)
{
    *self = (RfStepResults){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, rf_unref),
                            RF_KEPT_PREVIEW_BYTES};
}

void rf_step_results_clear(RfStepResults *self)
{
    g_hash_table_unref(self->by_key);
    g_clear_pointer(&self->watched, g_ptr_array_unref);
}

void rf_step_results_add(RfStepResults *self, const char *key, RfStepResult *result, RfTable *const *inputs,
                         guint n_inputs)
{
    g_hash_table_insert(self->by_key, g_strdup(key), result);
    if (!result->computed)
        return;
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    for (guint input = 0; input < n_inputs; input++)
        guess_size(inputs[input], counted);
    for (guint port = 0; port < result->n_ports; port++)
        self->size += GUESS_TIMES * guess_size(result->tables[port], counted);
}

gboolean rf_step_results_are_full(const RfStepResults *self)
{
    return self->size > self->limit || g_hash_table_size(self->by_key) > MOST_RESULTS;
}

static gsize measure_table(const RfTable *table, GHashTable *counted)
{
    gsize size = 0;
    for (guint i = 0; table && i < table->batches->len; i++)
        size += rf_batch_footprint(table->batches->pdata[i], counted);
    return size;
}

static gsize measure(const RfStepResult *result, GHashTable *counted)
{
    gsize size = result->fetched ? rf_key_table_footprint(result->fetched, NULL) : 0;
    for (guint port = 0; port < result->n_ports; port++)
        size += measure_table(result->tables[port], counted);
    return size + measure_table(result->right, counted);
}

static gsize measure_watched(const RfStepResults *self)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    gsize size = 0;
    for (guint i = 0; self->watched && i < self->watched->len; i++)
        size += measure_table(self->watched->pdata[i], counted);
    return size;
}

void rf_step_results_watch(RfStepResults *self, GPtrArray *tables)
{
    self->size += MAX(measure_watched(self), self->watched_size) - self->watched_size;
    g_clear_pointer(&self->watched, g_ptr_array_unref);
    self->watched = tables;
    self->watched_size = measure_watched(self);
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    guint64 left = ((const RfStepResult *)a)->last_used;
    guint64 right = ((const RfStepResult *)b)->last_used;
    return (left < right) - (left > right);
}

static gboolean is_in(gpointer key, gpointer result, gpointer set)
{
    return g_hash_table_contains(set, result);
}

void rf_step_results_trim(RfStepResults *self, GHashTable *in_use)
{
    /* Results share most of their columns, so each is counted with the first that holds it. */
    g_autoptr(GList) newest = g_list_sort(g_hash_table_get_values(self->by_key), compare_newest_first);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) forgotten = g_hash_table_new(NULL, NULL);
    self->size = 0;
    for (const GList *each = newest; each; each = each->next)
        if (g_hash_table_contains(in_use, each->data))
            self->size += measure(each->data, counted);

    /* Half is left free, so that many steps are computed between two trims. */
    gboolean full = FALSE;
    guint count = 0;
    for (const GList *each = newest; each; each = each->next) {
        if (g_hash_table_contains(in_use, each->data))
            continue;
        gsize size = full ? 0 : measure(each->data, counted);
        full |= self->size + size > self->limit / 2;
        if (full)
            drop_rows(each->data);
        else
            self->size += size;
        if (++count > KEPT_RESULTS)
            g_hash_table_add(forgotten, each->data);
    }
    g_hash_table_foreach_remove(self->by_key, is_in, forgotten);
}
