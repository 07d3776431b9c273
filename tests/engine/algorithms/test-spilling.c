#include "jobs/run.h"
#include "steps/registry.h"
#include "table/batch.h"

#include <glib/gstdio.h>

/* Each step that spills must write, at every port, the bytes that it writes in memory. */

typedef struct {
    const char *name;
    const char *settings; /* JSON with ' for " */
    const char *ports;
} Case;

#define JOIN(kind) "'type': 'join', 'from': ['left', 'right'], 'on': ['key'], 'kind': '" kind "'"
#define LOOKUP "'type': 'lookup', 'from': ['left', 'right'], 'on': ['key']"
#define SAMPLE(algorithm) "'type': 'sample', 'from': 'left', 'column': 'key', 'algorithm': '" algorithm "'"
#define UNMATCHED "left_only right_only"

static const Case cases[] = {
    {"sort", "'type': 'sort', 'from': 'left', 'by': ['kind', {'column': 'key', 'descending': true}]", ""},
    {"dedupe", "'type': 'dedupe', 'from': 'left', 'keys': ['key']", ""},
    {"dedupe-rest", "'type': 'dedupe', 'from': 'left', 'keys': ['key']", "rest"},
    {"linear", SAMPLE("linear"), "rest"},
    {"strict", SAMPLE("strict"), ""},
    {"strict-rest", SAMPLE("strict"), "rest"},
    {"stratified", SAMPLE("stratified") ", 'fraction': 0.9", "rest"},
    {"weighted", SAMPLE("weighted"), ""},
    {"inner", JOIN("inner"), ""},
    {"inner-unmatched", JOIN("inner"), UNMATCHED},
    {"left", JOIN("left"), ""},
    {"right", JOIN("right"), ""},
    {"full", JOIN("full"), UNMATCHED},
    {"semi", JOIN("semi"), "right_only"},
    {"anti", JOIN("anti"), ""},
    {"other-types",
     "'type': 'join', 'from': ['left', 'right'], 'kind': 'full', 'on': [{'left': 'key', 'right': 'code'}, "
     "'kind']",
     ""},
    {"crowded-key", "'type': 'join', 'from': ['few', 'right'], 'on': ['kind'], 'kind': 'full'", ""},
    {"cross", "'type': 'join', 'from': ['few', 'right'], 'kind': 'cross'", UNMATCHED},
    {"cross-with-nothing", "'type': 'join', 'from': ['none', 'right'], 'kind': 'cross'", UNMATCHED},
    {"lookup-first", LOOKUP ", 'on_duplicate': 'first'", ""},
    {"lookup-last", LOOKUP ", 'on_duplicate': 'last'", UNMATCHED},
    {"lookup-empty", LOOKUP ", 'columns': ['kind'], 'on_error': 'empty'", ""},
    {"lookup-reject", LOOKUP ", 'columns': ['kind'], 'on_error': 'reject'", "errors"},
};

typedef struct {
    guint64 memory;
    guint workers;
    guint batch_rows;
} Conditions;

static char *folder;

/* Keys repeat, in two spellings, with some empty and some mismatched. */
static void write_table(const char *name, guint n_rows, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) csv = g_string_new("key,code,kind,note\n");
    g_autofree char *path = g_build_filename(folder, name, NULL);

    for (guint row = 0; row < n_rows; row++) {
        int key = g_rand_int_range(random, 0, 5000);
        int spelling = g_rand_int_range(random, 0, 50);
        if (spelling)
            g_string_append_printf(csv, "%s%d%s", spelling == 1 ? "x" : "", key, spelling > 40 ? ".0" : "");
        g_string_append_printf(csv, ",%s%d,%c,%s %060u\n", row % 2 ? "0" : "", key,
                               "aaaaaaabbc"[g_rand_int_range(random, 0, 10)], name, row);
    }
    g_assert_true(g_file_set_contents_full(path, csv->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static RfFlow *flow_for(const Case *self)
{
    static const char *const sources[] = {"left", "right", "few", "none"};
    g_autoptr(GString) json = g_string_new(NULL);
    g_auto(GStrv) ports = g_strsplit(self->ports, " ", -1);
    g_autofree char *path = g_build_filename(folder, "flow.riffle", NULL);
    g_autoptr(GError) error = NULL;

    g_string_printf(json, "{'riffle': 1, 'steps': [{'id': 'step', %s},", self->settings);
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++)
        g_string_append_printf(json, "{'id': '%s', 'type': 'read-csv', 'path': '%s.csv'},", sources[i],
                               sources[i]);
    for (char **port = ports; *port; port++)
        g_string_append_printf(json,
                               "{'id': '%s', 'type': 'write-csv', 'from': 'step.%s', 'path': '%s.csv'},",
                               *port, *port, *port);
    g_string_append(json, "{'id': 'out', 'type': 'write-csv', 'from': 'step', 'path': 'out.csv'}]}");

    RfFlow *flow = rf_flow_parse(g_strdelimit(json->str, "'", '"'), json->len, path, rf_step_types(), &error);
    g_assert_no_error(error);
    return flow;
}

/* All the outputs, one after another. */
static char *run_under(RfFlow *flow, Conditions conditions, guint64 *spilled_bytes)
{
    g_autoptr(RfRun) run =
        rf_run_new(flow, &(RfRunOptions){.workers = conditions.workers, .memory = conditions.memory});
    GString *outputs = g_string_new(NULL);

    rf_batch_force_rows(conditions.batch_rows);
    const RfRunRecord *record = rf_run_execute(run, NULL);
    for (guint i = 0; i < record->n_steps; i++) {
        const RfStepRecord *step = &record->steps[i];
        g_autofree char *contents = NULL;
        g_assert_cmpstr(step->error, ==, NULL);
        if (!step->is_output)
            continue;
        g_autofree char *path = g_canonicalize_filename(step->path, folder);
        g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
        g_assert_cmpint(g_remove(path), ==, 0);
        g_string_append(outputs, contents);
    }
    g_assert_true(record->ok);
    *spilled_bytes = record->steps[0].spilled_bytes;
    return g_string_free(outputs, FALSE);
}

static void test_case(gconstpointer data)
{
    /* The first spills from the start; with the others a table fills up part of the way through. */
    static const Conditions tight[] = {{8 << 10, 1, 0}, {100 << 10, 3, 37}, {400 << 10, 4, 500}};
    g_autoptr(RfFlow) flow = flow_for(data);
    guint64 spilled_bytes;
    g_autofree char *expected = run_under(flow, (Conditions){1 << 30, 1, 0}, &spilled_bytes);

    g_assert_cmpuint(spilled_bytes, ==, 0);
    g_assert_cmpuint(strlen(expected), >, 50000);
    for (guint i = 0; i < G_N_ELEMENTS(tight); i++) {
        g_autofree char *outputs = run_under(flow, tight[i], &spilled_bytes);
        g_assert_true(strcmp(outputs, expected) == 0);
        g_assert_true(spilled_bytes > 0 || i > 0);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        guint n_rows;
    } tables[] = {{"left.csv", 6000}, {"right.csv", 7000}, {"few.csv", 4}, {"none.csv", 0}};

    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp("riffle-XXXXXX", NULL);
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        write_table(tables[i].name, tables[i].n_rows, i);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/spilling/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }

    int status = g_test_run();
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *path = g_build_filename(folder, tables[i].name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
    g_free(folder);
    return status;
}
