#include "inspect/fix.h"

#include "flow/json.h"
#include "inspect/remedies.h"
#include "steps/registry.h"

enum {
    BELOW = 2 * RF_STEP_HEIGHT
};

static RfStep *find_step(RfFlow *flow, const char *id, GError **error)
{
    RfStep *step = id ? rf_flow_find(flow, id) : NULL;
    if (!step)
        rf_fail(error, RF_ERROR_FLOW, "The flow no longer has the step “%s”", id ? id : "");
    return step;
}

gboolean rf_finding_fix(RfFinding *finding, RfFlow *flow, GError **error)
{
    if (!finding->fix.apply)
        return rf_fail(error, RF_ERROR_FLOW, "This finding has no automatic fix");
    RfStep *step = finding->step ? find_step(flow, finding->step, error) : NULL;
    if (finding->step && !step)
        return FALSE;
    rf_flow_begin_edit(flow, NULL);
    gboolean fixed = finding->fix.apply(finding, flow, step, error);
    rf_flow_end_edit(flow);
    return fixed;
}

gboolean rf_finding_can_dismiss(RfFinding *finding)
{
    return finding->step && finding->rule;
}

gboolean rf_finding_dismiss(RfFinding *finding, RfFlow *flow, const char *reason, GError **error)
{
    if (!rf_finding_can_dismiss(finding))
        return rf_fail(error, RF_ERROR_FLOW, "Only a finding about a step can be dismissed");
    if (reason && !rf_text_trim(rf_text(reason)).length)
        return rf_fail(error, RF_ERROR_FLOW, "Say why the finding does not matter here");
    RfStep *step = find_step(flow, finding->step, error);
    if (!step)
        return FALSE;
    g_autoptr(JsonNode) text = reason ? rf_json_new_text(reason) : NULL;
    g_autoptr(JsonNode) all = rf_json_with_member(rf_step_get(step, "dismissed"), finding->rule, text);
    return rf_flow_set(flow, step, "dismissed", rf_json_is_empty(all) ? NULL : g_steal_pointer(&all), error);
}

static gboolean set_setting(RfFinding *finding, RfFlow *flow, RfStep *step, GError **error)
{
    const char *name = finding->fix.arguments[0];
    JsonNode *value = finding->fix.arguments[1] ? rf_json_from_typed(finding->fix.arguments[1]) : NULL;
    return step ? rf_flow_set(flow, step, name, value, error) : rf_flow_set_setting(flow, name, value, error);
}

void rf_offer_setting(RfFinding *finding, const char *label, const char *setting, const char *typed,
                      gboolean keeps_outputs)
{
    finding->fix = (RfFix){label, keeps_outputs, set_setting, {g_strdup(setting), g_strdup(typed)}};
}

static gboolean remove_step(RfFinding *finding, RfFlow *flow, RfStep *step, GError **error)
{
    rf_flow_remove_step(flow, step);
    return TRUE;
}

void rf_offer_removal(RfFinding *finding, const char *label, gboolean keeps_outputs)
{
    finding->fix = (RfFix){label, keeps_outputs, remove_step};
}

static gboolean link_by_name(RfFlow *flow, RfStep *from, const char *port, RfStep *to, guint input,
                             GError **error)
{
    int number = rf_step_find_port(from, port);
    return number >= 0
               ? rf_flow_link(flow, from, (guint)number, to, input, error)
               : rf_fail(error, RF_ERROR_FLOW, "“%s” has no such rows to pass on", rf_step_title(from));
}

static gboolean merge(RfFinding *finding, RfFlow *flow, RfStep *step, GError **error)
{
    RfStep *twin = find_step(flow, finding->fix.arguments[0], error);
    if (!twin)
        return FALSE;
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *reader = rf_flow_step(flow, i);
        for (guint input = 0; input < rf_step_n_inputs(reader); input++) {
            RfLink link = rf_step_input(reader, input);
            if (g_strcmp0(link.step, finding->step) == 0 &&
                !link_by_name(flow, twin, link.port, reader, input, error))
                return FALSE;
        }
    }
    if (rf_step_get_boolean(step, "persist") &&
        !rf_flow_set(flow, twin, "persist", rf_json_new_boolean(TRUE), error))
        return FALSE;
    rf_flow_remove_step(flow, step);
    return TRUE;
}

void rf_offer_merge(RfFinding *finding, const char *twin, gboolean keeps_outputs)
{
    finding->fix = (RfFix){"Merge Steps", keeps_outputs, merge, {g_strdup(twin)}};
}

static RfStep *add_below(RfFlow *flow, const char *name, RfStep *above)
{
    const RfStepType *const *type = rf_step_types();
    while (!g_str_equal((*type)->name, name))
        type++;
    int x = 0, y = 0;
    rf_step_position(above, &x, &y);
    return rf_flow_add_step(flow, *type, x, y + BELOW);
}

/* One that neither the flow's folder nor any of its steps has. */
static char *free_file_name(RfFlow *flow)
{
    for (guint number = 1;; number++) {
        g_autofree char *name =
            number > 1 ? g_strdup_printf("set-aside-%u.csv", number) : g_strdup("set-aside.csv");
        g_autofree char *path = g_build_filename(rf_flow_folder(flow), name, NULL);
        gboolean taken = g_file_test(path, G_FILE_TEST_EXISTS);
        for (guint i = 0; i < rf_flow_n_steps(flow); i++)
            taken |= g_strcmp0(rf_step_get_text(rf_flow_step(flow, i), "path"), name) == 0;
        if (!taken)
            return g_steal_pointer(&name);
    }
}

static gboolean save_errors(RfFinding *finding, RfFlow *flow, RfStep *step, GError **error)
{
    g_autofree char *name = free_file_name(flow);
    RfStep *writer = add_below(flow, "write-csv", step);
    return rf_flow_set(flow, step, "on_error", rf_json_new_text("reject"), error) &&
           rf_flow_set(flow, writer, "path", rf_json_new_text(name), error) &&
           rf_flow_link(flow, step, RF_PORT_ERRORS, writer, 0, error);
}

void rf_offer_saving_errors(RfFinding *finding)
{
    finding->fix = (RfFix){"Set Rows Aside", FALSE, save_errors};
}

static gboolean set_aside(RfFinding *finding, RfFlow *flow, RfStep *step, GError **error)
{
    RfLink link = rf_step_input(step, 0);
    RfStep *from = find_step(flow, link.step, error);
    RfStep *check = from ? add_below(flow, "check", step) : NULL;
    return check && link_by_name(flow, from, link.port, check, 0, error) &&
           rf_flow_set(flow, check, "expect", rf_json_new_text(finding->fix.arguments[0]), error) &&
           rf_flow_link(flow, check, RF_PORT_MAIN, step, 0, error) &&
           save_errors(finding, flow, check, error);
}

void rf_offer_setting_aside(RfFinding *finding, const char *condition)
{
    finding->fix = (RfFix){"Set Rows Aside", FALSE, set_aside, {g_strdup(condition)}};
}
