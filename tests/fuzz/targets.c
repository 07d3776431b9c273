#include "targets.h"

#include "exec/executor.h"
#include "exec/tables.h"
#include "flow/binding.h"
#include "steps/data-files.h"
#include "steps/registry.h"

#include <glib/gstdio.h>

const FuzzTarget fuzz_targets[] = {
    {"csv", fuzz_csv},
    {"formula", fuzz_formula},
    {"flow", fuzz_flow},
    {"report", fuzz_report},
    {"workbook", fuzz_workbook},
    {"stored", fuzz_stored},
    {NULL},
};

static char *folder;

static void remove_folder(void)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = fuzz_path(name);
        g_remove(path);
    }
    g_rmdir(folder);
}

char *fuzz_path(const char *name)
{
    if (!folder) {
        folder = g_dir_make_tmp("riffle-fuzz-XXXXXX", NULL);
        g_assert_cmpint(atexit(remove_folder), ==, 0);
    }
    return g_build_filename(folder, name, NULL);
}

char *fuzz_write(const char *name, RfText bytes)
{
    char *path = fuzz_path(name);
    /* Without syncing, GLib does not truncate a file that is there. */
    g_remove(path);
    g_assert_true(g_file_set_contents_full(path, bytes.bytes, (gssize)bytes.length, G_FILE_SET_CONTENTS_NONE,
                                           0600, NULL));
    return path;
}

static RfText take_until(RfText *bytes, char separator)
{
    const char *end = memchr(bytes->bytes, separator, bytes->length);
    RfText part = {bytes->bytes, end ? (gsize)(end - bytes->bytes) : bytes->length};
    gsize taken = part.length + (end != NULL);
    *bytes = (RfText){bytes->bytes + taken, bytes->length - taken};
    return part;
}

RfText fuzz_take_part(RfText *bytes)
{
    return take_until(bytes, '\f');
}

JsonNode *fuzz_take_settings(RfText *bytes)
{
    if (bytes->length < 3 || memcmp(bytes->bytes, "#!{", 3) != 0)
        return NULL;
    RfText line = take_until(bytes, '\n');
    return rf_json_parse(line.bytes + 2, line.length - 2, NULL);
}

static void describe_cell(GString *to, RfBatch *batch, guint column, guint row)
{
    const RfColumn *written = rf_batch_written(batch, column);
    RfText text = written->texts[row];
    g_string_append_printf(to, "[%d ", written->states[row]);
    g_string_append_len(to, text.bytes, (gssize)text.length);
    RfValue value = rf_column_get(rf_batch_column(batch, column), row);
    char scratch[RF_WRITTEN_MAX];
    text = rf_value_written(&value, scratch);
    g_string_append_printf(to, "|%d ", value.state);
    g_string_append_len(to, text.bytes, (gssize)text.length);
}

void fuzz_describe_table(GString *to, RfTable *table)
{
    g_autoptr(JsonNode) columns = rf_schema_to_json(table->schema);
    g_autofree char *heading = rf_json_to_line(columns);
    g_string_append(to, heading);
    for (guint i = 0; i < table->batches->len; i++) {
        RfBatch *batch = table->batches->pdata[i];
        for (guint row = 0; row < batch->n_rows; row++) {
            g_string_append_c(to, '\n');
            for (guint column = 0; column < batch->n_columns; column++)
                describe_cell(to, batch, column, row);
        }
    }
    /* Descriptions are compared as strings. */
    for (char *zero = to->str; (zero = memchr(zero, 0, (gsize)(to->str + to->len - zero)));)
        *zero = '\1';
}

char *fuzz_drain(RfOperator *source)
{
    g_autoptr(RfBudget) budget = rf_budget_new(0, NULL);
    g_autoptr(RfExecutor) executor = rf_executor_new(&(RfExecutorOptions){budget, 1});
    g_autoptr(RfTable) table = rf_table_new(source->schemas[RF_PORT_MAIN]);
    rf_operator_link(source, RF_PORT_MAIN, NULL);
    RfFeed feed = {rf_executor_add(executor, source, NULL, NULL, FALSE)};
    rf_executor_add(executor, rf_table_filler_new(table, (RfTableRoom){G_MAXUINT64, G_MAXSIZE}), &feed, NULL,
                    TRUE);
    rf_executor_run(executor);
    const RfOutcome *outcome = rf_node_outcome(feed.node);
    if (outcome->error)
        return g_strdup(outcome->error->message);
    g_autofree char *remarks = rf_outcome_remarks(outcome);
    GString *description = g_string_new(remarks);
    fuzz_describe_table(description, table);
    return g_string_free(description, FALSE);
}

char *fuzz_read(const char *path, JsonNode *settings, guint rows)
{
    g_autoptr(RfFlow) flow = rf_flow_new(rf_step_types());
    RfStep *step = rf_flow_add_step(flow, rf_reader_for_file(path), 0, 0);
    /* A query would be SQLite's to parse, and might never end. */
    RF_JSON_FOR_MEMBERS (setting, settings)
        if (!g_str_equal(setting.name, "query") && !g_str_equal(setting.name, "on_error"))
            rf_flow_set(flow, step, setting.name, json_node_ref(setting.value), NULL);
    g_assert_true(rf_flow_set(flow, step, "path", rf_json_new_text(path), NULL));

    rf_batch_force_rows(rows);
    g_autoptr(GError) error = NULL;
    g_autoptr(RfEnvironment) environment = rf_environment_new(flow, NULL, NULL, NULL);
    RfOperator *source = rf_binding_bind(&(RfBinding){environment, step}, &error);
    char *description = source ? fuzz_drain(source) : g_strdup(error->message);
    rf_batch_force_rows(0);
    g_assert_true(g_utf8_validate(description, -1, NULL));
    return description;
}
