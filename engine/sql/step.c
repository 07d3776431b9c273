#include "sql/step.h"

RfSqlStep *rf_sql_step_new(const RfSqlDialect *dialect, RfOperator *op, const char *described)
{
    RfSqlStep *self = g_new0(RfSqlStep, 1);
    rf_sql_writer_init(&self->writer, dialect);
    self->writer.raises = !dialect->exact && op->on_error == RF_ON_ERROR_STOP;
    self->op = rf_ref(op);
    self->described = described;
    self->inputs = RF_SQL_NEW(&self->writer, const RfSqlRelation *, op->n_inputs);
    self->ports = RF_SQL_NEW(&self->writer, RfSqlPort, op->n_ports);
    self->checks = rf_sql_list(&self->writer);
    self->rejected = g_array_new(FALSE, FALSE, sizeof(RfSqlRows));
    return self;
}

void rf_sql_step_free(RfSqlStep *self)
{
    if (!self)
        return;
    for (guint port = 0; port < self->op->n_ports; port++)
        rf_unref(self->ports[port].relation.schema);
    g_array_unref(self->rejected);
    rf_unref(self->op);
    rf_sql_writer_clear(&self->writer);
    g_free(self);
}

RfSqlRows rf_sql_input(RfSqlStep *self, guint input)
{
    self->writer.from = self->inputs[input]->name;
    return rf_sql_rows_of(&self->writer, self->inputs[input]);
}

void rf_sql_emit_as(RfSqlStep *self, guint port, const RfSqlRows *rows, RfSchema *schema)
{
    RfSqlRows named = rf_sql_rows_emptied(rows);
    for (guint i = 0; i < rf_schema_length(schema); i++) {
        g_assert(i < rows->n_cells);
        rf_sql_rows_add(&named, rows->cells[i], rf_schema_field(schema, i)->name);
    }
    RfSqlPort *emitted = &self->ports[port];
    emitted->query = rf_sql_rows_query(&named, &emitted->relation);
    emitted->relation.schema = rf_ref(schema);
}

void rf_sql_emit(RfSqlStep *self, guint port, const RfSqlRows *rows)
{
    rf_sql_emit_as(self, port, rows, self->op->schemas[port]);
}

static void add_rejected(RfSqlStep *self, const RfSqlRows *rows, const char *condition, const char *message)
{
    RfSqlRows rejected = rf_sql_rows_where(rows, condition);
    rf_sql_rows_add(&rejected, rf_sql_of(RF_TYPE_TEXT, message), NULL);
    for (guint i = 0; i < rejected.n_cells; i++)
        rejected.names[i] = rf_schema_field(self->op->schemas[RF_PORT_ERRORS], i)->name;
    g_array_append_val(self->rejected, rejected);
}

const char *rf_sql_settle(RfSqlStep *self, const RfSqlRows *rejected)
{
    RfSqlWriter *writer = &self->writer;
    const char *error = rf_sql_share(writer, rf_sql_coalesce(writer, writer->row_errors));
    g_ptr_array_set_size(writer->row_errors, 0);
    if (!error)
        return NULL;
    const char *failed = RF_SQL(writer, "$1 IS NOT NULL", error);
    const char *located =
        rejected->origin ? RF_SQL(writer, "concat_ws(': ', $1, $2)", rejected->origin, error) : error;
    if (writer->dialect->exact) {
        const char *items =
            RF_SQL(writer, "concat(array($1L), $2) AS place, $3 AS message",
                   rf_sql_integer(writer, self->checks->len), rf_sql_rows_order_list(rejected), located);
        rf_sql_add(self->checks,
                   rf_sql_select(writer, items, rejected->from,
                                 RF_SQL(writer, "WHERE $1", rf_sql_and(writer, rejected->where, failed))));
    }
    if (self->op->on_error != RF_ON_ERROR_REJECT)
        return NULL;
    add_rejected(self, rejected, failed,
                 RF_SQL(writer, "($1 || $2)",
                        rf_sql_text(writer, RF_SQL_PRINT(writer, "Step %s: ", self->described)), located));
    return RF_SQL(writer, "$1 IS NULL", error);
}

void rf_sql_emit_settled(RfSqlStep *self, const RfSqlRows *rows)
{
    RfSqlRows input = rf_sql_input(self, 0);
    input.from = rows->from;
    RfSqlRows kept = rf_sql_rows_where(rows, rf_sql_settle(self, &input));
    rf_sql_emit(self, RF_PORT_MAIN, &kept);
}

const char *rf_sql_step_finish(RfSqlStep *self)
{
    RfSqlWriter *writer = &self->writer;
    if (self->op->on_error == RF_ON_ERROR_REJECT && self->op->n_inputs) {
        RfSqlRows input = rf_sql_input(self, 0);
        if (!self->rejected->len)
            add_rejected(self, &input, "false", rf_sql_empty(writer, RF_TYPE_TEXT).value);
        RfSqlRows all = rf_sql_rows_unite(&g_array_index(self->rejected, RfSqlRows, 0), self->rejected->len);
        rf_sql_emit(self, RF_PORT_ERRORS, &all);
    }
    if (!self->checks->len)
        return NULL;
    const char *query =
        RF_SQL(writer, "SELECT count(*) AS n, min_by(message, place) AS message FROM ($1) AS t",
               rf_sql_join(writer, self->checks, " UNION ALL "));
    return rf_sql_keep(writer, rf_sql_lay_out(query, NULL, TRUE));
}

void rf_sql_translate_passing(RfOperator *op, RfSqlStep *sql)
{
    RfSqlRows rows = rf_sql_input(sql, 0);
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

void rf_sql_emit_table(RfSqlStep *self, const char *table, RfSchema *schema, const char *order,
                       gboolean collated)
{
    RfSqlWriter *writer = &self->writer;
    /* Spark has no row_number() without an order. */
    RfSqlRows rows = {writer, table,
                      .order = rf_sql_is_spark(writer->dialect)
                                   ? "monotonically_increasing_id()"
                                   : rf_sql_over(writer, "row_number()", NULL, order)};
    for (guint i = 0; i < rf_schema_length(schema); i++) {
        const RfField *field = rf_schema_field(schema, i);
        const char *column = rf_sql_keep(writer, rf_sql_name(writer->dialect, field->name));
        /* Under NOCASE, SQLite would take a and A for one value in every later step. */
        if (collated && field->type == RF_TYPE_TEXT && writer->dialect == &rf_sql_sqlite)
            column = RF_SQL_FORM(writer, "ordered", column);
        rf_sql_rows_add(&rows, rf_sql_of(field->type, column), NULL);
    }
    rf_sql_emit_as(self, RF_PORT_MAIN, &rows, schema);
}
