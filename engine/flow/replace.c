#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/revisions.h"

static gboolean same_state(RfStep *a, RfStep *b)
{
    if (a->state->x != b->state->x || a->state->y != b->state->y ||
        rf_step_n_inputs(a) != rf_step_n_inputs(b))
        return FALSE;
    for (guint input = 0; input < rf_step_n_inputs(a); input++)
        if (!rf_link_equal(rf_step_input(a, input), rf_step_input(b, input)))
            return FALSE;
    return rf_json_equal(a->state->settings, b->state->settings) &&
           rf_json_equal(a->state->unknown, b->state->unknown);
}

/* Afterwards the step at `index` is like `wanted`; those before it are already as they should be. */
static void put_step(RfFlow *flow, guint index, RfStep *wanted)
{
    RfStep *step = rf_flow_find(flow, rf_step_id(wanted));
    if (step && step == rf_flow_step(flow, index) && rf_step_type(step) == rf_step_type(wanted)) {
        if (!same_state(step, wanted))
            rf_history_change_step(flow, step, rf_ref(wanted->state), RF_CHANGE_ROWS | RF_CHANGE_LOOKS);
        return;
    }
    if (step)
        rf_history_remove_step(flow, step);
    g_autoptr(RfStep) added = rf_step_new(rf_ref(wanted->state));
    added->subflow_path = g_strdup(wanted->subflow_path);
    added->subflow_ports = g_strdupv(wanted->subflow_ports);
    rf_history_insert_step(flow, index, added);
}

void rf_flow_replace(RfFlow *flow, RfFlow *other)
{
    g_autofree char *here = g_build_filename(flow->folder, "flow", NULL);
    if (!g_str_equal(flow->folder, other->folder))
        rf_flow_move_paths(other, here);

    rf_flow_begin_edit(flow, NULL);
    if (!rf_json_equal(flow->header, other->header))
        rf_history_change_header(flow, json_node_ref(other->header), RF_CHANGE_ROWS | RF_CHANGE_LOOKS);
    for (guint i = rf_flow_n_steps(flow); i-- > 0;)
        if (!rf_flow_find(other, rf_step_id(rf_flow_step(flow, i))))
            rf_history_remove_step(flow, rf_flow_step(flow, i));
    for (guint i = 0; i < rf_flow_n_steps(other); i++)
        put_step(flow, i, rf_flow_step(other, i));
    rf_flow_end_edit(flow);
}
