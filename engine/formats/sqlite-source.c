#include "base/error.h"
#include "formats/database-url.h"
#include "formats/database.h"
#include "formats/sqlite.h"

/* How much of a result types the columns that are not declared. */
#define PROBED_BYTES ((gsize)10 << 20)

typedef struct {
    RfDatabase database;
    RfSqlite *sqlite;
    gint64 job;
    RfSqliteCursor *cursor;
    GQueue *answer; /* of RfTextRows: all of a query's, if typing its columns has read them anyway */
} Source;

static GMutex sources_lock;
static GList *sources;

static void drop_answer(Source *self)
{
    if (self->answer)
        g_queue_free_full(g_steal_pointer(&self->answer), rf_unref);
}

static void close_source(RfDatabase *database)
{
    Source *self = (Source *)database;
    g_mutex_lock(&sources_lock);
    sources = g_list_remove(sources, self);
    g_mutex_unlock(&sources_lock);
    drop_answer(self);
    rf_sqlite_cursor_free(self->cursor);
    rf_sqlite_close(self->sqlite);
    g_free(self);
}

void rf_sqlite_sources_stop(gint64 job)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sources_lock);
    for (const GList *each = sources; each; each = each->next)
        if (((Source *)each->data)->job == job)
            g_clear_pointer(&((Source *)each->data)->cursor, rf_sqlite_cursor_free);
}

static GStrv ask(RfDatabase *database, const char *sql, GError **error)
{
    return rf_sqlite_ask(((Source *)database)->sqlite, error, "%s", sql);
}

static GStrv list_tables(RfDatabase *database, GError **error)
{
    return ask(database,
               "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' "
               "ORDER BY name",
               error);
}

static gboolean needs_probing(const RfSqliteCursor *cursor, gsize size)
{
    for (guint i = 0; !cursor->ended && i < cursor->n_columns; i++)
        if (cursor->types[i] == RF_N_TYPES && (size < PROBED_BYTES || !cursor->fits[i].has_values))
            return TRUE;
    return FALSE;
}

static gboolean probe(Source *self, RfSqliteCursor *cursor, RfRelation *relation, GError **error)
{
    self->answer = g_queue_new();
    for (gsize size = 0; needs_probing(cursor, size);) {
        RfTextRows *rows = rf_sqlite_cursor_read(cursor, error);
        if (!rows)
            return FALSE;
        size += rows->bytes.length + rows->ends->len * sizeof(gsize);
        if (size < PROBED_BYTES) {
            g_queue_push_tail(self->answer, rows);
        } else {
            rf_unref(rows);
            drop_answer(self);
        }
    }
    if (!cursor->ended)
        drop_answer(self);
    relation->schema = rf_sqlite_cursor_schema(cursor);
    return TRUE;
}

static RfSqliteCursor *open_cursor(Source *self, const char *sql, GError **error)
{
    return rf_sqlite_cursor_new(self->sqlite, rf_sqlite_prepare_query(self->sqlite, sql, NULL, error));
}

static gboolean describe_query(RfDatabase *database, const char *query, RfRelation *relation, GError **error)
{
    g_autoptr(RfSqliteCursor) cursor = open_cursor((Source *)database, query, error);
    relation->sql = g_strdup(query);
    return cursor && probe((Source *)database, cursor, relation, error);
}

/* Any cell may hold any kind of value. Numbers sort before text and that before blobs, so an index can find
 * the odd ones. */
static RfTableColumn describe_column(const char *name, RfType type, RfAffinity affinity, gboolean comparable)
{
    static const char *const odd[RF_N_TYPES] = {
        [RF_TYPE_TEXT] = "$ < '' COLLATE BINARY OR $ >= x''",
        [RF_TYPE_NUMBER] = "$ < -1e308 OR $ > 1e308",
        [RF_TYPE_BOOLEAN] = "$ NOT IN (0, 1)",
        [RF_TYPE_DATE] = "$ IS NOT date($, '+0 days') COLLATE BINARY OR $ < '0001-01-01'",
        [RF_TYPE_DATETIME] = "$ IS NOT datetime($, '+0 days') COLLATE BINARY OR $ < '0001-01-01'",
    };
    RfTableColumn column = {rf_sql_name(&rf_sql_sqlite, name)};
    gboolean is_text = type == RF_TYPE_TEXT;
    if (!comparable || (affinity != RF_AFFINITY_NONE && is_text != (affinity == RF_AFFINITY_TEXT)))
        return column;
    g_auto(GStrv) pieces = g_strsplit(odd[type], "$", -1);
    column.odd = g_strjoinv(column.name, pieces);
    column.compared = g_strconcat(column.name, is_text ? " COLLATE BINARY" : "", NULL);
    return column;
}

static char *find_order(Source *self, const char *table, GError **error)
{
    g_auto(GStrv) keys = rf_sqlite_ask(
        self->sqlite, error, "SELECT printf('\"%%w\"', name) FROM pragma_table_info(%Q) WHERE pk ORDER BY pk",
        table);
    if (!keys)
        return NULL;
    /* Without any order, a filter's index would decide it. */
    return *keys ? g_strjoinv(", ", keys) : g_strdup("_rowid_");
}

static gboolean describe_table(RfDatabase *database, const char *name, RfRelation *relation, GError **error)
{
    Source *self = (Source *)database;
    g_auto(GStrv) found = rf_sqlite_ask(self->sqlite, error,
                                        "SELECT type, encoding FROM sqlite_master, pragma_encoding "
                                        "WHERE type IN ('table', 'view') AND name = %Q COLLATE NOCASE",
                                        name);
    if (!found || !*found)
        return found && rf_database_fail_no_table(database, name, error);
    gboolean is_table = g_str_equal(found[0], "table");
    if (is_table && !(relation->order = find_order(self, name, error)))
        return FALSE;
    relation->sql = rf_sql_name(&rf_sql_sqlite, name);
    g_autofree char *everything = g_strconcat("SELECT * FROM ", relation->sql, NULL);
    g_autoptr(RfSqliteCursor) cursor = open_cursor(self, everything, error);
    if (!cursor || !probe(self, cursor, relation, error))
        return FALSE;
    drop_answer(self);
    /* A view may convert values as it compares them, and UTF-16 has an order of its own. */
    gboolean comparable = is_table && g_str_equal(found[1], "UTF-8");
    for (guint i = 0; i < cursor->n_columns; i++)
        rf_relation_add_column(
            relation, describe_column(sqlite3_column_name(cursor->statement, (int)i),
                                      rf_schema_field(relation->schema, i)->type,
                                      rf_sqlite_affinity(sqlite3_column_decltype(cursor->statement, (int)i)),
                                      comparable));
    return TRUE;
}

static gboolean start(RfDatabase *database, const char *sql, const RfPacking *packing, GError **error)
{
    Source *self = (Source *)database;
    if (self->answer)
        return TRUE;
    self->cursor = open_cursor(self, sql, error);
    for (guint i = 0; self->cursor && i < MIN(packing->n_cells, self->cursor->n_columns); i++)
        self->cursor->types[i] = packing->types[i];
    return self->cursor && (self->cursor->n_columns == MAX(packing->n_cells, 1) ||
                            rf_fail(error, RF_ERROR_DATA, "The table was altered during the run"));
}

static RfTextRows *fetch(RfDatabase *database, gboolean *ended, GError **error)
{
    Source *self = (Source *)database;
    RfTextRows *rows =
        self->answer ? g_queue_pop_head(self->answer) : rf_sqlite_cursor_read(self->cursor, error);
    *ended = self->answer ? g_queue_is_empty(self->answer) : self->cursor->ended;
    return rows;
}

RfDatabase *rf_sqlite_source_open(const RfConnecting *connecting, GError **error)
{
    static const RfDatabaseClass class = {&rf_sql_sqlite, "quote",        list_tables,
                                          describe_table, describe_query, ask,
                                          start,          fetch,          .close = close_source};
    RfSqlite *sqlite = rf_sqlite_open(rf_url_sqlite_path(connecting->url), FALSE, connecting->temp_dir,
                                      connecting->cancellable, error);
    if (!sqlite)
        return NULL;
    Source *self = g_new(Source, 1);
    *self = (Source){{&class}, sqlite, connecting->job};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sources_lock);
    sources = g_list_prepend(sources, self);
    return &self->database;
}
