#include "jobs/preview.h"
#include "command.h"
#include "flow/json.h"
#include "flow/setting.h"
#include "jobs/show.h"
#include "steps/registry.h"
#include "terminal.h"

static char **assignments;
static gboolean json;

static int find_port(RfStep *step, const char *name, GError **error)
{
    int port = name ? rf_step_find_port(step, name) : RF_PORT_MAIN;
    if (port >= 0)
        return port;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint each = RF_PORT_ERRORS; each < rf_step_n_ports(step); each++) {
        if (rf_step_has_port(step, each))
            g_ptr_array_add(known, (gpointer)rf_step_port_name(step, each));
    }
    rf_fail_unknown(error, "port", name, known);
    g_prefix_error(error, "Step “%s”: ", rf_step_id(step));
    return -1;
}

static RfExit print_description(const RfPreview *preview, const RfTable *table)
{
    JsonArray *samples = json_array_new();
    json_array_add_string_element(samples, "initial");
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, "rows", (gint64)table->n_rows);
    json_object_set_member(object, "columns", rf_schema_to_json(table->schema));
    json_object_set_array_member(object, "samples", samples);
    json_object_set_int_member(object, "steps_computed", preview->steps_computed);
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    g_autofree char *text = rf_json_to_text(node);
    return rf_print_result(text);
}

static RfExit print_preview(RfFlow *flow, const RfPreview *preview, guint port)
{
    for (guint i = 0; i < preview->warnings->len; i++)
        rf_say("riffle: warning: %s", (char *)preview->warnings->pdata[i]);
    RfTable *table = preview->ports[port];
    if (!table) {
        g_autofree char *step =
            rf_step_describe(rf_flow_find(flow, preview->error ? preview->failed_step : preview->step));
        rf_say("riffle: Step %s: %s", step, preview->error ? preview->error : "It has no rows to show");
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

    const char *port_name;
    RfStep *step = rf_flow_resolve(flow, operands[1], &port_name);
    int port = step ? find_port(step, port_name, &error) : RF_PORT_MAIN;
    if (port < 0)
        return rf_exit_error(error);

    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfPreview) preview =
        rf_previewer_preview(previewer, flow, step ? rf_step_id(step) : operands[1],
                             (const char *const *)assignments, interrupt, &error);
    return preview ? print_preview(flow, preview, port) : rf_exit_error(error);
}

static const GOptionEntry options[] = {
    RF_OPTION_SET(&assignments),
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the columns and the number of rows instead"},
    {NULL},
};

const RfCommand rf_command_preview = {
    .name = "preview",
    .operands = "FLOW STEP[.PORT]",
    .help = "Print the rows that the editor shows at a step. They come from the start of each\n"
            "source, as CSV, and no output is written.",
    .options = options,
    .execute = execute,
};
