#include "flow/excerpt.h"
#include "flows.h"
#include "jobs/preview.h"

#include <glib/gstdio.h>

#define STEPS \
    "'parameters': {'least': 1.50, 'unused': 0}, 'steps': [" \
    "{'id': 'in', 'type': 'table', 'csv': 'n\\n1\\n2\\n3'}," \
    "{'id': 'big', 'type': 'filter', 'from': 'in', 'where': 'n > $least'}," \
    "{'id': 'twice', 'type': 'formula', 'from': 'big', 'columns': [{'name': 'n', 'expr': 'n * 2'}]}," \
    "{'id': 'all', 'type': 'union', 'from': ['big.rest', 'twice']}," \
    "{'id': 'out', 'type': 'write-csv', 'from': 'all', 'path': 'out/all.csv'}]"

static GPtrArray *choose(RfFlow *flow, const char *ids)
{
    g_auto(GStrv) each = g_strsplit(ids, " ", -1);
    GPtrArray *steps = g_ptr_array_new();
    for (guint i = 0; each[i]; i++)
        g_ptr_array_add(steps, rf_flow_find(flow, each[i]));
    return steps;
}

static void assert_rows(RfFlow *flow, const char *step, const char *expected)
{
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfPreview) preview =
        rf_previewer_request(previewer, &(RfPreviewRequest){flow, .step = step}, NULL, NULL);
    g_assert_cmpstr(preview->error, ==, NULL);
    g_autoptr(GString) cells = g_string_new(NULL);
    for (guint64 row = 0; row < preview->ports[RF_PORT_MAIN]->n_rows; row++) {
        RfText cell = rf_table_cell(preview->ports[RF_PORT_MAIN], row, 0, NULL);
        g_string_append_len(cells, cell.bytes, (gssize)cell.length);
    }
    g_assert_cmpstr(cells->str, ==, expected);
}

static void test_pasting_keeps_inner_links_files_and_parameters(void)
{
    g_autoptr(RfFlow) flow = flow_of(STEPS);
    g_autoptr(GPtrArray) steps = choose(flow, "big all out");
    g_autofree char *copied = rf_flow_copy(flow, steps);

    g_autoptr(GPtrArray) again = rf_flow_paste(flow, copied, 0, 0, NULL);
    assert_link(flow, "big-2", 0, NULL, NULL);
    assert_link(flow, "all-2", 0, "big-2", "rest");
    g_assert_cmpuint(rf_step_n_inputs(rf_flow_find(flow, "all-2")), ==, 1);
    rf_flow_undo(flow);
    g_assert_cmpuint(rf_flow_n_steps(flow), ==, 5);

    const char *empty = "{\"riffle\": 1}";
    g_autoptr(RfFlow) other =
        rf_flow_parse(empty, strlen(empty), "/data/other.riffle", rf_step_types(), NULL);
    g_autoptr(GPtrArray) pasted = rf_flow_paste(other, copied, 0, 0, NULL);
    g_assert_cmpstr(rf_step_get_text(rf_flow_find(other, "out"), "path"), ==, "flows/out/all.csv");
    g_assert_cmpuint(json_object_get_size(rf_flow_parameters(other)), ==, 1);
    g_assert_null(rf_flow_paste(other, "plain text", 0, 0, NULL));
}

static void test_extracting_changes_no_row(void)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "part.riffle", NULL);
    g_autoptr(RfFlow) flow = flow_of(STEPS);
    g_autofree char *before = rf_flow_to_json(flow);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) around = choose(flow, "big all");
    g_assert_null(rf_flow_extract(flow, around, path, &error));
    assert_says(&error, "come back");

    g_autoptr(GPtrArray) steps = choose(flow, "big twice");
    RfStep *subflow = rf_flow_extract(flow, steps, path, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(rf_step_port_name(subflow, RF_PORT_EXTRA), ==, "rest");
    assert_link(flow, "all", 0, "subflow", "rest");
    assert_rows(flow, "all", "146");
    rf_flow_set_parameter(flow, "least", value("2"), NULL);
    assert_rows(flow, "all", "126");

    rf_flow_undo(flow);
    rf_flow_undo(flow);
    g_autofree char *after = rf_flow_to_json(flow);
    g_assert_cmpstr(after, ==, before);
    g_remove(path);
    g_remove(folder);
}

static void test_a_query_is_not_parted_from_its_inputs(void)
{
    g_autofree char *json = quote("{'riffle': 1, 'steps': [{'id': 'a', 'type': 'table', 'csv': 'n'},"
                                  "{'id': 'q', 'type': 'sql', 'from': 'a', 'query': 'select n from a'}]}");
    g_autoptr(RfFlow) flow = rf_flow_parse(json, strlen(json), NULL, rf_step_types(), NULL);
    static const char *const ids[] = {"a", "q"};
    for (gsize i = 0; i < G_N_ELEMENTS(ids); i++) {
        g_autoptr(GPtrArray) steps = choose(flow, ids[i]);
        g_autoptr(GError) error = NULL;
        g_assert_null(rf_flow_extract(flow, steps, "part.riffle", &error));
        assert_says(&error, "names the steps that it reads");
    }
}

static void test_what_is_unknown_is_kept(void)
{
    g_autofree char *json =
        quote("{'riffle': 1, 'steps': [{'id': 'in', 'type': 'table', 'csv': 'n', 'shine': [1.50]},"
              "{'id': 'new', 'type': 'forecast', 'from': 'in', 'weeks': 4, 'label': 'Ahead'},"
              "{'id': 'after', 'type': 'comment', 'from': 'new.upper'}]}");
    g_assert_null(rf_flow_parse(json, strlen(json), NULL, rf_step_types(), NULL));
    g_autoptr(RfFlow) flow = rf_flow_parse_leniently(json, strlen(json), NULL, rf_step_types(), NULL);
    set(flow, "new", "label", "'Later'");
    g_autofree char *saved = rf_flow_to_json(flow);
    static const char *const kept[] = {"\"forecast\"", "\"weeks\": 4", "1.50", "new.upper", "Later"};
    for (guint i = 0; i < G_N_ELEMENTS(kept); i++)
        assert_contains(saved, kept[i]);
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfPreview) preview =
        rf_previewer_request(previewer, &(RfPreviewRequest){flow, .step = "in"}, NULL, NULL);
    assert_contains(preview->error, "“shine”");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/excerpt/pasting", test_pasting_keeps_inner_links_files_and_parameters);
    g_test_add_func("/excerpt/extracting", test_extracting_changes_no_row);
    g_test_add_func("/excerpt/queries", test_a_query_is_not_parted_from_its_inputs);
    g_test_add_func("/excerpt/unknown", test_what_is_unknown_is_kept);
    return g_test_run();
}
