#pragma once

#include "algorithms/keys.h"
#include "formula/sql-terms.h"
#include "sql/relation.h"

/* A SELECT in the making: expressions over what it is from. Its arrays are the writer's, and a plain copy of
 * it shares them. */
typedef struct {
    RfSqlWriter *writer;
    const char *from;
    const char *where; /* may be NULL */
    const char *tail;  /* GROUP BY and the like; may be NULL */

    guint n_cells;
    RfSqlCell *cells;
    const char **names; /* the user's; NULL for a cell that the step only carries */

    /* For the columns of RfSqlRelation; the last two may be NULL. */
    const char *order, *origin, *draw;
    gboolean order_is_list, sorted;

    /* Private: what `from` was made with, and its query if it is a subquery. */
    guint room;
    struct {
        const char *from, *query;
        const RfSqlCell *cells;
        guint n_cells;
    } given;
} RfSqlRows;

RfSqlRows rf_sql_rows_of(RfSqlWriter *writer, const RfSqlRelation *relation);
/* The same rows without any cell, and with cells of their own to change. */
RfSqlRows rf_sql_rows_emptied(const RfSqlRows *rows);
RfSqlRows rf_sql_rows_copy(const RfSqlRows *rows);
/* Returns its index. */
guint rf_sql_rows_add(RfSqlRows *rows, RfSqlCell cell, const char *name);
RfSqlRows rf_sql_rows_where(const RfSqlRows *rows, const char *condition);
/* For a join: rows that are only columns, under an alias. */
RfSqlRows rf_sql_rows_alias(const RfSqlRows *rows, const char *alias);

/* The query, and all of the relation but its name and schema. */
const char *rf_sql_rows_query(const RfSqlRows *rows, RfSqlRelation *relation);
/* The same rows as the columns of a subquery, to go on from. */
RfSqlRows rf_sql_rows_stage(const RfSqlRows *rows);

/* The same rows in the order of a list for ORDER BY. Ties keep their order. */
RfSqlRows rf_sql_rows_sort(const RfSqlRows *rows, const char *keys);
/* One after another. Their cells have the same types. */
RfSqlRows rf_sql_rows_unite(RfSqlRows *parts, guint count);
/* For rows that were multiplied: orders those that come from one row by a whole number. */
void rf_sql_rows_order_within(RfSqlRows *rows, const char *place);
/* In the exact form: an order column as an ARRAY<BIGINT>. */
const char *rf_sql_rows_order_list(const RfSqlRows *rows);

/* Formulas over the cells. Each row's errors are noted in the writer. */
RfSqlCell rf_sql_rows_formula(const RfSqlRows *rows, const RfFormula *formula);
const char *rf_sql_rows_condition(const RfSqlRows *rows, const RfFormula *formula, const char *branch);

/* ---- keys.c ---- */

/* One expression that is the same for cells that are the same key, and NULL for an empty one. */
const char *rf_sql_rows_key(const RfSqlRows *rows, RfKeyPart part);
/* Lists for GROUP BY and for ORDER BY; NULL if there are no parts. */
const char *rf_sql_rows_keys(const RfSqlRows *rows, const RfKeyPart *parts, guint count);
const char *rf_sql_rows_sort_keys(const RfSqlRows *rows, const RfKeyPart *parts, guint count);
#define RF_SQL_PARTS(array) (const RfKeyPart *)(gconstpointer)(array)->data, (array)->len

/* `function` OVER a window. `partition` and `order` may be NULL. */
const char *rf_sql_over(RfSqlWriter *writer, const char *function, const char *partition, const char *order);
/* The same with a name, as a condition or another window function needs it. */
const char *rf_sql_let_over(RfSqlWriter *writer, const char *function, const char *partition,
                            const char *order, const char *hint);
/* Each row's number, from 1, in their order or by a column that holds RF_SQL_DRAW. The rows are only columns,
 * and may be given more to be from. */
const char *rf_sql_rows_number(RfSqlRows *rows, const char *draw);
/* For Spark: what RF_SQL_DRAW holds. `number` counts the rows from 1. */
const char *rf_sql_draw(RfSqlWriter *writer, guint64 start, const char *number);
