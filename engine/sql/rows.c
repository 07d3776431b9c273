#include "sql/rows.h"

/* In the plain form, a union numbers the rows of each part from a multiple of this. */
#define PART_SIZE G_GINT64_CONSTANT(1000000000000)

static RfSqlRows rows_over(RfSqlWriter *writer, const RfSqlRelation *relation, guint n_cells)
{
    RfSqlRows rows = {writer,
                      relation->name,
                      .order = RF_SQL_ORDER,
                      .origin = relation->has_origin ? RF_SQL_ORIGIN : NULL,
                      .draw = relation->has_draw ? RF_SQL_DRAW : NULL,
                      .order_is_list = relation->order_is_list,
                      .sorted = relation->sorted,
                      .given = {relation->name, NULL, relation->cells, n_cells}};
    for (guint i = 0; i < n_cells; i++)
        rf_sql_rows_add(&rows, relation->cells[i],
                        relation->schema ? rf_schema_field(relation->schema, i)->name : NULL);
    return rows;
}

RfSqlRows rf_sql_rows_of(RfSqlWriter *writer, const RfSqlRelation *relation)
{
    return rows_over(writer, relation, rf_schema_length(relation->schema));
}

RfSqlRows rf_sql_rows_emptied(const RfSqlRows *rows)
{
    RfSqlRows emptied = *rows;
    emptied.n_cells = emptied.room = 0;
    return emptied;
}

RfSqlRows rf_sql_rows_copy(const RfSqlRows *rows)
{
    RfSqlRows copy = rf_sql_rows_emptied(rows);
    for (guint i = 0; i < rows->n_cells; i++)
        rf_sql_rows_add(&copy, rows->cells[i], rows->names[i]);
    return copy;
}

guint rf_sql_rows_add(RfSqlRows *rows, RfSqlCell cell, const char *name)
{
    if (rows->n_cells == rows->room) {
        rows->room = 2 * rows->room + 8;
        RfSqlCell *cells = RF_SQL_NEW(rows->writer, RfSqlCell, rows->room);
        const char **names = RF_SQL_NEW(rows->writer, const char *, rows->room);
        for (guint i = 0; i < rows->n_cells; i++) {
            cells[i] = rows->cells[i];
            names[i] = rows->names[i];
        }
        rows->cells = cells;
        rows->names = names;
    }
    rows->cells[rows->n_cells] = cell;
    rows->names[rows->n_cells] = name;
    return rows->n_cells++;
}

RfSqlRows rf_sql_rows_where(const RfSqlRows *rows, const char *condition)
{
    RfSqlRows narrowed = rf_sql_rows_copy(rows);
    narrowed.where = rf_sql_and(rows->writer, rows->where, condition);
    return narrowed;
}

RfSqlRows rf_sql_rows_alias(const RfSqlRows *rows, const char *alias)
{
    RfSqlWriter *writer = rows->writer;
    RfSqlRows aliased = rf_sql_rows_copy(rows);
    aliased.from = rows->given.query ? rf_sql_subquery(writer, rows->given.query, alias)
                                     : RF_SQL(writer, "$1 AS $2", rows->from, alias);
    for (guint i = 0; i < rows->n_cells; i++)
        aliased.cells[i] = rf_sql_map(writer, rows->cells[i], "$2.$1", alias);
    aliased.order = RF_SQL(writer, "$1.$2", alias, rows->order);
    aliased.origin = rows->origin ? RF_SQL(writer, "$1.$2", alias, rows->origin) : NULL;
    aliased.draw = NULL;
    return aliased;
}

static gboolean is_reserved(const RfSqlDialect *dialect, const char *name)
{
    /* SQLite renames such a column of a subquery, and spark-sql expands such a name. */
    if (dialect == &rf_sql_sqlite &&
        (!g_ascii_strcasecmp(name, "true") || !g_ascii_strcasecmp(name, "false")))
        return TRUE;
    if (dialect == &rf_sql_spark && strstr(name, "${"))
        return TRUE;
    return *name == '_' && g_regex_match_simple("^_(c?\\d|(row|place|part)$)", name, G_REGEX_CASELESS, 0);
}

static void check_names(const RfSqlRows *rows)
{
    const RfSqlDialect *dialect = rows->writer->dialect;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < rows->n_cells; i++) {
        const char *name = rows->names[i];
        const char *fault = NULL;
        if (!name)
            continue;
        if (dialect->names_ignore_case && !g_hash_table_add(seen, g_ascii_strdown(name, -1)))
            fault = "differs from another only in case";
        else if (dialect->longest_name && strlen(name) > dialect->longest_name)
            fault = "is too long";
        else if (is_reserved(dialect, name))
            fault = "has a meaning of its own in the query";
        if (fault)
            rf_sql_refuse(rows->writer, "the column name “%s”, which %s", name, fault);
    }
}

static RfSqlCell *name_cells(const RfSqlRows *rows)
{
    RfSqlWriter *writer = rows->writer;
    RfSqlCell *columns = RF_SQL_NEW(writer, RfSqlCell, rows->n_cells);
    if (!writer->dialect->exact)
        check_names(rows);
    for (guint i = 0; i < rows->n_cells; i++) {
        columns[i] = rows->cells[i];
        columns[i].text = columns[i].text ? RF_SQL_PRINT(writer, "w%u", i) : NULL;
        if (writer->dialect->exact || !rows->names[i])
            columns[i].value = RF_SQL_PRINT(writer, "%sc%u", writer->dialect->exact ? "" : "_", i);
        else
            columns[i].value = rf_sql_keep(writer, rf_sql_name(writer->dialect, rows->names[i]));
    }
    return columns;
}

static const char *write_item(RfSqlWriter *writer, const char *sql, const char *name)
{
    gboolean named = g_str_equal(sql, name) || (sql[0] && sql[1] == '.' && g_str_equal(sql + 2, name));
    return named ? sql : RF_SQL(writer, "$1 AS $2", rf_sql_bare(writer, sql), name);
}

/* Whether the rows start with all that they are from, as it is. */
static gboolean keeps_given(const RfSqlRows *rows, const RfSqlCell *columns)
{
    gboolean keeps = !rows->writer->dialect->exact && rows->from == rows->given.from &&
                     rows->n_cells >= rows->given.n_cells && g_str_equal(rows->order, RF_SQL_ORDER);
    for (guint i = 0; keeps && i < rows->given.n_cells; i++)
        keeps = g_str_equal(rows->cells[i].value, rows->given.cells[i].value) &&
                g_str_equal(columns[i].value, rows->given.cells[i].value);
    return keeps;
}

static const char *write_select(const RfSqlRows *rows, const RfSqlCell *columns, gboolean star)
{
    RfSqlWriter *writer = rows->writer;
    GPtrArray *items = rf_sql_list(writer);
    rf_sql_add(items, star ? "*" : rows->n_cells ? NULL : "0 AS _c0");
    for (guint i = star ? rows->given.n_cells : 0; i < rows->n_cells; i++) {
        rf_sql_add(items, write_item(writer, rows->cells[i].value, columns[i].value));
        if (columns[i].text)
            rf_sql_add(items, write_item(writer, rows->cells[i].text, columns[i].text));
    }
    rf_sql_add(items, rows->origin ? write_item(writer, rows->origin, RF_SQL_ORIGIN) : NULL);
    rf_sql_add(items, rows->draw ? write_item(writer, rows->draw, RF_SQL_DRAW) : NULL);
    const char *list = rf_sql_join(writer, items, "," RF_SQL_LINE);
    if (!star)
        list = RF_SQL(writer, "$1" RF_SQL_ORDERED "," RF_SQL_LINE "$2" RF_SQL_ORDERED_END, list,
                      write_item(writer, rows->order, RF_SQL_ORDER));

    GPtrArray *clauses = rf_sql_list(writer);
    rf_sql_add(clauses, rows->where ? RF_SQL(writer, "WHERE $1", rf_sql_bare(writer, rows->where)) : NULL);
    rf_sql_add(clauses, rows->tail);
    return rf_sql_select(writer, list, rows->from,
                         clauses->len ? rf_sql_join(writer, clauses, RF_SQL_LINE) : NULL);
}

const char *rf_sql_rows_query(const RfSqlRows *rows, RfSqlRelation *relation)
{
    const RfSqlCell *columns = name_cells(rows);
    *relation = (RfSqlRelation){.cells = columns,
                                .order_is_list = rows->order_is_list,
                                .has_origin = rows->origin != NULL,
                                .has_draw = rows->draw != NULL,
                                .sorted = rows->sorted};
    if (!keeps_given(rows, columns))
        return write_select(rows, columns, FALSE);
    if (rows->given.query && rows->n_cells == rows->given.n_cells && !rows->where && !rows->tail)
        return rows->given.query;
    /* A star would also take in the named expressions of a subquery. */
    const char *starred = write_select(rows, columns, TRUE);
    return strstr(starred, "FROM (") ? write_select(rows, columns, FALSE) : starred;
}

static RfSqlRows rows_of_query(const RfSqlRows *like, const char *query, RfSqlRelation *relation)
{
    relation->name = rf_sql_subquery(like->writer, query, "t");
    RfSqlRows rows = rows_over(like->writer, relation, like->n_cells);
    for (guint i = 0; i < like->n_cells; i++)
        rows.names[i] = like->names[i];
    rows.given.query = query;
    return rows;
}

RfSqlRows rf_sql_rows_stage(const RfSqlRows *rows)
{
    RfSqlRelation relation = {0};
    const char *query = rf_sql_rows_query(rows, &relation);
    return rows_of_query(rows, query, &relation);
}

RfSqlRows rf_sql_rows_sort(const RfSqlRows *rows, const char *keys)
{
    RfSqlWriter *writer = rows->writer;
    RfSqlRows sorted = rf_sql_rows_copy(rows);
    keys = RF_SQL(writer, "$1, $2", keys, rows->order);
    sorted.sorted = TRUE;
    if (!writer->dialect->exact) {
        sorted.order = rf_sql_over(writer, "row_number()", NULL, keys);
        return sorted;
    }
    /* Unlike row_number(), this lets every executor sort a range of the rows. */
    sorted.tail = RF_SQL(writer, "ORDER BY $1", keys);
    sorted = rf_sql_rows_stage(&sorted);
    sorted.order = "monotonically_increasing_id()";
    sorted.order_is_list = FALSE;
    return rf_sql_rows_stage(&sorted);
}

const char *rf_sql_rows_order_list(const RfSqlRows *rows)
{
    return rows->order_is_list ? rows->order : RF_SQL(rows->writer, "array($1)", rows->order);
}

void rf_sql_rows_order_within(RfSqlRows *rows, const char *place)
{
    RfSqlWriter *writer = rows->writer;
    if (!writer->dialect->exact) {
        rows->order = rf_sql_over(writer, "row_number()", NULL, RF_SQL(writer, "$1, $2", rows->order, place));
        return;
    }
    rows->order = RF_SQL(writer, "concat($1, array(CAST(coalesce($2, 0) AS BIGINT)))",
                         rf_sql_rows_order_list(rows), place);
    rows->order_is_list = TRUE;
}

static void unify_columns(RfSqlRows *parts, guint count)
{
    RfSqlCell *cells = RF_SQL_NEW(parts->writer, RfSqlCell, count);
    for (guint column = 0; column < parts->n_cells; column++) {
        for (guint i = 0; i < count; i++)
            cells[i] = parts[i].cells[column];
        rf_sql_unify(parts->writer, cells, count);
        for (guint i = 0; i < count; i++)
            parts[i].cells[column] = cells[i];
    }
}

RfSqlRows rf_sql_rows_unite(RfSqlRows *parts, guint count)
{
    g_assert(count > 0);
    RfSqlWriter *writer = parts->writer;
    if (count == 1)
        return parts[0];
    unify_columns(parts, count);
    gboolean has_origin = FALSE;
    gboolean sorted = FALSE;
    for (guint i = 0; i < count; i++) {
        has_origin |= parts[i].origin != NULL;
        sorted |= parts[i].sorted;
    }
    GPtrArray *queries = rf_sql_list(writer);
    RfSqlRelation relation = {0};
    for (guint i = 0; i < count; i++) {
        RfSqlRows part = parts[i];
        if (writer->dialect->exact)
            part.order = RF_SQL(writer, "concat(array($1L), $2)", rf_sql_integer(writer, i),
                                rf_sql_rows_order_list(&part));
        else
            part.order = RF_SQL(writer, "$1 + $2", rf_sql_integer(writer, i * PART_SIZE),
                                rf_sql_over(writer, "row_number()", NULL, part.order));
        part.order_is_list = writer->dialect->exact;
        part.origin = has_origin && !part.origin ? "CAST(NULL AS STRING)" : part.origin;
        part.draw = NULL;
        part.sorted = sorted;
        rf_sql_add(queries, rf_sql_rows_query(&part, &relation));
    }
    return rows_of_query(&parts[count - 1], rf_sql_join(writer, queries, RF_SQL_LINE "UNION ALL" RF_SQL_LINE),
                         &relation);
}

RfSqlCell rf_sql_rows_formula(const RfSqlRows *rows, const RfFormula *formula)
{
    rows->writer->from = rows->from;
    return rf_sql_formula(rows->writer, formula, (RfSqlCells){rows->cells});
}

const char *rf_sql_rows_condition(const RfSqlRows *rows, const RfFormula *formula, const char *branch)
{
    rows->writer->from = rows->from;
    return rf_sql_condition(rows->writer, formula, (RfSqlCells){rows->cells}, branch);
}
