#include "flow/flow-private.h"

GHashTable *rf_flow_index_steps(RfFlow *flow)
{
    GHashTable *indexes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        g_hash_table_insert(indexes, (gpointer)rf_step_id(rf_flow_step(flow, i)), GUINT_TO_POINTER(i + 1));
    return indexes;
}

int rf_flow_input_index(GHashTable *indexes, RfStep *step, guint input)
{
    const char *id = rf_step_input(step, input).step;
    return id ? GPOINTER_TO_INT(g_hash_table_lookup(indexes, id)) - 1 : -1;
}

guint *rf_flow_order(RfFlow *flow, guint *n_acyclic)
{
    guint count = rf_flow_n_steps(flow);
    g_autoptr(GHashTable) indexes = rf_flow_index_steps(flow);
    g_autofree guint *waiting = g_new0(guint, count + 1);
    g_autofree GSList **readers = g_new0(GSList *, count + 1);
    for (guint i = count; i-- > 0;) {
        RfStep *step = rf_flow_step(flow, i);
        for (guint input = 0; input < rf_step_n_inputs(step); input++) {
            int from = rf_flow_input_index(indexes, step, input);
            if (from >= 0) {
                readers[from] = g_slist_prepend(readers[from], GUINT_TO_POINTER(i));
                waiting[i]++;
            }
        }
    }

    guint *order = g_new0(guint, count + 1);
    guint length = 0;
    for (guint i = 0; i < count; i++) {
        if (waiting[i] == 0)
            order[length++] = i;
    }
    for (guint next = 0; next < length; next++) {
        for (GSList *each = readers[order[next]]; each; each = each->next) {
            if (--waiting[GPOINTER_TO_UINT(each->data)] == 0)
                order[length++] = GPOINTER_TO_UINT(each->data);
        }
    }

    if (n_acyclic)
        *n_acyclic = length;
    for (guint i = 0; i < count; i++) {
        if (waiting[i] > 0)
            order[length++] = i;
        g_slist_free(readers[i]);
    }
    return order;
}
