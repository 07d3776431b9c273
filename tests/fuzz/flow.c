/* Flow files: what loads must save as something that loads the same. A flow that needs nothing outside itself
 * is previewed and inspected too. */
#include "flow/setting.h"
#include "jobs/inspection.h"
#include "steps/registry.h"
#include "targets.h"

static gboolean stands_alone(RfFlow *flow)
{
    static const char *const outside[] = {"path", "url", "query"};
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        for (gsize j = 0; j < G_N_ELEMENTS(outside); j++)
            if (rf_step_type_find_setting(rf_step_type(rf_flow_step(flow, i)), outside[j]))
                return FALSE;
    return rf_json_is_empty(rf_flow_get_setting(flow, "temp_dir"));
}

static void preview_and_inspect(RfFlow *flow)
{
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    RfPreviewRequest request = {flow, .step = rf_step_id(rf_flow_step(flow, rf_flow_n_steps(flow) - 1))};
    g_autoptr(RfPreview) preview = rf_previewer_request(previewer, &request, NULL, NULL);
    g_autoptr(GString) description = g_string_new(NULL);
    for (guint port = 0; preview && port < preview->n_ports; port++)
        if (preview->ports[port])
            fuzz_describe_table(description, preview->ports[port]);
    g_assert_true(g_utf8_validate(description->str, -1, NULL));
    g_autoptr(RfReport) report = rf_inspect(previewer, &request, NULL, NULL, NULL);
    if (report)
        g_free(rf_report_to_json(report, RF_SEVERITY_INFO));
}

void fuzz_flow(RfText bytes)
{
    /* Loading opens a sub-flow's file, which must not be one outside the scratch folder. */
    if (memmem(bytes.bytes, bytes.length, "subflow", strlen("subflow")) &&
        memchr(bytes.bytes, '/', bytes.length))
        return;
    g_autofree char *path = fuzz_path("flow.riffle");
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow =
        rf_flow_parse_leniently(bytes.bytes, bytes.length, path, rf_step_types(), &error);
    if (!flow) {
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        return;
    }
    g_autofree char *saved = rf_flow_to_json(flow);
    g_autoptr(RfFlow) again = rf_flow_parse_leniently(saved, strlen(saved), path, rf_step_types(), &error);
    g_assert_no_error(error);
    g_autofree char *saved_again = rf_flow_to_json(again);
    g_assert_cmpstr(saved_again, ==, saved);
    if (rf_flow_n_steps(flow) && stands_alone(flow))
        preview_and_inspect(flow);
}
