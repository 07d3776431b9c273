#include "jobs/show.h"

#include "base/replacement.h"
#include "exec/tables.h"
#include "flow/json.h"
#include "flow/setting.h"
#include "plan/resources.h"
#include "steps/data-files.h"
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

/* A setting that the data leaves open is listed in "ambiguous". */
static gboolean print_description(const RfOperator *source, guint64 n_rows, GError **error)
{
    JsonObject *object = json_object_new();
    JsonArray *ambiguous = json_array_new();
    json_object_set_member(object, "columns", rf_schema_to_json(source->schemas[RF_PORT_MAIN]));
    json_object_set_member(object, "rows", rf_json_new_integer((gint64)n_rows));
    for (guint i = 0; source->detected && i < source->detected->len; i++) {
        const RfDetected *found = &g_array_index(source->detected, RfDetected, i);
        if (found->json)
            json_object_set_member(object, found->setting,
                                   rf_json_parse(found->json, strlen(found->json), NULL));
        else
            json_array_add_element(ambiguous, rf_json_new_text(found->setting));
    }
    if (json_array_get_length(ambiguous))
        json_object_set_member(object, "ambiguous", rf_json_seal_array(ambiguous));
    else
        json_array_unref(ambiguous);
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    g_autofree char *text = rf_json_to_text(node);
    return rf_replace_file("-", text, strlen(text), error);
}

static gboolean set_option(RfFlow *flow, RfStep *step, const char *setting, const char *value, GError **error)
{
    if (value && !rf_step_type_find_setting(rf_step_type(step), setting))
        return rf_fail(error, RF_ERROR_FLOW, "--%s does not apply to this file, which is read by %s", setting,
                       rf_step_type(step)->name);
    return !value || rf_flow_set(flow, step, setting, rf_json_new_text(value), error);
}

gboolean rf_show_file(const char *path, const char *encoding, const char *sheet, gboolean json,
                      GCancellable *cancellable, GError **error)
{
    g_autoptr(RfFlow) flow = rf_flow_new(rf_step_types());
    RfStep *step = rf_flow_add_step(flow, rf_reader_for_file(path), 0, 0);
    g_autofree char *spelled = g_str_equal(path, "-") ? g_strdup(path) : rf_flow_relative_path(flow, path);
    if (!set_option(flow, step, "path", spelled, error) ||
        !set_option(flow, step, "encoding", encoding, error) ||
        !set_option(flow, step, "sheet", sheet, error))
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
    return poured && (!json || print_description(source, n_rows, error));
}

gboolean rf_show_table(RfTable *table, GError **error)
{
    g_autoptr(RfBudget) budget = rf_budget_new(0, NULL);
    guint64 n_rows = 0;
    return pour(rf_table_reader_new(table), rf_csv_writer_new(table->schema, "-", ','),
                &(RfExecutorOptions){budget, g_get_num_processors()}, &n_rows, error);
}
