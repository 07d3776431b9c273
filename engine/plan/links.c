#include "plan/links.h"

static char *describe_unlinked(RfStep *step, guint input)
{
    const char *const *labels = rf_step_type(step)->input_labels;
    return labels ? g_strdup_printf("Its input “%s” is not linked to a step", labels[input])
                  : g_strdup("Its input is not linked to a step");
}

static void resolve_input(RfLinks *self, RfLinkedStep *linked, RfLink link, GHashTable *indexes)
{
    gpointer index = NULL;
    if (!g_hash_table_lookup_extended(indexes, link.step, NULL, &index)) {
        g_autoptr(GError) error = NULL;
        if (!linked->problem && rf_links_find(self, link.step, &error) < 0)
            linked->problem = g_strconcat("Its input is missing. ", error->message, NULL);
        return;
    }
    RfStep *from = self->steps[GPOINTER_TO_UINT(index)].step;
    int port = rf_step_find_port(from, link.port);
    if (port >= 0)
        linked->inputs[linked->n_inputs++] = (RfSource){GPOINTER_TO_UINT(index), (guint)port};
    else if (!linked->problem && (rf_step_type(from)->flags & RF_STEP_OUTPUT))
        linked->problem = g_strdup_printf("It follows “%s”, which is an output and gives no rows", link.step);
    else if (!linked->problem)
        linked->problem = g_strdup_printf("Its input “%s” has no port “%s”%s", link.step, link.port,
                                          g_strcmp0(link.port, "errors") ? "" : " unless on_error is reject");
}

static void resolve_inputs(RfLinks *self, RfLinkedStep *linked, GHashTable *indexes)
{
    guint count = rf_step_n_inputs(linked->step);
    linked->inputs = g_new(RfSource, count + 1);
    if (!count && rf_step_type(linked->step)->n_inputs)
        linked->problem = describe_unlinked(linked->step, 0);
    for (guint input = 0; input < count; input++) {
        RfLink link = rf_step_input(linked->step, input);
        if (link.step)
            resolve_input(self, linked, link, indexes);
        else if (!linked->problem)
            linked->problem = describe_unlinked(linked->step, input);
    }
}

/* Puts the inputs of `start` in the order, then itself. An input that leads back to a step that is still
 * waiting for its own closes a cycle, and is dropped. */
static void visit(RfLinks *self, guint start, guint *n_ordered, guint *next_input, guint8 *seen)
{
    enum {
        WAITING = 1,
        ORDERED
    };
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(path, start);
    seen[start] = WAITING;
    while (path->len) {
        guint index = g_array_index(path, guint, path->len - 1);
        RfLinkedStep *linked = &self->steps[index];
        if (next_input[index] >= linked->n_inputs) {
            seen[index] = ORDERED;
            self->order[(*n_ordered)++] = index;
            g_array_set_size(path, path->len - 1);
            continue;
        }
        guint from = linked->inputs[next_input[index]++].step;
        if (seen[from] == WAITING) {
            linked->n_inputs = 0;
            g_free(linked->problem);
            linked->problem = g_strdup_printf("It is in a cycle: its input “%s” depends on it",
                                              rf_step_id(self->steps[from].step));
        } else if (!seen[from]) {
            seen[from] = WAITING;
            g_array_append_val(path, from);
        }
    }
}

RfLinks *rf_links_new(RfFlow *flow)
{
    RfLinks *self = g_new0(RfLinks, 1);
    guint count = self->n_steps = rf_flow_n_steps(flow);
    self->steps = g_new0(RfLinkedStep, count + 1);
    self->order = g_new0(guint, count + 1);
    g_autoptr(GHashTable) indexes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++) {
        RfStep *step = self->steps[i].step = rf_flow_step(flow, i);
        self->steps[i].loses_rows = rf_step_on_error(step) == RF_ON_ERROR_REJECT;
        g_hash_table_insert(indexes, (gpointer)rf_step_id(step), GUINT_TO_POINTER(i));
    }
    for (guint i = 0; i < count; i++) {
        resolve_inputs(self, &self->steps[i], indexes);
        for (guint input = 0; input < self->steps[i].n_inputs; input++)
            if (self->steps[i].inputs[input].port == RF_PORT_ERRORS)
                self->steps[self->steps[i].inputs[input].step].loses_rows = FALSE;
    }

    g_autofree guint *next_input = g_new0(guint, count + 1);
    g_autofree guint8 *seen = g_new0(guint8, count + 1);
    guint n_ordered = 0;
    for (guint i = 0; i < count; i++)
        if (!seen[i])
            visit(self, i, &n_ordered, next_input, seen);
    return self;
}

void rf_links_free(RfLinks *self)
{
    if (!self)
        return;
    for (guint i = 0; i < self->n_steps; i++) {
        g_free(self->steps[i].inputs);
        g_free(self->steps[i].problem);
    }
    g_free(self->steps);
    g_free(self->order);
    g_free(self);
}

int rf_links_find(const RfLinks *self, const char *id, GError **error)
{
    g_autofree const char **ids = g_new(const char *, self->n_steps + 1);
    for (guint i = 0; i < self->n_steps; i++) {
        ids[i] = rf_step_id(self->steps[i].step);
        if (g_str_equal(ids[i], id))
            return (int)i;
    }
    const char *nearest = rf_nearest_name(id, ids, self->n_steps);
    if (nearest)
        rf_fail(error, RF_ERROR_FLOW, "There is no step “%s”. Did you mean “%s”?", id, nearest);
    else
        rf_fail(error, RF_ERROR_FLOW, "There is no step “%s”", id);
    return -1;
}

void rf_links_flag_ancestors(const RfLinks *self, guint8 *flags, const guint8 *stops)
{
    for (guint i = self->n_steps; i-- > 0;) {
        guint index = self->order[i];
        if (!flags[index] || (stops && stops[index]))
            continue;
        for (guint input = 0; input < self->steps[index].n_inputs; input++)
            flags[self->steps[index].inputs[input].step] = TRUE;
    }
}
