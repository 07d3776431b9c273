#include "table/calendar.h"
#include "table/number.h"
#include "table/spelling.h"

/* The written form, after "!" if the cell is mismatched. */
static char *describe(RfState state, RfText written)
{
    return g_strdup_printf("%s%.*s", state == RF_MISMATCHED ? "!" : "", (int)written.length, written.bytes);
}

static RfColumn *one_text(const char *text)
{
    RfColumn *texts = rf_column_new(RF_TYPE_TEXT, 1);
    RfValue value = rf_value_read(rf_text(text), RF_TYPE_TEXT, RF_READ_STRICTLY, NULL);
    rf_column_set(texts, 0, &value);
    return rf_column_seal(texts);
}

/* Reads a cell by itself, as a column of values and as a column of written forms, which must all agree. */
static char *read_every_way(const char *text, RfType type, RfReading reading)
{
    g_auto(RfArena) arena = {0};
    char scratch[RF_WRITTEN_MAX];
    RfValue value = rf_value_read(rf_text(text), type, reading, &arena);
    char *alone = describe(value.state, rf_value_written(&value, scratch));

    g_autoptr(RfColumn) texts = one_text(text);
    g_autoptr(RfColumn) values = rf_column_read(texts, type, reading);
    g_autoptr(RfColumn) written = rf_column_write(values);
    g_autofree char *decoded = describe(written->states[0], written->texts[0]);
    g_assert_cmpstr(decoded, ==, alone);

    g_autoptr(RfColumn) again = rf_column_read(written, type, RF_READ_DECLARED);
    g_assert_cmpint(again->states[0], ==, value.state);
    g_assert_cmpint(again->values[0], ==, value.value);
    g_assert_cmpint(again->details[0], ==, value.detail);

    /* A rule reads other spellings too. */
    g_autoptr(RfColumn) respelled = one_text(text);
    rf_column_respell(respelled, &(RfRule){type, reading});
    g_autofree char *checked = describe(respelled->states[0], respelled->texts[0]);
    value =
        value.state == RF_MISMATCHED ? rf_rule_read(&(RfRule){type, reading}, rf_text(text), &arena) : value;
    g_autofree char *by_rule = describe(value.state, rf_value_written(&value, scratch));
    g_assert_cmpstr(checked, ==, by_rule);
    return alone;
}

/* Cases are "text=written", or just the text where that is its own written form. */
static void check(RfType type, RfReading reading, const char *cases)
{
    g_auto(GStrv) each = g_strsplit(cases, "|", -1);
    for (guint i = 0; each[i]; i++) {
        g_auto(GStrv) parts = g_strsplit(each[i], "=", 2);
        g_autofree char *written = read_every_way(parts[0], type, reading);
        g_assert_cmpstr(written, ==, parts[1] ? parts[1] : parts[0]);
    }
}

static void test_numbers(void)
{
    check(RF_TYPE_NUMBER, RF_READ_STRICTLY,
          "0|-1|1.50|0.001|-0.5|12345678|123456789|1234567.89|999999999999999999|0.12345678901234567891|"
          "1.500000000000000000000|-0=0|-0.00=0.00|.5=0.5|5.=5|+1.5=1.5| 12 =12|1.2e3=1200|1e-05=0.00001|"
          "1.50E1=15.0|1e+22=10000000000000000000000|0e+5=0|NA=|n/a=|#N/A=|NaN=|null=|007=!007|+49=!+49|"
          "12E3=!12E3|1234567890123456789=!1234567890123456789|1.2.3=!1.2.3|-=!-|.=!.|1e+309=!1e+309|"
          "1e+=!1e+|1 2=!1 2|inf=!inf");
    check(RF_TYPE_NUMBER, RF_READ_DECLARED,
          "007=7|+49=49|12E3=12000|012345678901234567890123=12345678901234567890123");
}

static void test_rounding_is_half_to_even(void)
{
    RfNumber number;
    g_assert_true(rf_number_read(rf_text("0.1000000000000000005"), &number) & RF_NUMBER_ROUNDED);
    g_assert_cmpint(number.coefficient, ==, 100000000000000000);
    rf_number_read(rf_text("0.1000000000000000015"), &number);
    g_assert_cmpint(number.coefficient, ==, 100000000000000002);
    rf_number_read(rf_text("9.9999999999999999999"), &number);
    g_assert_cmpint(number.coefficient, ==, 100000000000000000);
    g_assert_cmpint(number.scale, ==, 16);
}

static void test_dates(void)
{
    check(RF_TYPE_DATE, RF_READ_STRICTLY,
          "2024-02-29|0001-01-01|9999-12-31|2023-02-29=!2023-02-29|2024-04-31=!2024-04-31|2024-13-01=!2024-"
          "13-01|"
          "2024-00-10=!2024-00-10|0000-01-01=!0000-01-01|2024-01-01 00:00:00=!2024-01-01 00:00:00");
    check(RF_TYPE_DATETIME, RF_READ_STRICTLY,
          "2024-01-31 14:05:00|1969-12-31 23:59:59.999999999|2024-01-31T23:30:00-05:00|2024-01-31T23:30:00Z|"
          "2024-01-31T14:05=2024-01-31 14:05:00|2024-01-31=2024-01-31 00:00:00|"
          "2024-01-31 14:05:00.250=2024-01-31 14:05:00.25|2024-01-31 14:05:00+02=2024-01-31T14:05:00+02:00|"
          "2024-01-31 24:00:00=!2024-01-31 24:00:00|2024-01-31 10:60:00=!2024-01-31 10:60:00");
    check(RF_TYPE_BOOLEAN, RF_READ_STRICTLY, "true|FALSE=false|1=!1|yes=!yes");
}

static void test_every_day_agrees_with_glib(void)
{
    GDate date;
    g_date_clear(&date, 1);
    for (gint64 days = RF_FIRST_DAY; days <= RF_LAST_DAY; days++) {
        g_date_set_julian(&date, (guint32)(days - RF_FIRST_DAY + 1));
        RfDate ours = rf_date_from_days(days);
        g_assert_true(ours.year == g_date_get_year(&date) && ours.month == (int)g_date_get_month(&date) &&
                      ours.day == g_date_get_day(&date) && rf_date_to_days(ours) == days);
    }
}

static void test_quick_readings_agree_on_random_text(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    static const char *const shapes[] = {"-12345678.123456789012", "2024-02-28 13:45:59"};
    for (int round = 0; round < 100000; round++) {
        const char *shape = shapes[round % 2];
        gint32 length = (gint32)strlen(shape);
        gint32 from = round % 2 ? 0 : g_rand_int_range(random, 0, length);
        g_autofree char *text = g_strndup(shape + from, round % 4 == 1 ? 10
                                                        : round % 2    ? 19
                                                                    : (gsize)g_rand_int_range(random, 1, 23));
        for (int changes = g_rand_int_range(random, 0, 4); changes; changes--)
            text[g_rand_int_range(random, 0, (gint32)strlen(text))] =
                "00123456789.-: "[g_rand_int_range(random, 0, 15)];
        RfType type = round % 4 == 1 ? RF_TYPE_DATE : round % 2 ? RF_TYPE_DATETIME : RF_TYPE_NUMBER;
        g_free(read_every_way(text, type, RF_READ_STRICTLY));
    }
}

static void test_long_numbers_compare_by_all_their_digits(void)
{
    static const char *const ascending[] = {
        "-1e+300",
        "-1.00000000000000000002",
        "-1.00000000000000000001",
        "-1",
        "0",
        "1e-400",
        "1e-300",
        "0.99999999999999999999",
        "1.0",
        "1.00000000000000000001",
        "12345678901234567890123",
        "12345678901234567890124",
    };
    g_auto(RfArena) arena = {0};
    for (int i = 0; i < (int)G_N_ELEMENTS(ascending); i++) {
        for (int j = 0; j < (int)G_N_ELEMENTS(ascending); j++) {
            RfValue a = rf_value_read(rf_text(ascending[i]), RF_TYPE_NUMBER, RF_READ_DECLARED, &arena);
            RfValue b = rf_value_read(rf_text(ascending[j]), RF_TYPE_NUMBER, RF_READ_DECLARED, &arena);
            g_assert_cmpint(rf_value_compare(&a, &b), ==, (i > j) - (i < j));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/value/numbers", test_numbers);
    g_test_add_func("/value/rounding-is-half-to-even", test_rounding_is_half_to_even);
    g_test_add_func("/value/dates", test_dates);
    g_test_add_func("/value/every-day-agrees-with-glib", test_every_day_agrees_with_glib);
    g_test_add_func("/value/quick-readings-agree-on-random-text", test_quick_readings_agree_on_random_text);
    g_test_add_func("/value/long-numbers-compare-by-all-their-digits",
                    test_long_numbers_compare_by_all_their_digits);
    return g_test_run();
}
