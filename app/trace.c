#include "jobs/trace.h"
#include "command.h"
#include "steps/registry.h"
#include "terminal.h"

enum {
    LINES_LISTED = 20
};

static char **assignments;
static char *row;
static char *line;
static char *file;
static char *workspace_folder;
static gboolean trust;
static gboolean json;

static JsonNode *list_origins(RfTable *rows, guint64 most)
{
    JsonArray *origins = json_array_new();
    for (guint64 i = 0; i < MIN(rows->n_rows, most); i++) {
        gint64 origin = rf_table_origin(rows, i);
        if (!origin)
            continue;
        JsonObject *object = json_object_new();
        rf_json_set_text(object, "file", rf_origin_file(origin));
        rf_json_set_integer(object, "line", origin & RF_ORIGIN_LINE_MASK);
        json_array_add_element(origins, rf_json_seal_object(object));
    }
    return rf_json_seal_array(origins);
}

static char *to_json(const RfTrace *trace)
{
    JsonArray *stops = json_array_new();
    for (guint i = 0; i < trace->stops->len; i++) {
        const RfTraceStop *stop = &g_array_index(trace->stops, RfTraceStop, i);
        JsonObject *object = json_object_new();
        rf_json_set_text(object, "step", stop->step);
        rf_json_set_text(object, "description", stop->sentence);
        if (stop->rows)
            json_object_set_member(object, "lines", list_origins(stop->rows, G_MAXUINT64));
        if (stop->dropped)
            json_object_set_member(object, "dropped", rf_json_new_boolean(TRUE));
        json_array_add_element(stops, rf_json_seal_object(object));
    }
    g_autoptr(JsonNode) node = rf_json_seal_array(stops);
    return rf_json_to_text(node);
}

static char *to_text(const RfTrace *trace)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < trace->stops->len; i++) {
        const RfTraceStop *stop = &g_array_index(trace->stops, RfTraceStop, i);
        g_string_append_printf(text, "%s: %s\n", stop->step, stop->sentence);
        guint64 count = stop->rows && rf_table_origin(stop->rows, 0) ? stop->rows->n_rows : 0;
        for (guint64 each = 0; count > 1 && each < MIN(count, LINES_LISTED); each++) {
            g_autofree char *place = rf_origin_describe(rf_table_origin(stop->rows, each));
            g_string_append_printf(text, "  %s\n", place);
        }
        if (count > LINES_LISTED)
            g_string_append(text, "  … (--json lists them all)\n");
    }
    return rf_make_printable(text->str);
}

static RfTrace *trace_back(RfPreviewRequest *request, guint64 number, GCancellable *interrupt, GError **error)
{
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    g_autoptr(RfSampleStore) store = request->store =
        rf_sample_store_new(workspace, rf_flow_path(request->flow));
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfPreview) preview = rf_previewer_request(previewer, request, interrupt, error);
    if (preview && preview->error)
        rf_fail(error, RF_ERROR_FLOW, "Step “%s”: %s", preview->failed_step, preview->error);
    return preview && !preview->error ? rf_trace_back(preview, number - 1, interrupt, error) : NULL;
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    guint64 number = 0;
    if (!row == !line ||
        !g_ascii_string_to_unsigned(row ? row : line, 10, 1, RF_ORIGIN_LINE_MASK, &number, NULL))
        return rf_exit_usage(&rf_command_trace, "trace needs either --row or --line, with a number from 1");
    if (rf_check_assignments(&rf_command_trace, assignments) != RF_EXIT_OK)
        return RF_EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = rf_flow_load(operands[0], rf_step_types(), &error);
    if (!flow)
        return rf_exit_error(error);

    RfPreviewRequest request = {flow, .assignments = (const char *const *)assignments, .trusted = trust,
                                .complete = TRUE};
    RfStep *step = rf_flow_resolve(flow, operands[1], &request.port_name);
    request.step = step ? rf_step_id(step) : operands[1];
    g_autoptr(RfTrace) trace = row ? trace_back(&request, number, interrupt, &error)
                                   : rf_trace_on(&request, file, number, interrupt, &error);
    if (!trace)
        return rf_exit_error(error);
    g_autofree char *text = json ? to_json(trace) : to_text(trace);
    return rf_print_result(text);
}

static const GOptionEntry options[] = {
    {"row", 0, 0, G_OPTION_ARG_FILENAME, &row, "Trace this row of the step's preview back to its sources",
     "N"},
    {"line", 0, 0, G_OPTION_ARG_FILENAME, &line,
     "Follow the row on this line of a source through the full data", "N"},
    {"file", 0, 0, G_OPTION_ARG_FILENAME, &file, "With --line: which of a glob's files, as messages name it",
     "NAME"},
    {"trust", 0, 0, G_OPTION_ARG_NONE, &trust, "Let the flow run its scripts and contact its servers"},
    RF_OPTION_SET(&assignments),
    RF_OPTION_WORKSPACE(&workspace_folder),
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the path as JSON"},
    {NULL},
};

const RfCommand rf_command_trace = {
    .name = "trace",
    .operands = "FLOW STEP[.PORT]",
    .help = "Show where a row came from, or which step dropped it. No output is written.",
    .options = options,
    .execute = execute,
};
