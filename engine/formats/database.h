#pragma once

#include "formats/text-rows.h"
#include "formula/sql.h"

#include <gio/gio.h>

/* Reading a database of either kind. It is never written to. One thread at a time. */
typedef struct RfDatabase RfDatabase;

typedef struct {
    const char *url;      /* with an absolute path; may hold a password */
    const char *temp_dir; /* may be NULL */
    gint64 job;           /* what the connections of one job share, and no others */
    GCancellable *cancellable;
} RfConnecting;

/* What SQL must say of one column of a table. */
typedef struct {
    char *name;     /* quoted */
    char *compared; /* as RfSqlScope wants it; NULL if the database cannot compare it as formulas do */
    char *odd; /* true for the cells that even `compared` may get wrong, such as mismatched ones; or NULL */
} RfTableColumn;

/* A table or a query. Starts zeroed. */
typedef struct {
    RfSchema *schema;
    char *sql;       /* the table's quoted name, or the query */
    GArray *columns; /* of RfTableColumn; NULL for a query */
    char *order;     /* the list for ORDER BY; NULL or empty for none */
} RfRelation;

void rf_relation_add_column(RfRelation *relation, RfTableColumn column);
void rf_relation_clear(RfRelation *relation);

typedef struct {
    const RfSqlDialect *dialect;
    const char *quote_function; /* gives a value as a literal */

    GStrv (*list_tables)(RfDatabase *self, GError **error);
    gboolean (*describe_table)(RfDatabase *self, const char *name, RfRelation *relation, GError **error);
    gboolean (*describe_query)(RfDatabase *self, const char *query, RfRelation *relation, GError **error);
    /* Every cell of a small result as text, row by row; NULL is "". */
    GStrv (*ask)(RfDatabase *self, const char *sql, GError **error);

    /* Starts a query whose first columns are those of `packing`. */
    gboolean (*start)(RfDatabase *self, const char *sql, const RfPacking *packing, GError **error);
    /* The next rows, perhaps none. */
    RfTextRows *(*fetch)(RfDatabase *self, gboolean *ended, GError **error);
    /* If set, the rows that were fetched must go through it. Any thread may call it. */
    RfTextRows *(*decode)(const RfTextRows *rows, const RfPacking *packing);
    void (*close)(RfDatabase *self);
} RfDatabaseClass;

struct RfDatabase {
    const RfDatabaseClass *class;
};

gboolean rf_database_check_url(const char *url, GError **error);
RfDatabase *rf_database_open(const RfConnecting *connecting, GError **error);
void rf_database_close(RfDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfDatabase, rf_database_close)

/* For the two kinds. */
RfDatabase *rf_sqlite_source_open(const RfConnecting *connecting, GError **error);
RfDatabase *rf_postgres_source_open(const RfConnecting *connecting, GError **error);
gboolean rf_database_fail_no_table(RfDatabase *database, const char *name, GError **error);

/* Releases the locks of those of a job's SQLite sources that were not read to their end. None may be in use.
 */
void rf_sqlite_sources_stop(gint64 job);
