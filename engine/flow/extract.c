/* Moves steps into a sub-flow. */
#include "base/file.h"
#include "flow/excerpt.h"
#include "flow/flow-private.h"
#include "flow/json.h"

static const RfStepType *type_named(RfFlow *flow, const char *name)
{
    const RfStepType *const *type = flow->types;
    while (!g_str_equal((*type)->name, name))
        type++;
    return *type;
}

/* Whether rows leave the steps and come back to them, so that one step in their place would be in a cycle. */
static gboolean has_detour(RfFlow *flow, RfFlow *excerpt)
{
    g_autofree guint *order = rf_flow_order(flow, NULL);
    g_autoptr(GHashTable) after = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, order[i]);
        gboolean inside = rf_flow_find(excerpt, rf_step_id(step)) != NULL;
        for (guint input = 0; input < rf_step_n_inputs(step); input++) {
            const char *from = rf_step_input(step, input).step;
            gboolean left = from && g_hash_table_contains(after, from);
            if (inside && left)
                return TRUE;
            if (!inside && (left || rf_flow_find(excerpt, from)))
                g_hash_table_add(after, (gpointer)rf_step_id(step));
        }
    }
    return FALSE;
}

/* A link that crosses the edge of the excerpt, and the input or output step that stands for it there. */
typedef struct {
    RfLink link; /* with strings of the frozen flow */
    RfStep *step;
} Crossing;

static guint find_crossing(GArray *crossings, RfFlow *excerpt, RfLink link, const char *type)
{
    for (guint i = 0; i < crossings->len; i++) {
        RfLink known = g_array_index(crossings, Crossing, i).link;
        if (g_str_equal(known.step, link.step) && g_strcmp0(known.port, link.port) == 0)
            return i;
    }
    /* An output step's id is the name of a port. */
    g_autofree char *id = rf_flow_fresh_id(excerpt, g_str_equal(type, "input") ? type
                                                    : link.port                ? link.port
                                                                               : "result");
    g_autoptr(RfStep) step = rf_step_new(rf_step_state_new(type_named(excerpt, type), id));
    rf_flow_insert_step(excerpt, rf_flow_n_steps(excerpt), step);
    if (rf_step_n_inputs(step))
        rf_step_state_link(step->state, 0, link);
    g_array_append_vals(crossings, &(Crossing){link, step}, 1);
    return crossings->len - 1;
}

static gboolean is_chosen(RfFlow *flow, const GPtrArray *steps, const char *id)
{
    return g_ptr_array_find((GPtrArray *)steps, rf_flow_find(flow, id), NULL);
}

/* A main port comes first, so that it is the sub-flow's result. */
static void add_crossings(RfFlow *flow, RfFlow *frozen, const GPtrArray *steps, RfFlow *excerpt,
                          GArray *inputs, GArray *outputs)
{
    for (int main_ports = TRUE; main_ports >= FALSE; main_ports--) {
        RfLink loose_end = {0};
        for (guint i = 0; i < rf_flow_n_steps(frozen); i++) {
            RfStep *step = rf_flow_step(frozen, i);
            gboolean inside = is_chosen(flow, steps, rf_step_id(step));
            if (inside && rf_step_has_port(step, RF_PORT_MAIN))
                loose_end.step = rf_step_id(step);
            for (guint input = 0; input < rf_step_n_inputs(step); input++) {
                RfLink link = rf_step_input(step, input);
                if (!link.step || inside == is_chosen(flow, steps, link.step) || main_ports != !link.port)
                    continue;
                guint index =
                    find_crossing(inside ? inputs : outputs, excerpt, link, inside ? "input" : "output");
                if (inside)
                    rf_step_state_link(rf_flow_find(excerpt, rf_step_id(step))->state, input,
                                       (RfLink){rf_step_id(g_array_index(inputs, Crossing, index).step)});
            }
        }
        if (!outputs->len && loose_end.step)
            find_crossing(outputs, excerpt, loose_end, "output");
    }
}

static RfStep *add_subflow_step(RfFlow *flow, RfFlow *excerpt, RfPoint place)
{
    RfStep *step = rf_flow_add_step(flow, type_named(flow, "subflow"), place.x, place.y);
    g_autofree char *relative = rf_flow_relative_path(flow, rf_flow_path(excerpt));
    rf_flow_set(flow, step, "path", rf_json_new_text(relative), NULL);
    JsonObject *parameters = json_object_new();
    RF_JSON_FOR_MEMBERS (member, rf_json_member(excerpt->header, "parameters")) {
        g_autofree char *passed = g_strconcat("${", member.name, "}", NULL);
        rf_json_set_text(parameters, member.name, passed);
    }
    g_autoptr(JsonNode) node = rf_json_seal_object(parameters);
    if (!rf_json_is_empty(node))
        rf_flow_set(flow, step, "parameters", json_node_ref(node), NULL);
    return step;
}

/* A SQL step knows its inputs by their ids, which are others across the edge of a sub-flow. */
static gboolean check_queries(RfFlow *flow, RfFlow *excerpt, GError **error)
{
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        gboolean inside = rf_flow_find(excerpt, rf_step_id(step)) != NULL;
        for (guint input = 0; g_str_equal(rf_step_type(step)->name, "sql") && input < rf_step_n_inputs(step);
             input++)
            if (inside != (rf_flow_find(excerpt, rf_step_input(step, input).step) != NULL))
                return rf_fail(
                    error, RF_ERROR_FLOW,
                    "The query of “%s” names the steps that it reads. Select it and them, or none of them",
                    rf_step_title(step));
    }
    return TRUE;
}

static gboolean check_extraction(RfFlow *flow, RfFlow *excerpt, const char *path, GError **error)
{
    g_autofree char *own = flow->path ? rf_file_identity(flow->path) : NULL;
    g_autofree char *chosen = rf_file_identity(path);
    if (g_strcmp0(own, chosen) == 0)
        return rf_fail(error, RF_ERROR_FLOW, "A sub-flow needs a file of its own");
    for (guint i = 0; i < rf_flow_n_steps(excerpt); i++) {
        const RfStepType *type = rf_step_type(rf_flow_step(excerpt, i));
        if (type == type_named(flow, "input") || type == type_named(flow, "output"))
            return rf_fail(error, RF_ERROR_FLOW, "This flow's own input and output steps must stay in it");
    }
    return !has_detour(flow, excerpt) ||
           rf_fail(error, RF_ERROR_FLOW,
                   "Rows leave these steps and come back to them. Select the steps between too");
}

RfStep *rf_flow_extract(RfFlow *flow, const GPtrArray *steps, const char *path, GError **error)
{
    g_return_val_if_fail(steps->len > 0, NULL);
    g_autoptr(RfFlow) frozen = rf_flow_freeze(flow);
    g_autoptr(RfFlow) excerpt = rf_flow_excerpt(flow, steps);
    if (!check_extraction(flow, excerpt, path, error) || !check_queries(flow, excerpt, error))
        return NULL;
    RfPoint place = rf_flow_top_left(excerpt);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Crossing));
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(Crossing));
    add_crossings(flow, frozen, steps, excerpt, inputs, outputs);
    rf_flow_arrange(excerpt);
    if (!rf_flow_save(excerpt, path, error))
        return NULL;

    rf_flow_begin_edit(flow, NULL);
    RfStep *subflow = add_subflow_step(flow, excerpt, place);
    for (guint i = 0; i < inputs->len; i++)
        rf_flow_set_link(flow, subflow, i, g_array_index(inputs, Crossing, i).link);
    for (guint i = 0; i < rf_flow_n_steps(frozen); i++) {
        RfStep *step = rf_flow_step(frozen, i);
        for (guint input = 0; !is_chosen(flow, steps, rf_step_id(step)) && input < rf_step_n_inputs(step);
             input++) {
            RfLink link = rf_step_input(step, input);
            if (!is_chosen(flow, steps, link.step))
                continue;
            guint index = find_crossing(outputs, excerpt, link, "output");
            const char *port = index ? rf_step_id(g_array_index(outputs, Crossing, index).step) : NULL;
            rf_flow_set_link(flow, rf_flow_step(flow, i), input, (RfLink){rf_step_id(subflow), port});
        }
    }
    for (guint i = 0; i < steps->len; i++)
        rf_history_remove_step(flow, steps->pdata[i]);
    rf_flow_end_edit(flow);
    return subflow;
}
