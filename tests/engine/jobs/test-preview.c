#include "flow/json.h"
#include "jobs/preview.h"
#include "jobs/sample.h"
#include "steps/registry.h"

#include <glib/gstdio.h>

typedef struct {
    char *folder;
    char *data;
    RfFlow *flow;
    RfPreviewer *previewer;
    RfSampleStore *store; /* as of an unsaved flow */
} Fixture;

static void set_up(Fixture *self, gconstpointer unused)
{
    g_autofree char *json = g_strdelimit(
        g_strdup(
            "{'riffle': 1, 'settings': {'sample_size': '1K'}, 'steps': ["
            "{'id': 'in', 'type': 'read-csv', 'path': 'in.csv'},"
            "{'id': 'first', 'type': 'filter', 'from': 'in', 'where': 'n < 3'},"
            "{'id': 'last', 'type': 'formula', 'from': 'first', 'columns': [{'name': 'q', 'expr': '6 / n'}]},"
            "{'id': 'join', 'type': 'join', 'from': ['first', 'in'], 'on': ['n']},"
            "{'id': 'aside', 'type': 'filter', 'from': 'in', 'where': 'nothing > 1'}]}"),
        "'", '"');
    self->folder = g_dir_make_tmp(NULL, NULL);
    self->data = g_build_filename(self->folder, "in.csv", NULL);
    g_assert_true(g_file_set_contents(self->data, "n\n0\n1\n2\n3\n", -1, NULL));
    g_autofree char *path = g_build_filename(self->folder, "flow.riffle", NULL);
    self->flow = rf_flow_parse(json, strlen(json), path, rf_step_types(), NULL);
    self->previewer = rf_previewer_new();
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(self->folder);
    self->store = rf_sample_store_new(workspace, NULL);
}

static void remove_tree(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_tree(inner);
    }
    g_remove(path);
}

static void tear_down(Fixture *self, gconstpointer unused)
{
    rf_unref(self->store);
    remove_tree(self->folder);
    g_free(self->data);
    g_free(self->folder);
    g_object_unref(self->flow);
    g_object_unref(self->previewer);
}

static RfPreview *assert_preview(Fixture *self, guint64 n_rows, guint steps_computed)
{
    RfPreview *preview =
        rf_previewer_request(self->previewer, &(RfPreviewRequest){self->flow, .step = "last"}, NULL, NULL);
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
        rf_previewer_request(self->previewer, &(RfPreviewRequest){self->flow, .step = "last"}, NULL, NULL);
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

static RfPreview *request(Fixture *self, RfPreviewRequest request)
{
    request.flow = self->flow;
    request.store = self->store;
    RfPreview *preview = rf_previewer_request(self->previewer, &request, NULL, NULL);
    g_assert_cmpstr(preview->error, ==, NULL);
    return preview;
}

static void keep_result(GObject *job, GAsyncResult *result, gpointer kept)
{
    *(GAsyncResult **)kept = g_object_ref(result);
}

static RfSample *take_first_two(Fixture *self, GCancellable *cancellable, GError **error)
{
    g_autoptr(RfSampleJob) job =
        rf_sample_job_new(&(RfSampleRequest){self->flow, NULL, self->store, "first", .options.rows = 2});
    g_autoptr(GAsyncResult) result = NULL;
    rf_sample_job_start(job, cancellable, keep_result, &result);
    while (!result)
        g_main_context_iteration(NULL, TRUE);
    return rf_sample_job_finish(job, result, error);
}

static void test_a_sample_stands_in_for_its_step(Fixture *self, gconstpointer unused)
{
    g_autoptr(RfSample) sample = take_first_two(self, NULL, NULL);
    g_autoptr(RfPreview) preview = request(self, (RfPreviewRequest){.step = "first"});
    guint64 rows = 0;
    g_assert_true(preview->at_sample);
    g_assert_cmpuint(preview->steps_computed, ==, 0);
    g_assert_cmpuint(preview->ports[RF_PORT_MAIN]->n_rows, ==, 2);
    g_assert_null(preview->ports[RF_PORT_EXTRA]);
    g_assert_false(rf_preview_count(preview, "first", RF_PORT_EXTRA, &rows));
    g_assert_cmpstr(rf_schema_field(preview->inputs[0]->schema, 0)->name, ==, "n");
    g_assert_nonnull(rf_preview_facts(preview, "aside")->error);
}

static void test_samples_follow_the_flow_when_it_is_saved(Fixture *self, gconstpointer unused)
{
    g_autoptr(GCancellable) cancelled = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancelled);
    g_assert_null(take_first_two(self, cancelled, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

    g_object_unref(take_first_two(self, NULL, NULL));
    const char *paths[] = {rf_flow_path(self->flow), self->data};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        g_assert_true(rf_sample_store_follow(self->store, paths[i], NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(RfSampleStore) store =
            rf_sample_store_new(rf_sample_store_workspace(self->store), paths[i]);
        g_autoptr(GPtrArray) samples = rf_sample_store_list(store);
        g_assert_cmpuint(samples->len, ==, 1);
        g_assert_cmpuint(((RfSample *)samples->pdata[0])->rows, ==, 2);
    }
}

static void assert_join(Fixture *self, gboolean complete, gboolean partial, guint64 n_rows)
{
    g_autoptr(RfPreview) preview = request(self, (RfPreviewRequest){.step = "join", .complete = complete});
    g_assert_cmpint(preview->partial, ==, partial);
    g_assert_cmpuint(preview->ports[RF_PORT_MAIN]->n_rows, ==, n_rows);
}

static void test_partners_are_fetched_once(Fixture *self, gconstpointer unused)
{
    g_autoptr(GString) rows = g_string_new("n\n");
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(rows, "%d\n", i % 1000);
    g_assert_true(g_file_set_contents(self->data, rows->str, -1, NULL));
    assert_join(self, FALSE, TRUE, 3);
    assert_join(self, TRUE, FALSE, 15);
    assert_join(self, FALSE, FALSE, 15);
    set_condition(self, "n < 2");
    assert_join(self, FALSE, FALSE, 10);
    set_condition(self, "n < 4");
    assert_join(self, FALSE, TRUE, 4);
    assert_join(self, TRUE, FALSE, 20);
}

static void test_rows_make_room_and_come_back(Fixture *self, gconstpointer unused)
{
    rf_previewer_set_limit(self->previewer, 1);
    g_autoptr(RfPreview) first = assert_preview(self, 3, 2);
    g_assert_null(rf_preview_facts(first, "in")->tables[RF_PORT_MAIN]);
    g_assert_cmpuint(first->inputs[0]->n_rows, ==, 3);
    rf_unref(assert_preview(self, 3, 0));
    set_condition(self, "n < 2");
    rf_unref(assert_preview(self, 2, 2));
    rf_flow_undo(self->flow);
    rf_unref(assert_preview(self, 3, 2));
}

static void test_the_clock_is_read_again_on_refresh(Fixture *self, gconstpointer unused)
{
    set_condition(self, "year(now()) > n");
    rf_unref(assert_preview(self, 4, 2));
    rf_unref(assert_preview(self, 4, 0));
    g_autoptr(RfPreview) preview = request(self, (RfPreviewRequest){.step = "last", .refresh = TRUE});
    g_assert_true(preview->is_volatile);
    g_assert_cmpuint(preview->steps_computed, ==, 2);
}

static void test_a_lazy_preview_has_the_same_cells(Fixture *self, gconstpointer unused)
{
    rf_unref(request(self, (RfPreviewRequest){.step = "last", .lazy = TRUE}));
    g_autoptr(RfPreview) earlier = request(self, (RfPreviewRequest){.step = "first", .lazy = TRUE});
    g_assert_cmpuint(earlier->ports[RF_PORT_EXTRA]->n_rows, ==, 1);
    for (int lazy = TRUE; lazy >= FALSE; lazy--) {
        g_autoptr(RfPreview) preview = request(self, (RfPreviewRequest){.step = "last", .lazy = lazy});
        g_assert_cmpint(preview->unchecked, ==, lazy);
        g_assert_cmpuint(preview->warnings->len, ==, !lazy);
        const char *const cells[] = {"", "6", "3"};
        for (gsize row = 0; row < G_N_ELEMENTS(cells); row++)
            g_assert_true(rf_text_equal(rf_table_cell(preview->ports[RF_PORT_MAIN], row, 1, NULL),
                                        rf_text(cells[row])));
    }
}

static void set_formula(Fixture *self, const char *columns)
{
    g_autofree char *json = g_strdelimit(g_strdup(columns), "'", '"');
    g_assert_true(rf_flow_set(self->flow, rf_flow_find(self->flow, "last"), "columns",
                              rf_json_parse(json, strlen(json), NULL), NULL));
}

static void test_only_little_text_is_deferred(Fixture *self, gconstpointer unused)
{
    static const struct {
        const char *columns;
        gboolean deferred;
    } cases[] = {
        {"[{'name': 'q', 'expr': 'lpad(n, 5) || replace(n, n, 10)'}]", TRUE},
        {"[{'name': 'q', 'expr': 'lpad(n, 100000)'}]", FALSE},
        {"[{'name': 'q', 'expr': 'lpad(n, n)'}]", FALSE},
        {"[{'name': 'q', 'expr': 'replace(n, 1, n)'}]", FALSE},
        {"[{'name': 'q', 'expr': 'n || n || n || n'}, {'name': 'q', 'expr': 'q || q || q || q || q'}]",
         FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        set_formula(self, cases[i].columns);
        g_autoptr(RfPreview) preview = request(self, (RfPreviewRequest){.step = "last", .lazy = TRUE});
        RfBatch *batch = preview->ports[RF_PORT_MAIN]->batches->pdata[0];
        g_assert_cmpint(rf_batch_cells(batch, 1, &(guint){0}, &(const guint32 *){NULL}) != NULL, ==,
                        cases[i].deferred);
    }
}

/* Its last object brings the key "late". */
static void read_large_json(Fixture *self)
{
    g_autofree char *filler = g_strnfill(1000, 'x');
    g_autoptr(GString) lines = g_string_new(NULL);
    while (lines->len < 12 << 20)
        g_string_append_printf(lines, "{\"n\": 1, \"text\": \"%s\"}\n", filler);
    g_string_append(lines, "{\"n\": 1, \"late\": 2}\n");
    g_assert_true(g_file_set_contents_full(self->data, lines->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autofree char *json = g_strdelimit(
        g_strdup(
            "{'riffle': 1, 'steps': [{'id': 'in', 'type': 'read-json', 'path': 'in.csv'},"
            "{'id': 'last', 'type': 'formula', 'from': 'in', 'columns': [{'name': 'q', 'expr': 'n'}]}]}"),
        "'", '"');
    g_autoptr(RfFlow) before = self->flow;
    self->flow = rf_flow_parse(json, strlen(json), rf_flow_path(before), rf_step_types(), NULL);
}

static guint64 assert_glance(Fixture *self, gboolean lazy, gboolean glanced, guint n_columns)
{
    g_autoptr(RfPreview) preview = request(self, (RfPreviewRequest){.step = "last", .lazy = lazy});
    g_assert_cmpint(preview->glanced, ==, glanced);
    g_assert_false(preview->whole);
    g_assert_cmpuint(rf_schema_length(preview->ports[RF_PORT_MAIN]->schema), ==, n_columns);
    return preview->ports[RF_PORT_MAIN]->n_rows;
}

static void test_a_glance_is_corrected(Fixture *self, gconstpointer unused)
{
    read_large_json(self);
    guint64 n_rows = assert_glance(self, TRUE, TRUE, 3);
    assert_glance(self, TRUE, TRUE, 3);
    g_assert_cmpuint(assert_glance(self, FALSE, FALSE, 4), ==, n_rows);
    assert_glance(self, TRUE, FALSE, 4);
}

static void test_a_glance_misses_no_column_in_use(Fixture *self, gconstpointer unused)
{
    read_large_json(self);
    set_formula(self, "[{'name': 'q', 'expr': 'late'}]");
    assert_glance(self, TRUE, FALSE, 4);
}

static char *preview_lazily(RfPreviewer *previewer, RfFlow *flow)
{
    g_autoptr(RfPreview) preview =
        rf_previewer_request(previewer, &(RfPreviewRequest){flow, .step = "end", .lazy = TRUE}, NULL, NULL);
    g_assert_cmpstr(preview->error, ==, NULL);
    RfTable *table = preview->ports[RF_PORT_MAIN];
    GString *cells = g_string_new(NULL);
    for (guint64 row = 0; row < table->n_rows; row++)
        for (guint column = 0; column < rf_schema_length(table->schema); column++) {
            RfText cell = rf_table_cell(table, row, column, NULL);
            g_string_append_printf(cells, "%.*s,", (int)cell.length, cell.length ? cell.bytes : "");
        }
    return g_string_free(cells, FALSE);
}

static void test_a_join_index_is_reused_only_where_it_fits(Fixture *self, gconstpointer unused)
{
    g_autofree char *json = g_strdelimit(
        g_strdup("{'riffle': 1, 'steps': [{'id': 'a', 'type': 'table', 'csv': 'n,k\\n1,x\\n2,Y\\n3,z'},"
                 "{'id': 'b', 'type': 'table', 'csv': 'n,k\\n3,x\\n1,y\\n2,x'},"
                 "{'id': 'some', 'type': 'filter', 'from': 'a', 'where': 'n > 0'},"
                 "{'id': 'join', 'type': 'join', 'from': ['some', 'b'], 'on': ['k']},"
                 "{'id': 'end', 'type': 'limit', 'from': 'join', 'rows': 9}]}"),
        "'", '"');
    g_autoptr(RfFlow) flow = rf_flow_parse(json, strlen(json), NULL, rf_step_types(), NULL);
    static const char *const edits[][4] = {
        {"some", "where", "\"n < 3\"", "1,x,3,1,x,2,2,Y,,"},
        {"some", "where", "\"n < 2\"", "1,x,3,1,x,2,"},
        {"join", "ignore_case", "true", "1,x,3,1,x,2,"},
        {"some", "where", "\"n > 1\"", "2,Y,1,3,z,,"},
        {"join", "kind", "\"semi\"", "2,Y,"},
        {"join", "kind", "\"inner\"", "2,Y,1,"},
        {"join", "on", "[\"n\"]", "2,Y,x,3,z,x,"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(edits); i++) {
        JsonNode *value = rf_json_parse(edits[i][2], strlen(edits[i][2]), NULL);
        g_assert_true(rf_flow_set(flow, rf_flow_find(flow, edits[i][0]), edits[i][1], value, NULL));
        g_autofree char *cells = preview_lazily(self->previewer, flow);
        g_assert_cmpstr(cells, ==, edits[i][3]);
    }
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
    g_test_add("/preview/at-sample", Fixture, NULL, set_up, test_a_sample_stands_in_for_its_step, tear_down);
    g_test_add("/preview/saving", Fixture, NULL, set_up, test_samples_follow_the_flow_when_it_is_saved,
               tear_down);
    g_test_add("/preview/partners", Fixture, NULL, set_up, test_partners_are_fetched_once, tear_down);
    g_test_add("/preview/room", Fixture, NULL, set_up, test_rows_make_room_and_come_back, tear_down);
    g_test_add("/preview/refresh", Fixture, NULL, set_up, test_the_clock_is_read_again_on_refresh, tear_down);
    g_test_add("/preview/lazy", Fixture, NULL, set_up, test_a_lazy_preview_has_the_same_cells, tear_down);
    g_test_add("/preview/deferred-text", Fixture, NULL, set_up, test_only_little_text_is_deferred, tear_down);
    g_test_add("/preview/glance", Fixture, NULL, set_up, test_a_glance_is_corrected, tear_down);
    g_test_add("/preview/glance-too-short", Fixture, NULL, set_up, test_a_glance_misses_no_column_in_use,
               tear_down);
    g_test_add("/preview/join-index", Fixture, NULL, set_up, test_a_join_index_is_reused_only_where_it_fits,
               tear_down);
    return g_test_run();
}
