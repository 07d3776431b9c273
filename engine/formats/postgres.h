#pragma once

#include "formats/database.h"

/* A connection to PostgreSQL, for one thread at a time. Every wait ends when its cancellable is cancelled.
 * Its one transaction is open from the start, and speaks UTF-8 and ISO dates in UTC whatever the environment
 * says. */
typedef struct RfPostgres RfPostgres;

RfPostgres *rf_postgres_connect(const RfConnecting *connecting, GError **error);
/* Stops what is under way, and rolls back what was not committed. */
void rf_postgres_close(RfPostgres *postgres);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfPostgres, rf_postgres_close)

/* Text that the URLs of one database share, as far as can be told without contacting it; NULL for a bad URL.
 */
char *rf_postgres_address(const char *url);

/* Runs statements of our own, up to their end or the start of a COPY. */
gboolean rf_postgres_run(RfPostgres *postgres, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Every cell of one statement's result as text, row by row; NULL is "". `parameter` (may be NULL) is its $1.
 */
GStrv rf_postgres_ask(RfPostgres *postgres, const char *sql, const char *parameter, GError **error);

typedef enum {
    RF_PG_BOOLEAN = 16,
    RF_PG_BIGINT = 20,
    RF_PG_SMALLINT = 21,
    RF_PG_INTEGER = 23,
    RF_PG_TEXT = 25,
    RF_PG_REAL = 700,
    RF_PG_DOUBLE = 701,
    RF_PG_VARCHAR = 1043,
    RF_PG_DATE = 1082,
    RF_PG_TIMESTAMP = 1114,
    RF_PG_TIMESTAMPTZ = 1184,
    RF_PG_NUMERIC = 1700,
} RfPostgresType;

typedef struct {
    RfPostgresType type; /* or any other type's OID */
    int modifier;        /* -1 for none */
} RfPostgresColumn;

/* The columns that one statement would give, without running it. `*columns` is a new array. */
RfSchema *rf_postgres_describe(RfPostgres *postgres, const char *sql, RfPostgresColumn **columns,
                               GError **error);

/* Finds "table" or "schema.table" as it is spelled, or else in lower case. Gives nothing, or else its OID,
 * its name as SQL spells it and its relkind. */
GStrv rf_postgres_find_table(RfPostgres *postgres, const char *name, GError **error);

/* After COPY TO: adds lines, one a row, until `rows` are full. */
gboolean rf_postgres_copy_out(RfPostgres *postgres, RfTextRows *rows, gboolean *ended, GError **error);
/* After COPY FROM. */
gboolean rf_postgres_copy_in(RfPostgres *postgres, RfText lines, GError **error);
gboolean rf_postgres_end_copy_in(RfPostgres *postgres, GError **error);
