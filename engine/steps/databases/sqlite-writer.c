/* SQLite has one writer a file, and that one shuts readers out. So the rows wait until the job has done all
 * its reading, and the outputs that are then prepared for one file share a transaction. */
#include "base/file.h"
#include "formats/database-url.h"
#include "formats/sqlite-load.h"
#include "steps/databases/write-database.h"

#include <glib/gstdio.h>

#define KEY_INDEX "riffle_upsert_keys"

typedef struct {
    RfShared shared;
    char *key;
    RfSqlite *sqlite;
    char *new_file; /* that was made for it, and goes unless it commits */
    enum {
        OPEN,
        COMMITTED,
        ROLLED_BACK
    } state;
} Transaction;

typedef struct {
    RfTableWriter writer;
    RfSqliteLoad *load;
    Transaction *transaction; /* that has its rows */
    char *receipt;
} Writer;

/* The open ones. A job prepares and commits on one thread. */
static GMutex transactions_lock;
static GList *transactions;

static void end_transaction(Transaction *self, gboolean committed)
{
    if (self->state != OPEN)
        return;
    g_mutex_lock(&transactions_lock);
    transactions = g_list_remove(transactions, self);
    g_mutex_unlock(&transactions_lock);
    self->state = committed ? COMMITTED : ROLLED_BACK;
    g_clear_pointer(&self->sqlite, rf_sqlite_close);
    GStatBuf status;
    if (self->new_file && g_stat(self->new_file, &status) == 0 && status.st_size == 0)
        g_unlink(self->new_file);
}

static void clear_transaction(gpointer data)
{
    Transaction *self = data;
    end_transaction(self, FALSE);
    g_free(self->key);
    g_free(self->new_file);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transaction, rf_unref)

static char *make_key(const RfTableWriter *writer)
{
    g_autofree char *identity = rf_file_identity(rf_url_sqlite_path(writer->url));
    return g_strdup_printf("%" G_GINT64_FORMAT " %s", writer->environment->now, identity);
}

static Transaction *find_transaction(const RfTableWriter *writer)
{
    g_autofree char *key = make_key(writer);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&transactions_lock);
    for (const GList *each = transactions; each; each = each->next)
        if (g_str_equal(((Transaction *)each->data)->key, key))
            return rf_ref(each->data);
    return NULL;
}

static Transaction *begin_transaction(const RfTableWriter *writer, GError **error)
{
    const char *path = rf_url_sqlite_path(writer->url);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        rf_fail_errno(error, "make the folder", folder);
        return NULL;
    }
    rf_sqlite_sources_stop(writer->environment->now);
    g_autoptr(Transaction) self = rf_shared_new(sizeof *self, clear_transaction);
    self->new_file = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : rf_file_resolve(path);
    self->sqlite = rf_sqlite_open(path, TRUE, writer->environment->temp_dir, writer->op.cancellable, error);
    /* Exclusive, so that no reader can make the commit fail. */
    if (!self->sqlite || !rf_sqlite_run(self->sqlite, error, "PRAGMA cache_size = -16384") ||
        !rf_sqlite_run(self->sqlite, error, "BEGIN EXCLUSIVE"))
        return NULL;
    self->key = make_key(writer);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&transactions_lock);
    transactions = g_list_prepend(transactions, self);
    return g_steal_pointer(&self);
}

/* An output that is dropped takes its rows back. The others of its file then write theirs again. */
static void clear(RfOperator *op)
{
    Writer *self = (Writer *)op;
    if (self->transaction)
        end_transaction(self->transaction, FALSE);
    rf_unref(self->transaction);
    rf_sqlite_load_free(self->load);
    g_free(self->receipt);
    rf_table_writer_clear(&self->writer);
}

/* Each column's name and declared type; none if there is no such table. */
static GStrv check_table(const RfTableWriter *writer, RfSqlite *sqlite, GError **error)
{
    g_auto(GStrv) columns =
        rf_sqlite_ask(sqlite, error, "SELECT name, type FROM pragma_table_info(%Q)", writer->table);
    gboolean counts = columns && *columns && rf_table_writer_needs_empty(writer);
    g_auto(GStrv) rows =
        counts ? rf_sqlite_ask(sqlite, error, "SELECT 1 FROM \"%w\" LIMIT 1", writer->table) : NULL;
    if (!columns || (counts && !rows) ||
        !rf_table_writer_check_table(writer, *columns != NULL, rows && *rows, error))
        return NULL;
    return g_steal_pointer(&columns);
}

static gboolean start(RfOperator *op, GError **error)
{
    Writer *self = (Writer *)op;
    const char *path = rf_url_sqlite_path(self->writer.url);
    self->load = rf_sqlite_load_new(op->inputs[0], NULL, RF_LOAD_EXACTLY, op->account);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return rf_table_writer_check_table(&self->writer, FALSE, FALSE, error);
    /* As a writer, so as to recover from the journal of one that was killed. */
    g_autoptr(RfSqlite) sqlite = rf_sqlite_open(path, TRUE, NULL, op->cancellable, error);
    g_auto(GStrv) columns = sqlite ? check_table(&self->writer, sqlite, error) : NULL;
    return columns != NULL;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Writer *self = (Writer *)op;
    if (!rf_table_writer_check_keys(&self->writer, batch, error))
        return FALSE;
    g_autoptr(RfColumn) packed = rf_sqlite_load_pack(self->load, batch);
    rf_task_enter(task);
    return rf_sqlite_load_add(self->load, packed, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    return rf_sqlite_load_close(((Writer *)op)->load, error);
}

static gboolean columns_stay(const Writer *self, GStrv columns)
{
    const RfSchema *schema = self->writer.op.inputs[0];
    if (g_strv_length(columns) != 2 * rf_schema_length(schema))
        return FALSE;
    for (; *columns; columns += 2) {
        int index = rf_schema_find(schema, columns[0], NULL);
        if (index < 0 || g_ascii_strcasecmp(rf_schema_field(schema, (guint)index)->name, columns[0]) != 0 ||
            (rf_sqlite_load_needs_text(self->load, (guint)index) &&
             rf_sqlite_affinity(columns[1]) >= RF_AFFINITY_NUMERIC))
            return FALSE;
    }
    return TRUE;
}

/* SQLite upserts only on a unique index, so a table that lacks one gets it for the while. */
static gboolean upsert(Writer *self, RfSqlite *sqlite, const char *const *names, const char *keys,
                       GError **error)
{
    const RfTableWriter *writer = &self->writer;
    g_autofree char *others = rf_table_writer_list(writer, names, RF_COLUMNS_OTHERS, "$ = excluded.$", ", ");
    g_autofree char *clause =
        g_strdup_printf("ON CONFLICT (%s) DO %s%s", keys, *others ? "UPDATE SET " : "NOTHING", others);
    g_autoptr(sqlite3_stmt) trial =
        rf_sqlite_prepare(sqlite, NULL, "INSERT INTO \"%w\" (%s) VALUES (NULL) ON CONFLICT (%s) DO NOTHING",
                          writer->table, names[0], keys);
    return (trial || rf_sqlite_run(sqlite, error, "CREATE UNIQUE INDEX " KEY_INDEX " ON \"%w\" (%s)",
                                   writer->table, keys)) &&
           rf_sqlite_load_insert(self->load, sqlite, writer->table, clause, writer->batch_size, error) &&
           (trial || rf_sqlite_run(sqlite, error, "DROP INDEX " KEY_INDEX));
}

/* New rows are told from old ones by rowid. A table without rowids has only its primary key to refuse them.
 */
static gboolean append_new_rows(Writer *self, RfSqlite *sqlite, const char *const *names, GError **error)
{
    const RfTableWriter *writer = &self->writer;
    const char *table = writer->table;
    g_auto(GStrv) last = rf_sqlite_ask(sqlite, NULL, "SELECT max(_rowid_) FROM \"%w\"", table);
    if (!rf_sqlite_load_insert(self->load, sqlite, table, "", writer->batch_size, error))
        return FALSE;
    if (!last || !**last)
        return TRUE;
    g_autofree char *cells = rf_table_writer_list(writer, names, RF_COLUMNS_ALL, "quote($)", ", ");
    GStrv found = rf_sqlite_ask(sqlite, error,
                                "SELECT 1 FROM \"%w\" WHERE _rowid_ <= %Q AND (%s) IN "
                                "(SELECT %s FROM \"%w\" WHERE _rowid_ > %Q) LIMIT 1",
                                table, *last, cells, cells, table, *last);
    return rf_table_writer_check_new_rows(writer, found, error);
}

static gboolean write_rows(Writer *self, RfSqlite *sqlite, GError **error)
{
    const RfTableWriter *writer = &self->writer;
    const RfSchema *schema = writer->op.inputs[0];
    g_auto(GStrv) columns = check_table(writer, sqlite, error);
    if (!columns)
        return FALSE;
    gboolean exists = *columns != NULL;
    if (exists && writer->if_exists == RF_IF_EXISTS_REPLACE) {
        exists = columns_stay(self, columns);
        if (!rf_sqlite_run(sqlite, error, exists ? "DELETE FROM \"%w\"" : "DROP TABLE \"%w\"", writer->table))
            return FALSE;
    }
    g_auto(GStrv) names = g_new0(char *, rf_schema_length(schema) + 1);
    for (guint i = 0; i < rf_schema_length(schema); i++)
        names[i] = rf_sql_name(&rf_sql_sqlite, rf_schema_field(schema, i)->name);
    g_autofree char *keys =
        rf_table_writer_list(writer, (const char *const *)names, RF_COLUMNS_KEYS, "$", ", ");
    /* A lone INTEGER PRIMARY KEY would refuse a mismatched cell. */
    g_autofree char *constraint = *keys ? g_strdup_printf("UNIQUE (%s)", keys) : NULL;
    if (!exists && !rf_sqlite_load_create(self->load, sqlite, writer->table, constraint, error))
        return FALSE;
    if (rf_table_writer_needs_new_rows(writer))
        return append_new_rows(self, sqlite, (const char *const *)names, error);
    return *keys ? upsert(self, sqlite, (const char *const *)names, keys, error)
                 : rf_sqlite_load_insert(self->load, sqlite, writer->table, "", writer->batch_size, error);
}

/* A checksum of the table's last row, with its rowid; NULL for a table that has no such thing. */
static char *digest_last_row(RfSqlite *sqlite, const char *table)
{
    g_auto(GStrv) columns = rf_sqlite_ask(sqlite, NULL, "SELECT name FROM pragma_table_info(%Q)", table);
    g_auto(GStrv) cells =
        columns && *columns
            ? rf_sqlite_ask(sqlite, NULL, "SELECT _rowid_, * FROM \"%w\" ORDER BY _rowid_ DESC LIMIT 1",
                            table)
            : g_strdupv(columns);
    g_autofree char *row = cells ? g_strjoinv("\xff", cells) : NULL;
    return row ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, row, -1) : NULL;
}

/* The receipt is the checksums of the last row before and after, if they tell the two apart; or else "". */
static gboolean write_with_receipt(Writer *self, RfSqlite *sqlite, GError **error)
{
    g_autofree char *before = digest_last_row(sqlite, self->writer.table);
    if (!write_rows(self, sqlite, error))
        return FALSE;
    g_autofree char *after = digest_last_row(sqlite, self->writer.table);
    g_free(self->receipt);
    self->receipt =
        before && after && !g_str_equal(before, after) ? g_strconcat(before, after, NULL) : g_strdup("");
    return TRUE;
}

static char *mark(RfOperator *op, GError **error)
{
    return g_strdup(((Writer *)op)->receipt);
}

RfLanding rf_sqlite_ask_about_receipt(const RfConnecting *connecting, const char *table, const char *receipt)
{
    const char *path = rf_url_sqlite_path(connecting->url);
    /* As a writer, so as to recover from the journal of one that was killed. */
    g_autoptr(RfSqlite) sqlite = rf_sqlite_open(g_file_test(path, G_FILE_TEST_EXISTS) ? path : NULL, TRUE,
                                                NULL, connecting->cancellable, NULL);
    g_autofree char *now = sqlite ? digest_last_row(sqlite, table) : NULL;
    if (now && g_str_has_suffix(receipt, now))
        return RF_LANDED;
    return now && g_str_has_prefix(receipt, now) ? RF_NOT_LANDED : RF_LANDING_UNKNOWN;
}

static gboolean prepare(RfOperator *op, GError **error)
{
    Writer *self = (Writer *)op;
    if (self->transaction && self->transaction->state != ROLLED_BACK)
        return TRUE;
    g_clear_pointer(&self->transaction, rf_unref);
    g_autoptr(Transaction) transaction = find_transaction(&self->writer);
    if (!transaction && !(transaction = begin_transaction(&self->writer, error)))
        return FALSE;
    RfSqlite *sqlite = transaction->sqlite;
    if (rf_sqlite_run(sqlite, error, "SAVEPOINT output") && write_with_receipt(self, sqlite, error) &&
        rf_sqlite_run(sqlite, error, "RELEASE output")) {
        self->transaction = g_steal_pointer(&transaction);
        return TRUE;
    }
    if (!rf_sqlite_run(sqlite, NULL, "ROLLBACK TO output"))
        end_transaction(transaction, FALSE);
    return FALSE;
}

static gboolean commit(RfOperator *op, GError **error)
{
    if (!prepare(op, error))
        return FALSE;
    Transaction *transaction = ((Writer *)op)->transaction;
    if (transaction->state == OPEN)
        end_transaction(transaction, rf_sqlite_run(transaction->sqlite, error, "COMMIT"));
    return transaction->state == COMMITTED;
}

const RfOperatorClass rf_sqlite_writer_class = {.size = sizeof(Writer),
                                                .start = start,
                                                .push = push,
                                                .end_input = end_input,
                                                .prepare = prepare,
                                                .mark = mark,
                                                .commit = commit,
                                                .clear = clear};
