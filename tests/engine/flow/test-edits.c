#include "flow/layout.h"
#include "flow/notes.h"
#include "flow/revisions.h"
#include "flows.h"

#define CHAIN \
    "'steps': [{'id': 'in', 'type': 'table'}," \
    "{'id': 'f', 'type': 'filter', 'from': 'in', 'on_error': 'reject'}," \
    "{'id': 'a', 'type': 'limit', 'from': 'f'}, {'id': 'b', 'type': 'limit', 'from': 'f.errors'}]"

static void on_changed(RfFlow *flow, guint change, GString *log)
{
    g_string_append_c(log, change & RF_CHANGE_ROWS ? 'R' : 'L');
}

static void on_items_changed(GListModel *model, guint position, guint removed, guint added, GString *log)
{
    g_string_append_printf(log, "%c%u", added ? '+' : '-', position);
}

static void test_signals(void)
{
    g_autoptr(RfFlow) flow = flow_of(CHAIN);
    g_autoptr(GString) log = g_string_new(NULL);
    g_signal_connect(flow, "changed", G_CALLBACK(on_changed), log);
    g_signal_connect(flow, "items-changed", G_CALLBACK(on_items_changed), log);
    RfStep *filter = rf_flow_find(flow, "f");

    set(flow, "f", "label", "'Paid'");
    set(flow, "f", "label", "'Paid'");
    set(flow, "f", "remove", "false");
    rf_flow_set_setting(flow, "outputs", value("'separate'"), NULL);
    set(flow, "f", "where", "'a'");
    rf_flow_remove_step(flow, filter);
    rf_flow_undo(flow);
    g_assert_cmpstr(log->str, ==, "LR-1R+1R");
    g_assert_true(rf_flow_step(flow, 1) == filter);
}

static void test_merging_and_modified(void)
{
    g_autoptr(RfFlow) flow = flow_of(CHAIN);
    static const char *const typed[][2] = {
        {"where", "'a'"}, {"where", "'ab'"}, {"label", "'x'"}, {"where", "'abc'"}};
    for (gsize i = 0; i < G_N_ELEMENTS(typed); i++) {
        rf_flow_begin_edit(flow, typed[i][0]);
        set(flow, "f", typed[i][0], typed[i][1]);
        rf_flow_end_edit(flow);
    }
    rf_flow_undo(flow);
    rf_flow_undo(flow);
    g_assert_cmpstr(rf_step_get_text(rf_flow_find(flow, "f"), "where"), ==, "ab");
    g_assert_true(rf_flow_is_modified(flow));
    rf_flow_undo(flow);
    g_assert_false(rf_flow_is_modified(flow));
    g_assert_false(rf_flow_can_undo(flow));
    rf_flow_redo(flow);
    g_assert_cmpstr(rf_step_get_text(rf_flow_find(flow, "f"), "where"), ==, "ab");
    rf_flow_set_name(flow, "Other");
    g_assert_false(rf_flow_can_redo(flow));
}

static void test_removal(void)
{
    g_autoptr(RfFlow) flow = flow_of(CHAIN);
    rf_flow_remove_step(flow, rf_flow_find(flow, "f"));
    assert_link(flow, "a", 0, "in", NULL);
    assert_link(flow, "b", 0, NULL, NULL);
}

static void test_ports_that_change(void)
{
    g_autoptr(RfFlow) chain = flow_of(CHAIN);
    set(chain, "f", "on_error", NULL);
    assert_link(chain, "a", 0, "f", NULL);
    assert_link(chain, "b", 0, NULL, NULL);

    g_autoptr(RfFlow) flow =
        flow_of("'steps': [{'id': 'r', 'type': 'route', 'routes': [{'name': 'x', 'where': ''}, {'name': 'y', "
                "'where': ''}]},"
                "{'id': 'a', 'type': 'limit', 'from': 'r.x'}, {'id': 'b', 'type': 'limit', 'from': 'r.y'},"
                "{'id': 'c', 'type': 'limit', 'from': 'r.rest'}]");
    set(flow, "r", "routes", "[{'name': 'x', 'where': ''}, {'name': '', 'where': ''}]");
    set(flow, "r", "routes", "[{'name': 'x', 'where': ''}, {'name': 'z', 'where': ''}]");
    assert_link(flow, "b", 0, "r", "z");

    g_autoptr(GError) error = NULL;
    rf_flow_set(flow, rf_flow_find(flow, "r"), "routes",
                value("[{'name': 'x', 'where': ''}, {'name': 'x', 'where': ''}]"), &error);
    assert_says(&error, "already has a port");

    set(flow, "r", "routes", "[{'name': 'z', 'where': ''}, {'name': 'x', 'where': ''}]");
    assert_link(flow, "a", 0, "r", "x");
    set(flow, "r", "routes", "[{'name': 'x', 'where': ''}]");
    assert_link(flow, "a", 0, "r", "x");
    assert_link(flow, "b", 0, NULL, NULL);
    assert_link(flow, "c", 0, "r", "rest");
}

static void test_fresh_ids(void)
{
    g_autoptr(RfFlow) flow = flow_of("'steps': [{'id': 'limit', 'type': 'limit', 'from': 'limit-2'}]");
    RfStep *step = rf_flow_add_step(flow, rf_step_type(rf_flow_step(flow, 0)), 0, 0);
    g_assert_cmpstr(rf_step_id(step), ==, "limit-3");
    g_assert_cmpint(rf_step_get_integer(step, "rows"), ==, 100);
}

static void edit_at_random(RfFlow *flow, GRand *random)
{
    const RfStepType *const *types = rf_step_types();
    int n_types = (int)g_strv_length((char **)types);
    int count = (int)rf_flow_n_steps(flow);
    int choice = count ? g_rand_int_range(random, 0, 10) : 0;
    if (choice < 2) {
        rf_flow_add_step(flow, types[g_rand_int_range(random, 0, n_types)], 0, 0);
        return;
    }
    RfStep *step = rf_flow_step(flow, g_rand_int_range(random, 0, count));
    RfStep *other = rf_flow_step(flow, g_rand_int_range(random, 0, count));
    guint input = g_rand_int_range(random, 0, 2);
    if (choice == 2)
        rf_flow_remove_step(flow, step);
    else if (choice == 3)
        rf_flow_unlink(flow, step, input);
    else if (choice == 4)
        set(flow, rf_step_id(step), "on_error", input ? "'reject'" : NULL);
    else if (choice == 5)
        rf_flow_arrange(flow);
    else if (choice == 6)
        rf_flow_set_parameter(flow, "p", input ? value("1.50") : NULL, NULL);
    else
        rf_flow_link(flow, other, g_rand_int_range(random, 0, 3), step, input, NULL);
}

static void assert_saves_as(RfFlow *flow, const char *expected)
{
    g_autofree char *json = rf_flow_to_json(flow);
    g_assert_cmpstr(json, ==, expected);
}

/* Every state on the way survives a file, a frozen copy, undo and redo. */
static void test_random_history(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(RfFlow) flow = rf_flow_new(rf_step_types());
    g_autoptr(GString) log = g_string_new(NULL);
    g_signal_connect(flow, "changed", G_CALLBACK(on_changed), log);
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(states, rf_flow_to_json(flow));
    while (states->len < 200) {
        g_autoptr(RfFlow) frozen = rf_flow_freeze(flow);
        rf_flow_begin_edit(flow, NULL);
        for (int i = g_rand_int_range(random, 0, 4); i >= 0; i--)
            edit_at_random(flow, random);
        rf_flow_end_edit(flow);
        assert_saves_as(frozen, states->pdata[states->len - 1]);
        if (log->len < states->len)
            continue;
        char *json = rf_flow_to_json(flow);
        g_ptr_array_add(states, json);
        g_autoptr(RfFlow) loaded = rf_flow_parse(json, strlen(json), NULL, rf_step_types(), NULL);
        assert_saves_as(loaded, json);
    }
    for (guint i = states->len - 1; i-- > 0;) {
        rf_flow_undo(flow);
        assert_saves_as(flow, states->pdata[i]);
    }
    for (guint i = 1; i < states->len; i++) {
        rf_flow_redo(flow);
        assert_saves_as(flow, states->pdata[i]);
    }
}

static void test_replace(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(RfFlow) flow = rf_flow_new(rf_step_types());
    g_autoptr(RfFlow) other = rf_flow_new(rf_step_types());
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 6; i++)
            edit_at_random(i % 2 ? flow : other, random);
        g_autofree char *before = rf_flow_to_json(flow);
        g_autofree char *wanted = rf_flow_to_json(other);
        guint64 revision = rf_flow_revision(flow);
        rf_flow_replace(flow, other);
        assert_saves_as(flow, wanted);
        if (rf_flow_revision(flow) != revision)
            rf_flow_undo(flow);
        assert_saves_as(flow, before);
        g_assert_cmpuint(rf_flow_revision(flow), ==, revision);
    }
}

static void test_typing_during_a_save(void)
{
    g_autoptr(RfFlow) flow = flow_of("'steps': []");
    guint64 revision = 0;
    for (const char *const *name = (const char *const[]){"a", "ab", NULL}; *name; name++) {
        revision = rf_flow_revision(flow);
        rf_flow_begin_edit(flow, "typing");
        rf_flow_set_name(flow, *name);
        rf_flow_end_edit(flow);
    }
    rf_flow_mark_saved(flow, rf_flow_path(flow), revision);
    g_assert_true(rf_flow_is_modified(flow));
}

static void test_tall_steps_are_arranged_apart(void)
{
    g_autoptr(RfFlow) flow = flow_of(
        "'steps': [{'id': 'a', 'type': 'table'}, {'id': 'tall', 'type': 'route', 'from': 'a', 'routes': ["
        "{'name': 'p', 'where': 'x'}, {'name': 'q', 'where': 'x'}, {'name': 'r', 'where': 'x'}, "
        "{'name': 's', 'where': 'x'}]}, {'id': 'below', 'type': 'limit', 'from': 'a'}]");
    int top;
    rf_step_position(rf_flow_find(flow, "below"), NULL, &top);
    g_assert_cmpint(rf_step_height(rf_flow_find(flow, "tall")), >, 2 * RF_STEP_HEIGHT);
    g_assert_cmpint(top, >, rf_step_height(rf_flow_find(flow, "tall")));
}

static void test_notes(void)
{
    g_autoptr(RfFlow) flow = flow_of("'notes': [{'text': 'one', 'x': -5, 'y': 7}]");
    g_autofree char *before = rf_flow_to_json(flow);
    g_assert_cmpint(rf_flow_note(flow, 0).x, ==, -5);
    rf_flow_set_note(flow, 1, &(RfNote){"two", 1, 2});
    rf_flow_set_note(flow, 0, NULL);
    g_assert_cmpuint(rf_flow_n_notes(flow), ==, 1);
    g_assert_cmpstr(rf_flow_note(flow, 0).text, ==, "two");
    rf_flow_undo(flow);
    rf_flow_undo(flow);
    assert_saves_as(flow, before);

    g_autoptr(GError) error = NULL;
    g_assert_null(try_flow("'notes': ['one']", &error));
    assert_says(&error, "Note number 1");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/edits/signals", test_signals);
    g_test_add_func("/edits/merging-and-modified", test_merging_and_modified);
    g_test_add_func("/edits/removal", test_removal);
    g_test_add_func("/edits/ports-that-change", test_ports_that_change);
    g_test_add_func("/edits/fresh-ids", test_fresh_ids);
    g_test_add_func("/edits/random-history", test_random_history);
    g_test_add_func("/flow/replace", test_replace);
    g_test_add_func("/flow/typing-during-a-save", test_typing_during_a_save);
    g_test_add_func("/flow/tall-steps", test_tall_steps_are_arranged_apart);
    g_test_add_func("/flow/notes", test_notes);
    return g_test_run();
}
