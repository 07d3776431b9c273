/* An output at an address is a folder of parts, which the executors write. */
#include "backends/spark-job.h"
#include "flow/paths.h"
#include "steps/files/csv-source.h"

static gboolean is_csv(RfStep *step)
{
    return g_str_equal(rf_step_type(step)->name, "write-csv");
}

static gboolean refuse_setting(RfStep *step, const char *name, GError **error)
{
    rf_fail(error, RF_ERROR_UNTRANSLATABLE,
            "Spark cannot write its parts so. Leave the setting out, or write a file on this computer");
    return rf_step_prefix_error(step, name, error);
}

gboolean rf_spark_check_parts(const RfLinkedStep *linked, GError **error)
{
    RfStep *step = linked->step;
    if (!is_csv(step) && !g_str_equal(rf_step_type(step)->name, "write-json"))
        return rf_fail(error, RF_ERROR_UNTRANSLATABLE, "Spark writes only CSV and JSON to an address");
    const char *path = rf_path_past_server(linked->output_file);
    if (!path[strspn(path, "/")] || g_regex_match_simple("/\\.\\.?(/|$)", path, 0, 0))
        return rf_fail(error, RF_ERROR_UNTRANSLATABLE,
                       "Its address must name a folder, without . or .. on the way");
    if (!is_csv(step))
        return TRUE;
    if (rf_step_get_boolean(step, "for_excel"))
        return refuse_setting(step, "for_excel", error);
    if (!g_str_equal(rf_step_get_text(step, "decimal"), "."))
        return refuse_setting(step, "decimal", error);
    if (!rf_json_is_empty(rf_step_get(step, "date_format")))
        return refuse_setting(step, "date_format", error);
    return g_ascii_strcasecmp(rf_step_get_text(step, "encoding"), "UTF-8") == 0 ||
           refuse_setting(step, "encoding", error);
}

typedef struct {
    RfOperator op;
    RfSparkExchange *exchange;
    char *address;
    char *aside; /* where the parts are; NULL if they are written only when they are committed */
    gboolean replaces;
    /* The statement that writes them is these two around a literal of where to. */
    char *before, *after;
    char *table; /* that the statement makes; or NULL */
} Parts;

static void clear(RfOperator *op)
{
    Parts *self = (Parts *)op;
    rf_unref(self->exchange);
    g_free(self->address);
    g_free(self->aside);
    g_free(self->before);
    g_free(self->after);
    g_free(self->table);
}

static gboolean write_to(Parts *self, const char *address, GError **error)
{
    RfSparkSession *session = rf_spark_exchange_session(self->exchange);
    g_autofree char *literal = rf_sql_spark_text(address);
    rf_spark_tell(session, "%s%s%s", self->before, literal, self->after);
    if (self->table)
        rf_spark_tell(session, "DROP TABLE %s", self->table);
    return rf_spark_flush(session, error);
}

/* The old parts are deleted only once the new ones have their place. */
static gboolean commit(RfOperator *op, GError **error)
{
    Parts *self = (Parts *)op;
    if (!self->aside)
        return write_to(self, self->address, error);
    g_autofree char *old = g_strconcat(self->aside, "-old", NULL);
    if (self->replaces && !rf_spark_exchange_move(self->exchange, self->address, old, error))
        return FALSE;
    gboolean moved = rf_spark_exchange_move(self->exchange, self->aside, self->address, error);
    if (self->replaces && moved)
        rf_spark_exchange_track(self->exchange, old);
    else if (self->replaces && !rf_spark_exchange_move(self->exchange, old, self->address, NULL))
        g_prefix_error(error, "Its old parts are in %s. ", old);
    return moved;
}

/* Only this command shows hidden and empty files too. What it cannot be given in a name, a ? matches. */
static char *list_all_files(const Parts *self, RfSparkSession *session, GError **error)
{
    const char *path = rf_path_past_server(self->address);
    g_autofree char *server = g_strndup(self->address, (gsize)(path - self->address));
    if (!rf_path_is_plain(server) || !g_utf8_validate(path, -1, NULL)) {
        rf_fail(error, RF_ERROR_FILE, "There is something at its address, and Spark cannot be asked what");
        return NULL;
    }
    g_autoptr(GString) command = g_string_new("dfs -ls -R ");
    g_string_append(command, server);
    for (; *path; path = g_utf8_next_char(path))
        g_string_append_c(command, rf_path_is_plain((char[2]){*path}) ? *path : '?');
    return rf_spark_command(session, command->str, error);
}

/* Whatever is in the folder goes with it, so it must hold nothing but parts. */
static gboolean look_at_folder(Parts *self, RfSparkJob *job, guint index, GError **error)
{
    g_autofree char *view = g_strdup_printf("old%u", index);
    g_autofree char *literal = rf_spark_path_literal(self->address, FALSE);
    self->replaces = rf_spark_open_files(job, view, "binaryFile", literal, error);
    g_autofree char *listing = self->replaces ? list_all_files(self, job->session, error) : NULL;
    if (!listing)
        return !*error;
    g_autofree char *valid = g_utf8_make_valid(listing, -1);
    g_autoptr(GRegex) others = g_regex_new(
        "^-\\S{9}(?>.*? \\d\\d:\\d\\d )(?!.*/\\.?(?:_SUCCESS|part-\\d{5,}-[-0-9a-f]{36})[^/\\n]*$)(.*)$",
        G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *stranger = g_regex_match(others, valid, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return !stranger || rf_fail(error, RF_ERROR_FILE,
                                "Its folder of parts would replace %s, which is no part that Spark wrote. "
                                "Choose another address",
                                stranger);
}

/* A name is a literal there, where nothing in it can end the statement. */
static char *name_columns(const RfSqlRelation *rows)
{
    GString *sql = g_string_new("named_struct(");
    for (guint column = 0; column < rf_schema_length(rows->schema); column++) {
        g_autofree char *name = rf_sql_spark_text(rf_schema_field(rows->schema, column)->name);
        g_autofree char *written = rf_sql_cell_written(&rows->cells[column]);
        g_string_append_printf(sql, "%s%s, CAST(%s AS STRING)", column ? ", " : "", name, written);
    }
    return g_string_free(g_string_append(sql, ") AS cells"), FALSE);
}

static gboolean add_partition(GString *keys, GString *order, const RfSqlRelation *rows, guint column,
                              GError **error)
{
    const char *name = rf_schema_field(rows->schema, column)->name;
    if (!g_regex_match_simple("^[\\w .-]+$", name, G_REGEX_DOLLAR_ENDONLY, 0))
        return rf_fail(error, RF_ERROR_UNTRANSLATABLE,
                       "Spark cannot name folders after “%s”: rename the column", name);
    g_string_append_printf(keys, "%s`%s`", keys->len ? ", " : "", name);
    g_autofree char *written = rf_sql_cell_written(&rows->cells[column]);
    g_string_append_printf(order, "nullif(%s, ''), ", written);
    return TRUE;
}

/* Quoting every value is the one way to have Spark keep spaces at the ends, and rows of empty cells. */
static gboolean spell_csv(Parts *self, const RfLinkedStep *linked, guint index, const RfSqlRelation *rows,
                          guint64 n_rows, GError **error)
{
    char delimiter[2] = ",";
    RfBinding binding = {linked->environment, linked->step, 1, &rows->schema};
    g_autoptr(GArray) partitions = rf_binding_columns(&binding, "partition_by", error);
    g_autoptr(GString) keys = g_string_new(NULL);
    g_autoptr(GString) order = g_string_new(NULL);
    if (!partitions || !rf_character_setting(linked->step, "delimiter", delimiter, error))
        return FALSE;
    for (guint i = 0; i < partitions->len; i++)
        if (!add_partition(keys, order, rows, g_array_index(partitions, guint, i), error))
            return FALSE;
    g_autofree char *separator = rf_sql_spark_text(*delimiter == '\\' ? "\\\\" : delimiter);
    g_autofree char *columns = name_columns(rows);
    g_autofree char *query =
        rf_spark_ordered(columns, rows->name, g_string_append(order, RF_SQL_ORDER)->str, n_rows);
    self->table = keys->len ? g_strdup_printf("parts%u", index) : NULL;
    self->before = g_strdup_printf(
        "%s%s USING csv OPTIONS (header 'true', sep %s, quoteAll 'true', escape '\\u0022', "
        "ignoreLeadingWhiteSpace 'false', ignoreTrailingWhiteSpace 'false', "
        "lineSep '\\n', path ",
        keys->len ? "CREATE TABLE " : "INSERT OVERWRITE DIRECTORY", keys->len ? self->table : "", separator);
    self->after = keys->len
                      ? g_strdup_printf(") PARTITIONED BY (%s) AS SELECT cells.* FROM (%s)", keys->str, query)
                      : g_strdup_printf(") SELECT cells.* FROM (%s)", query);
    return TRUE;
}

/* As JSON text, by way of an array of one. */
static char *quote_json(const char *text)
{
    return g_strdup_printf("regexp_replace(to_json(array(CAST(%s AS STRING))), '^.|.\\\\z', '')", text);
}

static void spell_json(Parts *self, const RfSqlRelation *rows, guint64 n_rows)
{
    g_autoptr(GString) line = g_string_new("concat('{'");
    for (guint column = 0; column < rf_schema_length(rows->schema); column++) {
        const RfSqlCell *cell = &rows->cells[column];
        g_autofree char *literal = rf_sql_spark_text(rf_schema_field(rows->schema, column)->name);
        g_autofree char *name = quote_json(literal);
        g_autofree char *written = rf_sql_cell_written(cell);
        g_autofree char *quoted = quote_json(written);
        g_autofree char *mismatched = rf_sql_cell_is_mismatched(cell);
        gboolean bare = cell->type == RF_TYPE_NUMBER || cell->type == RF_TYPE_BOOLEAN;
        g_string_append_printf(line, ", '%s', %s, ':', if(%s AND NOT %s AND %s <> '', %s, %s)",
                               column ? "," : "", name, bare ? "true" : "false", mismatched, written, written,
                               quoted);
    }
    g_autofree char *query =
        rf_spark_ordered(g_string_append(line, ", '}')")->str, rows->name, RF_SQL_ORDER, n_rows);
    self->before = g_strdup("INSERT OVERWRITE DIRECTORY USING text OPTIONS (lineSep '\\n', path ");
    self->after = g_strconcat(") ", query, NULL);
}

RfOperator *rf_spark_write_parts(RfSparkJob *job, guint index, const RfSqlRelation *rows, guint64 n_rows,
                                 GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Parts), .commit = commit, .clear = clear};
    const RfLinkedStep *linked = &job->links->steps[index];
    g_autoptr(RfOperator) op = rf_operator_new(&class, NULL, 0, 0);
    Parts *self = (Parts *)op;
    self->exchange = rf_ref(job->exchange);
    self->address = g_strdup(linked->output_file);
    while (g_str_has_suffix(self->address, "/"))
        *strrchr(self->address, '/') = '\0';
    if (!is_csv(linked->step))
        spell_json(self, rows, n_rows);
    if ((is_csv(linked->step) && !spell_csv(self, linked, index, rows, n_rows, error)) ||
        !look_at_folder(self, job, index, error))
        return NULL;

    /* No command can move a folder of such a name, so all that can fail beforehand is done now. */
    if (!rf_path_is_plain(self->address)) {
        rf_spark_tell(job->session, "CACHE TABLE %s", rows->name);
        return rf_spark_flush(job->session, error) ? g_steal_pointer(&op) : NULL;
    }
    g_autofree char *unique = g_uuid_string_random();
    self->aside = g_strdup_printf("%.*s/.riffle-%s", (int)(strrchr(self->address, '/') - self->address),
                                  self->address, unique);
    rf_spark_exchange_track(self->exchange, self->aside);
    return write_to(self, self->aside, error) ? g_steal_pointer(&op) : NULL;
}
