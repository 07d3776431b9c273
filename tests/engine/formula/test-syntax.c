#include "evaluation.h"

static void test_precedence(void)
{
    check("1 + 2 * 3 - 4 / 2", "5");
    check("10 - 3 - 2", "5");
    check("-2 * -3 + +1", "7");
    check("5--3", "8");
    check("=1 = 2", "false");
    check("1 + 2 || 3 + 4", "37");
    check("not 1 = 2 and false or true", "true");
    check("true or true and false", "true");
    check("1 between 0 and 2 and 3 not between 0 and 2", "true");
    check("1 = null is not null", "true");
}

static void test_names_and_literals(void)
{
    check("[unit PRICE] + \"Unit price\"", "2.20|4.40|6.60|8.80");
    check("CASE WHEN end > 2 THEN end ELSE 0 END", "0|0|3|4");
    check("'it''s' /* quoted */ -- to the end", "it's");
    check(".5 + 1e3 + 2.5E-1", "1000.75");
    check("n > $least", "false|true||false");
    check("12345678901234567890123.50", "12345678901234567890123.50");
    check("timestamp '2024-01-31 14:05'", "2024-01-31 14:05:00");
}

static void test_errors_point_and_suggest(void)
{
    check_refused("'é' || amuont", "At character 8: There is no column “amuont”. Did you mean “amount”?");
    check_refused("uper(s)", "Did you mean upper()?");
    check_refused("LEN(s)", "Did you mean length()?");
    check_refused("$laest", "Did you mean $least?");
    check_refused("s = \"paid\"", "single quotes");
    check_refused("Unit price * 2", "between brackets");
    check_refused("n > > 1", "At character 5: Expected a value, but found “>”");
    check_refused(" ", "The formula is empty");
    check_refused("(n + 1", "Expected “)”, but the formula ends");
    check_refused("n 1", "At character 3");
    check_refused("s = 'open", "At character 5: This quote is never closed");
    check_refused("s & s", "||");
    check_refused("1 < n < 5", "cannot be chained");
    check_refused("n not 5", "in, between, like or ilike");
    check_refused("case when true then 1", "Expected “end”");
    check_refused("round()", "Too few arguments; write round(number[, places])");
    check_refused("upper(s, s)", "Too many");
    check_refused("date '2023-02-29'", "Expected a date");
    check_refused("1e309", "1e308");
    check_refused("d + interval '1.5 days'", "Expected whole years");
    check_refused("sum(n)", "group");
    check_refused("rank()", "window");
}

static void test_types_are_checked(void)
{
    check_refused("flag + 1", "a number is needed, but “flag” is true or false");
    check_refused("n > 'abc'", "At character 5");
    check_refused("d > 2024-01-31", "date '2024-01-31'");
    check_refused("flag = 1", "cannot be compared");
    check_refused("if(s, 1, 2)", "true or false is needed");
    check_refused("d + d", "a number is needed");
    check_refused("interval '1 day'", "An interval can only");
    check_refused("n + interval '1 day'", "a date is needed");
    check_refused("interval '1 day' - d", "An interval can only");
    check_refused("code = 007", "'007'");
}

static char *repeat(const char *start, const char *middle, guint count, const char *end)
{
    GString *text = g_string_new(start);
    while (count--)
        g_string_append(text, middle);
    return g_string_free(g_string_append(text, end), FALSE);
}

static void test_nesting_is_limited(void)
{
    g_autofree char *opened = repeat("", "abs(", 200, "n");
    g_autofree char *deepest = repeat(opened, ")", 200, "");
    check(deepest, "1|2.50||3");
    const char *const openers[] = {"(", "abs(", "- ", "not ", "case ", "n in ("};
    for (gsize i = 0; i < G_N_ELEMENTS(openers); i++) {
        g_autofree char *text = repeat("", openers[i], 201, "n");
        check_refused(text, "200");
    }
}

static void test_long_chains(void)
{
    const char *const chains[][4] = {
        {"n", " + n", "", "50001|125002.50||-150003"},
        {"n = 1", " or n = 9", "", "true|false|false|false"},
        {"length(zero", " || zero", ")", "50001|50001|50001|0"},
        {"n in (1", ", 7, 8", ", -3.0)", "true|false|false|true"},
        {"case", " when n = 9 then 0", " else n end", "1|2.50||-3"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(chains); i++) {
        g_autofree char *text = repeat(chains[i][0], chains[i][1], 50000, chains[i][2]);
        check(text, chains[i][3]);
    }
}

static void test_quoting(void)
{
    const char *const names[] = {"price", "größe", "Unit price", "a]b", "null",
                                 "1st",   " x",    "$a",         "",    "a\"b"};
    g_autoptr(RfSchema) schema = rf_schema_new();
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        guint index = rf_schema_add(schema, &(RfField){names[i], RF_TYPE_TEXT});
        g_autofree char *text = rf_formula_quote_column(names[i]);
        g_autoptr(RfFormula) formula = rf_formula_new(text, &(RfScope){.schema = schema}, NULL);
        g_assert_cmpint(rf_formula_as_column(formula), ==, index);
        g_assert_cmpint(g_str_equal(text, names[i]), ==, i < 2);
    }
    g_autofree char *literal = rf_formula_quote_text("x' or '1'='1");
    check(literal, "x' or '1'='1");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/syntax/precedence", test_precedence);
    g_test_add_func("/syntax/names-and-literals", test_names_and_literals);
    g_test_add_func("/syntax/errors-point-and-suggest", test_errors_point_and_suggest);
    g_test_add_func("/syntax/types-are-checked", test_types_are_checked);
    g_test_add_func("/syntax/nesting-is-limited", test_nesting_is_limited);
    g_test_add_func("/syntax/long-chains", test_long_chains);
    g_test_add_func("/syntax/quoting", test_quoting);
    return g_test_run();
}
