#include "command.h"
#include "findings.h"
#include "inspect/fix.h"
#include "jobs/inspection.h"
#include "steps/registry.h"
#include "terminal.h"

static char **assignments;
static char *workspace_folder;
static char *fail_on;
static gboolean json;
static gboolean fix;

static RfReport *inspect(RfPreviewer *previewer, const char *path, RfWorkspace *workspace,
                         GCancellable *interrupt, GError **error)
{
    g_autoptr(RfFlow) flow = rf_flow_load(path, rf_step_types(), error);
    if (!flow)
        return NULL;
    g_autoptr(RfSampleStore) store = rf_sample_store_new(workspace, rf_flow_path(flow));
    RfPreviewRequest request = {flow, .assignments = (const char *const *)assignments, .store = store};
    return rf_inspect(previewer, &request, NULL, interrupt, error);
}

static RfFinding *find_safe_fix(RfReport *report, GHashTable *tried)
{
    for (guint i = 0; i < report->findings->len; i++) {
        RfFinding *finding = report->findings->pdata[i];
        if (finding->fix.keeps_outputs && g_hash_table_add(tried, rf_finding_key(finding)))
            return finding;
    }
    return NULL;
}

static gboolean fix_file(RfFinding *finding, GError **error)
{
    g_autoptr(RfFlow) flow = rf_flow_load(finding->flow_path, rf_step_types(), error);
    if (!flow || !rf_finding_fix(finding, flow, error) || !rf_flow_save(flow, finding->flow_path, error))
        return FALSE;
    rf_say("Fixed %s at “%s”: %s", finding->rule, finding->linked_step, finding->fix.label);
    return TRUE;
}

static char *describe(RfReport *report)
{
    GString *text = g_string_new(report->findings->len ? "" : "Nothing was found.\n");
    for (guint i = 0; i < report->findings->len; i++) {
        g_autofree char *lines = rf_finding_to_text(report->findings->pdata[i]);
        g_string_append_printf(text, "%s%s\n", i ? "\n" : "", lines);
    }
    if (report->dismissed->len)
        g_string_append_printf(text, "\nDismissed: %u\n", report->dismissed->len);
    return g_string_free(text, FALSE);
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    RfSeverity least = RF_SEVERITY_NONE;
    if (fail_on && !rf_severity_parse(fail_on, &least))
        return rf_exit_usage(&rf_command_inspect, "--fail-on takes info, minor, major or critical, not “%s”",
                             fail_on);
    if (rf_check_assignments(&rf_command_inspect, assignments) != RF_EXIT_OK)
        return RF_EXIT_USAGE;

    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(RfReport) report = inspect(previewer, operands[0], workspace, interrupt, &error);
    /* One at a time, since a fix can bring out another or make it wrong. */
    for (RfFinding *finding = NULL; fix && report && (finding = find_safe_fix(report, tried));) {
        if (!fix_file(finding, &error))
            return rf_exit_error(error);
        g_object_unref(report);
        report = inspect(previewer, operands[0], workspace, interrupt, &error);
    }
    if (!report)
        return rf_exit_error(error);

    g_autofree char *text = json ? rf_report_to_json(report, RF_SEVERITY_INFO) : describe(report);
    RfExit printed = rf_print_result(text);
    return least && rf_report_severity(report) >= least ? RF_EXIT_FAILED : printed;
}

static const GOptionEntry entries[] = {
    {"fail-on", 0, 0, G_OPTION_ARG_FILENAME, &fail_on, "Exit with 1 if a finding is this severe or worse",
     "SEVERITY"},
    {"fix", 0, 0, G_OPTION_ARG_NONE, &fix,
     "Apply the fixes that keep every output the same, in sub-flows too"},
    RF_OPTION_SET(&assignments),
    RF_OPTION_WORKSPACE(&workspace_folder),
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print a report"},
    {NULL},
};

const RfCommand rf_command_inspect = {
    .name = "inspect",
    .operands = "FLOW",
    .help = "Say what is wrong or slow in a flow. It runs no step and no script, and contacts no server.",
    .options = entries,
    .execute = execute,
};
