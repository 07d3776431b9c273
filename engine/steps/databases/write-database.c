#include "steps/databases/write-database.h"

#include "formats/database-url.h"
#include "formats/row-place.h"
#include "steps/choice.h"

/* In the order of RfIfExists. */
static const RfChoice if_exists_choices[] = {
    {"fail", "Fail"},
    {"replace", "Replace its rows"},
    {"append", "Add the rows"},
    {"upsert", "Update or add rows"},
    {NULL},
};

void rf_table_writer_clear(RfTableWriter *self)
{
    rf_unref(self->environment);
    g_free(self->url);
    g_free(self->table);
    g_clear_pointer(&self->keys, g_array_unref);
}

gboolean rf_table_writer_needs_empty(const RfTableWriter *self)
{
    return self->if_exists == RF_IF_EXISTS_APPEND && self->writing == RF_WRITE_AGAIN;
}

gboolean rf_table_writer_check_table(const RfTableWriter *self, gboolean exists, gboolean has_rows,
                                     GError **error)
{
    if (exists && self->if_exists == RF_IF_EXISTS_FAIL)
        return rf_fail(
            error, RF_ERROR_DATA,
            "The table “%s” exists already. Set “If the table exists” (if_exists) to replace, append or "
            "upsert",
            self->table);
    if (!exists && self->writing == RF_WRITE_ADDED)
        return rf_fail(
            error, RF_ERROR_DATA,
            "The table “%s” is gone, with the rows of earlier runs. Run with --full-refresh to write them "
            "all again",
            self->table);
    if (has_rows && rf_table_writer_needs_empty(self))
        return rf_fail(
            error, RF_ERROR_DATA,
            "The source must be read in full again, which would append the rows of earlier runs to “%s” a "
            "second time. Empty the table, or use upsert",
            self->table);
    return TRUE;
}

gboolean rf_table_writer_needs_new_rows(const RfTableWriter *self)
{
    return self->if_exists == RF_IF_EXISTS_APPEND && self->writing == RF_WRITE_FIRST;
}

gboolean rf_table_writer_check_new_rows(const RfTableWriter *self, GStrv found, GError **error)
{
    g_auto(GStrv) rows = found;
    return rows && (!*rows || rf_fail(error, RF_ERROR_DATA,
                                      "The table “%s” has some of these rows already, and this workspace has "
                                      "no note of adding them. "
                                      "If they are new rows that only look the same, run once with "
                                      "--full-refresh. If the flow ran in "
                                      "another workspace, they would be appended a second time. Empty the "
                                      "table, or use that workspace",
                                      self->table));
}

gboolean rf_table_writer_check_keys(const RfTableWriter *self, RfBatch *batch, GError **error)
{
    for (guint i = 0; i < self->keys->len; i++) {
        guint column = g_array_index(self->keys, guint, i);
        const RfColumn *written = rf_batch_written(batch, column);
        const guint8 *empty = memchr(written->states, RF_MISSING, written->length);
        if (empty)
            return rf_fail_cell(error, batch, (guint)(empty - written->states),
                                rf_schema_field(self->op.inputs[0], column)->name, RF_NO_TEXT,
                                "is empty, so it cannot be a key to upsert on");
    }
    return TRUE;
}

static gboolean is_key(const RfTableWriter *self, guint column)
{
    for (guint i = 0; i < self->keys->len; i++)
        if (g_array_index(self->keys, guint, i) == column)
            return TRUE;
    return FALSE;
}

char *rf_table_writer_list(const RfTableWriter *self, const char *const *names, RfWhichColumns which,
                           const char *pattern, const char *between)
{
    g_auto(GStrv) pieces = g_strsplit(pattern, "$", -1);
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < (which == RF_COLUMNS_KEYS ? self->keys->len : rf_schema_length(self->op.inputs[0]));
         i++) {
        if (which == RF_COLUMNS_OTHERS && is_key(self, i))
            continue;
        g_autofree char *entry =
            g_strjoinv(names[which == RF_COLUMNS_KEYS ? g_array_index(self->keys, guint, i) : i], pieces);
        g_string_append_printf(list, "%s%s", list->len ? between : "", entry);
    }
    return g_string_free(list, FALSE);
}

RfLanding rf_ask_about_receipt(RfEnvironment *environment, RfStep *step, const char *receipt)
{
    g_autofree char *url = rf_environment_url(environment, step, "url", NULL);
    const char *table = rf_step_get_text(step, "table");
    if (!url || !table || !rf_database_check_url(url, NULL))
        return RF_LANDING_UNKNOWN;
    RfConnecting connecting = rf_connecting_in(environment, url);
    return rf_url_sqlite_path(url) ? rf_sqlite_ask_about_receipt(&connecting, table, receipt)
                                   : rf_postgres_ask_about_receipt(&connecting, table, receipt);
}

static RfIfExists read_if_exists(RfStep *step)
{
    return rf_choice_index(if_exists_choices, rf_step_get_text(step, "if_exists"));
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    RfStep *step = binding->step;
    g_autofree char *url = rf_environment_url(binding->environment, step, "url", error);
    if (!url || !rf_database_check_url(url, error))
        return NULL;
    if (!rf_schema_length(binding->inputs[0])) {
        rf_fail(error, RF_ERROR_FLOW, "A table needs at least one column");
        return NULL;
    }
    g_autoptr(RfOperator) op = rf_binding_new_operator(
        binding, rf_url_sqlite_path(url) ? &rf_sqlite_writer_class : &rf_postgres_writer_class);
    RfTableWriter *self = (RfTableWriter *)op;
    self->environment = rf_ref(binding->environment);
    self->url = g_steal_pointer(&url);
    self->table = g_strdup(rf_step_get_text(step, "table"));
    self->if_exists = read_if_exists(step);
    self->batch_size = (guint64)rf_step_get_integer(step, "batch_size");
    self->writing = binding->writing;
    self->keys = self->if_exists == RF_IF_EXISTS_UPSERT ? rf_binding_columns(binding, "keys", error)
                                                        : g_array_new(FALSE, FALSE, sizeof(guint));
    return self->keys ? g_steal_pointer(&op) : NULL;
}

static RfStepFlags more_flags(RfStep *step)
{
    return rf_database_flags(step) | (read_if_exists(step) >= RF_IF_EXISTS_APPEND ? RF_STEP_ROW_WISE : 0);
}

const RfStepType rf_step_write_database = {
    .name = "write-database",
    .label = "Write Database",
    .help =
        "Saves the rows in a table of SQLite or PostgreSQL. It is one transaction, and no digit is lost. A "
        "table that does not exist is made.",
    .keywords = "save export output sqlite postgresql postgres sql table insert upsert load",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_OUTPUT,
    .n_inputs = 1,
    .settings =
        (const RfSetting[]){
            RF_DATABASE_SETTING,
            {"table", RF_SETTING_TEXT, "Table", "The table to write; schema.table for one in another schema.",
             RF_SETTING_REQUIRED | RF_SETTING_TABLE},
            {"if_exists", RF_SETTING_CHOICE, "If the table exists",
             "Replacing keeps the table's indexes and grants if its columns stay.", .fallback = "\"fail\"",
             .choices = if_exists_choices},
            {"keys", RF_SETTING_COLUMNS, "Keys",
             "A row with the keys of one in the table updates that one. Of rows with the same keys, the last "
             "counts.",
             RF_SETTING_REQUIRED, .when = "if_exists=upsert"},
            {"batch_size", RF_SETTING_INTEGER, "Rows a statement",
             "The most rows that one statement sends. Small batches are slow, and change no result.",
             RF_SETTING_ADVANCED | RF_SETTING_COSMETIC, .empty_label = "Automatic"},
            {NULL},
        },
    .more_flags = more_flags,
    .summarize = rf_database_summarize,
    .bind = bind_step,
    .find_parts = rf_database_find_parts,
};
