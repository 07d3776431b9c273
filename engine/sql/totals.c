#include "sql/totals.h"

enum {
    /* Spark gives a sum this many more digits than its terms. */
    SUM_DIGITS = 10,
    COUNT_DIGITS = 13,
};

#define WHOLE_FRAME " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"

static const char *windowed(const RfSqlTotals *self, const char *function, const char *order)
{
    RfSqlWriter *writer = self->rows->writer;
    const char *sql = rf_sql_over(writer, function, self->keys, order);
    /* Only where it rejects rows, or in the exact form, does a result get into a condition. */
    return writer->raises ? sql : rf_sql_let(writer, sql, NULL);
}

static const char *aggregate(RfSqlTotals *self, const char *sql)
{
    RfSqlWriter *writer = self->rows->writer;
    if (self->way != RF_SQL_GROUPED)
        return self->way == RF_SQL_WINDOWED ? windowed(self, sql, NULL) : sql;
    if (!self->items)
        self->items = rf_sql_list(writer);
    guint index = self->items->len;
    if (!g_ptr_array_find_with_equal_func(self->items, sql, g_str_equal, &index))
        rf_sql_add(self->items, sql);
    return RF_SQL_PRINT(writer, "_c%u_total", index);
}

#define AGGREGATE(self, ...) aggregate(self, RF_SQL((self)->rows->writer, __VA_ARGS__))

/* For ORDER BY: the order of the rows within a group. */
static const char *row_order(const RfSqlTotals *self)
{
    return self->order ? RF_SQL(self->rows->writer, "$1, $2", self->order, self->rows->order)
                       : self->rows->order;
}

/* The same as one ascending expression. */
static const char *row_place(const RfSqlTotals *self)
{
    return self->order
               ? rf_sql_let_over(self->rows->writer, "row_number()", self->keys, row_order(self), "place")
               : self->rows->order;
}

static const char *extreme_value(RfSqlTotals *self, const char *name, RfSqlCell cell)
{
    RfSqlWriter *writer = self->rows->writer;
    if (cell.type == RF_TYPE_BOOLEAN)
        return aggregate(self, RF_SQL_FORM(writer, RF_SQL(writer, "$1 boolean", name), cell.value));
    return AGGREGATE(self, "$1($2)", name, cell.value);
}

RfSqlCell rf_sql_total_only(RfSqlTotals *self, RfSqlCell cell)
{
    cell.value = extreme_value(self, "max", cell);
    cell.text = cell.text ? AGGREGATE(self, "max($1)", cell.text) : NULL;
    return cell;
}

static RfSqlCell pick(RfSqlTotals *self, RfSqlCell cell, const char *keys, gboolean last)
{
    RfSqlWriter *writer = self->rows->writer;
    const char *presence = rf_sql_presence(writer, cell);
    if (rf_sql_find_form(writer->dialect, "first", 2)) {
        const char *place = RF_SQL(writer, "CASE WHEN $1 IS NOT NULL THEN struct($2) END", presence, keys);
        const char *form = last ? "last" : "first";
        cell.value = aggregate(self, RF_SQL_FORM(writer, form, cell.value, place));
        cell.text = cell.text ? aggregate(self, RF_SQL_FORM(writer, form, cell.text, place)) : NULL;
        return cell;
    }
    const char *order = RF_SQL(writer, last ? "$1 IS NULL, $2 DESC" : "$1 IS NULL, $2", presence, keys);
    const char *place = rf_sql_let_over(writer, "row_number()", self->keys, order, "place");
    return rf_sql_total_only(self, rf_sql_map(writer, cell, "CASE WHEN $2 = 1 THEN $1 END", place));
}

RfSqlCell rf_sql_total_first(RfSqlTotals *self, RfSqlCell cell, const char *keys)
{
    return pick(self, cell, keys, FALSE);
}

RfSqlCell rf_sql_total_key(RfSqlTotals *self, RfSqlCell key)
{
    if (key.text)
        return pick(self, key, self->rows->order, FALSE);
    key.value = aggregate(self, rf_sql_nulled(self->rows->writer, key));
    return key;
}

static RfSqlCell extreme(RfSqlTotals *self, RfSqlCell cell, gboolean largest)
{
    RfSqlWriter *writer = self->rows->writer;
    if (rf_sql_valued(writer, cell).text) {
        /* Of equal values, the earliest spelling. */
        const char *place = row_place(self);
        if (largest)
            place = RF_SQL(
                writer, self->rows->order_is_list && !self->order ? "transform($1, p -> -p)" : "-$1", place);
        return pick(self, cell, RF_SQL(writer, "$1, $2", cell.value, place), largest);
    }
    if (cell.type == RF_TYPE_TEXT)
        cell.value = RF_SQL_FORM(writer, "ordered", rf_sql_nulled(writer, cell));
    cell.value = extreme_value(self, largest ? "max" : "min", cell);
    return cell;
}

static RfSqlCell count_distinct(RfSqlTotals *self, RfSqlCell cell)
{
    RfSqlWriter *writer = self->rows->writer;
    const char *key = rf_sql_key(writer, cell);
    if (self->way != RF_SQL_WINDOWED)
        return rf_sql_count(writer, AGGREGATE(self, "count(DISTINCT $1)", key), COUNT_DIGITS);
    const char *rank =
        rf_sql_let_over(writer, "dense_rank()", self->keys, RF_SQL(writer, "$1 NULLS LAST", key), "rank");
    return rf_sql_count(writer, AGGREGATE(self, "max(CASE WHEN $1 IS NULL THEN 0 ELSE $2 END)", key, rank),
                        COUNT_DIGITS);
}

/* `frame` is NULL for the whole group. */
static const char *total_in(RfSqlTotals *self, const char *frame, const char *sql)
{
    return frame ? windowed(self, sql, frame) : aggregate(self, sql);
}

static RfSqlCell exact_sum(RfSqlTotals *self, RfSqlCell terms, const char *frame)
{
    RfSqlWriter *writer = self->rows->writer;
    rf_sql_differ(writer, rf_sql_find_form(writer->dialect, "+", 2)->difference);
    RfSqlCell sum = {RF_TYPE_NUMBER, total_in(self, frame, RF_SQL(writer, "sum($1)", terms.value))};
    if (writer->dialect->exact) {
        sum.digits = MIN(terms.digits + SUM_DIGITS, RF_SQL_PRECISION - terms.scale);
        sum.scale = terms.scale;
    }
    return sum;
}

static RfSqlCell sum(RfSqlTotals *self, RfSqlCell terms, const char *frame)
{
    RfSqlWriter *writer = self->rows->writer;
    RfSqlCell total = exact_sum(self, terms, frame);
    if (!writer->dialect->exact)
        return total;
    total = rf_sql_result(
        writer, total,
        terms.text ? total_in(self, frame, RF_SQL(writer, "max($1)", rf_sql_places(writer, terms))) : NULL);
    total.inexact = terms.inexact;
    return total;
}

static RfSqlCell mean(RfSqlTotals *self, RfSqlCell terms)
{
    RfSqlWriter *writer = self->rows->writer;
    if (!writer->dialect->exact)
        return rf_sql_of(RF_TYPE_NUMBER, aggregate(self, RF_SQL_FORM(writer, "avg", terms.value)));
    const char *count = RF_SQL(writer, "nullif($1, 0)", AGGREGATE(self, "count($1)", terms.value));
    return rf_sql_divide(writer, exact_sum(self, terms, NULL), rf_sql_count(writer, count, COUNT_DIGITS));
}

static RfSqlCell median(RfSqlTotals *self, RfSqlCell cell)
{
    RfSqlWriter *writer = self->rows->writer;
    const char *order = RF_SQL(writer, writer->dialect->exact ? "$1 NULLS LAST, $2" : "$1 NULLS LAST",
                               cell.value, row_order(self));
    const char *is_middle =
        RF_SQL(writer, "2 * CAST($1 AS BIGINT) BETWEEN $2 AND $2 + 2",
               rf_sql_let_over(writer, "row_number()", self->keys, order, "place"),
               rf_sql_let_over(writer, RF_SQL(writer, "count($1)", cell.value), self->keys, NULL, "count"));
    RfSqlCell middle = rf_sql_map(writer, cell, "CASE WHEN $2 THEN $1 END", is_middle);
    if (!writer->dialect->exact)
        return mean(self, middle);
    const char *conditions[] = {RF_SQL(writer, "$1 = 1", AGGREGATE(self, "count($1)", middle.value)), NULL};
    RfSqlCell cells[] = {rf_sql_total_only(self, middle), mean(self, middle)};
    return rf_sql_choose(writer, conditions, cells, G_N_ELEMENTS(cells));
}

static RfSqlCell deviation(RfSqlTotals *self, RfSqlCell cell)
{
    RfSqlWriter *writer = self->rows->writer;
    if (!rf_sql_find_form(writer->dialect, "stddev", 1)) {
        const char *centre =
            rf_sql_let_over(writer, RF_SQL(writer, "avg($1)", cell.value), self->keys, NULL, "mean");
        return rf_sql_of(RF_TYPE_NUMBER,
                         RF_SQL_FORM(writer, "sqrt",
                                     RF_SQL(writer, "$1 / nullif($2 - 1, 0)",
                                            AGGREGATE(self, "sum(power($1 - $2, 2))", cell.value, centre),
                                            AGGREGATE(self, "count($1)", cell.value))));
    }
    /* Floats would lose the digits in which large numbers that are close together differ. */
    if (writer->dialect->exact && cell.digits + cell.scale > 9)
        cell.value =
            RF_SQL(writer, "$1 - $2", cell.value,
                   rf_sql_let_over(writer, RF_SQL(writer, "min($1)", cell.value), self->keys, NULL, NULL));
    return rf_sql_from_float(writer, aggregate(self, RF_SQL_FORM(writer, "stddev", cell.value)));
}

static const char *join_texts(RfSqlTotals *self, RfSqlCell cell, const char *separator)
{
    RfSqlWriter *writer = self->rows->writer;
    const char *text = rf_sql_nulled(writer, cell);
    if (rf_sql_find_form(writer->dialect, "string_agg of list", 2))
        return RF_SQL_FORM(
            writer, "string_agg of list",
            AGGREGATE(self, "collect_list(struct($1 AS place, $2 AS text))", row_place(self), text),
            separator);
    if (self->way != RF_SQL_WINDOWED && rf_sql_find_form(writer->dialect, "string_agg", 3))
        return aggregate(self, RF_SQL_FORM(writer, "string_agg", text, separator, row_order(self)));
    const char *all =
        rf_sql_let_over(writer, RF_SQL_FORM(writer, "string_agg in frame", text, separator), self->keys,
                        RF_SQL(writer, "$1" WHOLE_FRAME, row_order(self)), "joined");
    return self->way == RF_SQL_WINDOWED ? all : AGGREGATE(self, "max($1)", all);
}

static RfSqlCell neighbour(RfSqlTotals *self, const RfCall *call, RfSqlCell cell)
{
    RfSqlWriter *writer = self->rows->writer;
    const char *offset = rf_sql_integer(writer, (gint64)MIN(call->offset, G_MAXINT32));
    if (!call->offset)
        return cell;
    cell = rf_sql_map(writer, cell, call->kind == RF_CALL_LAG ? "lag($1, $2)" : "lead($1, $2)", offset);
    cell.value = windowed(self, cell.value, row_order(self));
    cell.text = cell.text ? windowed(self, cell.text, row_order(self)) : NULL;
    return cell;
}

RfSqlCell rf_sql_total(RfSqlTotals *self, const RfCall *call, RfSqlCell argument)
{
    RfSqlWriter *writer = self->rows->writer;
    switch (call->kind) {
    case RF_CALL_COUNT_ROWS:
        return rf_sql_count(writer, aggregate(self, "count(*)"), COUNT_DIGITS);
    case RF_CALL_COUNT:
        return rf_sql_count(writer, AGGREGATE(self, "count($1)", rf_sql_presence(writer, argument)),
                            COUNT_DIGITS);
    case RF_CALL_COUNT_DISTINCT:
        return count_distinct(self, argument);
    case RF_CALL_SUM:
        return sum(self, rf_sql_valued(writer, argument), NULL);
    case RF_CALL_AVG:
        return mean(self, rf_sql_valued(writer, argument));
    case RF_CALL_MIN:
    case RF_CALL_MAX:
        return extreme(self, argument, call->kind == RF_CALL_MAX);
    case RF_CALL_MEDIAN:
        return median(self, rf_sql_valued(writer, argument));
    case RF_CALL_STDDEV:
        return deviation(self, rf_sql_valued(writer, argument));
    case RF_CALL_FIRST:
    case RF_CALL_LAST:
        return pick(self, argument, row_place(self), call->kind == RF_CALL_LAST);
    case RF_CALL_STRING_AGG:
        return rf_sql_of(RF_TYPE_TEXT, join_texts(self, argument, rf_sql_text(writer, call->separator)));
    case RF_CALL_ROW_NUMBER:
        return rf_sql_count(writer, windowed(self, "row_number()", row_order(self)), COUNT_DIGITS);
    case RF_CALL_RANK:
    case RF_CALL_DENSE_RANK:
        return rf_sql_count(
            writer,
            self->order ? windowed(self, call->kind == RF_CALL_RANK ? "rank()" : "dense_rank()", self->order)
                        : "1",
            COUNT_DIGITS);
    case RF_CALL_LAG:
    case RF_CALL_LEAD:
        return neighbour(self, call, argument);
    default:
        return sum(self, rf_sql_valued(writer, argument),
                   RF_SQL(writer, "$1 ROWS UNBOUNDED PRECEDING", row_order(self)));
    }
}

RfSqlRows rf_sql_totals_rows(RfSqlTotals *self)
{
    RfSqlWriter *writer = self->rows->writer;
    RfSqlRows groups = rf_sql_rows_emptied(self->rows);
    groups.origin = groups.draw = NULL;
    groups.order_is_list &= self->keys != NULL;
    groups.sorted &= self->keys != NULL;
    groups.order = self->keys ? RF_SQL(writer, "min($1)", self->rows->order) : "count(*)";
    groups.tail = self->keys ? RF_SQL(writer, "GROUP BY $1", self->keys) : NULL;
    if (self->way == RF_SQL_IN_PLACE)
        return groups;

    GPtrArray *items = rf_sql_list(writer);
    for (guint i = 0; self->items && i < self->items->len; i++)
        rf_sql_add(items, RF_SQL_PRINT(writer, "%s AS _c%u_total", (const char *)self->items->pdata[i], i));
    /* Without keys, any aggregate makes it one row. */
    if (!items->len)
        rf_sql_add(items, "count(*) AS _c0_total");
    const char *list =
        RF_SQL(writer, "$1" RF_SQL_ORDERED "," RF_SQL_LINE "$2 AS " RF_SQL_ORDER RF_SQL_ORDERED_END,
               rf_sql_join(writer, items, "," RF_SQL_LINE), groups.order);
    GPtrArray *clauses = rf_sql_list(writer);
    rf_sql_add(clauses, groups.where ? RF_SQL(writer, "WHERE $1", groups.where) : NULL);
    rf_sql_add(clauses, groups.tail);
    groups.from =
        rf_sql_subquery(writer,
                        rf_sql_select(writer, list, groups.from,
                                      clauses->len ? rf_sql_join(writer, clauses, RF_SQL_LINE) : NULL),
                        "t");
    groups.order = RF_SQL_ORDER;
    groups.where = groups.tail = NULL;
    return groups;
}
