#include "formula/formula.h"
#include "plan/stage.h"

/* A filter never moves. Each of its conditions gets an earlier copy, a guard, that drops only rows which are
 * known not to pass and raises nothing; so the filter still decides, and reports, as it would have. */

enum {
    MOST_STEPS_PASSED = 200
};

/* Where the columns of a condition are at some place before its filter. */
typedef struct {
    guint in_filter;
    guint here;
} Column;

typedef struct {
    RfFormula *formula;
    gboolean removes;
    guint n_filter_columns;
} Condition;

typedef struct {
    RfOperator op;
    Condition condition;
    GArray *columns;
} Guard;

static void clear_guard(RfOperator *op)
{
    Guard *self = (Guard *)op;
    rf_unref(self->condition.formula);
    g_array_unref(self->columns);
}

static void need(RfOperator *op, guint8 **inputs)
{
    const GArray *columns = ((Guard *)op)->columns;
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, inputs[0]);
    for (guint i = 0; i < columns->len; i++)
        inputs[0][g_array_index(columns, Column, i).here] = TRUE;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    const Guard *self = (Guard *)op;
    g_autoptr(RfBatch) as_in_filter = rf_batch_new(batch->n_rows, self->condition.n_filter_columns);
    for (guint i = 0; i < self->columns->len; i++) {
        Column column = g_array_index(self->columns, Column, i);
        rf_batch_share(as_in_filter, column.in_filter, batch, column.here);
    }
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    g_autoptr(RfColumn) truth = rf_formula_evaluate(self->condition.formula, as_in_filter, NULL, &errors);
    g_autofree guint32 *kept = g_new(guint32, batch->n_rows);
    guint count = 0;
    for (guint row = 0; row < batch->n_rows; row++) {
        gboolean unknown = truth->states[row] == RF_MISMATCHED || rf_row_errors_has(&errors, row);
        kept[count] = row;
        count += unknown | ((truth->values[row] != 0) != self->condition.removes);
    }
    rf_task_emit(task, RF_PORT_MAIN,
                 count == batch->n_rows ? rf_ref(batch) : rf_batch_take(batch, kept, count));
    return TRUE;
}

static void add_guard(RfStageNode *node, guint input, const Condition *condition, GArray *columns)
{
    static const RfOperatorClass class = {
        .size = sizeof(Guard), .need = need, .push = push, .clear = clear_guard};
    Guard *guard = rf_operator_new(&class, &node->op->inputs[input], 1, 0);
    guard->condition = *condition;
    rf_ref(condition->formula);
    guard->columns = g_array_ref(columns);
    GPtrArray **guards = &node->inputs[input].guards;
    if (!*guards)
        *guards = g_ptr_array_new_with_free_func(rf_unref);
    g_ptr_array_add(*guards, guard);
}

/* NULL unless all the columns are copies from that input. */
static GArray *trace(RfOperator *op, guint input, GArray *columns)
{
    g_autoptr(GArray) traced = g_array_copy(columns);
    for (guint i = 0; i < traced->len; i++) {
        Column *column = &g_array_index(traced, Column, i);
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

/* Guards the rows on their way to an input, as early as that pays, and returns whether it did. */
static gboolean guard_before(const RfStageInput *input, const Condition *condition, GArray *columns,
                             guint passed)
{
    RfStageNode *node = input->from;
    const RfOperatorClass *class = node->op->class;
    if (input->port != RF_PORT_MAIN || node->n_readers > 1 || node->goal || class->sees_all ||
        !class->trace || passed == MOST_STEPS_PASSED)
        return FALSE;
    gboolean all_guarded = TRUE;
    gboolean any_traced = FALSE;
    for (guint i = 0; i < node->op->n_inputs; i++) {
        g_autoptr(GArray) traced = trace(node->op, i, columns);
        any_traced |= traced != NULL;
        if (!traced || guard_before(&node->inputs[i], condition, traced, passed + 1))
            continue;
        if (class->filters_gain)
            add_guard(node, i, condition, traced);
        else
            all_guarded = FALSE;
    }
    return any_traced && all_guarded;
}

static void push_down(RfStageNode *filter, RfFormula *formula)
{
    Condition condition = {formula, filter->op->condition_removes, rf_schema_length(filter->op->inputs[0])};
    g_autofree guint8 *flags = g_new0(guint8, condition.n_filter_columns + 1);
    rf_formula_need(formula, flags);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    for (guint i = 0; i < condition.n_filter_columns; i++)
        if (flags[i])
            g_array_append_vals(columns, &(Column){i, i}, 1);
    if (columns->len && rf_formula_field(formula).type == RF_TYPE_BOOLEAN)
        guard_before(&filter->inputs[0], &condition, columns, 0);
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
        if (!node->op->condition || g_hash_table_contains(sharing, node))
            continue;
        g_autoptr(GPtrArray) parts =
            node->op->condition_removes ? NULL : rf_formula_conjuncts(node->op->condition);
        for (guint part = 0; part < (parts ? parts->len : 1); part++)
            push_down(node, parts ? parts->pdata[part] : node->op->condition);
    }
}
