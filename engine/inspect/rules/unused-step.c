#include "inspect/remedies.h"
#include "inspect/rule.h"

typedef struct {
    guint8 *used;
    guint8 *has_output; /* by the index of a use's subflow step plus one; 0 is the outermost flow */
} Uses;

/* A broken sub-flow may hold outputs. */
static void flag_ends(const RfInspection *inspection, Uses *uses)
{
    for (const RfInspected *at = inspection->steps; at->step; at++) {
        const RfLinkedStep *linked = at->linked;
        gboolean writes = (linked->flags & RF_STEP_OUTPUT) != 0;
        uses->has_output[linked->parent + 1] |= writes || rf_is(at, "output");
        uses->used[at->index] |= rf_is(at, "output");
        if (!writes && !(linked->flags & RF_STEP_GOAL) && !(linked->is_subflow && linked->problem))
            continue;
        for (guint step = at->index; step != RF_NO_STEP; step = inspection->links->steps[step].parent) {
            uses->used[step] = TRUE;
            uses->has_output[inspection->links->steps[step].parent + 1] |= writes;
        }
    }
}

/* It follows each flow's own links, since a sub-flow's step is of use if any flow could use it. */
static void flag_inputs(const RfInspection *inspection, guint8 *used)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    for (const RfInspected *at = inspection->steps; at->step; at++)
        if (used[at->index])
            g_ptr_array_add(reached, (gpointer)at);
    for (guint i = 0; i < reached->len; i++) {
        const RfInspected *at = reached->pdata[i];
        int scope = (int)(strlen(at->linked->id) - strlen(rf_step_id(at->step)));
        for (guint input = 0; input < rf_step_n_inputs(at->step); input++) {
            const char *from = rf_step_input(at->step, input).step;
            g_autofree char *id = from ? g_strdup_printf("%.*s%s", scope, at->linked->id, from) : NULL;
            int index = id ? rf_links_find(inspection->links, id, NULL) : -1;
            if (index >= 0 && !used[index]) {
                used[index] = TRUE;
                g_ptr_array_add(reached, &inspection->steps[index]);
            }
        }
    }
}

/* Without its link, a step that rejects rows would not run. */
static gboolean takes_errors(RfStep *step)
{
    for (guint input = 0; input < rf_step_n_inputs(step); input++)
        if (g_strcmp0(rf_step_input(step, input).port, "errors") == 0)
            return TRUE;
    return FALSE;
}

static gboolean is_broken(const RfInspected *at, const guint8 *used)
{
    return at->linked->problem && used[at->index];
}

static void check_flow(RfInspection *inspection)
{
    g_autofree guint8 *used = g_new0(guint8, inspection->links->n_steps + 1);
    g_autofree guint8 *has_output = g_new0(guint8, inspection->links->n_steps + 1);
    flag_ends(inspection, &(Uses){used, has_output});
    flag_inputs(inspection, used);
    /* Where a link is broken, the steps that were meant to be before it are not to be thrown away. */
    gboolean sure = TRUE;
    for (const RfInspected *at = inspection->steps; at->step; at++)
        sure &= !is_broken(at, used) || rf_is(at, "input");
    for (const RfInspected *at = inspection->steps; at->step; at++) {
        if (used[at->index] || !has_output[at->linked->parent + 1] || at->linked->presence == RF_DISABLED ||
            rf_is(at, "comment") || rf_is(at, "input"))
            continue;
        rf_offer_removal(rf_find(at, NULL, "No output uses this step's rows."), "Remove Step",
                         sure && !takes_errors(at->step));
    }
}

const RfInspectionRule rf_rule_unused_step = {
    .name = "unused-step",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_STRUCTURE,
    .when = "A step reaches no output, in a flow that has one.",
    .why = "It never runs, so whatever it was meant to do is missing from the results.",
    .suggestion = "Link it to an output, or remove it.",
    .check_flow = check_flow,
};
