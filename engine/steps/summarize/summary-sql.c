#include "sql/totals.h"
#include "steps/summarize/summary-private.h"

/* The rows that are not rejected, with a further cell for the argument of each call. */
static RfSqlRows add_arguments(const RfSummary *self, RfSqlStep *sql)
{
    RfSqlRows input = rf_sql_input(sql, 0);
    RfSqlRows rows = rf_sql_rows_copy(&input);
    for (guint i = 0; i < self->scope.calls->len; i++) {
        const RfCall *call = self->scope.calls->pdata[i];
        rf_sql_rows_add(&rows,
                        call->argument ? rf_sql_rows_formula(&input, call->argument)
                                       : rf_sql_empty(&sql->writer, RF_TYPE_TEXT),
                        NULL);
    }
    rows.where = rf_sql_settle(sql, &input);
    /* Windows would still see the rejected rows. */
    return rows.where ? rf_sql_rows_stage(&rows) : rows;
}

static RfSqlTotals plan_totals(const RfSummary *self, RfSqlStep *sql, const RfSqlRows *rows,
                               const GArray *keys, guint n_partition)
{
    if (keys) {
        const RfKeyPart *parts = (const RfKeyPart *)(gconstpointer)keys->data;
        return (RfSqlTotals){rows, RF_SQL_WINDOWED, rf_sql_rows_keys(rows, parts, n_partition),
                             n_partition < keys->len
                                 ? rf_sql_rows_sort_keys(rows, parts + n_partition, keys->len - n_partition)
                                 : NULL};
    }
    RfKeyPart *parts = RF_SQL_NEW(&sql->writer, RfKeyPart, self->n_base);
    for (guint i = 0; i < self->n_base; i++)
        parts[i].column = input_column(self, i);
    gboolean in_place = !sql->writer.dialect->exact && sql->op->on_error != RF_ON_ERROR_REJECT &&
                        (self->n_base || self->scope.calls->len);
    return (RfSqlTotals){rows, in_place ? RF_SQL_IN_PLACE : RF_SQL_GROUPED,
                         rf_sql_rows_keys(rows, parts, self->n_base)};
}

/* As rf_summary_settle_groups(). */
static const char *settle_groups(const RfSummary *self, RfSqlStep *sql, const RfSqlRows *groups)
{
    RfSqlWriter *writer = &sql->writer;
    const RfSchema *schema = self->scope.row_schema;
    RfSqlRows rejected = rf_sql_rows_emptied(groups);
    for (guint i = 0; i < rf_schema_length(schema); i++)
        rf_sql_rows_add(&rejected, rf_sql_empty(writer, rf_schema_field(schema, i)->type), NULL);
    if (!writer->row_errors->len)
        return NULL;
    RfSqlMessage group = rf_sql_message(writer, "");
    rf_sql_add(group.parts, rf_sql_coalesce(writer, writer->row_errors));
    for (guint i = 0; i < self->n_base; i++) {
        g_autofree char *name = rf_text_quote(rf_text(groups->names[i]));
        rf_sql_show(writer, &group, RF_SQL_PRINT(writer, "%s %s is ", i ? " and" : ", where", name),
                    groups->cells[i]);
        rejected.cells[input_column(self, i)] = groups->cells[i];
    }
    g_ptr_array_set_size(writer->row_errors, 0);
    rf_sql_add(writer->row_errors, rf_sql_message_end(writer, &group));
    return rf_sql_settle(sql, &rejected);
}

RfSqlRows rf_summary_translate(const RfSummary *self, RfSqlStep *sql, const GArray *keys, guint n_partition,
                               gboolean in_cells)
{
    RfSqlWriter *writer = &sql->writer;
    RfSqlRows rows = add_arguments(self, sql);
    RfSqlTotals totals = plan_totals(self, sql, &rows, keys, n_partition);
    guint n_calls = self->scope.calls->len;
    RfSqlCell *cells = RF_SQL_NEW(writer, RfSqlCell, self->n_base + n_calls);
    for (guint i = 0; i < self->n_base; i++)
        cells[i] = keys ? rows.cells[i] : rf_sql_total_key(&totals, rows.cells[input_column(self, i)]);
    for (guint i = 0; i < n_calls; i++)
        cells[self->n_base + i] =
            rf_sql_total(&totals, self->scope.calls->pdata[i], rows.cells[rows.n_cells - n_calls + i]);

    RfSqlRows base = keys ? rf_sql_rows_emptied(&rows) : rf_sql_totals_rows(&totals);
    for (guint i = 0; i < self->n_base; i++)
        rf_sql_rows_add(&base, cells[i], rf_schema_field(self->scope.schema, i)->name);
    RfSqlRows results = rf_sql_rows_copy(&base);
    writer->from = base.from;
    for (guint i = 0; i < self->results->len; i++) {
        const Result *result = &g_array_index(self->results, Result, i);
        RfSqlCell cell =
            rf_sql_formula(writer, result->formula, (RfSqlCells){results.cells, cells + self->n_base});
        if (result->column == results.n_cells)
            rf_sql_rows_add(&results, cell, NULL);
        results.cells[result->column] = cell;
    }
    const char *kept = keys ? rf_sql_settle(sql, &base) : settle_groups(self, sql, &base);
    return rf_sql_rows_where(&results, in_cells ? NULL : kept);
}
