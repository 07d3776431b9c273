#include "evaluation.h"

static void test_arithmetic(void)
{
    check("0.10 + 0.20", "0.30");
    check("n * 1.50", "1.50|3.7500||-4.50");
    check("n / 4", "0.25|0.625||-0.75");
    check("2 / 3", "0.666666666666666667");
    check("n % 2", "1|0.50||-1");
    check("-n", "-1|-2.50||3");
    check("9999999999 * 9999999999", "99999999980000000000");
    check("999999999999999999 + 0.5", "1000000000000000000");
    check("100000000000000002 + 0.5", "100000000000000002");
    check("1e308 * n = 1e308", "true|!|false|!");
    check("1e-300 * 1e-300 = 0", "true");
    check("n / zero", "!|1.25||");
    check("code + 1", "8|3.5||-2");
}

static void test_long_numbers(void)
{
    check("long", "0.4999999999999999999999|0.5||-1.00000000000000000001");
    check("long - 0.5", "-0.0000000000000000000001|0.0||-1.50000000000000000");
    check("round(long)", "0|1||-1");
    check("floor(long)", "0|0||-2");
    check("abs(long)", "0.4999999999999999999999|0.5||1.00000000000000000001");
    check("long = 0.5", "false|true|false|false");
    check("long < 0.5", "true|false||true");
    check("12345678901234567890123 % 10", "3");
}

static void test_comparisons(void)
{
    check("n >= 2.5", "false|true||false");
    check("n < [Unit price]", "true|false||true");
    check("s < 'a'", "false|false||true");
    check("code > 2", "true|true||false");
    check("d < t", "true|true||true");
    check("t > '2024-02-01'", "true|true||false");
    check("d >= '2024-02-29 00:00:01'", "false|false||false");
    check("n between 0 and zero", "false|false||false");
    check("n between null and 2", "|false||");
}

static void test_empty_equals_empty(void)
{
    check("s <> 'paid'", "false|true|true|true");
    check("s = ''", "false|false|true|false");
    check("n = null", "false|false|true|false");
    check("n = 0", "false");
    check("n <> 'NA'", "true|true|false|true");
    check("n = none", "false|false|true|false");
    check("n in (2.5, '')", "false|true|true|false");
    check("n not in (1, 11, 12, 13, 14, 15, 2.5, null)", "false|false|false|true");
    check("s is null", "false|false|true|false");
    check("'<' || n || s || '>'", "<1paid>|<2.50Émile van Dyk>|<>|<-3NA>");
}

static void test_text_equals_other_types_without_errors(void)
{
    check("code = 7", "false");
    check("code = n", "false|true|true|true");
    check("s = n", "false|false|true|false");
    check("n = '2.5'", "false|true|false|false");
    check("d = '2024-02-29'", "true|false|false|false");
    check("d = '2024-02-29 00:00:00'", "true|false|false|false");
    check("t = '2024-02-01T04:30:00Z'", "false|true|false|false");
    check("code in (7, 2.50)", "false|true|false|false");
    check("code in (7, 2.50, 'a', 'b', 'c', 'd', '007', n)", "true|true|true|true");
    check("d in ('2024-02-29', 'a', 'b', 'c', 'd', 'e', datetime '2023-12-31 00:00')",
          "true|true|false|false");
    check("'12345678901234567890123' in (1, 2, 3, 4, 5, 6, 12345678901234567890123)", "true");
    check("s = 'Émile van Dyk and a long tail'", "false");
}

static void test_mismatched_cells(void)
{
    check("amount", "10|?oops||?007");
    check("amount = 7", "false");
    check("amount = '007'", "false|false|false|true");
    check("amount in ('oops', 1, 2, 3, 4, 5, 7, 10)", "true|true|false|false");
    check("coalesce(amount, 0)", "10|?oops|0|?007");
    check("if(end > 1, amount, 0)", "0|?oops||?007");
    check("upper(amount)", "10|OOPS||007");
    check("is_mismatched(amount)", "false|true|false|true");
    check("amount is null", "false|false|true|false");
    check("amount + 1", "11|!||!");
    check("amount > 1", "true|!||!");
    check("coalesce(amount * 2, 0)", "20|!|0|!");
    check("not flag", "false|true||!");
}

static void test_row_errors_name_column_and_value(void)
{
    check_row_error("code < d", 0, "“007” in “code” is not a date or datetime of the form 2024-01-31");
    check_row_error("amount * 2", 1, "The value “oops” in “amount” is not a number");
    check_row_error("n / zero", 0, "Division by zero in “n / zero”, where “n” is “1” and “zero” is “0”");
    check_row_error("if(end = 2, s + 1, 0)", 1, "“Émile van Dyk” in “s”");
}

static void test_three_valued_logic(void)
{
    check("n > 0 and null", "|||false");
    check("n > 0 or null", "true|true||");
    check("null and n > 0", "|||false");
    check("null or n > 0 or end = 3", "true|true|true|");
}

static void test_branches_not_taken_raise_nothing(void)
{
    check("if(zero = 0, 0, n / zero)", "0|1.25|0|");
    check("zero <> 0 and n / zero > 1", "false|true|false|");
    check("is_mismatched(amount) or amount > 1", "true|true||true");
    check("coalesce(end, 1 / 0)", "1|2|3|4");
    check("if(end = 3, 1 / 0, 1)", "1|1|!|1");
    check("if($who = 'all', true, n > $who)", "true");
    check("case when end = 1 then 0 when end > 2 then if(end = 4, 1 / zero, 5 / zero) else 1 / zero end",
          "0|0.5|!|");
    check("case n when 1 then 'one' when null then 'none' when -3 then s end", "one||none|NA");
}

static void test_results_take_one_type(void)
{
    check("coalesce(none, n)", "1|2.50||-3");
    check("if(end = 1, '', n) + 1", "|3.50||-2");
    check("coalesce(n, 'N/A')", "1|2.50|N/A|-3");
    check("coalesce(n, '007')", "1|2.50|007|-3");
    check("coalesce(d, '2000-01-01') + 1", "2024-03-01|2024-01-01|2000-01-02|1970-01-01");
    check("if(end = 1, d, t)", "2024-02-29 00:00:00|2024-01-31T23:30:00-05:00||1969-12-31 12:00:00.25");
    check("nullif(amount, 'oops')", "10|||?007");
    check("greatest(n, zero, none)", "1|2.50|0|-3");
    check("least(d, '2024-01-01')", "2024-01-01|2023-12-31|2024-01-01|1969-12-31");
}

static void test_like(void)
{
    check("s like '_mile%'", "false|true|false|false");
    check("s ilike 'éMILE%K'", "false|true|false|false");
    check("s not like '%a%'", "false|false|true|true");
    check("s like '%'", "true");
    check("s like s", "true");
    check("'abab' like '%ab' and 'ab' not like '%a_b%' and 'aé' like '%__'", "true");
    check("'5%' like '_!%' escape '!' and '55' not like '_!%' escape '!'", "true");
}

static void test_date_arithmetic(void)
{
    check("d + 1", "2024-03-01|2024-01-01||1970-01-01");
    check("n + d", "2024-03-01|!||1969-12-28");
    check("t - 0.5", "2024-02-29 11:05:09|2024-01-31T11:30:00-05:00||1969-12-31 00:00:00.25");
    check("d - '2024-01-01'", "59|-1||-19724");
    check("datetime '2024-01-02 06:00' - date '2024-01-01'", "1.25");
    check("d + interval '1 year 2 months'", "2025-04-29|2025-02-28||1971-02-28");
    check("t + interval '1 month'", "2024-03-29 23:05:09|2024-02-29T23:30:00-05:00||1970-01-31 12:00:00.25");
    check("d - interval '90 minutes'", "2024-02-28 22:30:00|2023-12-30 22:30:00||1969-12-30 22:30:00");
    check("date '9999-12-31' + 1", "!");
    check("d + 999999999999999999", "!|!||!");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/operators/arithmetic", test_arithmetic);
    g_test_add_func("/operators/long-numbers", test_long_numbers);
    g_test_add_func("/operators/comparisons", test_comparisons);
    g_test_add_func("/operators/empty-equals-empty", test_empty_equals_empty);
    g_test_add_func("/operators/text-equals-other-types-without-errors",
                    test_text_equals_other_types_without_errors);
    g_test_add_func("/operators/mismatched-cells", test_mismatched_cells);
    g_test_add_func("/operators/row-errors-name-column-and-value", test_row_errors_name_column_and_value);
    g_test_add_func("/operators/three-valued-logic", test_three_valued_logic);
    g_test_add_func("/operators/branches-not-taken-raise-nothing", test_branches_not_taken_raise_nothing);
    g_test_add_func("/operators/results-take-one-type", test_results_take_one_type);
    g_test_add_func("/operators/like", test_like);
    g_test_add_func("/operators/date-arithmetic", test_date_arithmetic);
    return g_test_run();
}
