#include "flow/fingerprint.h"
#include "flows.h"

static RfSchema *schema_of(const char *names)
{
    RfSchema *schema = rf_schema_new();
    g_auto(GStrv) each = g_strsplit(names, ",", -1);
    for (guint i = 0; each[i]; i++)
        rf_schema_add(schema, &(RfField){each[i], RF_TYPE_NUMBER});
    return schema;
}

/* Binds the one step of a flow, and gives the columns of a port or else the error. */
static void assert_binds(const char *step, const char *input, guint port, const char *expected)
{
    g_autofree char *keys = g_strdup_printf("'steps': [{'id': 's', %s}]", step);
    g_autoptr(RfFlow) flow = flow_of(keys);
    g_autoptr(RfEnvironment) environment = rf_environment_new(flow, NULL, NULL, NULL);
    g_autoptr(RfSchema) schema = schema_of(input);
    g_autoptr(GError) error = NULL;
    g_autoptr(RfOperator) op =
        rf_binding_bind(&(RfBinding){environment, rf_flow_step(flow, 0), 1, &schema}, &error);
    g_autoptr(GString) result = g_string_new(error ? error->message : NULL);
    for (guint i = 0; op && i < rf_schema_length(op->schemas[port]); i++)
        g_string_append_printf(result, i ? ",%s" : "%s", rf_schema_field(op->schemas[port], i)->name);
    g_assert_cmpstr(result->str, ==, expected);
}

static void test_required(void)
{
    assert_binds("'type': 'filter', 'where': ''", "a", RF_PORT_MAIN, "“Condition” (where) is not filled in");
    assert_binds("'type': 'split', 'column': 'a', 'separator': ' '", "a", RF_PORT_MAIN,
                 "“New columns” (into) is not filled in");
    assert_binds("'type': 'split', 'column': 'a', 'separator': ' ', 'rows': true", "a", RF_PORT_MAIN, "a");
}

static void test_errors_port(void)
{
    assert_binds("'type': 'formula', 'columns': [{'name': 'b', 'expr': '1'}], 'on_error': 'reject'",
                 "a,error", RF_PORT_ERRORS, "a,error,error_2");
}

static void test_patterns(void)
{
    static const char *const cases[][2] = {
        {"'wk2', 'wk*'", "wk2,wk1"},
        {"'WK*'", "WK3"},
        {"'Wk*'", "wk1,wk2,WK3"},
        {"'a*'", "a*"},
        {"'*?'", "why?"},
        {"'a*a'", "aba"},
        {"'*k*1'", "wk1"},
        {"'z*'", "“Keep” (keep): No column matches “z*”"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *step = g_strdup_printf("'type': 'select', 'keep': [%s]", cases[i][0]);
        assert_binds(step, "wk1,wk2,WK3,a*,a,aba,why?", RF_PORT_MAIN, cases[i][1]);
    }
}

static void test_paths(void)
{
    g_autoptr(RfFlow) flow =
        flow_of("'parameters': {'month': 1, 'who': 'x'}, 'steps': [{'id': 's', 'type': 'read-csv'}]");
    g_autoptr(RfEnvironment) environment =
        rf_environment_new(flow, (const char *const[]){"month=03", "who=${month}=", NULL}, NULL, NULL);
    static const char *const cases[][2] = {
        {"'${month}/${who}.csv'", "/data/flows/03/${month}=.csv"},
        {"'../$${who} $who.csv'", "/data/${who} $who.csv"},
        {"'link/../a.csv'", "/data/flows/link/../a.csv"},
        {"'/a.csv'", "/a.csv"},
        {"'-'", "-"},
    };
    g_autoptr(GError) error = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        set(flow, "s", "path", cases[i][0]);
        g_autofree char *path = rf_environment_path(environment, rf_flow_step(flow, 0), "path", &error);
        g_assert_cmpstr(path, ==, cases[i][1]);
    }
    set(flow, "s", "path", "'${mont}'");
    g_assert_null(rf_environment_path(environment, rf_flow_step(flow, 0), "path", &error));
    assert_says(&error, "Did you mean “month”");
}

static char *fingerprint(RfFlow *flow, const char *id, const char *assignment, const char *input)
{
    g_autoptr(RfEnvironment) environment =
        rf_environment_new(flow, (const char *const[]){assignment, NULL}, NULL, NULL);
    return rf_step_fingerprint(rf_flow_find(flow, id), environment, (const char *const[]){input, NULL});
}

static void test_fingerprints(void)
{
    g_autoptr(RfFlow) flow =
        flow_of("'parameters': {'used': 1.5, 'other': 1}, 'steps': ["
                "{'id': 'a', 'type': 'filter', 'from': 'x', 'where': '$used > 1'},"
                "{'id': 'twin', 'type': 'filter', 'from': 'y', 'where': '$used > 1', 'label': 'L'},"
                "{'id': 'lax', 'type': 'filter', 'from': 'x', 'where': '$used > 1', 'on_error': 'empty'},"
                "{'id': 'note', 'type': 'comment', 'from': 'a', 'note': 'N'}]");
    g_autofree char *first = fingerprint(flow, "a", NULL, "input");
    g_autofree char *port = rf_port_fingerprint("input", RF_PORT_EXTRA);
    const struct {
        const char *id, *assignment, *input;
        gboolean same;
    } cases[] = {
        {"twin", NULL, "input", TRUE},      {"a", "other=2", "input", TRUE}, {"note", NULL, first, TRUE},
        {"a", "used=1.50", "input", FALSE}, {"a", NULL, "another", FALSE},   {"a", NULL, port, FALSE},
        {"lax", NULL, "input", FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *other = fingerprint(flow, cases[i].id, cases[i].assignment, cases[i].input);
        g_assert_cmpint(g_str_equal(first, other), ==, cases[i].same);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/binding/required", test_required);
    g_test_add_func("/binding/errors-port", test_errors_port);
    g_test_add_func("/binding/patterns", test_patterns);
    g_test_add_func("/binding/paths", test_paths);
    g_test_add_func("/binding/fingerprints", test_fingerprints);
    return g_test_run();
}
