#include "formula/formula.h"

#include "base/error.h"
#include "formula/evaluate.h"
#include "formula/operators.h"
#include "formula/parser.h"

static RfFormula *formula_new(const char *text, const RfScope *scope, gboolean condition, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL)) {
        rf_fail(error, RF_ERROR_FORMULA, "The formula is not valid UTF-8");
        return NULL;
    }
    guint n_calls = scope->calls ? scope->calls->len : 0;
    g_autoptr(RfTree) tree = rf_tree_new(text);
    RfBinder binder = {.tree = tree, .scope = scope, .error = error};
    RfNode *root = rf_parse(&binder);
    if (root && condition)
        root = rf_bind_as(&binder, root, RF_TYPE_BOOLEAN);
    if (root)
        return rf_tree_formula(tree, root);
    while (scope->calls && scope->calls->len > n_calls)
        rf_call_free(g_ptr_array_steal_index(scope->calls, scope->calls->len - 1));
    return NULL;
}

RfFormula *rf_formula_new(const char *text, const RfScope *scope, GError **error)
{
    return formula_new(text, scope, FALSE, error);
}

RfFormula *rf_formula_new_condition(const char *text, const RfScope *scope, GError **error)
{
    return formula_new(text, scope, TRUE, error);
}

RfField rf_formula_field(const RfFormula *formula)
{
    return (RfField){
        .type = formula->root->type, .untyped = formula->root->untyped, .doubt = formula->root->doubt};
}

int rf_formula_as_column(const RfFormula *formula)
{
    return formula->root->kind == RF_NODE_COLUMN ? (int)formula->root->index : -1;
}

int rf_formula_as_call(const RfFormula *formula)
{
    return formula->root->kind == RF_NODE_CALL ? (int)formula->root->index : -1;
}

static void flag_indexes(const RfFormula *formula, RfNodeKind kind, guint8 *flags)
{
    g_autoptr(GPtrArray) nodes = rf_node_list(formula->root);
    for (guint i = 0; i < nodes->len; i++) {
        const RfNode *node = nodes->pdata[i];
        if (node->kind == kind)
            flags[node->index] = TRUE;
    }
}

void rf_formula_need(const RfFormula *formula, guint8 *needed)
{
    flag_indexes(formula, RF_NODE_COLUMN, needed);
}

void rf_formula_need_calls(const RfFormula *formula, guint8 *needed)
{
    flag_indexes(formula, RF_NODE_CALL, needed);
}

static void add_conjuncts(RfTree *tree, const RfNode *node, GPtrArray *conjuncts)
{
    if (node->kind != RF_NODE_FUNCTION || node->function != &rf_operator_and) {
        g_ptr_array_add(conjuncts, rf_tree_formula(tree, node));
        return;
    }
    for (guint i = 0; i < node->n_arguments; i++)
        add_conjuncts(tree, node->arguments[i], conjuncts);
}

GPtrArray *rf_formula_conjuncts(RfFormula *formula)
{
    GPtrArray *conjuncts = g_ptr_array_new_with_free_func(rf_unref);
    add_conjuncts(formula->tree, formula->root, conjuncts);
    return conjuncts;
}

RfColumn *rf_formula_try(const RfFormula *formula, RfBatch *batch, RfBatch *results, gssize *room,
                         RfRowErrors *errors)
{
    guint n_rows = batch->n_rows;
    if (!n_rows)
        return rf_column_seal(rf_column_new(formula->root->type, 0));

    /* Kept apart, because a row that failed in an earlier formula still gets its result here. */
    g_auto(RfRowErrors) own = {.n_rows = n_rows};
    RfFrame frame = {.n_rows = n_rows,
                     .tree = formula->tree,
                     .batch = batch,
                     .results = results,
                     .errors = &own,
                     .room = room};
    g_autoptr(RfColumn) column = rf_evaluate(formula->root, &frame);
    if (*frame.room < 0)
        return NULL;
    if (!own.count)
        return rf_spread(column, n_rows);

    RfColumn *emptied = rf_column_new(column->type, n_rows);
    rf_column_borrow(emptied, column);
    for (guint row = 0; row < n_rows; row++) {
        RfValue value = rf_cell(column, row);
        if (rf_row_errors_has(&own, row)) {
            rf_row_errors_add(errors, row, "%s", own.messages[row]);
            value = rf_value_empty(column->type);
        }
        rf_column_set_view(emptied, row, &value);
    }
    return rf_column_seal(emptied);
}

/* The cells are copied, so that the text that they were made from is freed part by part. */
static RfColumn *evaluate_in_parts(const RfFormula *formula, RfBatch *batch, RfBatch *results,
                                   RfRowErrors *errors)
{
    RfColumn *whole = rf_column_new(formula->root->type, batch->n_rows);
    for (guint first = 0, count = (batch->n_rows + 1) / 2; first < batch->n_rows;) {
        count = MIN(count, batch->n_rows - first);
        g_autoptr(RfBatch) rows = rf_batch_slice(batch, first, count);
        g_autoptr(RfBatch) their_results = results ? rf_batch_slice(results, first, count) : NULL;
        g_auto(RfRowErrors) own = {.n_rows = count};
        g_autoptr(RfColumn) part =
            rf_formula_try(formula, rows, their_results, &(gssize){rf_formula_room(count)}, &own);
        for (guint row = 0; part && row < count; row++, first++) {
            RfValue value = rf_column_get(part, row);
            rf_column_set(whole, first, &value);
            if (rf_row_errors_has(&own, row))
                rf_row_errors_add(errors, first, "%s", own.messages[row]);
        }
        if (!part && count > 1) {
            count /= 2;
        } else if (!part) {
            rf_column_set_empty(whole, first);
            rf_row_errors_add(errors, first++, RF_TOO_MUCH_TEXT);
        }
    }
    return rf_column_seal(whole);
}

RfColumn *rf_formula_evaluate(const RfFormula *formula, RfBatch *batch, RfBatch *results, RfRowErrors *errors)
{
    RfColumn *column =
        rf_formula_try(formula, batch, results, &(gssize){rf_formula_room(batch->n_rows)}, errors);
    return column ? column : evaluate_in_parts(formula, batch, results, errors);
}
