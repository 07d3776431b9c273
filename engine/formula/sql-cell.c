#include "formula/sql-terms.h"

RfSqlCell rf_sql_share_cell(RfSqlWriter *self, RfSqlCell cell)
{
    cell.value = rf_sql_share(self, cell.value);
    cell.text = rf_sql_share(self, cell.text);
    return cell;
}

RfSqlCell rf_sql_map(RfSqlWriter *self, RfSqlCell cell, const char *pattern, const char *other)
{
    cell.value = RF_SQL(self, pattern, cell.value, other);
    cell.text = cell.text ? RF_SQL(self, pattern, cell.text, other) : NULL;
    return cell;
}

RfSqlCell rf_sql_valued(RfSqlWriter *self, RfSqlCell cell)
{
    if (cell.opaque)
        rf_sql_refuse(self, "%s, which it can only pass on or use as text",
                      cell.type == RF_TYPE_NUMBER ? "numbers that together span over 38 digits"
                                                  : "datetimes with nanoseconds");
    return cell;
}

const char *rf_sql_written(RfSqlWriter *self, RfSqlCell cell)
{
    if (cell.text || cell.type == RF_TYPE_TEXT)
        return cell.text ? cell.text : cell.value;
    return RF_SQL_FORM(self, RF_SQL_PRINT(self, "%s to text", rf_type_name(cell.type)), cell.value);
}

static gboolean is_filled_literal(const char *sql)
{
    return sql[0] == '\'' && sql[1] != '\'' && strchr(sql + 1, '\'') == sql + strlen(sql) - 1;
}

const char *rf_sql_nulled(RfSqlWriter *self, RfSqlCell cell)
{
    if (cell.type != RF_TYPE_TEXT || is_filled_literal(cell.value))
        return cell.value;
    return RF_SQL(self, "nullif($1, '')", cell.value);
}

const char *rf_sql_presence(RfSqlWriter *self, RfSqlCell cell)
{
    return cell.text ? cell.text : rf_sql_nulled(self, cell);
}

const char *rf_sql_is_mismatched(RfSqlWriter *self, RfSqlCell cell)
{
    return cell.may_mismatch ? RF_SQL(self, "($1 IS NULL AND $2 IS NOT NULL)", cell.value, cell.text)
                             : "false";
}

const char *rf_sql_key(RfSqlWriter *self, RfSqlCell cell)
{
    if (!rf_sql_valued(self, cell).may_mismatch)
        return rf_sql_nulled(self, cell);
    RfSqlCell valid = rf_sql_of(cell.type, cell.value);
    valid.scale = cell.scale;
    return RF_SQL(self, "coalesce($1, concat('!', $2))",
                  cell.type == RF_TYPE_NUMBER ? rf_sql_shortest(self, valid) : rf_sql_written(self, valid),
                  cell.text);
}

static char *write_alone(const char *(*write)(RfSqlWriter *, RfSqlCell), const RfSqlCell *cell)
{
    g_auto(RfSqlWriter) writer;
    rf_sql_writer_init(&writer, &rf_sql_spark_exact);
    writer.inlines = TRUE;
    return g_strdup(write(&writer, *cell));
}

char *rf_sql_cell_written(const RfSqlCell *cell)
{
    return write_alone(rf_sql_written, cell);
}

char *rf_sql_cell_is_mismatched(const RfSqlCell *cell)
{
    return write_alone(rf_sql_is_mismatched, cell);
}

char *rf_sql_cell_is_empty(const RfSqlCell *cell)
{
    g_autofree char *presence = write_alone(rf_sql_presence, cell);
    return g_strdup_printf("(%s IS NULL)", presence);
}

char *rf_sql_cell_key(const RfSqlCell *cell)
{
    return write_alone(cell->opaque ? rf_sql_written : rf_sql_key, cell);
}

static gboolean is_null(RfSqlCell cell)
{
    return !cell.text && g_str_has_prefix(cell.value, "CAST(NULL AS ");
}

/* The least that holds them all. Its `text` only says whether they need one. */
static RfSqlCell find_common(const RfSqlCell *cells, guint count)
{
    RfSqlCell all = {cells[0].type};
    for (guint i = 0; i < count; i++) {
        all.may_mismatch |= cells[i].may_mismatch;
        all.zoned |= cells[i].zoned;
        all.opaque |= cells[i].opaque;
        all.inexact |= cells[i].inexact;
        all.digits = MAX(all.digits, cells[i].digits);
        all.scale = MAX(all.scale, cells[i].scale);
    }
    for (guint i = 0; i < count; i++)
        if (cells[i].text || (cells[i].scale != all.scale && !is_null(cells[i])))
            all.text = "";
    /* A number that is too large for what is left raises an error. */
    all.digits = MIN(all.digits, RF_SQL_PRECISION - all.scale);
    return all;
}

void rf_sql_unify(RfSqlWriter *self, RfSqlCell *cells, guint count)
{
    if (!self->dialect->exact) {
        for (guint i = 0; i < count; i++)
            cells[i].digits = 0;
        return;
    }
    RfSqlCell all = find_common(cells, count);
    for (guint i = 0; i < count; i++) {
        RfSqlCell own = cells[i];
        cells[i] = all;
        cells[i].text = all.text ? rf_sql_written(self, own) : NULL;
        cells[i].value = own.value;
        if (all.type == RF_TYPE_NUMBER && (own.digits != all.digits || own.scale != all.scale))
            cells[i].value = RF_SQL(self, "CAST($1 AS $2)", own.value, rf_sql_decimal_type(self, all));
    }
}

static const char *write_case(RfSqlWriter *self, const char *const *conditions, const RfSqlCell *cells,
                              guint count, gboolean texts)
{
    GPtrArray *clauses = rf_sql_list(self);
    for (guint i = 0; i < count; i++) {
        const char *result = rf_sql_bare(self, texts ? cells[i].text : cells[i].value);
        rf_sql_add(clauses, conditions[i] ? RF_SQL(self, "WHEN $1 THEN $2", conditions[i], result)
                                          : RF_SQL(self, "ELSE $1", result));
    }
    return RF_SQL_PRINT(self, "CASE %s END", rf_sql_join(self, clauses, " "));
}

RfSqlCell rf_sql_choose(RfSqlWriter *self, const char *const *conditions, RfSqlCell *cells, guint count)
{
    if (!conditions[0])
        return cells[0];
    count -=
        !conditions[count - 1] && (is_null(cells[count - 1]) || g_str_equal(cells[count - 1].value, "NULL"));
    rf_sql_unify(self, cells, count);
    RfSqlCell chosen = cells[0];
    chosen.value = write_case(self, conditions, cells, count, FALSE);
    chosen.text = chosen.text ? write_case(self, conditions, cells, count, TRUE) : NULL;
    return rf_sql_share_cell(self, chosen);
}

RfSqlCell rf_sql_first_filled(RfSqlWriter *self, RfSqlCell *cells, guint count)
{
    rf_sql_unify(self, cells, count);
    GPtrArray *values = rf_sql_list(self);
    GPtrArray *texts = rf_sql_list(self);
    RfSqlCell first = cells[0];
    for (guint i = 0; i < count; i++) {
        const char *value = i + 1 < count ? rf_sql_nulled(self, cells[i]) : cells[i].value;
        if (first.may_mismatch && i)
            value = RF_SQL(self, "CASE WHEN $1 IS NULL THEN $2 END", rf_sql_coalesce(self, texts), value);
        rf_sql_add(values, value);
        rf_sql_add(texts, cells[i].text);
    }
    first.value = rf_sql_coalesce(self, values);
    first.text = rf_sql_coalesce(self, texts);
    return rf_sql_share_cell(self, first);
}
