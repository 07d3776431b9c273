#include "formula/arithmetic.h"

#include "formula/binder.h"
#include "formula/date-arithmetic.h"
#include "formula/operators.h"

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER
} Operation;

void rf_wide_init_value(RfWide *wide, const RfValue *value)
{
    if (value->text.length)
        rf_wide_init_digits(wide, value->text);
    else
        rf_wide_init(wide, value->value, value->detail);
}

RfValue rf_work_wide(RfWork *work, const RfWide *wide)
{
    g_autofree char *digits = rf_wide_write(wide);
    RfArena *arena = &work->result->arena;
    RfValue value =
        rf_value_read(rf_arena_copy(arena, rf_text(digits)), RF_TYPE_NUMBER, RF_READ_DECLARED, arena);
    return value.state == RF_VALID ? value : rf_work_number(work, FALSE, NULL);
}

RfValue rf_work_negate(RfWork *work, const RfValue *value)
{
    if (!value->text.length)
        return rf_value_of(RF_TYPE_NUMBER, -value->value, value->detail);
    g_auto(RfWide) wide;
    rf_wide_init_value(&wide, value);
    mpz_neg(wide.coefficient, wide.coefficient);
    return rf_work_wide(work, &wide);
}

RfValue rf_work_fail_division(RfWork *work)
{
    return rf_work_fail(work, "Division by zero");
}

int rf_value_sign(const RfValue *value)
{
    if (value->value || !value->text.length)
        return (value->value > 0) - (value->value < 0);
    g_auto(RfWide) wide;
    rf_wide_init_value(&wide, value);
    return mpz_sgn(wide.coefficient);
}

static gboolean calculate_long(Operation operation, const RfValue *arguments, RfNumber *result)
{
    static void (*const exact[])(RfWide *, const RfWide *) = {[ADD] = rf_wide_add,
                                                              [SUBTRACT] = rf_wide_subtract,
                                                              [MULTIPLY] = rf_wide_multiply,
                                                              [REMAINDER] = rf_wide_remainder};
    g_auto(RfWide) a;
    g_auto(RfWide) b;
    rf_wide_init_value(&a, &arguments[0]);
    rf_wide_init_value(&b, &arguments[1]);
    if (operation == DIVIDE)
        return rf_wide_quotient(&a, &b, result);
    exact[operation](&a, &b);
    return rf_wide_to_number(&a, result);
}

static gboolean (*const operations[])(RfNumber, RfNumber, RfNumber *) = {[ADD] = rf_decimal_add,
                                                                         [SUBTRACT] = rf_decimal_subtract,
                                                                         [MULTIPLY] = rf_decimal_multiply,
                                                                         [DIVIDE] = rf_decimal_divide,
                                                                         [REMAINDER] = rf_decimal_remainder};

static RfValue calculate(RfWork *work, const RfValue *arguments)
{
    if (work->option >= DIVIDE && !rf_value_sign(&arguments[1]))
        return rf_work_fail_division(work);
    RfNumber result;
    gboolean fits =
        arguments[0].text.length || arguments[1].text.length
            ? calculate_long(work->option, arguments, &result)
            : operations[work->option](rf_number_of(&arguments[0]), rf_number_of(&arguments[1]), &result);
    return rf_work_number(work, fits, &result);
}

static inline gboolean add_quickly(RfNumber a, RfNumber b, RfNumber *sum)
{
    sum->scale = MAX(a.scale, b.scale);
    return sum->scale - MIN(a.scale, b.scale) <= RF_NUMBER_DIGITS &&
           !__builtin_mul_overflow(a.coefficient, rf_powers_of_ten[sum->scale - a.scale], &a.coefficient) &&
           !__builtin_mul_overflow(b.coefficient, rf_powers_of_ten[sum->scale - b.scale], &b.coefficient) &&
           !__builtin_add_overflow(a.coefficient, b.coefficient, &sum->coefficient);
}

/* FALSE where the row needs calculate(). An empty cell counts as 0 here, which spares a branch. */
G_ALWAYS_INLINE static inline gboolean calculate_quickly(Operation operation, RfNumber a, RfNumber b,
                                                         RfNumber *result)
{
    gboolean done;
    if (operation >= DIVIDE)
        return b.coefficient && operations[operation](a, b, result);
    if (operation == MULTIPLY) {
        result->scale = a.scale + b.scale;
        done = !__builtin_mul_overflow(a.coefficient, b.coefficient, &result->coefficient);
    } else {
        done = add_quickly(a, operation == SUBTRACT ? rf_decimal_negate(b) : b, result);
    }
    return G_LIKELY(done && rf_coefficient_fits(result->coefficient) &&
                    (guint)result->scale <= RF_NUMBER_MAX_SCALE) ||
           operations[operation](a, b, result);
}

G_ALWAYS_INLINE static inline void calculate_rows(RfWork *work, Operation operation)
{
    RfArrays a = rf_arrays(work->arguments[0]);
    RfArrays b = rf_arrays(work->arguments[1]);
    RfArrays to = rf_arrays(work->result);
    for (guint row = 0, n_rows = work->n_rows; row < n_rows; row++) {
        guint i = row & a.mask;
        guint j = row & b.mask;
        RfNumber result;
        if (G_LIKELY(calculate_quickly(operation, (RfNumber){a.values[i], a.details[i]},
                                       (RfNumber){b.values[j], b.details[j]}, &result)))
            rf_arrays_set(to, row, a.states[i] | b.states[j], result.coefficient, result.scale);
        else
            rf_work_cell(work, row);
    }
}

static void calculate_columns(RfWork *work)
{
    if (rf_keeps_text(work->arguments[0]) || rf_keeps_text(work->arguments[1]))
        rf_work_cells(work);
    else if (work->option == ADD)
        calculate_rows(work, ADD);
    else if (work->option == SUBTRACT)
        calculate_rows(work, SUBTRACT);
    else if (work->option == MULTIPLY)
        calculate_rows(work, MULTIPLY);
    else
        calculate_rows(work, work->option == DIVIDE ? DIVIDE : REMAINDER);
}

static RfNode *bind_sum(RfBinder *binder, RfNode *node)
{
    for (guint i = 0; i < 2; i++)
        if (node->arguments[i]->kind == RF_NODE_INTERVAL ||
            rf_type_is_time(rf_node_time_type(node->arguments[i])))
            return rf_bind_date_arithmetic(binder, node, node->function->option == SUBTRACT);
    return rf_bind_arguments_as(binder, node, 0, RF_TYPE_NUMBER);
}

static RfValue negate(RfWork *work, const RfValue *arguments)
{
    return rf_work_negate(work, &arguments[0]);
}

static RfNode *bind_plus(RfBinder *binder, RfNode *node)
{
    return node->arguments[0];
}

#define CALCULATES(operation) \
    .type = RF_TYPE_NUMBER, .option = (operation), .cell = calculate, .columns = calculate_columns

const RfFunction rf_operator_add = {{"+"}, "vv", CALCULATES(ADD), .bind = bind_sum};
const RfFunction rf_operator_subtract = {{"-"}, "vv", CALCULATES(SUBTRACT), .bind = bind_sum};
const RfFunction rf_operator_multiply = {{"*"}, "nn", CALCULATES(MULTIPLY)};
const RfFunction rf_operator_divide = {{"/"}, "nn", CALCULATES(DIVIDE)};
const RfFunction rf_operator_remainder = {{"%"}, "nn", CALCULATES(REMAINDER)};
const RfFunction rf_operator_negate = {{"-"}, "n", .type = RF_TYPE_NUMBER, .cell = negate};
const RfFunction rf_operator_plus = {{"+"}, "n", .bind = bind_plus};
