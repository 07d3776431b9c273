#include "backends/export.h"
#include "base/error.h"
#include "command.h"
#include "steps/registry.h"
#include "terminal.h"

static char **assignments;
static char *dialect;
static gboolean trust;

static RfExit execute(char **operands, GCancellable *interrupt)
{
    if (rf_check_assignments(&rf_command_sql, assignments) != RF_EXIT_OK)
        return RF_EXIT_USAGE;
    RfSqlExport request = {.dialect = rf_sql_dialect_find(dialect),
                           .assignments = (const char *const *)assignments,
                           .trusted = trust};
    if (!request.dialect)
        return rf_exit_usage(&rf_command_sql, "--dialect must be sqlite, postgresql or spark");
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = request.flow = rf_flow_load(operands[0], rf_step_types(), &error);
    if (!flow)
        return rf_exit_error(error);

    RfStep *step = rf_flow_resolve(flow, operands[1], &request.port);
    request.step = step ? rf_step_id(step) : operands[1];
    g_autofree char *query = rf_sql_export(&request, interrupt, &error);
    if (!g_error_matches(error, RF_ERROR, RF_ERROR_TRUST))
        return query ? rf_print_result(query) : rf_exit_error(error);
    rf_say("riffle: %s. Add --trust if you trust it", error->message);
    return RF_EXIT_FAILED;
}

static const GOptionEntry options[] = {
    {"dialect", 0, 0, G_OPTION_ARG_FILENAME, &dialect, "Write for sqlite, postgresql or spark", "NAME"},
    {"trust", 0, 0, G_OPTION_ARG_NONE, &trust, "Let the flow ask its servers for their columns"},
    RF_OPTION_SET(&assignments),
    {NULL},
};

const RfCommand rf_command_sql = {
    .name = "sql",
    .operands = "FLOW STEP[.PORT]",
    .help = "Print a step as one SQL query. It has a common table expression for each step,\n"
            "and reads each file source from a table that is named by the step's id.",
    .options = options,
    .execute = execute,
};
