#include "algorithms/keys.h"

static RfColumn *column_of(RfType type, const char *const *cells, guint count)
{
    RfColumn *column = rf_column_new(type, count);
    for (guint row = 0; row < count; row++) {
        RfValue value = rf_value_read(rf_text(cells[row]), type, RF_READ_DECLARED, &column->arena);
        rf_column_set(column, row, &value);
    }
    return rf_column_seal(column);
}

static RfColumn *keys_of(RfColumn *column, RfKeyFlags flags)
{
    g_autoptr(RfBatch) batch = rf_batch_new(column->length, 1);
    rf_batch_set(batch, 0, rf_ref(column));
    return rf_keys_encode(batch, &(RfKeyPart){0, flags}, 1);
}

static int sign(int number)
{
    return (number > 0) - (number < 0);
}

/* Also checks that neither key is a prefix of the other. */
static int order_of(const RfColumn *keys, guint a, guint b)
{
    RfText first = keys->texts[a];
    RfText second = keys->texts[b];
    int order = sign(memcmp(first.bytes, second.bytes, MIN(first.length, second.length)));

    g_assert_true(order != 0 || first.length == second.length);
    return order;
}

/* `ladder` is cells in rising order with "<" or "=" between them, all separated by "|". */
static void assert_ladder(RfType type, RfKeyFlags flags, const char *ladder)
{
    g_auto(GStrv) pieces = g_strsplit(ladder, "|", -1);
    guint count = (g_strv_length(pieces) + 1) / 2;
    g_autofree const char **cells = g_new(const char *, count);
    g_autofree int *rungs = g_new0(int, count);

    for (guint i = 0; i < count; i++) {
        cells[i] = pieces[2 * i];
        rungs[i] = i ? rungs[i - 1] + (pieces[2 * i - 1][0] == '<') : 0;
    }

    g_autoptr(RfColumn) column = column_of(type, cells, count);
    g_autoptr(RfColumn) rising = keys_of(column, flags);
    g_autoptr(RfColumn) falling = keys_of(column, flags | RF_KEY_DESCENDING);
    for (guint a = 0; a < count; a++) {
        g_assert_cmpint(rising->states[a] == RF_MISSING, ==, rf_state_is_empty(column->states[a]));
        for (guint b = 0; b < count; b++) {
            int order = sign(rungs[a] - rungs[b]);
            gboolean alike = column->states[a] == column->states[b] ||
                             ((flags & RF_KEY_WRITTEN) && cells[a][0] && cells[b][0]);
            if (order_of(rising, a, b) != order || order_of(falling, a, b) != (alike ? -order : order))
                g_test_fail_printf("\"%s\" and \"%s\" are out of order", cells[a], cells[b]);
        }
    }
}

static void test_numbers(void)
{
    assert_ladder(
        RF_TYPE_NUMBER, 0,
        "-1e300|<|-1e70|<|-1234567890123456789012.5|<|-1234567890123456789012|<|-10|=|-10.00|<|-9.99|"
        "<|-1e-70|<|-1e-300|<|0|=|0.000|=|0.00000000000000000000000|<|1e-300|<|1e-63|<|1e-62|<|0.1|<|"
        "0.10000000000001|<|0.100000000000011|<|0.99999999999999999999999|<|1|=|1.0|=|"
        "1.00000000000000000000000|<|1.00000000000000000000000000000000000001|<|1.00000000000000001|=|"
        "1.000000000000000010000|<|99999999999999|<|100000000000000|<|1e61|<|1e62|<|1e300|<|"
        "abc|<|abd|<||=|NA");
}

static void test_text(void)
{
    assert_ladder(RF_TYPE_TEXT, 0,
                  "\001|<|10|<|9|<|NA|<|Zoo|<|a|<|a\001|<|a |<|abcdefghijklmnop|<|abcdefghijklmnopq|<|é|<|"
                  "\xf4\x8f\xbf\xbf|<|");
}

static void test_dates_and_booleans(void)
{
    assert_ladder(RF_TYPE_BOOLEAN, 0, "false|=|FALSE|<|true|<|maybe|<|");
    assert_ladder(RF_TYPE_DATE, 0, "0001-01-01|<|1969-12-31|<|1970-01-01|<|9999-12-31|<|2024-02-30|<|");
    assert_ladder(
        RF_TYPE_DATETIME, 0,
        "0001-01-01 00:00:00|<|2024-02-01T01:00:00+02:00|=|2024-01-31T23:00:00Z|<|"
        "2024-01-31T23:00:00.000000001Z|<|2024-01-31T23:00:00.000001Z|<|2024-01-31T23:30:00-05:00|<|"
        "9999-12-31 23:59:59|<|soon|<|");
}

static void test_folding(void)
{
    assert_ladder(RF_TYPE_TEXT, RF_KEY_IGNORE_CASE, "ab|=|AB|<|e|<|STRASSE|=|straße|<|é|=|É|<|σας|=|ΣΑΣ|<|");
    assert_ladder(
        RF_TYPE_TEXT, RF_KEY_DICTIONARY,
        "apple|<|Émile|=|emile|=|E\xcc\x81mile|<|Łódź|=|lodz|<|Øre|=|ore|<|Zoo|<|\xcc\x81|<|ά|=|Α|<|");
}

static void test_folding_goes_past_a_nul(void)
{
    g_autoptr(RfColumn) column = rf_column_new(RF_TYPE_TEXT, 3);
    const char *cells[] = {"é\0A", "É\0a", "é\0b"};

    for (guint row = 0; row < G_N_ELEMENTS(cells); row++)
        rf_column_set_text(column, row, rf_arena_copy(&column->arena, (RfText){cells[row], 4}));
    g_autoptr(RfColumn) keys = keys_of(rf_column_seal(column), RF_KEY_IGNORE_CASE);
    g_assert_cmpint(order_of(keys, 0, 1), ==, 0);
    g_assert_cmpint(order_of(keys, 1, 2), <, 0);
}

static void test_written(void)
{
    const char *cells[] = {"417", "1.50", "x9"};
    g_autoptr(RfColumn) numbers = column_of(RF_TYPE_NUMBER, cells, G_N_ELEMENTS(cells));
    g_autoptr(RfColumn) texts = column_of(RF_TYPE_TEXT, cells, G_N_ELEMENTS(cells));
    g_autoptr(RfColumn) of_numbers = keys_of(numbers, RF_KEY_WRITTEN);
    g_autoptr(RfColumn) of_texts = keys_of(texts, RF_KEY_WRITTEN);

    for (guint row = 0; row < G_N_ELEMENTS(cells); row++)
        g_assert_true(rf_text_equal(of_numbers->texts[row], of_texts->texts[row]));
    assert_ladder(RF_TYPE_NUMBER, RF_KEY_WRITTEN, "1|<|1.0|<|10|<|9|<|x|<|");
}

static void test_several_parts(void)
{
    const char *first[] = {"a", "a", "a", "ab", ""};
    const char *second[] = {"z", "bc", "", "c", "z"};
    RfKeyPart parts[] = {{0}, {1, RF_KEY_DESCENDING}, {0}};
    g_autoptr(RfBatch) batch = rf_batch_new(5, 2);

    rf_batch_set(batch, 0, column_of(RF_TYPE_TEXT, first, 5));
    rf_batch_set(batch, 1, column_of(RF_TYPE_TEXT, second, 5));
    for (guint n_parts = 2; n_parts <= 3; n_parts++) {
        g_autoptr(RfColumn) keys = rf_keys_encode(batch, parts, n_parts);
        for (guint row = 1; row < 5; row++) {
            g_assert_cmpint(order_of(keys, row - 1, row), <, 0);
            g_assert_cmpint(keys->states[row], ==, row == 2 || row == 4 ? RF_MISSING : RF_VALID);
        }
    }

    g_autoptr(RfColumn) none = rf_keys_encode(batch, NULL, 0);
    g_assert_cmpuint(none->texts[4].length, ==, 0);
    g_assert_cmpint(none->states[4], ==, RF_VALID);
}

static char *random_decimal(GRand *random)
{
    GString *text = g_string_new(g_rand_boolean(random) ? "-" : "");
    int length = g_rand_int_range(random, 1, 34);
    int point = g_rand_int_range(random, 1, 20);

    for (int i = 0; i < length; i++) {
        if (i == point)
            g_string_append_c(text, '.');
        g_string_append_c(text, "00000019"[g_rand_int_range(random, 0, 8)]);
    }
    return g_string_free(text, FALSE);
}

static void test_random_numbers_agree_with_their_values(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);

    while (cells->len < 600)
        g_ptr_array_add(cells, random_decimal(random));
    g_autoptr(RfColumn) column = column_of(RF_TYPE_NUMBER, (const char *const *)cells->pdata, cells->len);
    g_autoptr(RfColumn) keys = keys_of(column, 0);
    for (guint a = 0; a < cells->len; a++) {
        for (guint b = 0; b < a; b++) {
            RfValue first = rf_column_get(column, a);
            RfValue second = rf_column_get(column, b);
            g_assert_cmpint(order_of(keys, a, b), ==, sign(rf_value_compare(&first, &second)));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/keys/numbers", test_numbers);
    g_test_add_func("/keys/text", test_text);
    g_test_add_func("/keys/dates-and-booleans", test_dates_and_booleans);
    g_test_add_func("/keys/folding", test_folding);
    g_test_add_func("/keys/folding-goes-past-a-nul", test_folding_goes_past_a_nul);
    g_test_add_func("/keys/written", test_written);
    g_test_add_func("/keys/several-parts", test_several_parts);
    g_test_add_func("/keys/random-numbers", test_random_numbers_agree_with_their_values);
    return g_test_run();
}
