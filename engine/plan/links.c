#include "flow/setting.h"
#include "plan/links-private.h"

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
            linked->problem =
                g_strdup_printf("It is in a cycle: its input “%s” depends on it", self->steps[from].id);
        } else if (!seen[from]) {
            seen[from] = WAITING;
            g_array_append_val(path, from);
        }
    }
}

RfLinks *rf_links_new(RfEnvironment *environment, RfFlow *edited)
{
    RfLinks *self = g_new0(RfLinks, 1);
    self->environments = g_ptr_array_new_with_free_func(rf_unref);
    rf_links_expand(self, environment, edited);

    guint count = self->n_steps;
    self->order = g_new0(guint, count + 1);
    self->indexes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint *next_input = g_new0(guint, count + 1);
    g_autofree guint8 *seen = g_new0(guint8, count + 1);
    guint n_ordered = 0;
    for (guint i = 0; i < count; i++) {
        if (!g_hash_table_contains(self->indexes, self->steps[i].id))
            g_hash_table_insert(self->indexes, self->steps[i].id, GUINT_TO_POINTER(i + 1));
        if (!seen[i])
            visit(self, i, &n_ordered, next_input, seen);
    }
    rf_links_assess(self);
    return self;
}

void rf_links_free(RfLinks *self)
{
    if (!self)
        return;
    for (guint i = 0; i < self->n_steps; i++) {
        RfLinkedStep *linked = &self->steps[i];
        g_free(linked->id);
        g_free(linked->described);
        g_free(linked->inputs);
        g_free(linked->input_ids);
        g_free(linked->problem);
        g_free(linked->fingerprint);
        g_free(linked->output_file);
        g_clear_pointer(&linked->files, g_ptr_array_unref);
        g_clear_pointer(&linked->versions, g_ptr_array_unref);
    }
    g_hash_table_unref(self->indexes);
    g_ptr_array_unref(self->environments);
    g_free(self->steps);
    g_free(self->order);
    g_free(self);
}

RfEnvironment *rf_links_environment(const RfLinks *self)
{
    return self->environments->pdata[0];
}

RfFlow *rf_links_flow(const RfLinks *self)
{
    return rf_links_environment(self)->flow;
}

int rf_links_find(const RfLinks *self, const char *id, GError **error)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(self->indexes, id));
    if (number || !error)
        return (int)number - 1;
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < self->n_steps; i++)
        g_ptr_array_add(ids, self->steps[i].id);
    rf_fail_unknown(error, "step", id, ids);
    return -1;
}

RfSource rf_links_rows_at(const RfLinks *self, guint step, guint port)
{
    const RfLinkedStep *linked = &self->steps[step];
    guint behind = port == RF_PORT_MAIN ? 0 : port - 1;
    gboolean passes = linked->is_subflow ? port != RF_PORT_ERRORS : (linked->flags & RF_STEP_OUTPUT) != 0;
    return passes && !linked->problem && behind < linked->n_inputs ? linked->inputs[behind]
                                                                   : (RfSource){step, port};
}

guint rf_links_add_tap(RfLinks *self, RfSource source, RfTapFunc tap, gpointer data)
{
    guint index = self->n_steps++;
    self->steps = g_renew(RfLinkedStep, self->steps, self->n_steps);
    self->order = g_renew(guint, self->order, self->n_steps);
    self->order[index] = index;
    const RfLinkedStep *from = &self->steps[source.step];
    self->steps[index] = (RfLinkedStep){
        .environment = from->environment,
        .parent = RF_NO_STEP,
        .id = g_strdup(from->id),
        .described = g_strdup(from->described),
        .n_ports = RF_PORT_EXTRA,
        .n_inputs = 1,
        .inputs = g_memdup2(&source, sizeof source),
        .presence = from->presence,
        .tap = tap,
        .tap_data = data,
    };
    return index;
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

void rf_links_flag_descendants(const RfLinks *self, guint8 *flags)
{
    for (guint i = 0; i < self->n_steps; i++) {
        guint index = self->order[i];
        for (guint input = 0; input < self->steps[index].n_inputs; input++)
            flags[index] |= flags[self->steps[index].inputs[input].step];
    }
}

guint8 *rf_links_lineage(const RfLinks *self, guint step)
{
    guint8 *flags = g_new0(guint8, self->n_steps + 1);
    flags[step] = TRUE;
    rf_links_flag_ancestors(self, flags, NULL);
    return flags;
}
