#include "evaluation.h"

#include "formula/functions.h"

static void test_rounding(void)
{
    check("round(n, 1)", "1.0|2.5||-3.0");
    check("round(-n)", "-1|-3||3");
    check("round(-0.004, 2)", "0.00");
    check("round(1250, -2)", "1300");
    check("round(1 / 3, 20)", "0.33333333333333333300");
    check("round(123456789012345678, 2)", "123456789012345678.00");
    check("round(1.255, n)", "1.3|!||0");
    check("round(1, 351)", "!");
    check("ceil(n)", "1|3||-3");
}

static void test_powers_and_logarithms(void)
{
    check("sqrt(n)", "1|1.58113883008419||!");
    check("power(n, 2)", "1|6.2500||9");
    check("power(2, 59)", "576460752303423488");
    check("power(2, -3)", "0.125");
    check("power(n, 0.5)", "1|1.58113883008419||!");
    check("power(0, n)", "0|0||!");
    check("power(-1, 1000000001)", "-1");
    check("power(10, 309)", "!");
    check("ln(1.00000000000000001)", "0.00000000000000001");
    check("ln(zero)", "!|0.693147180559945|!|");
    check("exp(1000)", "!");
    check("exp(-1e30)", "0");
}

static void test_row_totals(void)
{
    check("row_sum(n, zero)", "1|4.50|0|-3");
    check("row_sum(1e300, 0.001, -1e300)", "0.001");
    check("row_avg(n, none)", "1|2.5||-3");
}

static void test_letters(void)
{
    check("upper(s)", "PAID|ÉMILE VAN DYK||NA");
    check("upper('@az[`AZ{ and more than eight')", "@AZ[`AZ{ AND MORE THAN EIGHT");
    check("lower('@AZ[`az{')", "@az[`az{");
    check("lower('ΟΔΟΣ Σ ΣΑΣ')", "οδος σ σας");
    check("proper('i''LL say 1ST, d''arcy DON''T')", "I'll Say 1st, D'Arcy Don't");
    check("trim('  é b　')", "é b");
    check("trim('  ') is null", "true");
    check("proper('JEAN-luc 1ST a_b')", "Jean-Luc 1st A_B");
}

static void test_cutting_and_padding(void)
{
    check("length(s)", "4|13|0|2");
    check("left(s, 2)", "pa|Ém||NA");
    check("right(s, 99)", "paid|Émile van Dyk||NA");
    check("left(s, n)", "p|!||!");
    check("substr(s, 2, 3)", "aid|mil||A");
    check("substr('añob', -3, 2)", "ño");
    check("substr(s, 0)", "!|!||!");
    check("lpad(s, 5, 'éx')", "épaid|Émile van Dyk||éxéNA");
    check("rpad('a', 3) || '.'", "a  .");
    check("lpad('a', 999999999999999999)", "!");
    check("replace(lpad('', 9, 'a') || lpad('a', 9000, 'a'), 'a', lpad('b', 9000))", "!");
    check("replace('aaa', 'aa', 'b')", "ba");
    check("replace(s, '', 'x')", "paid|Émile van Dyk||NA");
    check("split_part(s, ' ', 2)", "|van||");
    check("split_part('a--b--c', '--', n * 2)", "b|||");
    check("split_part('a--b--c', '--', -1)", "c");
    check("position(s, 'a')", "2|8|0|0");
    check("not contains(s, 'a')", "false|false|true|true");
    check("starts_with(s, 'É') or ends_with(s, 'NA')", "false|true|false|true");
}

static void test_regular_expressions(void)
{
    check("regex_matches(s, '^\\w+$')", "true|false|false|true");
    check("regex_extract(s, '(x)?(\\w)$', 2)", "d|k||A");
    check("regex_extract('b', '(a)?b', 1)", "");
    check("regex_replace('aéb', 'x*', '-')", "-a-é-b-");
    check("regex_replace('12', '(\\d)', '$\\1 $1 $5 \\\\ ')", "$1 1 $5 \\ $2 2 $5 \\ ");
    check("regex_matches('paid', if(end = 2, '(', s))", "true|!|true|false");
    check("regex_matches(lpad('a', 100000, 'a'), '^(a|b)*$')", "true");
    check_row_error("regex_matches(lpad('!', 60, 'a'), '^(a+)+$')", 0, "too much work");
    check_refused("regex_matches(s, 'a(')", "At character 18: The pattern “a(” is not valid");
    check_refused("regex_extract(s, 'a', 1)", "no group 1");
    check("regex_replace('a', 'a', '\\1')", "!");
}

static void test_parts_of_dates(void)
{
    check("year(d) * 100 + month(d)", "202402|202312||196912");
    check("day(t) || ' ' || hour(t)", "29 23|31 23| |31 12");
    check("weekday(d)", "4|7||3");
    check("week(d)", "9|52||1");
    check("week('2021-01-03')", "53");
    check("year(s)", "!|!||");
    check("make_date(2023, 2, 26 + end)", "2023-02-27|2023-02-28|!|!");
}

static void test_units(void)
{
    check("date_trunc('week', d)", "2024-02-26|2023-12-25||1969-12-29");
    check("date_trunc('quarter', t)", "2024-01-01 00:00:00|2024-01-01T00:00:00-05:00||1969-10-01 00:00:00");
    check("date_trunc('HOUR', t)", "2024-02-29 23:00:00|2024-01-31T23:00:00-05:00||1969-12-31 12:00:00");
    check("date_trunc('year', '2024-05-06 07:08')", "2024-01-01");
    check("date_diff('year', d, '2024-01-01')", "0|1||55");
    check("date_diff('hour', d, t)", "23|772||12");
    check("date_diff('week', '2024-01-07', '2024-01-08')", "1");
    check("date_add('month', -end, d)", "2024-01-29|2023-10-31||1969-08-31");
    check_refused("date_trunc('fortnight', d)", "The unit must be");
}

static void test_zones(void)
{
    check("at_zone(t, 'Asia/Kolkata')",
          "2024-03-01T04:35:09+05:30|2024-02-01T10:00:00+05:30||1969-12-31T17:30:00.25+05:30");
    check("at_zone(date '2024-01-01', if(end = 1, '-03:00', s))", "2023-12-31T21:00:00-03:00|!||!");
    check_refused("at_zone(t, 'Europe/Atlantis')", "not known");
    check_refused("at_zone(t, 'UTC+3')", "not known");
    check_refused("at_zone(t, 'localtime')", "not known");
}

static void test_writing_dates(void)
{
    check("format_date(t, '%-d %B %y, %I:%M %p%z')",
          "29 February 24, 11:05 PM|31 January 24, 11:30 PM-0500||31 December 69, 12:00 PM");
    check("format_date('2024-12-30 00:00:01.5', '%G-W%V Q%q %j %A %S.%f %%')",
          "2025-W01 Q4 365 Monday 01.500000 %");
    check_refused("format_date(d, 'dd/mm/yyyy')", "no codes");
    check_refused("format_date(d, '%Y %')", "unknown code");
}

static void test_reading_dates(void)
{
    check("to_date('Jan_69', '%b_%y')", "1969-01-01");
    check("to_date('3 SEPT  68', '%d %B %y')", "2068-09-03");
    check("to_date(20240131, '%Y%m%d')", "2024-01-31");
    check("to_date('2024/60', '%Y/%j')", "2024-02-29");
    check("to_date('1/2/24', '%d/%m/%Y')", "!");
    check("to_date('31/2/2024', '%d/%m/%Y')", "!");
    check("to_date('Mon 29 Feb 2024', '%a %d %b %Y')", "!");
    check_row_error("to_date('2024-01-31', '%d/%m/%Y')", 0, "is not a date of the form “%d/%m/%Y”");
    check("to_date(d, '%d/%m/%Y')", "2024-02-29|2023-12-31||1969-12-31");
    check("to_date(none, '%Y')", "");
    check("to_date(t)", "2024-02-29|2024-01-31||1969-12-31");
    check("to_datetime('1.2.2024 12:05:06.123456789 am -0530', '%d.%m.%Y %I:%M:%S.%f %p %z')",
          "2024-02-01T00:05:06.123456789-05:30");
    check_refused("to_date(s, '%d/%M/%Y')", "the month is %m");
    check_refused("to_date(s, '%d/%m')", "needs a year");
    check_refused("to_datetime(s, '%Y %I:%M')", "%p");
}

static void test_conversions(void)
{
    check("to_number(amount)", "10|!||7");
    check("to_number(s)", "!|!||");
    check("to_text(amount)", "10|oops||007");
}

/* Those of aggregate and window functions are run as flows, in tests/commands. */
static void test_examples(void)
{
    g_assert_cmpuint(rf_function_count(), >, 0);
    for (guint i = 0; i < rf_function_count(); i++) {
        const RfFunctionInfo *info = rf_function_info(i);
        g_assert_true(g_str_has_prefix(info->signature, info->name));
        g_assert_true(g_str_has_prefix(info->example, info->name));
        g_assert_true(g_str_has_suffix(info->help, "."));
        if (info->kind == RF_FUNCTION_SCALAR)
            check(info->example, info->result);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/functions/rounding", test_rounding);
    g_test_add_func("/functions/powers-and-logarithms", test_powers_and_logarithms);
    g_test_add_func("/functions/row-totals", test_row_totals);
    g_test_add_func("/functions/letters", test_letters);
    g_test_add_func("/functions/cutting-and-padding", test_cutting_and_padding);
    g_test_add_func("/functions/regular-expressions", test_regular_expressions);
    g_test_add_func("/functions/parts-of-dates", test_parts_of_dates);
    g_test_add_func("/functions/units", test_units);
    g_test_add_func("/functions/zones", test_zones);
    g_test_add_func("/functions/writing-dates", test_writing_dates);
    g_test_add_func("/functions/reading-dates", test_reading_dates);
    g_test_add_func("/functions/conversions", test_conversions);
    g_test_add_func("/functions/examples", test_examples);
    return g_test_run();
}
