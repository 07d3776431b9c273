/* The operators and functions that choose. Each branch is evaluated for just the rows that take it, so one
 * that is not taken raises nothing and decodes nothing. */

#include "formula/equality.h"
#include "formula/operators.h"
#include "formula/order.h"

static RfColumn *connect(const RfNode *node, RfFrame *frame)
{
    const gint64 decisive = node->function->option;
    RfColumn *result = rf_column_new(RF_TYPE_BOOLEAN, frame->n_rows);
    RfArrays to = rf_arrays(result);
    g_autofree guint32 *open = rf_all_rows(frame->n_rows);
    guint count = frame->n_rows;
    for (guint i = 0; i < node->n_arguments && count; i++) {
        g_autoptr(RfColumn) column = rf_evaluate_rows(node->arguments[i], frame, open, count);
        RfArrays from = rf_arrays(column);
        guint left = 0;
        for (guint k = 0; k < count; k++) {
            guint row = open[k];
            gboolean empty = from.states[k & from.mask] != RF_VALID;
            gboolean decided = (from.values[k & from.mask] == decisive) & !empty;
            gboolean unknown = (empty | to.states[row]) & !decided;
            to.states[row] = unknown ? RF_MISSING : RF_VALID;
            to.values[row] = (decided == decisive) & !unknown;
            open[left] = row;
            left += !decided;
        }
        count = left;
    }
    return rf_column_seal(result);
}

static void not_columns(RfWork *work)
{
    RfArrays from = rf_arrays(work->arguments[0]);
    RfArrays to = rf_arrays(work->result);
    for (guint row = 0, n_rows = work->n_rows; row < n_rows; row++)
        rf_arrays_set(to, row, from.states[row & from.mask], !from.values[row & from.mask], 0);
}

/* The option has a bit for each state that gives true. */
static void state_columns(RfWork *work)
{
    RfArrays from = rf_arrays(work->arguments[0]);
    gint64 *truths = work->result->values;
    for (guint row = 0, n_rows = work->n_rows, wanted = work->option; row < n_rows; row++)
        truths[row] = (wanted >> from.states[row & from.mask]) & 1;
}

/* Whether constant text can become `type` and still say the same. */
static gboolean text_suits(const RfNode *node, RfType type)
{
    if (rf_type_is_time(type))
        return rf_type_is_time(rf_node_time_type(node));
    if (!rf_node_reads_as(node, type))
        return FALSE;
    g_auto(RfArena) arena = {0};
    char scratch[RF_WRITTEN_MAX];
    RfValue value = rf_value_read(node->value.text, type, RF_READ_STRICTLY, &arena);
    return rf_text_equal(rf_value_written(&value, scratch), node->value.text);
}

/* The one type for some results: theirs if they agree, and otherwise text. */
static RfType common_type(RfNode **const *results, guint count)
{
    RfType type = RF_TYPE_TEXT;
    for (guint i = 0; i < count && type == RF_TYPE_TEXT; i++)
        type = (*results[i])->type;
    for (guint i = 0; i < count; i++) {
        const RfNode *result = *results[i];
        if (result->untyped || result->type == type)
            continue;
        if (rf_type_is_time(type) && rf_node_time_type(result) == RF_TYPE_DATETIME)
            type = RF_TYPE_DATETIME;
        else if (!(rf_type_is_time(type) && result->type == RF_TYPE_DATE) && !text_suits(result, type))
            return RF_TYPE_TEXT;
    }
    return type;
}

/* Every `stride`th argument from `first` on is a result, and so is the last. */
static RfNode *bind_results(RfBinder *binder, RfNode *node, guint first, guint stride)
{
    g_autofree RfNode ***results = g_new(RfNode **, node->n_arguments);
    guint count = 0;
    for (guint i = first; i < node->n_arguments; i++)
        if ((i - first) % stride == 0 || i == node->n_arguments - 1)
            results[count++] = &node->arguments[i];

    node->type = common_type(results, count);
    node->untyped = true;
    for (guint i = 0; i < count; i++) {
        node->untyped &= (*results[i])->untyped;
        node->doubt = rf_doubt_combine(node->doubt, (*results[i])->doubt);
        *results[i] = rf_bind_blend(binder, *results[i], node->type);
        node->may_mismatch |= (*results[i])->may_mismatch;
    }
    return node;
}

/* The option is the index of the first condition: 1 after a subject. */
static RfNode *bind_case(RfBinder *binder, RfNode *node)
{
    guint first = node->function->option;
    for (guint i = first; i + 1 < node->n_arguments; i += 2) {
        RfNode **test = &node->arguments[i];
        *test = first ? rf_bind_key(binder, node->arguments[0], *test)
                      : rf_bind_as(binder, *test, RF_TYPE_BOOLEAN);
        if (!*test)
            return NULL;
    }
    return bind_results(binder, node, first + 1, 2);
}

static RfNode *bind_if(RfBinder *binder, RfNode *node)
{
    RfNode *arguments[] = {node->arguments[0], node->arguments[1],
                           node->n_arguments > 2 ? node->arguments[2] : rf_bind_null(binder, node->source)};
    return rf_bind_apply(binder, &rf_operator_case, arguments, G_N_ELEMENTS(arguments), node->source);
}

static RfNode *bind_coalesce(RfBinder *binder, RfNode *node)
{
    return bind_results(binder, node, 0, 1);
}

/* Copies the cells of `from` to these rows of `result`. */
static void scatter(RfColumn *result, const guint32 *rows, guint count, RfColumn *from)
{
    RfArrays cells = rf_arrays(from);
    RfArrays to = rf_arrays(result);
    if (cells.texts)
        rf_column_borrow(result, from);
    if (result->type == RF_TYPE_TEXT) {
        g_assert(cells.texts);
        for (guint k = 0; k < count; k++) {
            to.states[rows[k]] = cells.states[k & cells.mask];
            to.texts[rows[k]] = cells.texts[k & cells.mask];
        }
    } else if (!rf_keeps_text(from)) {
        for (guint k = 0; k < count; k++) {
            to.states[rows[k]] = cells.states[k & cells.mask];
            to.values[rows[k]] = cells.values[k & cells.mask];
            to.details[rows[k]] = cells.details[k & cells.mask];
        }
    } else {
        for (guint k = 0; k < count; k++) {
            RfValue value = rf_cell(from, k);
            rf_column_set_view(result, rows[k], &value);
        }
    }
}

static void take_branch(RfColumn *result, const RfNode *branch, RfFrame *frame, const guint32 *rows,
                        guint count)
{
    if (!count)
        return;
    g_autoptr(RfColumn) column = rf_evaluate_rows(branch, frame, rows, count);
    scatter(result, rows, count, column);
}

/* A column whose values say which of the rows meet the condition, or equal `subject` if there is one. */
static RfColumn *evaluate_test(const RfNode *test, RfColumn *subject, RfFrame *frame, const guint32 *rows,
                               guint count)
{
    g_autoptr(RfColumn) column = rf_evaluate_rows(test, frame, rows, count);
    if (!subject)
        return g_steal_pointer(&column);
    g_autoptr(RfColumn) cells =
        subject->length > count ? rf_column_take(subject, rows, count) : rf_ref(subject);
    RfColumn *truths = rf_column_new(RF_TYPE_BOOLEAN, count);
    rf_equal_rows(cells, column, truths->values, count);
    return truths;
}

static RfColumn *choose(const RfNode *node, RfFrame *frame)
{
    guint first = node->function->option;
    g_autoptr(RfColumn) subject = first ? rf_evaluate(node->arguments[0], frame) : NULL;
    RfColumn *result = rf_column_new(node->type, frame->n_rows);
    g_autofree guint32 *open = rf_all_rows(frame->n_rows);
    g_autofree guint32 *chosen = g_new(guint32, frame->n_rows);
    guint count = frame->n_rows;
    for (guint i = first; i + 1 < node->n_arguments && count; i += 2) {
        g_autoptr(RfColumn) test = evaluate_test(node->arguments[i], subject, frame, open, count);
        RfArrays truths = rf_arrays(test);
        guint left = 0;
        for (guint k = 0; k < count; k++) {
            chosen[k - left] = open[left] = open[k];
            left += !truths.values[k & truths.mask];
        }
        take_branch(result, node->arguments[i + 1], frame, chosen, count - left);
        count = left;
    }
    take_branch(result, node->arguments[node->n_arguments - 1], frame, open, count);
    return rf_column_seal(result);
}

static RfColumn *coalesce(const RfNode *node, RfFrame *frame)
{
    g_autoptr(RfColumn) result = rf_column_new(node->type, frame->n_rows);
    g_autofree guint32 *open = rf_all_rows(frame->n_rows);
    guint count = frame->n_rows;
    for (guint i = 0; i < node->n_arguments && count; i++) {
        g_autoptr(RfColumn) column = rf_evaluate_rows(node->arguments[i], frame, open, count);
        if (column->all_valid && count == frame->n_rows)
            return g_steal_pointer(&column);
        scatter(result, open, count, column);
        RfArrays cells = rf_arrays(column);
        guint left = 0;
        for (guint k = 0; k < count; k++) {
            open[left] = open[k];
            left += rf_state_is_empty(cells.states[k & cells.mask]);
        }
        count = left;
    }
    return rf_column_seal(g_steal_pointer(&result));
}

static RfNode *bind_nullif(RfBinder *binder, RfNode *node)
{
    const RfNode *subject = node->arguments[0];
    node->type = subject->type;
    node->untyped = subject->untyped;
    node->doubt = subject->doubt;
    node->may_mismatch = subject->may_mismatch;
    return (node->arguments[1] = rf_bind_key(binder, subject, node->arguments[1])) ? node : NULL;
}

static void nullif_columns(RfWork *work)
{
    g_autofree gint64 *equal = g_new(gint64, work->n_rows);
    rf_equal_rows(work->arguments[0], work->arguments[1], equal, work->n_rows);
    for (guint row = 0; row < work->n_rows; row++) {
        RfValue value = equal[row] ? rf_value_empty(work->node->type) : rf_cell(work->arguments[0], row);
        rf_column_set_view(work->result, row, &value);
    }
}

static RfNode *bind_extreme(RfBinder *binder, RfNode *node)
{
    return rf_bind_ordered(binder, node) ? bind_results(binder, node, 0, 1) : NULL;
}

/* The option is the sign of the order in which a value beats another. */
static RfValue extreme(RfWork *work, const RfValue *arguments)
{
    const RfValue *best = &arguments[0];
    for (guint i = 1; i < work->n_arguments; i++)
        if (arguments[i].state == RF_VALID &&
            (best->state != RF_VALID || rf_value_compare(&arguments[i], best) * work->option > 0))
            best = &arguments[i];
    return *best;
}

static void extreme_columns(RfWork *work)
{
    gboolean plain = work->node->type == RF_TYPE_NUMBER && work->n_arguments > 1;
    for (guint i = 0; i < work->n_arguments; i++)
        plain &= !rf_keeps_text(work->arguments[i]);
    if (!plain) {
        rf_work_cells(work);
        return;
    }
    RfArrays to = rf_arrays(work->result), best = rf_arrays(work->arguments[0]);
    for (guint i = 1; i < work->n_arguments; i++, best = to) {
        RfArrays other = rf_arrays(work->arguments[i]);
        for (guint row = 0, n_rows = work->n_rows, sign = work->option; row < n_rows; row++) {
            guint j = row & best.mask, k = row & other.mask;
            RfNumber a = {best.values[j], best.details[j]}, b = {other.values[k], other.details[k]};
            gint64 beaten =
                -(gint64)((other.states[k] == RF_VALID) &
                          ((best.states[j] != RF_VALID) | ((guint)rf_number_compare(b, a) == sign)));
            to.states[row] = (guint8)(best.states[j] & ~beaten);
            to.values[row] = (a.coefficient & ~beaten) | (b.coefficient & beaten);
            to.details[row] = (gint32)((a.scale & ~beaten) | (b.scale & beaten));
        }
    }
}

const RfFunction rf_operator_and = {
    {"and"}, "BB", .repeats = TRUE, .type = RF_TYPE_BOOLEAN, .option = FALSE, .branch = connect};
const RfFunction rf_operator_or = {
    {"or"}, "BB", .repeats = TRUE, .type = RF_TYPE_BOOLEAN, .option = TRUE, .branch = connect};
const RfFunction rf_operator_not = {{"not"}, "b", .type = RF_TYPE_BOOLEAN, .columns = not_columns};
const RfFunction rf_operator_is_empty = {{"is null"},
                                         "V",
                                         .type = RF_TYPE_BOOLEAN,
                                         .option = 1 << RF_MISSING | 1 << RF_BLANK,
                                         .columns = state_columns};
const RfFunction rf_operator_case = {{"case"},        "V", .repeats = TRUE, .option = 0, .bind = bind_case,
                                     .branch = choose};
const RfFunction rf_operator_case_of = {{"case"},        "V", .repeats = TRUE, .option = 1, .bind = bind_case,
                                        .branch = choose};

const RfFunction rf_logic_functions[] = {
    {{"if", "if(condition, then[, otherwise])",
      "The second argument where the condition is true, and the third, or empty, where it is false or empty.",
      "if(12 > 10, 'large', 'small')", "large", "Logic"},
     "VVV",
     .optional = 1,
     .bind = bind_if},
    {{"coalesce", "coalesce(value, …)", "The first value that is not empty.", "coalesce('', null, 'unknown')",
      "unknown", "Logic"},
     "V",
     .repeats = TRUE,
     .bind = bind_coalesce,
     .branch = coalesce},
    {{"nullif", "nullif(value, unwanted)", "The value, or empty where it equals the unwanted one.",
      "nullif(-999, -999) is null", "true", "Logic"},
     "VV",
     .bind = bind_nullif,
     .columns = nullif_columns},
    {{"least", "least(value, …)", "The smallest of the values, ignoring empty ones.", "least(7, null, 2.5)",
      "2.5", "Logic"},
     "V",
     .repeats = TRUE,
     .option = -1,
     .bind = bind_extreme,
     .cell = extreme,
     .columns = extreme_columns},
    {{"greatest", "greatest(value, …)", "The largest of the values, ignoring empty ones.",
      "greatest(7, null, 2.5)", "7", "Logic"},
     "V",
     .repeats = TRUE,
     .option = 1,
     .bind = bind_extreme,
     .cell = extreme,
     .columns = extreme_columns},
    {{"is_mismatched", "is_mismatched(column)",
      "Whether the cell does not read as its column's type, like a word among numbers.",
      "is_mismatched(12.5)", "false", "Logic"},
     "V",
     .type = RF_TYPE_BOOLEAN,
     .option = 1 << RF_MISMATCHED,
     .columns = state_columns},
    {{0}},
};
