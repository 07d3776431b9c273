#pragma once

#include "formats/text-rows.h"

#include <gio/gio.h>
#include <sqlite3.h>

/* A connection to SQLite, for one thread at a time. Whatever it does stops when its cancellable is cancelled.
 */
typedef struct {
    sqlite3 *handle;
    GCancellable *cancellable;
    char *name;         /* of the file, for messages; NULL for a temporary database */
    GHashTable *tables; /* if set, the only ones that may be read, each to a set of the columns that were */
} RfSqlite;

/* `temp_dir` (may be NULL) takes the connection's temporary files, which are unlinked as they are made. A
 * `path` of NULL is such a file. */
RfSqlite *rf_sqlite_open(const char *path, gboolean writing, const char *temp_dir, GCancellable *cancellable,
                         GError **error);
/* Rolls back what was not committed. */
void rf_sqlite_close(RfSqlite *sqlite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSqlite, rf_sqlite_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* Sets `error` to why the last call failed, and returns FALSE. */
gboolean rf_sqlite_fail(RfSqlite *sqlite, GError **error);

/* These take the formats of sqlite3_mprintf(): "%w" in double quotes for a name, and %Q for text. */
gboolean rf_sqlite_run(RfSqlite *sqlite, GError **error, const char *format, ...);
sqlite3_stmt *rf_sqlite_prepare(RfSqlite *sqlite, GError **error, const char *format, ...);
/* Every cell of the result as text, row by row; NULL is "". */
GStrv rf_sqlite_ask(RfSqlite *sqlite, GError **error, const char *format, ...);

/* A user's query, which must be one statement that only reads, and with `tables` reads only those.
 * `parameters` (name to RfValue; may be NULL) are bound to its $names. */
sqlite3_stmt *rf_sqlite_prepare_query(RfSqlite *sqlite, const char *query, GHashTable *parameters,
                                      GError **error);
/* The names of the tables that a query reads, also through views; empty if it cannot be prepared. */
GPtrArray *rf_sqlite_tables_read(RfSqlite *sqlite, const char *query);

/* What SQLite does to a value that is stored in a column. */
typedef enum {
    RF_AFFINITY_NONE,
    RF_AFFINITY_TEXT,    /* a number becomes text */
    RF_AFFINITY_NUMERIC, /* text that looks like a number becomes one */
    RF_AFFINITY_REAL,    /* and a whole number becomes a float, too */
} RfAffinity;

/* `declared` may be NULL. The type is RF_N_TYPES if the declaration does not tell. */
RfAffinity rf_sqlite_affinity(const char *declared);
RfType rf_sqlite_declared_type(const char *declared);

/* Reads the rows of a statement. */
typedef struct {
    RfSqlite *sqlite;
    sqlite3_stmt *statement;
    guint n_columns;
    RfType *types;   /* by column, as declared at first; RF_N_TYPES where the values must tell */
    RfTypeFit *fits; /* of those columns, by the rows so far */
    gboolean *has_text;
    gboolean ended;
} RfSqliteCursor;

/* Takes over the statement, and gives NULL for NULL. */
RfSqliteCursor *rf_sqlite_cursor_new(RfSqlite *sqlite, sqlite3_stmt *statement);
void rf_sqlite_cursor_free(RfSqliteCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSqliteCursor, rf_sqlite_cursor_free)

/* The next rows; perhaps none at the end. */
RfTextRows *rf_sqlite_cursor_read(RfSqliteCursor *cursor, GError **error);
/* The columns, with the types that the rows so far show. */
RfSchema *rf_sqlite_cursor_schema(const RfSqliteCursor *cursor);
