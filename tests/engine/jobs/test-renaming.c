#include "../flow/flows.h"
#include "base/unfinished.h"
#include "jobs/renaming.h"

#define STEPS \
    "'steps': [{'id': 'in', 'type': 'table', 'csv': 'key,price,kind\\n1,2,a'}," \
    "{'id': 'other', 'type': 'table', 'csv': 'key,price\\n1,3'}," \
    "{'id': 'name', 'type': 'rename', 'from': 'in', 'columns': {'kind': 'sort'}}," \
    "{'id': 'more', 'type': 'formula', 'from': 'name', 'columns': [{'name': 'price', 'expr': 'PRICE + " \
    "length(sort)'}]}," \
    "{'id': 'join', 'type': 'join', 'from': ['more', 'other'], 'on': ['key']}," \
    "{'id': 'cheap', 'type': 'filter', 'from': 'join', 'where': 'price <= price_right'}," \
    "{'id': 'total', 'type': 'group', 'from': 'cheap', 'by': ['key'], 'columns': [{'name': 'price', " \
    "'expr': 'sum(price)'}]}," \
    "{'id': 'wide', 'type': 'pivot', 'from': 'total', 'by': ['key'], 'names': 'price', 'expr': 'count(*)'}," \
    "{'id': 'last', 'type': 'sort', 'from': 'wide', 'by': [{'column': 'key', 'descending': true}]}]"

static RfPreview *preview_of(RfFlow *flow)
{
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfFlow) frozen = rf_flow_freeze(flow);
    return rf_previewer_request(previewer, &(RfPreviewRequest){frozen, .step = "last"}, NULL, NULL);
}

static void assert_setting(RfFlow *flow, const char *id, const char *name, const char *json)
{
    g_autoptr(JsonNode) expected = value(json);
    g_autofree char *is = rf_json_to_line(rf_step_get(rf_flow_find(flow, id), name));
    g_autofree char *should = rf_json_to_line(expected);
    g_assert_cmpstr(is, ==, should);
}

static void assert_sound(RfFlow *flow)
{
    g_autoptr(RfPreview) preview = preview_of(flow);
    g_assert_cmpstr(preview->error, ==, NULL);
    g_assert_cmpuint(preview->ports[RF_PORT_MAIN]->n_rows, ==, 1);
}

static void test_later_steps_follow_a_renaming(void)
{
    g_autoptr(RfFlow) flow = flow_of(STEPS);
    g_autoptr(RfPreview) known = preview_of(flow);
    g_autoptr(RfFlow) before = rf_flow_freeze(flow);
    RfStep *step = rf_flow_find(flow, "name");
    set(flow, "name", "columns", "{'kind': 'sort', 'nothing': 'x'}");
    g_assert_false(rf_follow_renaming(flow, before, step, known));

    set(flow, "name", "columns", "{'kind': 'Kind of', 'price': 'cost', 'key': 'id'}");
    g_assert_true(rf_follow_renaming(flow, before, step, known));
    g_autoptr(GArray) formulas = rf_step_get_entries(rf_flow_find(flow, "more"), "columns");
    g_assert_cmpstr(g_array_index(formulas, RfEntry, 0).name, ==, "cost");
    g_assert_true(g_regex_match_simple("^cost \\+ length\\(.Kind of.\\)$",
                                       g_array_index(formulas, RfEntry, 0).value, 0, 0));
    assert_setting(flow, "join", "on", "[{'left': 'id', 'right': 'key'}]");
    assert_setting(flow, "cheap", "where", "'cost <= price'");
    assert_setting(flow, "total", "columns", "[{'name': 'price', 'expr': 'sum(cost)'}]");
    assert_setting(flow, "wide", "names", "'price'");
    assert_setting(flow, "last", "by", "[{'column': 'id', 'descending': true}]");
    assert_sound(flow);
}

static void test_another_choice_of_column_is_no_renaming(void)
{
    g_autoptr(RfFlow) flow = flow_of(STEPS);
    g_autoptr(RfPreview) known = preview_of(flow);
    g_autoptr(RfFlow) before = rf_flow_freeze(flow);
    set(flow, "total", "by", "['sort']");
    g_assert_true(rf_follow_renaming(flow, before, rf_flow_find(flow, "total"), known));
    assert_setting(flow, "wide", "by", "['key']");
}

static void test_a_lost_column_is_mapped_to_a_new_one(void)
{
    g_autoptr(RfFlow) flow = flow_of(STEPS);
    set(flow, "in", "csv", "'key,amount,kind\\n1,2,a'");
    g_autoptr(RfPreview) known = preview_of(flow);
    g_auto(GStrv) lost = rf_find_lost_columns(flow, rf_flow_find(flow, "in"), known);
    g_assert_cmpstrv(lost, ((const char *[]){"PRICE", NULL}));
    rf_follow_mapping(flow, rf_flow_find(flow, "in"), "price", "amount", known);
    assert_setting(flow, "cheap", "where", "'amount <= price'");
    assert_sound(flow);
}

static void test_a_renaming_passes_a_subflow_only_with_its_column(void)
{
    static const char *const cases[][2] = {
        {"'type': 'limit', 'rows': 5", "'cost > 0'"},
        {"'type': 'select', 'drop': ['key']", "'cost > 0'"},
        {"'type': 'formula', 'columns': [{'name': 'price', 'expr': 'key * 7'}]", "'price > 0'"},
        {"'type': 'formula', 'columns': [{'name': 'price', 'expr': 'price * 7'}]", "'price > 0'"},
    };
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "part.riffle", NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *inner =
            g_strdup_printf("'steps': [{'id': 'in', 'type': 'input'}, {'id': 'work', 'from': 'in', %s},"
                            "{'id': 'out', 'type': 'output', 'from': 'work'}, {'id': 'same', 'type': "
                            "'output', 'from': 'in'}]",
                            cases[i][0]);
        g_autoptr(RfFlow) part = flow_of(inner);
        g_assert_true(rf_flow_save(part, path, NULL));
        g_autoptr(RfFlow) flow =
            flow_of("'steps': [{'id': 'in', 'type': 'table', 'csv': 'key,price\\n1,2'},"
                    "{'id': 'name', 'type': 'rename', 'from': 'in', 'columns': {'price': 'price'}},"
                    "{'id': 'part', 'type': 'subflow', 'from': ['name']},"
                    "{'id': 'last', 'type': 'filter', 'from': 'part', 'where': 'price > 0'},"
                    "{'id': 'aside', 'type': 'filter', 'where': 'price > 0'}]");
        RfStep *subflow = rf_flow_find(flow, "part");
        rf_flow_set(flow, subflow, "path", rf_json_new_text(path), NULL);
        rf_flow_link(flow, subflow, rf_step_find_port(subflow, "same"), rf_flow_find(flow, "aside"), 0, NULL);
        g_autoptr(RfPreview) known = preview_of(flow);
        g_autoptr(RfFlow) before = rf_flow_freeze(flow);
        set(flow, "name", "columns", "{'price': 'cost'}");
        g_assert_true(rf_follow_renaming(flow, before, rf_flow_find(flow, "name"), known));
        assert_setting(flow, "last", "where", cases[i][1]);
        assert_setting(flow, "aside", "where", "'cost > 0'");
    }
    rf_remove_whole(folder);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/renaming/sub-flows", test_a_renaming_passes_a_subflow_only_with_its_column);
    g_test_add_func("/renaming/later-steps-follow", test_later_steps_follow_a_renaming);
    g_test_add_func("/renaming/another-choice", test_another_choice_of_column_is_no_renaming);
    g_test_add_func("/renaming/lost-column", test_a_lost_column_is_mapped_to_a_new_one);
    return g_test_run();
}
