/* `riffle run --json`, with the options that only tests may set. */
#include "jobs/run.h"
#include "steps/registry.h"

#include <stdio.h>

static int complain(const GError *error)
{
    g_printerr("%s\n", error->message);
    return 2;
}

int main(int argc, char **argv)
{
    int workers = 0;
    int batch_rows = 0;
    gint64 memory = 0;
    gboolean unplanned = FALSE;
    gboolean list_types = FALSE;
    const GOptionEntry entries[] = {
        {"workers", 0, 0, G_OPTION_ARG_INT, &workers, "Use this many workers", "N"},
        {"batch-rows", 0, 0, G_OPTION_ARG_INT, &batch_rows, "Cut batches of this many rows", "N"},
        {"memory", 0, 0, G_OPTION_ARG_INT64, &memory, "Spill past this limit, however low", "BYTES"},
        {"unplanned", 0, 0, G_OPTION_ARG_NONE, &unplanned, "Move no filter and drop no column"},
        {"list-types", 0, 0, G_OPTION_ARG_NONE, &list_types, "Print the step types instead"},
        {NULL},
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("[FLOW]");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return complain(error);

    if (list_types) {
        for (const RfStepType *const *type = rf_step_types(); *type; type++)
            g_print("%s\n", (*type)->name);
        return 0;
    }

    g_autoptr(RfFlow) flow = rf_flow_load(argc > 1 ? argv[1] : "flow.riffle", rf_step_types(), &error);
    if (!flow)
        return complain(error);

    rf_batch_force_rows(batch_rows);
    RfRunOptions options = {.workers = workers, .memory = memory, .unplanned = unplanned};
    g_autoptr(RfRun) run = rf_run_new(flow, &options);
    const RfRunRecord *record = rf_run_execute(run, NULL);
    g_autofree char *json = rf_run_record_to_json(record);
    puts(json);
    return record->ok ? 0 : 1;
}
