#pragma once

#include "formats/sqlite.h"

/* Rows on their way into a SQLite table. They wait in a spool, since the right declaration for a column
 * depends on all its values, and so that the database is locked no longer than it must be. */
typedef struct RfSqliteLoad RfSqliteLoad;

typedef enum {
    RF_LOAD_EXACTLY,   /* no digit is lost: a value that its column would change is an error */
    RF_LOAD_FOR_QUERY, /* every number is one to SQLite, if only its nearest float */
} RfLoading;

/* Of the columns flagged in `needed` (NULL: all). */
RfSqliteLoad *rf_sqlite_load_new(RfSchema *schema, const guint8 *needed, RfLoading loading,
                                 RfAccount *account);
void rf_sqlite_load_free(RfSqliteLoad *load);

/* Any thread may pack a batch; the packed rows are then added in their order. */
RfColumn *rf_sqlite_load_pack(RfSqliteLoad *load, RfBatch *batch);
gboolean rf_sqlite_load_add(RfSqliteLoad *load, const RfColumn *packed, GError **error);
gboolean rf_sqlite_load_close(RfSqliteLoad *load, GError **error);

/* Whether the column has text that a numeric affinity would change. */
gboolean rf_sqlite_load_needs_text(const RfSqliteLoad *load, guint column);
/* How many numbers have more digits than a float keeps. */
guint64 rf_sqlite_load_count_long(const RfSqliteLoad *load);

/* Makes a table with all the schema's columns, for the rows so far. `constraint` may be NULL. */
gboolean rf_sqlite_load_create(const RfSqliteLoad *load, RfSqlite *sqlite, const char *table,
                               const char *constraint, GError **error);

/* Inserts the rows, `batch_size` (0: many) a statement, into the columns of the same names. `clause` ends
 * each statement. */
gboolean rf_sqlite_load_insert(RfSqliteLoad *load, RfSqlite *sqlite, const char *table, const char *clause,
                               guint64 batch_size, GError **error);
