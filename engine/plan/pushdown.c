#include "plan/stage.h"

/* A filter never moves. Each of its conditions gets a guard, as early as that pays. */

enum {
    MOST_STEPS_PASSED = 200
};

typedef struct {
    RfOperator op;
    RfGuard *guard;
} Guarding;

static void clear(RfOperator *op)
{
    rf_unref(((Guarding *)op)->guard);
}

static void need(RfOperator *op, guint8 **inputs)
{
    const GArray *columns = ((Guarding *)op)->guard->columns;
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, inputs[0]);
    for (guint i = 0; i < columns->len; i++)
        inputs[0][g_array_index(columns, RfGuardColumn, i).here] = TRUE;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    rf_task_emit(task, RF_PORT_MAIN, rf_guard_apply(((Guarding *)op)->guard, batch));
    return TRUE;
}

static void add_guard(RfStageNode *node, guint input, RfGuard *guard)
{
    static const RfOperatorClass class = {
        .size = sizeof(Guarding), .need = need, .push = push, .clear = clear};
    Guarding *self = rf_operator_new(&class, &node->op->inputs[input], 1, 0);
    self->guard = rf_ref(guard);
    rf_stage_insert(node, input, &self->op);
}

/* The guard at an input of `op`; NULL unless all its columns are copies from there. */
static RfGuard *trace(RfOperator *op, guint input, const RfGuard *guard)
{
    g_autoptr(RfGuard) traced = rf_guard_copy(guard);
    for (guint i = 0; i < traced->columns->len; i++) {
        RfGuardColumn *column = &g_array_index(traced->columns, RfGuardColumn, i);
        int before = op->class->trace(op, input, column->here);
        if (before < 0)
            return NULL;
        const RfField *was = rf_schema_field(op->inputs[input], (guint)before);
        if (was->type != rf_schema_field(op->schemas[RF_PORT_MAIN], column->here)->type)
            return NULL;
        column->here = (guint)before;
    }
    return g_steal_pointer(&traced);
}

/* Guards the rows on their way to an input, and returns whether it did. Rows that are drawn by their position
 * must all arrive. */
static gboolean guard_before(const RfStageInput *input, RfGuard *guard, guint passed)
{
    RfStageNode *node = input->from;
    const RfOperatorClass *class = node->op->class;
    if (input->port != RF_PORT_MAIN || input->drawn || node->n_readers > 1 || node->goal || class->sees_all ||
        passed == MOST_STEPS_PASSED)
        return FALSE;
    if (class->take_guard)
        class->take_guard(node->op, guard);
    gboolean all_guarded = TRUE;
    gboolean any_traced = FALSE;
    for (guint i = 0; class->trace && i < node->op->n_inputs; i++) {
        g_autoptr(RfGuard) traced = trace(node->op, i, guard);
        any_traced |= traced != NULL;
        if (!traced || guard_before(&node->inputs[i], traced, passed + 1))
            continue;
        if (class->filters_gain)
            add_guard(node, i, traced);
        else
            all_guarded = FALSE;
    }
    return any_traced && all_guarded;
}

static void push_down(RfStageNode *filter, RfFormula *formula)
{
    g_autoptr(RfGuard) guard =
        rf_guard_new(formula, filter->op->condition_removes, rf_schema_length(filter->op->inputs[0]));
    if (guard->columns->len && rf_formula_field(formula).type == RF_TYPE_BOOLEAN)
        guard_before(&filter->inputs[0], guard, 0);
}

static void pass_limit(const RfStageNode *node)
{
    const RfStageInput *input = &node->inputs[0];
    RfOperator *before = input->from->op;
    if (before->class->take_limit && !input->guards && input->port == RF_PORT_MAIN &&
        input->from->n_readers == 1 && !input->from->goal)
        before->class->take_limit(before, node->op->limit);
}

void rf_stage_push_filters_down(GPtrArray *stage)
{
    /* The rows that a filter drops matter if any port but its main one is read. */
    g_autoptr(GHashTable) sharing = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < stage->len; i++) {
        const RfStageNode *node = stage->pdata[i];
        for (guint input = 0; input < node->op->n_inputs; input++)
            if (node->inputs[input].port != RF_PORT_MAIN)
                g_hash_table_add(sharing, node->inputs[input].from);
    }
    for (guint i = 0; i < stage->len; i++) {
        RfStageNode *node = stage->pdata[i];
        if (node->op->limit)
            pass_limit(node);
        if (!node->op->condition || g_hash_table_contains(sharing, node))
            continue;
        g_autoptr(GPtrArray) parts =
            node->op->condition_removes ? NULL : rf_formula_conjuncts(node->op->condition);
        for (guint part = 0; part < (parts ? parts->len : 1); part++)
            push_down(node, parts ? parts->pdata[part] : node->op->condition);
    }
}
