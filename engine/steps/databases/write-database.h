#pragma once

#include "steps/databases/connection.h"
#include "steps/databases/receipts.h"

typedef enum {
    RF_IF_EXISTS_FAIL,
    RF_IF_EXISTS_REPLACE,
    RF_IF_EXISTS_APPEND,
    RF_IF_EXISTS_UPSERT,
} RfIfExists;

/* The start of the operator for either kind of database. */
typedef struct {
    RfOperator op;
    RfEnvironment *environment;
    char *url;
    char *table;
    RfIfExists if_exists;
    GArray *keys;       /* of guint; empty but for upsert */
    guint64 batch_size; /* 0 for as many as suits */
    RfWriting writing;
} RfTableWriter;

extern const RfOperatorClass rf_sqlite_writer_class, rf_postgres_writer_class;

RfLanding rf_sqlite_ask_about_receipt(const RfConnecting *connecting, const char *table, const char *receipt);
RfLanding rf_postgres_ask_about_receipt(const RfConnecting *connecting, const char *table,
                                        const char *receipt);

void rf_table_writer_clear(RfTableWriter *writer);

gboolean rf_table_writer_needs_empty(const RfTableWriter *writer);
/* Fails unless the rows may be written to the table as it is. `has_rows` matters only if it must be empty. */
gboolean rf_table_writer_check_table(const RfTableWriter *writer, gboolean exists, gboolean has_rows,
                                     GError **error);
/* Whether the table must not have had any of the rows that are added. */
gboolean rf_table_writer_needs_new_rows(const RfTableWriter *writer);
/* Takes over `found`: the answer of a query for such a row, or NULL after an error. */
gboolean rf_table_writer_check_new_rows(const RfTableWriter *writer, GStrv found, GError **error);
gboolean rf_table_writer_check_keys(const RfTableWriter *writer, RfBatch *batch, GError **error);

typedef enum {
    RF_COLUMNS_ALL,
    RF_COLUMNS_KEYS,
    RF_COLUMNS_OTHERS,
} RfWhichColumns;

/* `pattern` for each of these columns, with its entry of `names` for every $, and `between` between them. */
char *rf_table_writer_list(const RfTableWriter *writer, const char *const *names, RfWhichColumns which,
                           const char *pattern, const char *between);
