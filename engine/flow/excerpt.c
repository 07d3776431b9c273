#include "flow/excerpt.h"

#include "flow/flow-private.h"
#include "flow/json.h"

/* Copied paths lead from the root, so that they can be pasted into a flow in any folder. */
#define CLIPBOARD_PATH "/copied steps"

static gboolean is_mentioned(RfFlow *flow, const char *parameter)
{
    g_autofree char *in_formula = g_strconcat("$", parameter, NULL);
    g_autofree char *in_path = g_strconcat("${", parameter, "}", NULL);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        JsonNode *settings = rf_flow_step(flow, i)->state->settings;
        g_autofree char *text = settings ? rf_json_to_line(settings) : NULL;
        if (text && (strcasestr(text, in_formula) || strstr(text, in_path)))
            return TRUE;
    }
    return FALSE;
}

RfFlow *rf_flow_excerpt(RfFlow *flow, const GPtrArray *steps)
{
    RfFlow *excerpt = rf_flow_new(flow->types);
    g_autofree char *path = g_build_filename(flow->folder, "excerpt", NULL);
    rf_flow_set_path(excerpt, path);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        if (!g_ptr_array_find((GPtrArray *)steps, rf_flow_step(flow, i), NULL))
            continue;
        g_autoptr(RfStep) step = rf_step_new(rf_step_state_copy(rf_flow_step(flow, i)->state));
        rf_flow_insert_step(excerpt, rf_flow_n_steps(excerpt), step);
    }
    RF_JSON_FOR_MEMBERS (member, rf_json_member(flow->header, "parameters"))
        if (is_mentioned(excerpt, member.name))
            rf_flow_set_parameter(excerpt, member.name, json_node_ref(member.value), NULL);
    return excerpt;
}

char *rf_flow_copy(RfFlow *flow, const GPtrArray *steps)
{
    g_autoptr(RfFlow) excerpt = rf_flow_excerpt(flow, steps);
    for (guint i = 0; i < rf_flow_n_steps(excerpt); i++) {
        RfStep *step = rf_flow_step(excerpt, i);
        for (guint input = rf_step_n_inputs(step); input-- > 0;)
            if (!rf_flow_find(excerpt, rf_step_input(step, input).step))
                rf_step_state_link(step->state, input, (RfLink){0});
    }
    rf_flow_move_paths(excerpt, CLIPBOARD_PATH);
    return rf_flow_to_json(excerpt);
}

RfPoint rf_flow_top_left(RfFlow *flow)
{
    RfPoint corner = {G_MAXINT, G_MAXINT};
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        corner = (RfPoint){MIN(corner.x, rf_flow_step(flow, i)->state->x),
                           MIN(corner.y, rf_flow_step(flow, i)->state->y)};
    return corner;
}

GPtrArray *rf_flow_paste(RfFlow *flow, const char *copied, int x, int y, GError **error)
{
    g_autoptr(RfFlow) excerpt =
        rf_flow_parse_leniently(copied, strlen(copied), CLIPBOARD_PATH, flow->types, error);
    if (!excerpt)
        return NULL;
    if (rf_flow_n_steps(flow) + rf_flow_n_steps(excerpt) > RF_MAX_STEPS) {
        rf_fail(error, RF_ERROR_LIMIT, "The flow would have more than the limit of 10,000 steps");
        return NULL;
    }
    g_autofree char *here = g_build_filename(flow->folder, "flow", NULL);
    rf_flow_move_paths(excerpt, here);
    RfPoint corner = rf_flow_top_left(excerpt);

    rf_flow_begin_edit(flow, NULL);
    RF_JSON_FOR_MEMBERS (member, rf_json_member(excerpt->header, "parameters"))
        if (!json_object_has_member(rf_flow_parameters(flow), member.name))
            rf_flow_set_parameter(flow, member.name, json_node_ref(member.value), NULL);
    GPtrArray *added = g_ptr_array_new();
    for (guint i = 0; i < rf_flow_n_steps(excerpt); i++) {
        RfStepState *state = rf_step_state_copy(rf_flow_step(excerpt, i)->state);
        g_autofree char *wanted = state->id;
        state->id = rf_flow_fresh_id(flow, wanted);
        state->x += x - corner.x;
        state->y += y - corner.y;
        for (guint input = state->links->len; input-- > 0;)
            rf_step_state_link(state, input, (RfLink){0});
        g_autoptr(RfStep) step = rf_step_new(state);
        rf_history_add_step(flow, step);
        g_ptr_array_add(added, step);
    }
    g_autoptr(GHashTable) indexes = rf_flow_index_steps(excerpt);
    for (guint i = 0; i < added->len; i++) {
        RfStep *original = rf_flow_step(excerpt, i);
        for (guint input = 0; input < rf_step_n_inputs(original); input++) {
            int from = rf_flow_input_index(indexes, original, input);
            if (from >= 0)
                rf_flow_set_link(
                    flow, added->pdata[i], input,
                    (RfLink){rf_step_id(added->pdata[from]), rf_step_input(original, input).port});
        }
    }
    rf_flow_end_edit(flow);
    return added;
}
