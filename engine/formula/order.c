#include "formula/order.h"

#include "formula/operators.h"
#include "table/watch.h"

static inline gint64 is_wanted(RfOrder wanted, int order)
{
    return (wanted >> (order + 1)) & 1;
}

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

static int order_numbers(RfNumber a, RfNumber b)
{
    int scale = MAX(a.scale, b.scale);
    gint64 first, second;
    if (G_LIKELY(scale - MIN(a.scale, b.scale) <= RF_NUMBER_DIGITS &&
                 !__builtin_mul_overflow(a.coefficient, rf_powers_of_ten[scale - a.scale], &first) &&
                 !__builtin_mul_overflow(b.coefficient, rf_powers_of_ten[scale - b.scale], &second)))
        return ORDER_OF(first, second);
    int order = rf_number_compare(a, b);
    return ORDER_OF(order, 0);
}

static int order_cells(const RfColumn *a, const RfColumn *b, guint row)
{
    RfValue first = rf_cell(a, row);
    RfValue second = rf_cell(b, row);
    int order = first.state == RF_VALID && second.state == RF_VALID ? rf_value_compare(&first, &second) : 0;
    return ORDER_OF(order, 0);
}

/* The one cell of `constant` in the scale or zone that all of `column` has, if it can be had exactly. */
static gboolean align_constant(const RfColumn *column, const RfColumn *constant, gint64 *value)
{
    if (constant->length != 1 || !column->one_detail)
        return FALSE;
    *value = constant->values[0];
    int gap = column->detail - constant->detail;
    return !gap || (column->type == RF_TYPE_NUMBER && gap > 0 && gap <= RF_NUMBER_DIGITS &&
                    !__builtin_mul_overflow(*value, rf_powers_of_ten[gap], value));
}

void rf_compare_rows(const RfColumn *a, const RfColumn *b, RfOrder wanted, gint64 *truths, guint n_rows)
{
    RfArrays x = rf_arrays(a);
    RfArrays y = rf_arrays(b);
    gboolean plain = a->type != RF_TYPE_TEXT && !rf_keeps_text(a) && !rf_keeps_text(b);
    gint64 constant;
    if (plain && align_constant(a, b, &constant)) {
        for (guint row = 0; row < n_rows; row++)
            truths[row] = is_wanted(wanted, ORDER_OF(x.values[row & x.mask], constant));
    } else if (plain && a->one_detail && b->one_detail && a->detail == b->detail) {
        for (guint row = 0; row < n_rows; row++)
            truths[row] = is_wanted(wanted, ORDER_OF(x.values[row & x.mask], y.values[row & y.mask]));
    } else if (plain && a->type == RF_TYPE_NUMBER) {
        for (guint row = 0; row < n_rows; row++) {
            RfNumber first = {x.values[row & x.mask], x.details[row & x.mask]};
            RfNumber second = {y.values[row & y.mask], y.details[row & y.mask]};
            truths[row] = is_wanted(wanted, order_numbers(first, second));
        }
    } else {
        for (guint row = 0; row < n_rows; row++)
            truths[row] = is_wanted(wanted, order_cells(a, b, row));
    }
}

static void compare(const RfColumn *a, const RfColumn *b, RfOrder wanted, RfColumn *result)
{
    rf_compare_rows(a, b, wanted, result->values, result->length);
    if (a->all_valid && b->all_valid)
        return;
    RfArrays x = rf_arrays(a);
    RfArrays y = rf_arrays(b);
    RfArrays to = rf_arrays(result);
    for (guint row = 0, n_rows = result->length; row < n_rows; row++)
        rf_arrays_set(to, row, x.states[row & x.mask] | y.states[row & y.mask], to.values[row], 0);
}

static void tell_watch(const RfWork *work)
{
    for (guint i = 0; i < work->node->n_arguments; i++)
        if (work->node->arguments[i]->kind == RF_NODE_COLUMN)
            rf_watch_order(work->node->arguments[i]->name, work->arguments[i]);
}

static void compare_columns(RfWork *work)
{
    tell_watch(work);
    compare(work->arguments[0], work->arguments[1], work->option, work->result);
}

static void between_columns(RfWork *work)
{
    tell_watch(work);
    g_autoptr(RfColumn) below = rf_column_new(RF_TYPE_BOOLEAN, work->n_rows);
    g_autoptr(RfColumn) above = rf_column_new(RF_TYPE_BOOLEAN, work->n_rows);
    compare(work->arguments[0], work->arguments[1], RF_ORDER_LESS, below);
    compare(work->arguments[0], work->arguments[2], RF_ORDER_GREATER, above);
    RfArrays to = rf_arrays(work->result);
    for (guint row = 0; row < work->n_rows; row++) {
        /* Past one bound, it does not matter that the other is empty. */
        gint64 outside = below->values[row] | above->values[row];
        rf_arrays_set(to, row, (below->states[row] | above->states[row]) * !outside, !outside, 0);
    }
}

gboolean rf_bind_check_comparable(RfBinder *binder, const RfNode *a, const RfNode *b)
{
    if (a->type == b->type || a->type == RF_TYPE_TEXT || b->type == RF_TYPE_TEXT ||
        (rf_type_is_time(a->type) && rf_type_is_time(b->type)))
        return TRUE;
    g_autofree char *first = rf_bind_describe(a);
    g_autofree char *second = rf_bind_describe(b);
    rf_bind_fail(binder, b->source.bytes, "These cannot be compared: %s, but %s%s", first, second,
                 rf_type_is_time(a->type) || rf_type_is_time(b->type) ? "; write a date as date '2024-01-31'"
                                                                      : "");
    return FALSE;
}

/* Whether the argument may have a time of day, which a date would lose. */
static gboolean may_have_time(const RfNode *node, const RfNode *argument)
{
    if (argument->type == RF_TYPE_TEXT && argument->kind != RF_NODE_CONSTANT)
        return node->type == RF_TYPE_BOOLEAN;
    return rf_node_time_type(argument) == RF_TYPE_DATETIME;
}

RfNode *rf_bind_ordered(RfBinder *binder, RfNode *node)
{
    const RfNode *typed = node->arguments[0];
    for (guint i = 1; i < node->n_arguments; i++) {
        if (!rf_bind_check_comparable(binder, typed, node->arguments[i]))
            return NULL;
        if (typed->type == RF_TYPE_TEXT)
            typed = node->arguments[i];
    }
    RfType type = typed->type;
    for (guint i = 0; type == RF_TYPE_DATE && i < node->n_arguments; i++)
        if (may_have_time(node, node->arguments[i]))
            type = RF_TYPE_DATETIME;
    return rf_bind_arguments_as(binder, node, 0, type);
}

#define COMPARES(wanted) \
    "vv", .type = RF_TYPE_BOOLEAN, .option = (wanted), .bind = rf_bind_ordered, .columns = compare_columns

const RfFunction rf_operator_less = {{"<"}, COMPARES(RF_ORDER_LESS)};
const RfFunction rf_operator_at_most = {{"<="}, COMPARES(RF_ORDER_LESS | RF_ORDER_SAME)};
const RfFunction rf_operator_greater = {{">"}, COMPARES(RF_ORDER_GREATER)};
const RfFunction rf_operator_at_least = {{">="}, COMPARES(RF_ORDER_GREATER | RF_ORDER_SAME)};
const RfFunction rf_operator_between = {
    {"between"}, "vvv", .type = RF_TYPE_BOOLEAN, .bind = rf_bind_ordered, .columns = between_columns};
