#include "jobs/scan.h"

#include "base/size.h"
#include "flow/setting.h"

static const char *port_name(const RfLinks *links, guint step, guint port)
{
    const RfLinkedStep *linked = &links->steps[step];
    if (!linked->is_subflow)
        return rf_step_has_port(linked->step, port) ? rf_step_port_name(linked->step, port) : NULL;
    guint behind = rf_links_rows_at(links, step, port).step;
    return behind == step ? NULL : rf_step_id(links->steps[behind].step);
}

int rf_find_port(const RfLinks *links, guint step, const char *name, GError **error)
{
    if (!name)
        return RF_PORT_MAIN;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint port = 0; port < links->steps[step].n_ports; port++) {
        const char *each = port_name(links, step, port);
        if (g_strcmp0(each, name) == 0)
            return (int)port;
        if (each)
            g_ptr_array_add(known, (gpointer)each);
    }
    rf_fail_unknown(error, "port", name, known);
    g_prefix_error(error, "Step “%s”: ", links->steps[step].id);
    return -1;
}

const char *rf_describe_presence(const RfLinkedStep *linked)
{
    if (linked->presence == RF_DISABLED)
        return g_strcmp0(rf_step_get_text(linked->step, "mode"), "disabled") == 0
                   ? "It is disabled, so it has no rows"
                   : "It depends on a step that is disabled, so it has no rows";
    if (linked->presence == RF_ABSENT)
        return linked->n_inputs ? "It depends on a file that is missing, so it has no rows"
                                : "Its file is missing, so a run leaves out what depends on it";
    return NULL;
}

gboolean rf_scan(RfLinks *links, RfSource source, RfTapFunc tap, gpointer data, const RfPlanOptions *options,
                 RfRunRecord *record, GError **error)
{
    const char *absence = rf_describe_presence(&links->steps[source.step]);
    if (absence)
        return rf_fail(error, RF_ERROR_FLOW, "Step %s: %s", links->steps[source.step].described, absence);
    RfPlanOptions lenient = *options;
    lenient.lenient = TRUE;
    lenient.executor.all_or_nothing = TRUE;
    rf_links_add_tap(links, source, tap, data);
    rf_plan_run(links, &lenient, record);
    if (g_cancellable_set_error_if_cancelled(options->executor.cancellable, error))
        return FALSE;
    const char *failure = NULL;
    for (guint i = 0; !failure && i < links->n_steps; i++)
        failure = record->steps[links->order[i]].error;
    failure = failure ? failure : record->error;
    return !failure || rf_fail(error, RF_ERROR_DATA, "%s", failure);
}

gboolean rf_sample_size(RfFlow *flow, guint64 *bytes, GError **error)
{
    g_autofree char *size = rf_json_written(rf_flow_get_setting(flow, "sample_size"));
    return rf_size_parse(size, bytes, error);
}
