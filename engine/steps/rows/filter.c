#include "flow/binding.h"
#include "sql/step.h"
#include "steps/rows/deal.h"

enum {
    PORT_REST = RF_PORT_EXTRA
};

static void need(RfOperator *self, guint8 **inputs)
{
    rf_deal_need(self, inputs);
    rf_formula_need(self->condition, inputs[0]);
}

static gboolean push(RfOperator *self, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    guint n_rows = batch->n_rows;
    g_auto(RfRowErrors) errors = {.n_rows = n_rows};
    g_autoptr(RfColumn) truth = rf_formula_evaluate(self->condition, batch, NULL, &errors);

    g_autofree guint32 *ports = g_new(guint32, n_rows);
    const gint64 *values = truth->values;
    guint32 removes = self->condition_removes;
    for (guint row = 0; row < n_rows; row++)
        ports[row] = (guint32)values[row] != removes ? RF_PORT_MAIN : PORT_REST;
    if (!rf_deal_errors(self, task, batch, &errors, ports, error))
        return FALSE;
    rf_deal_rows(self, task, RF_PORT_MAIN, batch, ports, RF_PORT_MAIN);
    rf_deal_rows(self, task, PORT_REST, batch, ports, PORT_REST);
    return TRUE;
}

static void clear(RfOperator *self)
{
    rf_unref(self->condition);
}

static const RfOperatorClass filter_class = {
    .size = sizeof(RfOperator),
    .need = need,
    .trace = rf_operator_trace_same,
    .push = push,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(RfOperator) self = rf_binding_new_operator(binding, &filter_class);
    self->condition = rf_binding_condition(binding, "where", error);
    self->condition_removes = rf_step_get_boolean(binding->step, "remove");
    return self->condition ? g_steal_pointer(&self) : NULL;
}

static void translate(RfOperator *self, RfSqlStep *sql)
{
    RfSqlRows rows = rf_sql_input(sql, 0);
    const char *met = rf_sql_rows_condition(&rows, self->condition, NULL);
    rows.where = rf_sql_settle(sql, &rows);
    RfSqlRows meeting = rf_sql_rows_where(&rows, met);
    RfSqlRows others = rf_sql_rows_where(&rows, RF_SQL(&sql->writer, "$1 IS NOT TRUE", met));
    rf_sql_emit(sql, RF_PORT_MAIN, self->condition_removes ? &others : &meeting);
    rf_sql_emit(sql, PORT_REST, self->condition_removes ? &meeting : &others);
}

static char *summarize(RfStep *step)
{
    const char *where = rf_step_get_text(step, "where");
    if (!where || !*where)
        return NULL;
    return g_strconcat(rf_step_get_boolean(step, "remove") ? "Remove " : "", where, NULL);
}

static const RfSetting settings[] = {
    {.name = "where",
     .kind = RF_SETTING_FORMULA,
     .label = "Condition",
     .help = "A formula that is true or false for each row, such as status = 'paid' and price > 100.",
     .flags = RF_SETTING_REQUIRED},
    {.name = "remove",
     .kind = RF_SETTING_BOOLEAN,
     .label = "Remove these rows",
     .help = "Drops the rows that meet the condition, and keeps all the others.",
     .fallback = "false"},
    {NULL},
};

static const RfPort own_ports[] = {
    {"rest", "Rest", "Every row that is not kept."},
    {NULL},
};

const RfStepType rf_step_filter = {
    .name = "filter",
    .label = "Filter",
    .help = "Keeps the rows that meet a condition. A row for which the condition is empty does not meet it.",
    .keywords = "where keep remove delete exclude rows condition",
    .category = RF_CATEGORY_ROWS,
    .flags = RF_STEP_ROW_ERRORS | RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .ports = own_ports,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
