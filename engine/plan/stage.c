#include "plan/stage.h"

typedef struct {
    RfStageNode node;
    guint n_inputs;
} Owned;

static void free_node(gpointer data)
{
    Owned *owned = data;
    for (guint input = 0; input < owned->n_inputs; input++)
        g_clear_pointer(&owned->node.inputs[input].guards, g_ptr_array_unref);
    rf_unref(owned->node.op);
    g_free(owned->node.inputs);
    g_free(owned->node.name);
    g_free(owned);
}

GPtrArray *rf_stage_new(void)
{
    return g_ptr_array_new_with_free_func(free_node);
}

RfStageNode *rf_stage_add(GPtrArray *stage, RfOperator *op, const char *name, gboolean goal)
{
    Owned *owned = g_new(Owned, 1);
    *owned = (Owned){{op, g_new0(RfStageInput, op->n_inputs + 1), g_strdup(name), goal}, op->n_inputs};
    g_ptr_array_add(stage, owned);
    return &owned->node;
}

void rf_stage_link(RfStageNode *from, guint port, RfStageNode *to, guint input)
{
    to->inputs[input] = (RfStageInput){from, port};
    from->n_readers++;
}

void rf_stage_insert(RfStageNode *node, guint input, RfOperator *op)
{
    GPtrArray **guards = &node->inputs[input].guards;
    if (!*guards)
        *guards = g_ptr_array_new_with_free_func(rf_unref);
    g_ptr_array_add(*guards, op);
}

/* Sets what `op` needs of each input in `flags`, whose entries are zeroed or NULL for all. */
static void ask_needs(RfOperator *op, guint8 **flags, gboolean prune)
{
    if (!op->class->need)
        return;
    for (guint input = 0; input < op->n_inputs; input++)
        flags[input] = g_new0(guint8, rf_schema_length(op->inputs[input]) + 1);
    op->class->need(op, flags);
    if (op->n_inputs)
        rf_operator_need_passed(op, RF_PORT_ERRORS, 0, flags[0]);
    for (guint input = 0; !prune && input < op->n_inputs; input++)
        g_clear_pointer(&flags[input], g_free);
}

static void pass_needs_up(RfStageNode *node, gboolean prune)
{
    g_autofree guint8 **flags = g_new0(guint8 *, node->op->n_inputs + 1);
    ask_needs(node->op, flags, prune);
    for (guint i = 0; i < node->op->n_inputs; i++) {
        const RfStageInput *input = &node->inputs[i];
        for (guint guard = input->guards ? input->guards->len : 0; guard-- > 0;) {
            rf_operator_link(input->guards->pdata[guard], RF_PORT_MAIN, flags[i]);
            g_clear_pointer(&flags[i], g_free);
            ask_needs(input->guards->pdata[guard], &flags[i], prune);
        }
        rf_operator_link(input->from->op, input->port, flags[i]);
        g_free(flags[i]);
    }
}

void rf_stage_hand_over(GPtrArray *stage, RfExecutor *executor, gboolean prune)
{
    for (guint i = stage->len; i-- > 0;)
        pass_needs_up(stage->pdata[i], prune);

    for (guint i = 0; i < stage->len; i++) {
        RfStageNode *node = stage->pdata[i];
        g_autofree RfFeed *feeds = g_new(RfFeed, node->op->n_inputs + 1);
        for (guint j = 0; j < node->op->n_inputs; j++) {
            RfStageInput *input = &node->inputs[j];
            feeds[j] = (RfFeed){input->from->node, input->port};
            while (input->guards && input->guards->len)
                feeds[j] = (RfFeed){rf_executor_add(executor, g_ptr_array_steal_index(input->guards, 0),
                                                    &feeds[j], NULL, FALSE)};
        }
        node->node = rf_executor_add(executor, g_steal_pointer(&node->op), feeds, node->name, node->goal);
    }
}
