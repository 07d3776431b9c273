/* What steps and the planner ask of a formula. */

#include "evaluation.h"

static void set_up(RfScope *scope, gconstpointer data)
{
    *scope = (RfScope){.schema = rf_schema_new(),
                       .row_schema = sample_schema(),
                       .calls = g_ptr_array_new_with_free_func((GDestroyNotify)rf_call_free)};
    rf_schema_add(scope->schema, &(RfField){"s", RF_TYPE_TEXT});
}

static void tear_down(RfScope *scope, gconstpointer data)
{
    rf_unref(scope->schema);
    rf_unref(scope->row_schema);
    g_ptr_array_unref(scope->calls);
}

static void test_equal_calls_are_one(RfScope *scope, gconstpointer data)
{
    g_autoptr(RfFormula) first =
        rf_formula_new("sum(n * 2) / count(*) + SUM([N]*2) + sum(n * 2.0)", scope, NULL);
    g_autoptr(RfFormula) second = rf_formula_new("count(distinct d) + count(*)", scope, NULL);
    const RfCallKind kinds[] = {RF_CALL_SUM, RF_CALL_COUNT_ROWS, RF_CALL_SUM, RF_CALL_COUNT_DISTINCT};
    g_assert_cmpuint(scope->calls->len, ==, G_N_ELEMENTS(kinds));
    for (guint i = 0; i < scope->calls->len; i++)
        g_assert_cmpint(((RfCall *)scope->calls->pdata[i])->kind, ==, kinds[i]);

    guint8 needed[4] = {0};
    rf_formula_need_calls(second, needed);
    g_assert_cmpmem(needed, 4, "\0\1\0\1", 4);
}

static void test_calls_demand_values(RfScope *scope, gconstpointer data)
{
    g_autoptr(RfFormula) formula =
        rf_formula_new("max(amount) || first(amount) || string_agg(amount, ', ')", scope, NULL);
    const char *const expected[] = {"10|!||!", "10|?oops||?007", "10|oops||007"};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const RfCall *call = scope->calls->pdata[i];
        g_autofree char *cells = evaluate_in_batches(call->argument, N_ROWS);
        g_assert_cmpstr(cells, ==, expected[i]);
        g_assert_cmpint(call->type, ==, i < 2 ? RF_TYPE_NUMBER : RF_TYPE_TEXT);
    }
}

static void test_misplaced_calls(RfScope *scope, gconstpointer data)
{
    const char *const cases[][2] = {
        {"count(*) + n", "sum(n)"}, {"sum(max(n))", "inside another"},
        {"lag(n)", "window"},       {"string_agg(s, s)", "separator"},
        {"sum(d)", "a number"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(rf_formula_new(cases[i][0], scope, &error));
        check_message(cases[i][0], error->message, cases[i][1]);
        g_assert_cmpuint(scope->calls->len, ==, 0);
    }
}

static void test_conjuncts(void)
{
    RfFormula *formula = sample_formula("n > 0 and (d < today() and (s = '' or end = 1))", NULL);
    g_autoptr(GPtrArray) conjuncts = rf_formula_conjuncts(formula);
    g_assert_true(rf_formula_text_uses_clock("d < TODAY ()"));
    g_assert_false(rf_formula_text_uses_clock("today = 'now()'"));
    rf_unref(formula);
    g_assert_cmpuint(conjuncts->len, ==, 3);
    g_autofree char *cells = evaluate_in_batches(conjuncts->pdata[2], N_ROWS);
    g_assert_cmpstr(cells, ==, "true|false|true|false");
}

static void test_an_earlier_error_empties_nothing(void)
{
    g_autoptr(RfFormula) formula = sample_formula("end / (end - 2)", NULL);
    g_autoptr(RfBatch) batch = sample_batch(formula, 0, N_ROWS);
    g_auto(RfRowErrors) errors = {.n_rows = N_ROWS};
    rf_row_errors_add(&errors, 0, "earlier");
    g_autoptr(RfColumn) column = rf_formula_evaluate(formula, batch, NULL, &errors);
    g_autoptr(GString) line = g_string_new(NULL);
    append_cells(line, column, &errors);
    g_assert_cmpstr(line->str, ==, "!-1|!|3|2|");
}

static void test_no_rows(void)
{
    g_autoptr(RfFormula) formula = sample_formula("1 / 0", NULL);
    g_autoptr(RfBatch) batch = rf_batch_new(0, 0);
    g_auto(RfRowErrors) errors = {0};
    g_autoptr(RfColumn) column = rf_formula_evaluate(formula, batch, NULL, &errors);
    g_assert_cmpuint(column->length + errors.count, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/scope/equal-calls-are-one", RfScope, NULL, set_up, test_equal_calls_are_one, tear_down);
    g_test_add("/scope/calls-demand-values", RfScope, NULL, set_up, test_calls_demand_values, tear_down);
    g_test_add("/scope/misplaced-calls", RfScope, NULL, set_up, test_misplaced_calls, tear_down);
    g_test_add_func("/scope/conjuncts", test_conjuncts);
    g_test_add_func("/scope/an-earlier-error-empties-nothing", test_an_earlier_error_empties_nothing);
    g_test_add_func("/scope/no-rows", test_no_rows);
    return g_test_run();
}
