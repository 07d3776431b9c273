#include "formula/formula.h"
#include "model/clauses.h"

static char *build(const RfPhrase *phrase, const char *column, const char *value, RfType type)
{
    RfClause clause = {phrase, g_strdup(column)};
    GString *formula = g_string_new(NULL);
    rf_clause_set_value(&clause, value, type, FALSE);
    rf_clause_append(&clause, FALSE, formula);
    rf_clause_clear(&clause);
    return g_string_free(formula, FALSE);
}

static void check_phrase(const RfPhrase *phrases, const RfPhrase *phrase, RfType type)
{
    static const char *const values[RF_N_TYPES] = {"it's", "-1.50", "true", "2024-01-31",
                                                   "2024-01-31 14:05:00"};
    static const char column[] = "Unit \"price\" and";
    g_autoptr(RfSchema) schema = rf_schema_new();
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func((GDestroyNotify)rf_call_free);
    g_autoptr(GError) error = NULL;
    rf_schema_add(schema, &(RfField){column, type});

    const char *typed = rf_phrase_takes_days(phrase) ? "30" : values[type];
    g_autofree char *text = build(phrase, column, typed, type);
    RfScope scope = {.schema = schema, .calls = calls, .row_schema = schema, .window = TRUE};
    g_autoptr(RfFormula) formula = rf_formula_new(text, &scope, &error);
    g_assert_no_error(error);
    g_assert_nonnull(formula);

    gboolean any;
    g_autoptr(GArray) clauses = rf_clauses_parse(text, phrases, &any);
    g_assert_nonnull(clauses);
    g_assert_cmpuint(clauses->len, ==, 1);
    const RfClause *clause = &g_array_index(clauses, RfClause, 0);
    g_autofree char *value = rf_clause_dup_value(clause);
    g_assert_cmpstr(clause->phrase->pattern, ==, phrase->pattern);
    g_assert_cmpstr(clause->column, ==, rf_phrase_takes_column(phrase) ? column : NULL);
    g_assert_cmpstr(value, ==, rf_phrase_takes_value(phrase) ? typed : NULL);
}

static void test_every_phrase_is_a_formula_that_reads_back(void)
{
    for (const RfPhrase *phrase = rf_comparisons; phrase->label; phrase++)
        for (RfType type = 0; type < RF_N_TYPES; type++)
            if (rf_phrase_suits(phrase, type))
                check_phrase(rf_comparisons, phrase, type);
    for (const RfPhrase *phrase = rf_window_totals; phrase->label; phrase++)
        check_phrase(rf_window_totals, phrase, RF_TYPE_NUMBER);
}

static void test_values_suit_their_column(void)
{
    static const struct {
        RfType type;
        const char *typed, *formula;
    } cases[] = {
        {RF_TYPE_TEXT, "5", "x = '5'"},
        {RF_TYPE_NUMBER, " 5 ", "x = 5"},
        {RF_TYPE_NUMBER, "12 EUR", "x = '12 EUR'"},
        {RF_TYPE_DATETIME, "2024-01-31", "x = timestamp '2024-01-31 00:00:00'"},
        {RF_TYPE_TEXT, "", ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *formula = build(rf_comparisons, "x", cases[i].typed, cases[i].type);
        g_assert_cmpstr(formula, ==, cases[i].formula);
    }
}

static void test_what_cannot_be_picked_stays_a_formula(void)
{
    static const char *const formulas[] = {"a = 1 and b = 2 or c = 3",
                                           "a = b",
                                           "a = 1 + 2",
                                           "a > 1e3",
                                           "true = 1",
                                           "a = 'open",
                                           "a = 1 and",
                                           "not a = 1",
                                           "a = ''",
                                           "a = 1 b = 2"};
    gboolean any;
    for (guint i = 0; i < G_N_ELEMENTS(formulas); i++)
        g_assert_null(rf_clauses_parse(formulas[i], rf_comparisons, &any));
    g_assert_null(rf_clauses_parse("sum(a) / 2", rf_totals, &any));

    g_autoptr(GArray) clauses = rf_clauses_parse("[a b]>=1 OR c IS NOT NULL", rf_comparisons, &any);
    g_assert_cmpuint(clauses->len, ==, 2);
    g_assert_true(any);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/clauses/phrases", test_every_phrase_is_a_formula_that_reads_back);
    g_test_add_func("/clauses/values", test_values_suit_their_column);
    g_test_add_func("/clauses/formulas", test_what_cannot_be_picked_stays_a_formula);
    return g_test_run();
}
