#include "jobs/sample.h"
#include "backend.h"
#include "base/size.h"
#include "command.h"
#include "steps/registry.h"
#include "taking.h"

static char *kind;
static char *rows;
static char *size;
static char *column;
static char *where;
static char *seed;
static gboolean quick;
static char *workers;
static char *backend;
static char *profile;
static char **assignments;
static char *workspace_folder;

static gboolean read_number(const char *option, const char *text, guint64 least, guint64 most,
                            guint64 *number, GError **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
           rf_fail(error, RF_ERROR_FLOW,
                   "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ", not “%s”",
                   option, least, most, text);
}

static gboolean read_options(RfSampleRequest *request, GError **error)
{
    RfSampleOptions *options = &request->options;
    *options =
        (RfSampleOptions){.quick = quick, .seed = RF_DEFAULT_SAMPLE_SEED, .column = column, .where = where};
    if (!kind)
        return rf_fail(error, RF_ERROR_FLOW,
                       "sample needs --kind: first, random, filter, anomaly, stratified or cluster");
    if (size && !(rf_size_parse(size, &options->bytes, NULL) && options->bytes))
        return rf_fail(error, RF_ERROR_FLOW, "--size takes a size such as 10M, not “%s”", size);
    guint64 n_workers = 0;
    gboolean read = rf_sample_kind_parse(kind, &options->kind, error) &&
                    rf_sample_options_check(options, error) &&
                    read_number("--rows", rows, 1, G_MAXINT32, &options->rows, error) &&
                    read_number("--seed", seed, 0, G_MAXINT64, &options->seed, error) &&
                    read_number("--workers", workers, 1, RF_MAX_WORKERS, &n_workers, error);
    request->workers = (guint)n_workers;
    return read;
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    g_autoptr(GError) error = NULL;
    RfSampleRequest request = {.assignments = (const char *const *)assignments, .trusted = TRUE};
    if (!read_options(&request, &error))
        return rf_exit_usage(&rf_command_sample, "%s", error->message);
    RfBackend chosen = RF_BACKEND_OF_FLOW;
    if (rf_check_assignments(&rf_command_sample, assignments) != RF_EXIT_OK ||
        rf_read_backend(&rf_command_sample, backend, profile, &chosen) != RF_EXIT_OK)
        return RF_EXIT_USAGE;
    g_autoptr(RfFlow) flow = request.flow = rf_flow_load(operands[0], rf_step_types(), &error);
    if (!flow)
        return rf_exit_error(error);
    request.options.on_spark = rf_backend_is_spark(chosen, flow);
    request.options.spark_profile = profile;
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    g_autoptr(RfSampleStore) store = request.store = rf_sample_store_new(workspace, rf_flow_path(flow));
    RfStep *step = rf_flow_resolve(flow, operands[1], &request.port);
    request.step = step ? rf_step_id(step) : operands[1];
    return rf_take_sample(&request, interrupt);
}

static const GOptionEntry entries[] = {
    {"kind", 0, 0, G_OPTION_ARG_FILENAME, &kind, "first, random, filter, anomaly, stratified or cluster",
     "KIND"},
    {"rows", 0, 0, G_OPTION_ARG_FILENAME, &rows, "Keep at most so many rows", "N"},
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &size, "Keep at most so much (default: the flow's sample_size)",
     "SIZE"},
    {"column", 0, 0, G_OPTION_ARG_FILENAME, &column, "The column of an anomaly, stratified or cluster sample",
     "NAME"},
    {"where", 0, 0, G_OPTION_ARG_FILENAME, &where, "The condition of a filter sample", "FORMULA"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed,
     "Draw other rows (default: " G_STRINGIFY(RF_DEFAULT_SAMPLE_SEED) ")", "N"},
    {"quick", 0, 0, G_OPTION_ARG_NONE, &quick, "Read only the first 200 MB of each source"},
    {"workers", 0, 0, G_OPTION_ARG_FILENAME, &workers, "Use so many threads", "N"},
    RF_OPTIONS_BACKEND(&backend, &profile),
    RF_OPTION_SET(&assignments),
    RF_OPTION_WORKSPACE(&workspace_folder),
    {NULL},
};

const RfCommand rf_command_sample = {
    .name = "sample",
    .operands = "FLOW STEP[.PORT]",
    .help = "Take a design sample at a step, and print its id. Previews of that step and of\n"
            "those after it then start from the sample. Runs never use it.",
    .options = entries,
    .execute = execute,
};
