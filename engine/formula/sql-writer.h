#pragma once

#include "formula/sql-cell.h"
#include "formula/sql-dialect.h"

/* Writes the SQL of one step, or one formula. It owns all the text that functions which take it return. After
 * a failure the writing goes on with text that means nothing, so no step of it has to check. */
typedef struct {
    const RfSqlDialect *dialect;
    /* Whether a row error raises one in the database. Else it gives NULL, and is noted in `row_errors`. */
    gboolean raises;
    gboolean inlines; /* rf_sql_share() names nothing */

    const char *from; /* what expressions are over, for questions about the data */
    /* As RfSqlSession's. Without it, every question has no rows for an answer. */
    GStrv (*ask)(const char *query, gpointer data, GError **error);
    gpointer ask_data;

    GPtrArray *row_errors;  /* expressions: a row's message, or NULL. The first that is not NULL counts */
    GPtrArray *differences; /* static phrases; see RfSqlForm */
    GError *error;

    /* Private. */
    GPtrArray *owned, *lists, *named;
    GHashTable *names;
    const char *branch; /* true in the rows that take the branch at hand; NULL for all */
    GString *faults;    /* the WHEN clauses of the formula at hand */
    guint depth;
} RfSqlWriter;

void rf_sql_writer_init(RfSqlWriter *self, const RfSqlDialect *dialect);
void rf_sql_writer_clear(RfSqlWriter *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfSqlWriter, rf_sql_writer_clear)

/* ---- Text ---- */

/* Takes over the text, or a block of memory. */
const char *rf_sql_keep(RfSqlWriter *self, char *text);
gpointer rf_sql_alloc(RfSqlWriter *self, gsize size);
#define RF_SQL_NEW(self, type, count) ((type *)rf_sql_alloc(self, sizeof(type) * ((gsize)(count) + 1)))
#define RF_SQL_PRINT(self, ...) rf_sql_keep(self, g_strdup_printf(__VA_ARGS__))

/* In a pattern, $1 to $9 are the arguments, $* is all of them with commas between, ${…} is all of them with
 * that text between, and $$ is a dollar. An argument loses its parentheses where it needs none. */
const char *rf_sql_fill(RfSqlWriter *self, const char *pattern, const char *const *arguments);
#define RF_SQL(self, pattern, ...) rf_sql_fill(self, pattern, (const char *const[]){__VA_ARGS__, NULL})
/* The same with the dialect's form of this name; it fails if there is none. */
const char *rf_sql_apply(RfSqlWriter *self, const char *name, const char *const *arguments);
#define RF_SQL_FORM(self, name, ...) rf_sql_apply(self, name, (const char *const[]){__VA_ARGS__, NULL})

/* A list of expressions that ends with NULL, as those two take it. Adding NULL adds nothing. */
GPtrArray *rf_sql_list(RfSqlWriter *self);
void rf_sql_add(GPtrArray *list, const char *sql);
#define RF_SQL_ITEMS(list) ((const char *const *)(list)->pdata)
const char *rf_sql_join(RfSqlWriter *self, const GPtrArray *list, const char *between);

/* Without the parentheses around all of it. */
const char *rf_sql_bare(RfSqlWriter *self, const char *sql);
/* Conditions; NULL among them stands for none, and so does the result. */
const char *rf_sql_and(RfSqlWriter *self, const char *a, const char *b);
const char *rf_sql_coalesce(RfSqlWriter *self, const GPtrArray *list);

const char *rf_sql_text(RfSqlWriter *self, const char *text);
const char *rf_sql_integer(RfSqlWriter *self, gint64 integer);

/* "SQLite has no translation for" `what`. Returns text to go on with. */
const char *rf_sql_refuse(RfSqlWriter *self, const char *what, ...) G_GNUC_PRINTF(2, 3);
void rf_sql_differ(RfSqlWriter *self, const char *difference);

/* ---- Queries ---- */

/* These bytes, which UTF-8 never has, stand for a line end and the change of indentation after it. */
#define RF_SQL_LINE "\xff"
#define RF_SQL_INDENT "\xfe"
#define RF_SQL_OUTDENT "\xfd"
/* What is between these two is left out if nothing depends on the order of the rows. */
#define RF_SQL_ORDERED "\xfc"
#define RF_SQL_ORDERED_END "\xfb"
/* Text without those bytes. `indent` is that of all lines but the first, or NULL for one line. */
char *rf_sql_lay_out(const char *sql, const char *indent, gboolean ordered);

/* A name for an expression, which a subquery then computes once. That is also how a window function gets into
 * a condition, or into another one. `hint` (may be NULL) makes the name readable. */
const char *rf_sql_let(RfSqlWriter *self, const char *sql, const char *hint);
/* The same where an expression will be repeated, but only if it is long and in the exact form. */
const char *rf_sql_share(RfSqlWriter *self, const char *sql);
/* "SELECT items FROM from tail", with subqueries for the names that `items` and `tail` (may be NULL) use. */
const char *rf_sql_select(RfSqlWriter *self, const char *items, const char *from, const char *tail);
/* A query as something to select from. */
const char *rf_sql_subquery(RfSqlWriter *self, const char *query, const char *alias);

/* The answer, which is empty after a failure. */
const char *const *rf_sql_ask(RfSqlWriter *self, const char *query);
/* Text that a query has put through hex(). */
RfText rf_sql_unhex(RfSqlWriter *self, const char *digits);
