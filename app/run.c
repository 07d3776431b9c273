#include "jobs/run.h"
#include "backend.h"
#include "command.h"
#include "findings.h"
#include "flow/binding.h"
#include "flow/json.h"
#include "inspect/inspect.h"
#include "inspect/report-files.h"
#include "progress.h"
#include "signals.h"
#include "steps/registry.h"
#include "summary.h"
#include "terminal.h"

#include <stdio.h>
#include <unistd.h>

static char **only;
static char **assignments;
static char *workers;
static char *memory;
static char *workspace_folder;
static char *sample;
static char *backend;
static char *profile;
static gboolean full_refresh;
static gboolean json;

/* "1%" or "0.01". */
static gboolean read_share(const char *text, RfNumber *share)
{
    gboolean percent = g_str_has_suffix(text, "%");
    if (!rf_number_read((RfText){text, strlen(text) - percent}, share))
        return FALSE;
    share->scale += percent ? 2 : 0;
    return share->coefficient > 0 && rf_number_compare(*share, (RfNumber){1, 0}) <= 0;
}

static RfExit read_options(RfRunOptions *options)
{
    guint64 count = 0;
    if (workers && !g_ascii_string_to_unsigned(workers, 10, 1, RF_MAX_WORKERS, &count, NULL))
        return rf_exit_usage(&rf_command_run, "--workers takes a number from 1 to %d, not “%s”",
                             RF_MAX_WORKERS, workers);
    *options = (RfRunOptions){(const char *const *)assignments, (const char *const *)only, count,
                              .full_refresh = full_refresh, .spark_profile = profile};
    if (rf_read_backend(&rf_command_run, backend, profile, &options->backend) != RF_EXIT_OK)
        return RF_EXIT_USAGE;
    if (sample && options->backend == RF_BACKEND_SPARK)
        return rf_exit_usage(&rf_command_run, "--sample runs on this computer, so it cannot go with Spark");
    if (sample && !read_share(sample, &options->sample))
        return rf_exit_usage(&rf_command_run, "--sample takes a share above 0, such as 1%%, not “%s”",
                             sample);
    g_autoptr(GError) error = NULL;
    if (memory && !rf_memory_limit_parse(memory, &options->memory, &error))
        return rf_exit_usage(&rf_command_run, "--memory: %s", error->message);
    return rf_check_assignments(&rf_command_run, assignments);
}

/* The step of this run that writes to standard output, or NULL. */
static RfStep *find_printing_step(RfFlow *flow, const RfRunOptions *options)
{
    g_autoptr(RfEnvironment) environment = rf_environment_new(flow, options->assignments, NULL, NULL);
    for (guint i = 0; environment && i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        g_autofree char *path = rf_environment_file(environment, step, RF_SETTING_OUTPUT_PATH);
        if (path && g_strv_contains((const char *const[]){"-", "/dev/stdout", "/dev/fd/1", NULL}, path) &&
            (!options->only || g_strv_contains(options->only, rf_step_id(step))))
            return step;
    }
    return NULL;
}

static void on_progress(RfRun *run)
{
    guint64 written;
    double share = rf_run_progress(run, &written);
    rf_progress_show(share, written, "written", rf_run_spark_progress(run));
}

static const RfRunRecord *run_with_progress(RfRun *run, GCancellable *interrupt)
{
    g_autoptr(GAsyncResult) result = NULL;
    g_signal_connect(run, "progress", G_CALLBACK(on_progress), NULL);
    rf_run_start(run, interrupt, rf_progress_on_finished, &result);
    rf_progress_wait(&result);
    return rf_run_finish(run, result);
}

/* Whether all that went wrong is that the reader of standard output had seen enough. */
static gboolean was_only_cut_short(RfFlow *flow, const RfRunRecord *record, RfStep *printing)
{
    if (!printing || !rf_pipe_was_closed() || record->ok || record->error || record->cancelled)
        return FALSE;
    gboolean together = g_str_equal(json_node_get_string(rf_flow_get_setting(flow, "outputs")), "together");
    for (const RfStepRecord *step = record->steps; step < record->steps + record->n_steps; step++) {
        gboolean lost = step->status == RF_STATUS_FAILED || (together && step->is_output);
        if (lost && !g_str_equal(step->id, rf_step_id(printing)))
            return FALSE;
    }
    return TRUE;
}

static void say_errors(const RfRunRecord *record)
{
    for (guint i = 0; i < record->n_steps; i++) {
        if (record->steps[i].warning)
            rf_say("riffle: warning: %s", record->steps[i].warning);
        if (record->steps[i].error)
            rf_say("riffle: %s", record->steps[i].error);
    }
    if (record->error)
        rf_say("riffle: %s", record->error);
    else if (record->cancelled)
        rf_say("riffle: Interrupted");
}

/* A finding that is why a step failed has been said already. */
static gboolean is_said(const RfRunRecord *record, RfFinding *finding)
{
    const RfStepRecord *step = finding->linked_step ? rf_run_record_step(record, finding->linked_step) : NULL;
    return (step ? step->error : record->error) &&
           g_strv_contains((const char *const[]){"broken-step", "output-clash", NULL}, finding->rule);
}

static void say_report_file(const char *path, const GError *error)
{
    if (path)
        rf_say("Report: %s", path);
    else if (error)
        rf_say("riffle: warning: No report was written. %s", error->message);
}

static void say_findings(RfRun *run, const RfRunRecord *record)
{
    const GPtrArray *findings = rf_run_report(run)->findings;
    for (guint i = 0; i < findings->len && RF_FINDING(findings->pdata[i])->severity >= RF_SEVERITY_MAJOR;
         i++) {
        RfFinding *finding = findings->pdata[i];
        g_autofree char *text = rf_finding_to_text(finding);
        rf_say("%.*s", (int)(is_said(record, finding) ? strcspn(text, "\n") : strlen(text)), text);
    }
    g_autoptr(GError) error = NULL;
    const char *path = rf_run_report_path(run, &error);
    say_report_file(path, error);
}

static void report_unloadable(const RfWorkspace *workspace, const char *flow_path, const char *message)
{
    g_autoptr(RfReport) failure = rf_inspect_failure(NULL, flow_path, message);
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    rf_report_files_add(workspace, failure, &path, &error);
    say_report_file(path, error);
}

/* `run` is NULL if the flow could not be loaded. */
static RfExit report(RfRun *run, const RfRunRecord *record, gboolean prints_data)
{
    RfExit status = record->ok ? RF_EXIT_OK : record->cancelled ? RF_EXIT_INTERRUPTED : RF_EXIT_FAILED;
    g_autofree char *text = json ? rf_run_record_to_json(record) : NULL;
    if (text && prints_data) {
        fputs(text, stderr);
        return status;
    }
    rf_say_summary(record);
    if (run && !record->cancelled)
        say_findings(run, record);
    say_errors(record);
    RfExit printed = text ? rf_print_result(text) : RF_EXIT_OK;
    return status == RF_EXIT_OK ? printed : status;
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    RfRunOptions options = {0};
    if (read_options(&options) != RF_EXIT_OK)
        return RF_EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = rf_flow_load(operands[0], rf_step_types(), &error);
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    if (!flow) {
        report_unloadable(workspace, operands[0], error->message);
        return report(NULL, &(RfRunRecord){.error = error->message}, FALSE);
    }

    options.workspace = workspace;
    RfStep *printing = sample ? NULL : find_printing_step(flow, &options);
    gboolean shows_progress = rf_progress_can_show() && !(printing && isatty(STDOUT_FILENO));
    g_autoptr(RfRun) run = rf_run_new(flow, &options);
    const RfRunRecord *record =
        shows_progress ? run_with_progress(run, interrupt) : rf_run_execute(run, interrupt);
    return was_only_cut_short(flow, record, printing) ? RF_EXIT_OK : report(run, record, printing != NULL);
}

static const GOptionEntry entries[] = {
    {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only, "Build only this output (repeatable)", "STEP"},
    RF_OPTION_SET(&assignments),
    {"workers", 0, 0, G_OPTION_ARG_FILENAME, &workers, "Keep at most N processors busy", "N"},
    {"memory", 0, 0, G_OPTION_ARG_FILENAME, &memory,
     "Use temporary files past this size, such as 512M or 25%", "SIZE"},
    {"full-refresh", 0, 0, G_OPTION_ARG_NONE, &full_refresh,
     "Use no persisted result, and read incremental sources whole"},
    {"sample", 0, 0, G_OPTION_ARG_FILENAME, &sample,
     "Run on this share of the rows, and write into the workspace", "1%"},
    RF_OPTIONS_BACKEND(&backend, &profile),
    RF_OPTION_WORKSPACE(&workspace_folder),
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the run's record as JSON, on failure too"},
    {NULL},
};

const RfCommand rf_command_run = {
    .name = "run",
    .operands = "FLOW",
    .help = "Build a flow's outputs. Each is replaced whole or not at all.",
    .options = entries,
    .execute = execute,
};
