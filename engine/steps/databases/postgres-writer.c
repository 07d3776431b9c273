#include "formats/postgres-lines.h"
#include "steps/databases/write-database.h"
#include "table/calendar.h"

#define INCOMING "pg_temp.riffle_incoming"

enum {
    LONGEST_NAME = 63,
    ENDING_POLLS = 200,
    ENDING_POLL_MICROSECONDS = 50000,
};

/* After `start`, it is touched in turn. */
typedef struct {
    RfTableWriter writer;
    RfPostgres *postgres;
    char *table; /* as SQL spells it */
    /* For each of the input's columns, the table's; NULL until the table is there. */
    GStrv names;
    RfPostgresColumn *columns;
    RfType *types;
    _Atomic gboolean ready; /* those are set */
    guint64 rows_in_copy;
    gboolean compares; /* the rows that it adds with those that were there */
} Writer;

static void forget_columns(Writer *self)
{
    g_clear_pointer(&self->names, g_strfreev);
    g_clear_pointer(&self->columns, g_free);
    g_clear_pointer(&self->types, g_free);
}

static void clear(RfOperator *op)
{
    Writer *self = (Writer *)op;
    rf_postgres_close(self->postgres);
    g_free(self->table);
    forget_columns(self);
    rf_table_writer_clear(&self->writer);
}

static char *list(const Writer *self, RfWhichColumns which, const char *pattern, const char *between)
{
    return rf_table_writer_list(&self->writer, (const char *const *)self->names, which, pattern, between);
}

/* `*stay` is whether the table has just the input's columns, with types that suit them. */
static gboolean match_columns(Writer *self, gboolean *stay, GError **error)
{
    const RfSchema *schema = self->writer.op.inputs[0];
    guint count = rf_schema_length(schema);
    g_autofree char *everything = g_strconcat("SELECT * FROM ", self->table, NULL);
    g_autofree RfPostgresColumn *columns = NULL;
    g_autoptr(RfSchema) table = rf_postgres_describe(self->postgres, everything, &columns, error);
    if (!table)
        return FALSE;
    self->names = g_new0(char *, count + 1);
    self->columns = g_new(RfPostgresColumn, count);
    self->types = g_new(RfType, count);
    *stay = rf_schema_length(table) == count;
    for (guint i = 0; i < count; i++) {
        const RfField *field = rf_schema_field(schema, i);
        gboolean replacing = self->writer.if_exists == RF_IF_EXISTS_REPLACE;
        int index = rf_schema_find(table, field->name, replacing ? NULL : error);
        if (index < 0) {
            g_prefix_error(error, "In the table “%s”: ", self->writer.table);
            *stay = FALSE;
            return replacing;
        }
        self->names[i] = rf_sql_name(&rf_sql_postgres, rf_schema_field(table, (guint)index)->name);
        self->columns[i] = columns[index];
        RfType type = self->types[i] = rf_schema_field(table, (guint)index)->type;
        *stay &= field->untyped || type == field->type || type == RF_TYPE_TEXT ||
                 (type == RF_TYPE_DATETIME && field->type == RF_TYPE_DATE);
    }
    return TRUE;
}

/* The job's other connections hold a lock on every table that they use, however they came to it. */
static gboolean check_clash(Writer *self, const char *oid, GError **error)
{
    g_auto(GStrv) others =
        rf_postgres_ask(self->postgres,
                        "SELECT 1 FROM pg_locks JOIN pg_stat_activity a USING (pid) "
                        "WHERE relation = $1 AND a.datname = current_database() AND pid <> pg_backend_pid() "
                        "AND application_name = current_setting('application_name')",
                        oid, error);
    return others &&
           (!*others || rf_fail(error, RF_ERROR_FLOW,
                                "It would write the table “%s”, which another step reads or writes. Choose "
                                "another table",
                                self->writer.table));
}

/* Only a table proper says which transaction added a row, and a role may be allowed to insert alone. */
static gboolean plan_comparison(Writer *self, const char *oid, GError **error)
{
    if (!rf_table_writer_needs_new_rows(&self->writer))
        return TRUE;
    g_auto(GStrv) readable = rf_postgres_ask(self->postgres,
                                             "SELECT 1 FROM pg_class WHERE oid = $1 AND relkind IN ('r', "
                                             "'p') AND has_table_privilege(oid, 'SELECT')",
                                             oid, error);
    self->compares = readable && *readable;
    return readable != NULL;
}

static gboolean use_table(Writer *self, GStrv found, GError **error)
{
    self->table = g_strdup(found[1]);
    g_autofree char *any_row = g_strdup_printf("SELECT 1 FROM %s LIMIT 1", self->table);
    g_auto(GStrv) rows = rf_table_writer_needs_empty(&self->writer)
                             ? rf_postgres_ask(self->postgres, any_row, NULL, error)
                             : g_new0(char *, 1);
    gboolean stay = FALSE;
    if (!rows || !rf_table_writer_check_table(&self->writer, TRUE, *rows != NULL, error) ||
        !check_clash(self, found[0], error) || !plan_comparison(self, found[0], error) ||
        !match_columns(self, &stay, error))
        return FALSE;
    if (self->writer.if_exists != RF_IF_EXISTS_REPLACE)
        return TRUE;
    if (!stay)
        forget_columns(self);
    return rf_postgres_run(self->postgres, error, "%s %s", stay ? "TRUNCATE" : "DROP TABLE", self->table);
}

static gboolean check_name(const char *name, GError **error)
{
    return strlen(name) <= LONGEST_NAME ||
           rf_fail(error, RF_ERROR_LIMIT, "The name “%s” is longer than PostgreSQL's limit of %d bytes", name,
                   LONGEST_NAME);
}

static gboolean name_new_table(Writer *self, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(self->writer.table, ".", 2);
    g_autofree char *first = rf_sql_name(&rf_sql_postgres, parts[0]);
    g_autofree char *second = parts[1] ? rf_sql_name(&rf_sql_postgres, parts[1]) : NULL;
    self->table = g_strjoin(".", first, second, NULL);
    return check_name(parts[parts[1] != NULL], error) &&
           rf_table_writer_check_table(&self->writer, FALSE, FALSE, error);
}

static gboolean start(RfOperator *op, GError **error)
{
    Writer *self = (Writer *)op;
    RfConnecting connecting = rf_connecting_in(self->writer.environment, self->writer.url);
    self->postgres = rf_postgres_connect(&connecting, error);
    g_auto(GStrv) found =
        self->postgres ? rf_postgres_find_table(self->postgres, self->writer.table, error) : NULL;
    return found && (*found ? use_table(self, found, error) : name_new_table(self, error));
}

/* The first rows tell whether datetimes have offsets. */
static const char *declare(const RfField *field, RfBatch *first, guint column)
{
    static const char *const names[RF_N_TYPES] = {"text", "numeric", "boolean", "date", "timestamp"};
    const RfColumn *cells = first && field->type == RF_TYPE_DATETIME ? rf_batch_column(first, column) : NULL;
    for (guint row = 0; cells && row < cells->length; row++)
        if (cells->details[row] > RF_NANOSECONDS_MASK)
            return "timestamptz";
    return names[field->type];
}

static gboolean create_table(Writer *self, RfBatch *first, GError **error)
{
    const RfSchema *schema = self->writer.op.inputs[0];
    g_autoptr(GString) columns = g_string_new(NULL);
    for (guint i = 0; i < rf_schema_length(schema); i++) {
        const RfField *field = rf_schema_field(schema, i);
        g_autofree char *name = rf_sql_name(&rf_sql_postgres, field->name);
        g_string_append_printf(columns, "%s%s %s", i ? ", " : "", name, declare(field, first, i));
        if (!check_name(field->name, error))
            return FALSE;
    }
    if (!rf_postgres_run(self->postgres, error, "CREATE TABLE %s (%s)", self->table, columns->str) ||
        !match_columns(self, &(gboolean){FALSE}, error))
        return FALSE;
    g_autofree char *keys = list(self, RF_COLUMNS_KEYS, "$", ", ");
    return !*keys ||
           rf_postgres_run(self->postgres, error, "ALTER TABLE %s ADD PRIMARY KEY (%s)", self->table, keys);
}

/* Rows to upsert go to a temporary table first, numbered so that the last of a key can win. */
static gboolean get_ready(Writer *self, RfBatch *first, GError **error)
{
    if (self->ready)
        return TRUE;
    if (!self->names && !create_table(self, first, error))
        return FALSE;
    g_autofree char *all = list(self, RF_COLUMNS_ALL, "$", ", ");
    if (self->writer.keys->len && !rf_postgres_run(self->postgres, error,
                                                   "CREATE TEMPORARY TABLE " INCOMING
                                                   " ON COMMIT DROP AS SELECT %s FROM %s WITH NO DATA; "
                                                   "ALTER TABLE " INCOMING " ADD riffle_row bigserial",
                                                   all, self->table))
        return FALSE;
    self->ready = TRUE;
    return TRUE;
}

static gboolean end_copy(Writer *self, GError **error)
{
    gboolean copying = self->rows_in_copy > 0;
    self->rows_in_copy = 0;
    return !copying || rf_postgres_end_copy_in(self->postgres, error);
}

static gboolean send_lines(Writer *self, RfText lines, guint n_rows, GError **error)
{
    guint64 most = self->writer.batch_size ? self->writer.batch_size : G_MAXUINT64;
    while (n_rows) {
        g_autofree char *all = self->rows_in_copy ? NULL : list(self, RF_COLUMNS_ALL, "$", ", ");
        if (all && !rf_postgres_run(self->postgres, error, "COPY %s (%s) FROM STDIN",
                                    self->writer.keys->len ? INCOMING : self->table, all))
            return FALSE;
        guint count = (guint)MIN(n_rows, most - self->rows_in_copy);
        const char *end = lines.bytes + (count == n_rows ? lines.length : 0);
        for (guint row = 0; count < n_rows && row < count; row++)
            end = (const char *)rawmemchr(end, '\n') + 1;
        RfText sent = {lines.bytes, (gsize)(end - lines.bytes)};
        lines = (RfText){end, lines.length - sent.length};
        n_rows -= count;
        self->rows_in_copy += count;
        if (!rf_postgres_copy_in(self->postgres, sent, error) ||
            (self->rows_in_copy == most && !end_copy(self, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Writer *self = (Writer *)op;
    g_auto(RfBuffer) lines = {0};
    gboolean ready = self->ready;
    if (!ready)
        rf_task_enter(task);
    if (!rf_task_check(task, error) || !rf_table_writer_check_keys(&self->writer, batch, error) ||
        !get_ready(self, batch, error) ||
        !rf_postgres_write_lines(&lines, op->inputs[0], batch, self->columns, self->types, error))
        return FALSE;
    if (ready)
        rf_task_enter(task);
    return rf_task_check(task, error) &&
           send_lines(self, (RfText){lines.bytes, lines.length}, batch->n_rows, error);
}

/* Two plain statements, since ON CONFLICT would need a unique index. */
static gboolean upsert(Writer *self, GError **error)
{
    g_autofree char *all = list(self, RF_COLUMNS_ALL, "$", ", ");
    g_autofree char *keys = list(self, RF_COLUMNS_KEYS, "$", ", ");
    g_autofree char *same = list(self, RF_COLUMNS_KEYS, "target.$ = latest.$", " AND ");
    g_autofree char *changes = list(self, RF_COLUMNS_OTHERS, "$ = latest.$", ", ");
    g_autofree char *latest = g_strdup_printf(
        "(SELECT DISTINCT ON (%s) * FROM " INCOMING " ORDER BY %s, riffle_row DESC) AS latest", keys, keys);
    return rf_postgres_run(self->postgres, error, "ANALYZE " INCOMING) &&
           (!*changes || rf_postgres_run(self->postgres, error, "UPDATE %s AS target SET %s FROM %s WHERE %s",
                                         self->table, changes, latest, same)) &&
           rf_postgres_run(self->postgres, error,
                           "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM %s "
                           "WHERE NOT EXISTS (SELECT FROM %s AS target WHERE %s) ORDER BY riffle_row",
                           self->table, all, all, latest, self->table, same);
}

/* As text, since some types have no equality. EXISTS spares a table that was empty the work. The server
 * expects few new rows, and would hash them in memory without limit; a sort spills. */
static gboolean check_new_rows(Writer *self, GError **error)
{
    g_autofree char *all = list(self, RF_COLUMNS_ALL, "$", ", ");
    g_autofree char *rows = g_strdup_printf("SELECT ROW(%s)::text COLLATE \"C\" FROM %s WHERE (xmin::text = "
                                            "(txid_current() %% 4294967296)::text) =",
                                            all, self->table);
    g_autofree char *sql = g_strdup_printf(
        "SELECT 1 FROM (%s false INTERSECT %s true) AS both_ways WHERE EXISTS (%s false) LIMIT 1", rows, rows,
        rows);
    return rf_postgres_run(self->postgres, error, "SET LOCAL enable_hashagg = off") &&
           rf_table_writer_check_new_rows(&self->writer, rf_postgres_ask(self->postgres, sql, NULL, error),
                                          error);
}

/* Deferred constraints are checked now, while a failure can still hold other outputs back. */
static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Writer *self = (Writer *)op;
    return get_ready(self, NULL, error) && end_copy(self, error) &&
           (!self->writer.keys->len || upsert(self, error)) &&
           (!self->compares || check_new_rows(self, error)) &&
           rf_postgres_run(self->postgres, error, "SET CONSTRAINTS ALL IMMEDIATE");
}

/* The receipt is the transaction's id. */
static char *mark(RfOperator *op, GError **error)
{
    g_auto(GStrv) id = rf_postgres_ask(((Writer *)op)->postgres, "SELECT txid_current()", NULL, error);
    return id ? g_strdup(*id) : NULL;
}

/* The server may not have noticed yet that the run is gone. */
static GStrv await_ending(RfPostgres *postgres, const char *id)
{
    for (guint polls = 0; polls < ENDING_POLLS; polls++) {
        g_auto(GStrv) status = rf_postgres_ask(postgres, "SELECT txid_status($1)", id, NULL);
        if (!status || !g_str_equal(*status, "in progress"))
            return g_steal_pointer(&status);
        g_usleep(ENDING_POLL_MICROSECONDS);
    }
    return NULL;
}

RfLanding rf_postgres_ask_about_receipt(const RfConnecting *connecting, const char *table,
                                        const char *receipt)
{
    g_autoptr(RfPostgres) postgres = rf_postgres_connect(connecting, NULL);
    g_auto(GStrv) status = postgres ? await_ending(postgres, receipt) : NULL;
    if (status && g_str_equal(*status, "aborted"))
        return RF_NOT_LANDED;
    g_auto(GStrv) found = status ? rf_postgres_find_table(postgres, table, NULL) : NULL;
    if (!found || !*found)
        return RF_LANDING_UNKNOWN;
    /* A server that crashed may have given the id out again, so only a row of that transaction is proof. */
    g_autofree char *sql = g_strdup_printf(
        "SELECT 1 FROM %s WHERE xmin::text = ($1::bigint %% 4294967296)::text LIMIT 1", found[1]);
    g_auto(GStrv) rows = rf_postgres_ask(postgres, sql, receipt, NULL);
    return rows && *rows ? RF_LANDED : RF_LANDING_UNKNOWN;
}

static gboolean commit(RfOperator *op, GError **error)
{
    if (rf_postgres_run(((Writer *)op)->postgres, error, "COMMIT"))
        return TRUE;
    g_prefix_error(error, "The commit was not confirmed, though the rows may have been written. ");
    return FALSE;
}

const RfOperatorClass rf_postgres_writer_class = {.size = sizeof(Writer),
                                                  .start = start,
                                                  .push = push,
                                                  .end_input = end_input,
                                                  .mark = mark,
                                                  .commit = commit,
                                                  .clear = clear};
