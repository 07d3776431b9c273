#include "flow/json.h"
#include "jobs/preview.h"
#include "steps/registry.h"

#include <glib/gstdio.h>

typedef struct {
    char *folder;
    char *data;
    RfFlow *flow;
    RfPreviewer *previewer;
} Fixture;

static void set_up(Fixture *self, gconstpointer unused)
{
    g_autofree char *json = g_strdelimit(
        g_strdup(
            "{'riffle': 1, 'settings': {'sample_size': '1K'}, 'steps': ["
            "{'id': 'in', 'type': 'read-csv', 'path': 'in.csv'},"
            "{'id': 'first', 'type': 'filter', 'from': 'in', 'where': 'n < 3'},"
            "{'id': 'last', 'type': 'formula', 'from': 'first', 'columns': [{'name': 'q', 'expr': '6 / n'}]},"
            "{'id': 'aside', 'type': 'filter', 'from': 'in', 'where': 'nothing > 1'}]}"),
        "'", '"');
    self->folder = g_dir_make_tmp(NULL, NULL);
    self->data = g_build_filename(self->folder, "in.csv", NULL);
    g_assert_true(g_file_set_contents(self->data, "n\n0\n1\n2\n3\n", -1, NULL));
    g_autofree char *path = g_build_filename(self->folder, "flow.riffle", NULL);
    self->flow = rf_flow_parse(json, strlen(json), path, rf_step_types(), NULL);
    self->previewer = rf_previewer_new();
}

static void tear_down(Fixture *self, gconstpointer unused)
{
    g_remove(self->data);
    g_remove(self->folder);
    g_free(self->data);
    g_free(self->folder);
    g_object_unref(self->flow);
    g_object_unref(self->previewer);
}

static RfPreview *assert_preview(Fixture *self, guint64 n_rows, guint steps_computed)
{
    RfPreview *preview = rf_previewer_preview(self->previewer, self->flow, "last", NULL, NULL, NULL);
    g_assert_cmpstr(preview->error, ==, NULL);
    g_assert_cmpuint(preview->ports[RF_PORT_MAIN]->n_rows, ==, n_rows);
    g_assert_cmpuint(preview->steps_computed, ==, steps_computed);
    return preview;
}

static void set_condition(Fixture *self, const char *condition)
{
    g_assert_true(rf_flow_set(self->flow, rf_flow_find(self->flow, "first"), "where",
                              rf_json_new_text(condition), NULL));
}

static void test_only_what_changed_is_computed(Fixture *self, gconstpointer unused)
{
    rf_unref(assert_preview(self, 3, 2));
    rf_unref(assert_preview(self, 3, 0));
    set_condition(self, "n < 2");
    rf_unref(assert_preview(self, 2, 2));
    rf_flow_undo(self->flow);
    rf_unref(assert_preview(self, 3, 0));
    g_assert_true(g_file_set_contents(self->data, "n\n9\n1\n9\n9\n", -1, NULL));
    rf_unref(assert_preview(self, 1, 2));
}

static void test_warnings_counts_and_problems(Fixture *self, gconstpointer unused)
{
    g_autoptr(RfPreview) preview = assert_preview(self, 3, 2);
    guint64 rest = 0;
    g_assert_true(preview->whole);
    g_assert_true(rf_preview_count(preview, "first", RF_PORT_EXTRA, &rest));
    g_assert_cmpuint(rest, ==, 1);
    g_assert_cmpuint(preview->warnings->len, ==, 1);
    g_assert_nonnull(strstr(preview->warnings->pdata[0], "in.csv, line 2"));
    g_assert_cmpuint(g_hash_table_size(preview->problems), ==, 1);
    g_assert_nonnull(strstr(g_hash_table_lookup(preview->problems, "aside"), "nothing"));
}

static void test_an_earlier_failure_is_named(Fixture *self, gconstpointer unused)
{
    set_condition(self, "n <");
    g_autoptr(RfPreview) preview =
        rf_previewer_preview(self->previewer, self->flow, "last", NULL, NULL, NULL);
    g_assert_cmpstr(preview->failed_step, ==, "first");
    g_assert_null(preview->ports[RF_PORT_MAIN]);
}

static void test_a_source_is_read_as_far_as_the_sample_size(Fixture *self, gconstpointer unused)
{
    g_autoptr(GString) rows = g_string_new("n\n");
    for (int i = 0; i < 5000; i++)
        g_string_append(rows, "1\n");
    g_assert_true(g_file_set_contents(self->data, rows->str, -1, NULL));
    g_autoptr(RfPreview) preview = assert_preview(self, 511, 2);
    g_assert_false(preview->whole);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/preview/only-what-changed-is-computed", Fixture, NULL, set_up,
               test_only_what_changed_is_computed, tear_down);
    g_test_add("/preview/warnings-counts-and-problems", Fixture, NULL, set_up,
               test_warnings_counts_and_problems, tear_down);
    g_test_add("/preview/an-earlier-failure-is-named", Fixture, NULL, set_up,
               test_an_earlier_failure_is_named, tear_down);
    g_test_add("/preview/sample-size", Fixture, NULL, set_up, test_a_source_is_read_as_far_as_the_sample_size,
               tear_down);
    return g_test_run();
}
