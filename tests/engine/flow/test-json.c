#include "flows.h"

static void test_round_trip(void)
{
    static const char *const texts[] = {
        "[1.50, 0.29, 0.10, 1.0, -0, -0.0, 1e22, 1E-7, 1e999, 0.00001]",
        "[9223372036854775807, 9223372036854775808, -1234567890123456789012, 0.12345678901234567890123]",
        "{\"\": \"\", \"a\\\"b\": \"\\\\ \\n \\t \\u001f é 😀 1.50\", \"1\": [true, false, null, {}, []]}",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(JsonNode) node = rf_json_parse(texts[i], strlen(texts[i]), NULL);
        g_assert_nonnull(node);
        g_autoptr(JsonNode) copy = rf_json_seal_copy(node, NULL);
        g_autofree char *line = rf_json_to_line(copy);
        g_assert_cmpstr(line, ==, texts[i]);
    }
}

static void test_escapes_and_mark(void)
{
    g_autoptr(JsonNode) node = value("\xef\xbb\xbf'\\ud83d\\ude00 \\u00e9 \\/ \\r\\b\\f'");
    g_assert_cmpstr(json_node_get_string(node), ==, "😀 é / \r\b\f");
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {" \n", "empty"},
        {"{\"a\": 1,\n\"a\": 2}", "“a” is given twice, near line 2"},
        {"[{\"a\": {\"a\": 1}, \"\\u0061\": 2}]", "twice"},
        {"[1,\n2\n3]", "Line 3"},
        {"[1,]", "Line 1"},
        {"{\"a\": 1,}", "Line 1"},
        {"{\"a\"}", "Line 1"},
        {"{\"a\":}", "Line 1"},
        {"{\"a\", 1}", "Line 1"},
        {"{1: 2}", "Line 1"},
        {"[1: 2]", "Line 1"},
        {"[1}", "Line 1"},
        {"{\"a\": 1]", "Line 1"},
        {"[,1]", "not expected"},
        {"{} {}", "past the end"},
        {"[[1]", "not closed"},
        {"[\"a]", "not closed"},
        {"['a']", "not expected"},
        {"[/* a */]", "not expected"},
        {"[007]", "007"},
        {"[1.]", "1."},
        {"[NaN]", "NaN"},
        {"[\"C:\\data\"]", "backslash"},
        {"[\"\\u0000\"]", "backslash"},
        {"[\"\\ud83d\"]", "backslash"},
        {"[\"\\ude00\"]", "backslash"},
        {"[\"\\", "backslash"},
        {"\n[\"\xff\"]", "Line 2"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_test_message("case %zu", i);
        g_assert_null(rf_json_parse(cases[i][0], strlen(cases[i][0]), &error));
        assert_says(&error, cases[i][1]);
    }
}

static void test_depth(void)
{
    for (guint depth = RF_MAX_NESTING; depth <= RF_MAX_NESTING + 1; depth++) {
        g_autoptr(GString) text = g_string_new("1");
        for (guint i = 0; i < depth; i++)
            g_string_append_c(g_string_prepend(text, "{\"[\":"), '}');
        g_autoptr(JsonNode) node = rf_json_parse(text->str, text->len, NULL);
        g_assert_cmpint(node != NULL, ==, depth == RF_MAX_NESTING);
    }
}

/* Whatever is accepted after a few random changes must be written as JSON that reads back the same. */
static void test_damaged_text(void)
{
    static const char whole[] = "{\"a\": [1.50, -2, {\"b\": \"c\\n\", \"d\": null}], \"e\": {\"f\": true}}";
    static const char pieces[] = "{}[],:\"\\ 1.-eu";
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 5000; round++) {
        g_autofree char *text = g_strdup(whole);
        for (int i = 0; i <= round % 3; i++)
            text[g_rand_int_range(random, 0, sizeof whole - 1)] =
                pieces[g_rand_int_range(random, 0, sizeof pieces - 1)];
        g_autoptr(GError) error = NULL;
        g_autoptr(JsonNode) node = rf_json_parse(text, strlen(text), &error);
        g_assert_true((node == NULL) == (error != NULL));
        if (!node)
            continue;
        g_autofree char *written = rf_json_to_text(node);
        g_autoptr(JsonNode) again = rf_json_parse(written, strlen(written), NULL);
        g_assert_true(rf_json_equal(node, again));
    }
}

static void test_typed_values(void)
{
    static const char *const cases[][2] = {
        {"1.50", "1.50"},   {"-3", "-3"},         {"true", "true"},
        {"007", "\"007\""}, {"12E3", "\"12E3\""}, {"", "\"\""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(JsonNode) node = rf_json_from_typed(cases[i][0]);
        g_autofree char *line = rf_json_to_line(node);
        g_assert_cmpstr(line, ==, cases[i][1]);
    }
}

static void test_stored_seconds(void)
{
    static const struct {
        const char *json;
        double seconds;
    } cases[] = {
        {"{\"s\": 0.25}", 0.25}, {"{\"s\": 86400}", 86400}, {"{\"s\": 1e999}", 0},
        {"{\"s\": 1e37}", 0},    {"{\"s\": -1}", 0},        {"{\"s\": \"1\"}", 0},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(JsonNode) node = rf_json_parse(cases[i].json, strlen(cases[i].json), NULL);
        g_assert_cmpfloat(rf_json_get_seconds(node, "s"), ==, cases[i].seconds);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/json/round-trip", test_round_trip);
    g_test_add_func("/json/escapes-and-mark", test_escapes_and_mark);
    g_test_add_func("/json/refusals", test_refusals);
    g_test_add_func("/json/depth", test_depth);
    g_test_add_func("/json/damaged-text", test_damaged_text);
    g_test_add_func("/json/typed-values", test_typed_values);
    g_test_add_func("/json/stored-seconds", test_stored_seconds);
    return g_test_run();
}
