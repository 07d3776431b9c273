#include "flows.h"

#include <ftw.h>
#include <stdio.h>

static char *folder;

static void test_saved_form(void)
{
    g_autoptr(RfFlow) flow =
        flow_of("'layout': {'in': [0, 0], 'paid': [240.4, -10], 'gone': [1, 1]}, 'steps': ["
                "{'path': 'in.csv', 'type': 'read-csv', 'id': 'in'},"
                "{'label': 'Paid', 'remove': false, 'where': 'a > $least', 'from': ['in'], 'id': 'paid', "
                "'type': 'filter',"
                " 'on_error': 'stop', 'note': ''}],"
                "'settings': {'outputs': 'together', 'max_memory': '25%', 'max_workers': 2},"
                "'parameters': {'least': 1.50, 'big': 12345678901234567890}, 'name': 'Orders', 'id': 616");
    g_autofree char *expected = quote("{\n"
                                      "  'riffle': 1,\n"
                                      "  'id': 616,\n"
                                      "  'name': 'Orders',\n"
                                      "  'parameters': {\n"
                                      "    'least': 1.50,\n"
                                      "    'big': 12345678901234567890\n"
                                      "  },\n"
                                      "  'settings': {\n"
                                      "    'max_workers': 2,\n"
                                      "    'outputs': 'together'\n"
                                      "  },\n"
                                      "  'steps': [\n"
                                      "    {\n"
                                      "      'id': 'in',\n"
                                      "      'type': 'read-csv',\n"
                                      "      'path': 'in.csv'\n"
                                      "    },\n"
                                      "    {\n"
                                      "      'id': 'paid',\n"
                                      "      'type': 'filter',\n"
                                      "      'from': 'in',\n"
                                      "      'where': 'a > $least',\n"
                                      "      'label': 'Paid'\n"
                                      "    }\n"
                                      "  ],\n"
                                      "  'layout': {\n"
                                      "    'in': [0, 0],\n"
                                      "    'paid': [240, -10]\n"
                                      "  }\n"
                                      "}\n");
    g_autofree char *json = rf_flow_to_json(flow);
    g_assert_cmpstr(json, ==, expected);
    g_assert_false(rf_flow_is_modified(flow));
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"'step': []", "Did you mean “steps”"},
        {"'steps': {}", "\"steps\" must be a list"},
        {"'name': 1.50", "\"name\" must be text"},
        {"'steps': [7]", "Step number 1 needs an \"id\""},
        {"'steps': [{'id': 'a'}]", "\"type\""},
        {"'steps': [{'id': 'a', 'type': 'filtre'}]", "“filtre”. Did you mean “filter”"},
        {"'steps': [{'id': 'a', 'type': 'filter', 'were': ''}]",
         "Step “a”: There is no setting “were”. Did you mean “where”"},
        {"'steps': [{'id': 'a', 'type': 'limit'}, {'id': 'a', 'type': 'limit'}]", "same id"},
        {"'steps': [{'id': 'a', 'type': 'limit', 'rows': -1}]",
         "(rows) must be a whole number, 0 or more, not -1"},
        {"'steps': [{'id': 'a', 'type': 'limit', 'rows': 1.5}]", "not 1.5"},
        {"'steps': [{'id': 'a', 'type': 'limit', 'rows': null}]", "not null"},
        {"'steps': [{'id': 'a', 'type': 'filter', 'where': 1.50}]", "not 1.50"},
        {"'steps': [{'id': 'a', 'type': 'filter', 'on_error': 'skip'}]", "\"stop\", \"reject\" or \"empty\""},
        {"'steps': [{'id': 'a', 'type': 'select', 'keep': 'x'}]", "a list of column names"},
        {"'steps': [{'id': 'a', 'type': 'formula', 'columns': [{'name': 'x', 'exp': '1'}]}]",
         "not {\"name\""},
        {"'steps': [{'id': 'a', 'type': 'convert', 'types': {'x': 'int'}}]", "not \"int\""},
        {"'steps': [{'id': 'a', 'type': 'limit', 'from': ['b', 'c']}]", "takes 1 input"},
        {"'steps': [{'id': 'a', 'type': 'limit', 'from': 3}]", "\"from\" must be"},
        {"'steps': [{'id': 'a', 'type': 'limit'}], 'layout': {'a': [1]}", "[x, y]"},
        {"'parameters': {'a b': 1}", "“a b” cannot name a parameter"},
        {"'parameters': {'a': [1]}", "must be text, a number"},
        {"'settings': {'max_worker': 1}", "Did you mean “max_workers”"},
        {"'settings': {'max_workers': 0}", "(max_workers)"},
        {"'settings': {'max_memory': '99M'}", "100 MB"},
        {"'settings': {'sample_size': 'lots'}", "(sample_size)"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(try_flow(cases[i][0], &error));
        assert_contains(error->message, "test.riffle: ");
        assert_says(&error, cases[i][1]);
    }
}

static void test_links(void)
{
    g_autoptr(RfFlow) flow = flow_of("'steps': ["
                                     "{'id': 'a', 'type': 'filter', 'from': 'a.rest'},"
                                     "{'id': 'a.rest', 'type': 'filter', 'from': 'a.rest.rest'},"
                                     "{'id': 'b', 'type': 'filter', 'from': 'a.1.5'},"
                                     "{'id': 'c', 'type': 'filter', 'from': 'gone.rest'}]");
    g_autofree char *json = rf_flow_to_json(flow);
    g_autoptr(RfFlow) again = rf_flow_parse(json, strlen(json), NULL, rf_step_types(), NULL);
    assert_link(again, "a", 0, "a.rest", NULL);
    assert_link(again, "a.rest", 0, "a.rest", "rest");
    assert_link(again, "b", 0, "a", "1.5");
    assert_link(again, "c", 0, "gone.rest", NULL);
}

static void assert_position(RfFlow *flow, const char *id, int expected_x, int expected_y)
{
    int x, y;
    rf_step_position(rf_flow_find(flow, id), &x, &y);
    g_assert_cmpint(x, ==, expected_x);
    g_assert_cmpint(y, ==, expected_y);
}

static void test_layout(void)
{
    g_autoptr(RfFlow) flow = flow_of("'steps': ["
                                     "{'id': 'rest', 'type': 'limit', 'from': 'f.rest'},"
                                     "{'id': 'main', 'type': 'limit', 'from': 'f'},"
                                     "{'id': 'f', 'type': 'filter', 'from': 'in'},"
                                     "{'id': 'in', 'type': 'table'}]");
    assert_position(flow, "in", 0, 0);
    assert_position(flow, "f", 240, 0);
    assert_position(flow, "main", 480, 0);
    assert_position(flow, "rest", 480, 110);

    g_autoptr(RfFlow) partly = flow_of(
        "'steps': [{'id': 'a', 'type': 'table'}, {'id': 'b', 'type': 'table'}], 'layout': {'b': [0, 0]}");
    assert_position(partly, "b", 0, 0);
    assert_position(partly, "a", 0, 2 * RF_STEP_HEIGHT);
}

static RfFlow *try_chain(guint count, GError **error)
{
    g_autoptr(GString) keys = g_string_new("'steps': [");
    for (guint i = count - 1; i > 0; i--)
        g_string_append_printf(keys, "{'id': 's%u', 'type': 'limit', 'rows': 5, 'from': 's%u'},", i, i - 1);
    return try_flow(g_string_append(keys, "{'id': 's0', 'type': 'limit'}]")->str, error);
}

static void test_most_steps(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = try_chain(RF_MAX_STEPS, NULL);
    g_assert_false(
        rf_flow_link(flow, rf_flow_find(flow, "s9999"), RF_PORT_MAIN, rf_flow_find(flow, "s0"), 0, &error));
    assert_says(&error, "cycle");
    rf_flow_remove_step(flow, rf_flow_find(flow, "s1"));
    rf_flow_arrange(flow);
    g_autoptr(RfFlow) frozen = rf_flow_freeze(flow);
    assert_position(frozen, "s9999", 9998 * 240, 0);

    g_assert_null(try_chain(RF_MAX_STEPS + 1, &error));
    assert_says(&error, "10,000");
}

static void save_as(RfFlow *flow, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    rf_flow_save(flow, path, &error);
    g_assert_no_error(error);
}

static void assert_path(RfFlow *flow, const char *id, const char *expected)
{
    g_assert_cmpstr(rf_step_get_text(rf_flow_find(flow, id), "path"), ==, expected);
}

static void test_save_elsewhere(void)
{
    g_autofree char *json =
        quote("{'riffle': 1, 'parameters': {'root': '/srv', 'day': 1}, 'steps': ["
              "{'id': 'a', 'type': 'read-csv', 'path': 'old.csv'},"
              "{'id': 'b', 'type': 'read-csv', 'path': 'days/${day}.csv'},"
              "{'id': 'c', 'type': 'read-csv', 'path': '${root}/c.csv'},"
              "{'id': 'd', 'type': 'read-csv', 'path': 'd.csv'},"
              "{'id': 'e', 'type': 'write-csv', 'path': '-'}], 'settings': {'temp_dir': 'tmp'}}");
    g_autofree char *path = g_build_filename(folder, "one/flow.riffle", NULL);
    g_autoptr(RfFlow) flow = rf_flow_parse(json, strlen(json), path, rf_step_types(), NULL);
    set(flow, "a", "path", "'new.csv'");
    rf_flow_remove_step(flow, rf_flow_find(flow, "d"));
    save_as(flow, "two/Copy.riffle");
    g_assert_false(rf_flow_is_modified(flow));
    g_assert_cmpstr(rf_flow_name(flow), ==, "Copy");

    g_autoptr(RfFlow) saved = rf_flow_load(rf_flow_path(flow), rf_step_types(), NULL);
    assert_path(saved, "a", "../one/new.csv");
    assert_path(saved, "b", "../one/days/${day}.csv");
    assert_path(saved, "c", "${root}/c.csv");
    assert_path(saved, "e", "-");
    g_assert_cmpstr(json_node_get_string(rf_flow_get_setting(saved, "temp_dir")), ==, "../one/tmp");

    rf_flow_undo(flow);
    rf_flow_undo(flow);
    assert_path(flow, "a", "../one/old.csv");
    assert_path(flow, "d", "../one/d.csv");

    g_autoptr(GError) error = NULL;
    g_autofree char *inside_a_file = g_build_filename(rf_flow_path(flow), "flow.riffle", NULL);
    g_assert_false(rf_flow_save(flow, inside_a_file, &error));
    assert_path(flow, "a", "../one/old.csv");
    g_assert_true(rf_flow_is_modified(flow));
}

static void test_first_save(void)
{
    g_autofree char *json = quote("{'riffle': 1, 'steps': [{'id': 'a', 'type': 'read-csv'}]}");
    g_autoptr(RfFlow) flow = rf_flow_parse(json, strlen(json), NULL, rf_step_types(), NULL);
    g_assert_cmpstr(rf_flow_name(flow), ==, "Untitled Flow");
    g_autofree char *file = g_build_filename(folder, "${odd}.csv", NULL);
    g_autofree char *spelled = rf_flow_relative_path(flow, file);
    rf_flow_set(flow, rf_flow_find(flow, "a"), "path", rf_json_new_text(spelled), NULL);
    save_as(flow, "flow.riffle");
    assert_path(flow, "a", "$${odd}.csv");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/files/saved-form", test_saved_form);
    g_test_add_func("/files/refusals", test_refusals);
    g_test_add_func("/files/links", test_links);
    g_test_add_func("/files/layout", test_layout);
    g_test_add_func("/files/most-steps", test_most_steps);
    g_test_add_func("/files/save-elsewhere", test_save_elsewhere);
    g_test_add_func("/files/first-save", test_first_save);

    folder = g_dir_make_tmp("riffle-XXXXXX", NULL);
    int status = g_test_run();
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return status;
}
