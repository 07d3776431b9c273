/* Aggregate and window functions. Formulas find and check their calls; steps compute them. */

#include "formula/binder.h"
#include "formula/decimal.h"
#include "formula/evaluate.h"
#include "formula/operators.h"

void rf_call_free(RfCall *call)
{
    rf_unref(call->argument);
    g_free(call->separator);
    g_free(call);
}

static gboolean call_equal(gconstpointer first, gconstpointer second)
{
    const RfCall *a = first;
    const RfCall *b = second;
    return a->kind == b->kind && a->offset == b->offset && g_strcmp0(a->separator, b->separator) == 0 &&
           (!a->argument || rf_node_equal(a->argument->root, b->argument->root));
}

/* Takes over `call`, which has its separator or offset. */
static RfNode *add_call(RfBinder *binder, const RfNode *node, RfCall *call)
{
    const RfFunction *function = node->function;
    RfNode *argument = node->n_arguments ? node->arguments[0] : NULL;
    /* Those that declare no other type give one of their argument's cells. */
    gboolean picks = argument && function->type == RF_TYPE_TEXT && function->parameters[0] == 'v';
    call->kind = function->option == RF_CALL_COUNT && !argument ? RF_CALL_COUNT_ROWS : function->option;
    call->type = picks ? argument->type : function->type;
    call->argument = argument ? rf_tree_formula(binder->tree, argument) : NULL;

    RfNode *result = rf_tree_add(binder->tree, RF_NODE_CALL, call->type, node->source);
    result->untyped = picks && argument->untyped;
    result->doubt = picks ? argument->doubt : RF_DOUBT_NONE;
    result->may_mismatch = picks && argument->may_mismatch;
    GPtrArray *calls = binder->scope->calls;
    if (g_ptr_array_find_with_equal_func(calls, call, call_equal, &result->index)) {
        rf_call_free(call);
    } else {
        result->index = calls->len;
        g_ptr_array_add(calls, call);
    }
    return result;
}

static RfNode *bind_plain(RfBinder *binder, RfNode *node)
{
    return add_call(binder, node, g_new0(RfCall, 1));
}

static RfNode *bind_extreme(RfBinder *binder, RfNode *node)
{
    return rf_bind_arguments_as(binder, node, 0, node->arguments[0]->type) ? bind_plain(binder, node) : NULL;
}

static RfNode *bind_string_agg(RfBinder *binder, RfNode *node)
{
    const RfNode *separator = node->arguments[1];
    if (separator->kind != RF_NODE_CONSTANT)
        return rf_bind_fail(binder, separator->source.bytes,
                            "The separator must be the same for all rows, such as ', '");
    RfCall *call = g_new0(RfCall, 1);
    call->separator = g_strndup(separator->value.text.bytes, separator->value.text.length);
    return add_call(binder, node, call);
}

static RfNode *bind_neighbour(RfBinder *binder, RfNode *node)
{
    gint64 offset = 1;
    if (node->n_arguments > 1) {
        const RfNode *rows = node->arguments[1];
        if (rows->kind != RF_NODE_CONSTANT || rows->value.state != RF_VALID ||
            !rf_decimal_to_integer(rf_number_of(&rows->value), &offset) || offset < 0)
            return rf_bind_fail(binder, rows->source.bytes,
                                "The number of rows must be a fixed whole number, 0 or more");
    }
    RfCall *call = g_new0(RfCall, 1);
    call->offset = (guint64)offset;
    return add_call(binder, node, call);
}

#define AGGREGATE "Aggregate", RF_FUNCTION_AGGREGATE
#define WINDOW "Window", RF_FUNCTION_WINDOW

const RfFunction rf_call_functions[] = {
    {{"count", "count(*) or count(value)", "How many rows there are, or how many values that are not empty.",
      "count(*)", "4", AGGREGATE},
     "v",
     .optional = 1,
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_COUNT,
     .bind = bind_plain},
    {{"count_distinct", "count_distinct(value)", "How many different values there are, not counting empty.",
      "count_distinct(x)", "3", AGGREGATE},
     "v",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_COUNT_DISTINCT,
     .bind = bind_plain},
    {{"sum", "sum(number)", "The exact total.", "sum(x)", "12", AGGREGATE},
     "n",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_SUM,
     .bind = bind_plain},
    {{"avg", "avg(number)", "The mean.", "avg(x)", "3", AGGREGATE},
     "n",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_AVG,
     .bind = bind_plain},
    {{"min", "min(value)", "The smallest number, earliest date or first text in sorted order.", "min(x)", "1",
      AGGREGATE},
     "v",
     .option = RF_CALL_MIN,
     .bind = bind_extreme},
    {{"max", "max(value)", "The largest number, latest date or last text in sorted order.", "max(x)", "4",
      AGGREGATE},
     "v",
     .option = RF_CALL_MAX,
     .bind = bind_extreme},
    {{"median", "median(number)", "The middle number, or the mean of the two in the middle.", "median(x)",
      "3.5", AGGREGATE},
     "n",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_MEDIAN,
     .bind = bind_plain},
    {{"stddev", "stddev(number)", "The sample standard deviation, to 15 digits. It needs two values or more.",
      "stddev(x)", "1.4142135623731", AGGREGATE},
     "n",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_STDDEV,
     .bind = bind_plain},
    {{"first", "first(value)", "The first value that is not empty.", "first(x)", "1", AGGREGATE},
     "v",
     .option = RF_CALL_FIRST,
     .bind = bind_plain},
    {{"last", "last(value)", "The last value that is not empty.", "last(x)", "4", AGGREGATE},
     "v",
     .option = RF_CALL_LAST,
     .bind = bind_plain},
    {{"string_agg", "string_agg(value, separator)", "The values in row order, joined into one text.",
      "string_agg(x, '/')", "1/3/4/4", AGGREGATE},
     "tt",
     .option = RF_CALL_STRING_AGG,
     .bind = bind_string_agg},
    {{"row_number", "row_number()", "The row's place in its partition, from 1.", "row_number()", "1, 2, 3, 4",
      WINDOW},
     "",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_ROW_NUMBER,
     .bind = bind_plain},
    {{"rank", "rank()", "The row's place in the order. Rows that tie share one, and leave a gap after it.",
      "rank()", "1, 2, 3, 3", WINDOW},
     "",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_RANK,
     .bind = bind_plain},
    {{"dense_rank", "dense_rank()",
      "The row's place in the order. Rows that tie share one, and leave no gap.", "dense_rank()",
      "1, 2, 3, 3", WINDOW},
     "",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_DENSE_RANK,
     .bind = bind_plain},
    {{"lag", "lag(value[, rows])", "The value one row earlier, or that many rows earlier.", "lag(x)",
      "empty, 1, 3, 4", WINDOW},
     "vn",
     .optional = 1,
     .option = RF_CALL_LAG,
     .bind = bind_neighbour},
    {{"lead", "lead(value[, rows])", "The value one row later, or that many rows later.", "lead(x, 2)",
      "4, 4, empty, empty", WINDOW},
     "vn",
     .optional = 1,
     .option = RF_CALL_LEAD,
     .bind = bind_neighbour},
    {{"running_sum", "running_sum(number)", "The total of this row and all before it.", "running_sum(x)",
      "1, 4, 8, 12", WINDOW},
     "n",
     .type = RF_TYPE_NUMBER,
     .option = RF_CALL_RUNNING_SUM,
     .bind = bind_plain},
    {{0}},
};
