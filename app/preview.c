#include "jobs/preview.h"
#include "command.h"
#include "jobs/sample.h"
#include "jobs/show.h"
#include "steps/registry.h"
#include "terminal.h"

static char **assignments;
static char *sample;
static char *workspace_folder;
static gboolean trust;
static gboolean json;

static RfExit print_description(const RfPreview *preview, const RfTable *table)
{
    JsonArray *samples = json_array_new();
    for (guint i = 0; i < preview->used->len; i++)
        json_array_add_string_element(samples, ((RfSample *)preview->used->pdata[i])->id);
    if (preview->uses_initial)
        json_array_add_string_element(samples, RF_INITIAL_SAMPLE);
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, "rows", (gint64)table->n_rows);
    json_object_set_member(object, "columns", rf_schema_to_json(table->schema));
    json_object_set_array_member(object, "samples", samples);
    json_object_set_int_member(object, "steps_computed", preview->steps_computed);
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    g_autofree char *text = rf_json_to_text(node);
    return rf_print_result(text);
}

/* A sample that was asked for by name is never replaced by another. */
static gboolean check_sample(const RfPreview *preview, GError **error)
{
    if (!sample || g_str_equal(sample, RF_INITIAL_SAMPLE) || rf_samples_find(preview->used, sample, NULL))
        return TRUE;
    const RfSample *found = rf_samples_find(preview->samples, sample, error);
    if (found && found->state == RF_SAMPLE_INVALID)
        return rf_fail(error, RF_ERROR_FLOW, "The sample %s is invalid. %s", sample, found->reason);
    return found && rf_fail(error, RF_ERROR_FLOW, "The sample %s is of “%s”, and does not lead to these rows",
                            sample, found->step);
}

static void say_warnings(const RfPreview *preview)
{
    for (guint i = 0; i < preview->warnings->len; i++)
        rf_say("riffle: warning: %s", (char *)preview->warnings->pdata[i]);
    for (guint i = 0; i < preview->used->len; i++) {
        const RfSample *used = preview->used->pdata[i];
        if (used->state == RF_SAMPLE_STALE)
            rf_say("riffle: warning: The sample %s is stale. %s", used->id, used->reason);
    }
}

static RfExit print_preview(const RfPreview *preview)
{
    say_warnings(preview);
    RfTable *table = preview->ports[preview->port];
    if (!table) {
        int step = rf_links_find(preview->links, preview->error ? preview->failed_step : preview->step, NULL);
        rf_say("riffle: Step %s: %s%s", preview->links->steps[step].described,
               preview->error ? preview->error : "It has no rows to show",
               preview->needs_trust ? ". Add --trust if you trust it" : "");
        return RF_EXIT_FAILED;
    }
    if (json)
        return print_description(preview, table);

    g_autoptr(GError) error = NULL;
    if (!rf_show_table(table, &error))
        return rf_exit_error(error);
    if (!preview->whole)
        rf_say("riffle: These rows come from a sample; a run reads all the data");
    return RF_EXIT_OK;
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    if (rf_check_assignments(&rf_command_preview, assignments) != RF_EXIT_OK)
        return RF_EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = rf_flow_load(operands[0], rf_step_types(), &error);
    if (!flow)
        return rf_exit_error(error);

    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    g_autoptr(RfSampleStore) store = rf_sample_store_new(workspace, rf_flow_path(flow));
    RfPreviewRequest request = {flow,
                                .assignments = (const char *const *)assignments,
                                .store = store,
                                .sample = sample,
                                .trusted = trust,
                                .complete = TRUE};
    RfStep *step = rf_flow_resolve(flow, operands[1], &request.port_name);
    request.step = step ? rf_step_id(step) : operands[1];
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfPreview) preview = rf_previewer_request(previewer, &request, interrupt, &error);
    return preview && check_sample(preview, &error) ? print_preview(preview) : rf_exit_error(error);
}

static const GOptionEntry options[] = {
    {"sample", 0, 0, G_OPTION_ARG_FILENAME, &sample,
     "Start from this sample, or from “initial”, instead of the newest", "ID"},
    {"trust", 0, 0, G_OPTION_ARG_NONE, &trust, "Let the flow run its scripts and contact its servers"},
    RF_OPTION_SET(&assignments),
    RF_OPTION_WORKSPACE(&workspace_folder),
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the columns and the number of rows instead"},
    {NULL},
};

const RfCommand rf_command_preview = {
    .name = "preview",
    .operands = "FLOW STEP[.PORT]",
    .help = "Print the rows that the editor shows at a step. They come from the newest sample\n"
            "on its path, or from the start of each source, as CSV. No output is written.",
    .options = options,
    .execute = execute,
};
