#include "jobs/show.h"

#include "base/replacement.h"
#include "exec/tables.h"
#include "flow/json.h"
#include "plan/resources.h"
#include "steps/files/csv-source.h"
#include "steps/files/write-csv.h"
#include "steps/registry.h"

/* Sends all of `source` to `sink`, and takes over both. */
static gboolean pour(RfOperator *source, RfOperator *sink, const RfExecutorOptions *options, guint64 *n_rows,
                     GError **error)
{
    g_autoptr(RfExecutor) executor = rf_executor_new(options);
    rf_operator_link(source, RF_PORT_MAIN, NULL);
    RfFeed feed = {rf_executor_add(executor, source, NULL, NULL, !sink)};
    const RfOutcome *read = rf_node_outcome(feed.node);
    const RfOutcome *written =
        sink ? rf_node_outcome(rf_executor_add(executor, sink, &feed, NULL, TRUE)) : read;
    rf_executor_run(executor);
    *n_rows = read->rows_out;
    if (read->error || written->error) {
        g_propagate_error(error, g_error_copy(read->error ? read->error : written->error));
        return FALSE;
    }
    return !g_cancellable_set_error_if_cancelled(options->cancellable, error);
}

static gboolean print_description(const RfCsvLayout *layout, guint64 n_rows, GError **error)
{
    JsonObject *object = json_object_new();
    json_object_set_member(object, "columns", rf_schema_to_json(layout->schema));
    json_object_set_member(object, "rows", rf_json_new_integer((gint64)n_rows));
    json_object_set_member(object, "delimiter", rf_json_new_text((char[]){layout->dialect.delimiter, '\0'}));
    json_object_set_member(object, "skip_rows", rf_json_new_integer((gint64)layout->skip_rows));
    json_object_set_member(object, "header", rf_json_new_boolean(layout->header));
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    g_autofree char *text = rf_json_to_text(node);
    return rf_replace_file("-", text, strlen(text), error);
}

gboolean rf_show_file(const char *path, const char *encoding, gboolean json, GCancellable *cancellable,
                      GError **error)
{
    extern const RfStepType rf_step_read_csv;
    g_autoptr(RfFlow) flow = rf_flow_new(rf_step_types());
    RfStep *step = rf_flow_add_step(flow, &rf_step_read_csv, 0, 0);
    g_autofree char *spelled = g_str_equal(path, "-") ? g_strdup(path) : rf_flow_relative_path(flow, path);
    if (!rf_flow_set(flow, step, "path", rf_json_new_text(spelled), error) ||
        (encoding && !rf_flow_set(flow, step, "encoding", rf_json_new_text(encoding), error)))
        return FALSE;
    g_autoptr(RfEnvironment) environment = rf_environment_new(flow, NULL, cancellable, error);
    g_autoptr(RfOperator) source =
        environment ? rf_binding_bind(&(RfBinding){environment, step}, error) : NULL;
    if (!source)
        return FALSE;

    RfExecutorOptions options = rf_resources_for(environment, 0, 0);
    RfOperator *sink = json ? NULL : rf_csv_writer_new(source->schemas[RF_PORT_MAIN], "-", ',');
    guint64 n_rows = 0;
    gboolean poured = pour(rf_ref(source), sink, &options, &n_rows, error);
    rf_unref(options.budget);
    return poured && (!json || print_description(rf_csv_source_layout(source), n_rows, error));
}

gboolean rf_show_table(RfTable *table, GError **error)
{
    g_autoptr(RfBudget) budget = rf_budget_new(0, NULL);
    guint64 n_rows = 0;
    return pour(rf_table_reader_new(table), rf_csv_writer_new(table->schema, "-", ','),
                &(RfExecutorOptions){budget, g_get_num_processors()}, &n_rows, error);
}
