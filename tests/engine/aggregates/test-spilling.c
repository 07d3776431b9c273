/* Every summarizing step gives the same bytes whatever the memory, the workers and the size of batches. */
#include "jobs/run.h"
#include "steps/registry.h"
#include "table/batch.h"

#include <glib/gstdio.h>

#define N_ROWS 1200

/* JSON with ` for its quotation marks. */
#define AGGREGATES \
    "{`name`: `n`, `expr`: `count(*)`}," \
    "{`name`: `c`, `expr`: `count(mixed)`}," \
    "{`name`: `d`, `expr`: `count_distinct(mixed)`}," \
    "{`name`: `w`, `expr`: `count_distinct(word)`}," \
    "{`name`: `s`, `expr`: `sum(amount)`}," \
    "{`name`: `a`, `expr`: `avg(amount)`}," \
    "{`name`: `m`, `expr`: `median(amount)`}," \
    "{`name`: `sd`, `expr`: `stddev(amount)`}," \
    "{`name`: `lo`, `expr`: `min(amount)`}," \
    "{`name`: `hi`, `expr`: `max(word)`}," \
    "{`name`: `t`, `expr`: `max(moment)`}," \
    "{`name`: `f`, `expr`: `first(mixed)`}," \
    "{`name`: `l`, `expr`: `last(word)`}," \
    "{`name`: `j`, `expr`: `right(string_agg(few, '/'), 40)`}"
#define LOOKING_BACK \
    "{`name`: `i`, `expr`: `row_number()`}," \
    "{`name`: `r`, `expr`: `rank()`}," \
    "{`name`: `dr`, `expr`: `dense_rank()`}," \
    "{`name`: `p`, `expr`: `lag(mixed, 3)`}," \
    "{`name`: `pw`, `expr`: `lag(word)`}," \
    "{`name`: `rs`, `expr`: `running_sum(amount)`}"
#define FUNCTIONS LOOKING_BACK ",{`name`: `q`, `expr`: `lead(word)`}"
#define FAULTS "`on_error`: `reject`, `columns`: [{`name`: `x`, `expr`: `sum(mixed) / (count(*) % 3)`}]"

typedef struct {
    const char *name;
    const char *settings;
    const char *second_port;
} Case;

static const Case cases[] = {
    {"group-none", "`type`: `group`, `columns`: [" AGGREGATES "]"},
    {"group-few", "`type`: `group`, `by`: [`few`], `columns`: [" AGGREGATES "]"},
    {"group-many", "`type`: `group`, `by`: [`many`, `few`], `columns`: [" AGGREGATES "]"},
    {"group-skewed", "`type`: `group`, `by`: [`skewed`], `columns`: [" AGGREGATES "]"},
    {"group-keys-only", "`type`: `group`, `by`: [`mixed`, `moment`, `word`]"},
    {"group-rejects", "`type`: `group`, `by`: [`many`], " FAULTS, "errors"},
    {"pivot", "`type`: `pivot`, `by`: [`many`], `names`: `few`, `expr`: `median(amount) + count(*)`"},
    {"pivot-one-row", "`type`: `pivot`, `names`: `many`, `expr`: `last(word)`"},
    {"window-one-partition", "`type`: `window`, `columns`: [" FUNCTIONS "," AGGREGATES "]"},
    {"window-partitions", "`type`: `window`, `partition`: [`many`], `order`: [{`column`: `amount`, "
                          "`descending`: true}], `columns`: [" FUNCTIONS "," AGGREGATES "]"},
    {"window-in-order",
     "`type`: `window`, `partition`: [`many`], `columns`: [" LOOKING_BACK "," AGGREGATES "]"},
    {"window-in-order-at-first", "`type`: `window`, `partition`: [`few`, `moment`], `order`: [`skewed`], "
                                 "`columns`: [" LOOKING_BACK "," AGGREGATES "]"},
    {"window-rejects", "`type`: `window`, `partition`: [`many`], " FAULTS, "errors"},
    {"profile", "`type`: `profile`", "distribution"},
};

static char *folder;

static void append_amount(GString *text, GRand *random)
{
    static const char *const odd[] = {"", "1", "1.0", "1.00", "-0.5", "0.12345678901234567890123", "1e40"};
    if (g_rand_boolean(random))
        g_string_append(text, odd[g_rand_int_range(random, 0, G_N_ELEMENTS(odd))]);
    else
        g_string_append_printf(text, "%d.%02d", g_rand_int_range(random, -99, 999),
                               g_rand_int_range(random, 0, 100));
}

static void write_input(const char *path)
{
    static const char *const few[] = {"north", "south", "", "Øst"};
    static const char *const moments[] = {"2024-01-31T12:00:00Z", "2024-01-31T07:00:00-05:00", "",
                                          "2023-05-01 08:00:00"};
    g_autoptr(GRand) random = g_rand_new_with_seed(616);
    g_autoptr(GString) text = g_string_new("few,many,skewed,amount,mixed,word,moment\n");
    for (int row = 0; row < N_ROWS; row++) {
        /* One giant group that starts late, once a small table is full. */
        int skewed = row > N_ROWS / 2 && row % 8 ? -1 : row;
        g_string_append_printf(text, "%s,%d%s,%d,", few[g_rand_int_range(random, 0, 4)],
                               g_rand_int_range(random, 0, 400), g_rand_boolean(random) ? ".0" : "", skewed);
        append_amount(text, random);
        g_string_append_c(text, ',');
        if (row % 40 == 7)
            g_string_append_printf(text, "oops %d", row % 3);
        else
            append_amount(text, random);
        g_string_append_c(text, ',');
        /* The words grow, so that the groups' text does after the groups are made. */
        for (int left = g_rand_int_range(random, 0, 2 + row / 5); left; left--)
            g_string_append_c(text, (char)g_rand_int_range(random, 'a', 'd'));
        g_string_append_printf(text, ",%s\n", moments[g_rand_int_range(random, 0, 4)]);
    }
    g_assert_true(g_file_set_contents(path, text->str, (gssize)text->len, NULL));
}

static void take_output(const char *name, GString *outputs)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *contents = NULL;
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_assert_cmpstr(strchr(contents, '\n'), !=, "\n");
    g_string_append(outputs, contents);
    g_remove(path);
}

static char *run_case(const Case *test, const RfRunOptions *options, guint batch_rows, guint64 *spilled)
{
    g_autofree char *json = g_strdup_printf(
        "{`riffle`: 1, `steps`: [{`id`: `in`, `type`: `read-csv`, `path`: `in.csv`, `types`: {`amount`: "
        "`number`}},"
        "{`id`: `tested`, `from`: `in`, %s},"
        "{`id`: `main`, `type`: `write-csv`, `from`: `tested`, `path`: `main.csv`},"
        "{`id`: `second`, `type`: `write-csv`, `from`: `tested%s%s`, `path`: `second.csv`}]}",
        test->settings, test->second_port ? "." : "", test->second_port ? test->second_port : "");
    g_strdelimit(json, "`", '"');
    g_autofree char *path = g_build_filename(folder, "flow.riffle", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = rf_flow_parse(json, strlen(json), path, rf_step_types(), &error);
    g_assert_no_error(error);

    rf_batch_force_rows(batch_rows);
    g_autoptr(RfRun) run = rf_run_new(flow, options);
    const RfRunRecord *record = rf_run_execute(run, NULL);
    g_assert_cmpstr(record->steps[1].error, ==, NULL);
    g_assert_true(record->ok);
    *spilled = record->steps[1].spilled_bytes;

    GString *outputs = g_string_new(NULL);
    take_output("main.csv", outputs);
    take_output("second.csv", outputs);
    return g_string_free(outputs, FALSE);
}

static void test_same_bytes(gconstpointer data)
{
    static const struct {
        RfRunOptions options;
        guint batch_rows;
    } ways[] = {
        {{.workers = 4, .memory = 1 << 30}, 7},
        {{.workers = 3, .memory = 96 << 10}, 50},
        {{.workers = 2, .memory = 24 << 10}, 3},
        {{.workers = 1, .memory = 8 << 10}, 0},
    };
    guint64 spilled;
    g_autofree char *expected = run_case(data, &(RfRunOptions){.workers = 1, .memory = 1 << 30}, 0, &spilled);
    g_assert_cmpuint(spilled, ==, 0);
    for (guint i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *found = run_case(data, &ways[i].options, ways[i].batch_rows, &spilled);
        g_auto(GStrv) expected_lines = g_strsplit(expected, "\n", -1);
        g_auto(GStrv) found_lines = g_strsplit(found, "\n", -1);
        g_assert_cmpstrv(found_lines, expected_lines);
    }
    g_assert_cmpuint(spilled, >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp("riffle-spilling-XXXXXX", NULL);
    g_autofree char *input = g_build_filename(folder, "in.csv", NULL);
    write_input(input);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/spilling/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_same_bytes);
    }
    int status = g_test_run();
    g_remove(input);
    g_rmdir(folder);
    g_free(folder);
    return status;
}
