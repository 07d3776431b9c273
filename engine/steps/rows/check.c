#include "flow/binding.h"
#include "sql/step.h"
#include "steps/rows/deal.h"

#define MOST_SHOWN 6

typedef struct {
    RfOperator parent;
    RfFormula *expectation;
    char *text;
    guint shown[MOST_SHOWN]; /* the columns whose cells a message gives */
    guint n_shown;
} Check;

static void need(RfOperator *op, guint8 **inputs)
{
    rf_deal_need(op, inputs);
    rf_formula_need(((Check *)op)->expectation, inputs[0]);
}

static void add_failure(Check *self, RfBatch *batch, guint row, RfRowErrors *errors)
{
    g_autoptr(GString) cells = g_string_new(NULL);
    for (guint i = 0; i < self->n_shown; i++) {
        RfText cell = rf_batch_written(batch, self->shown[i])->texts[row];
        g_autofree char *value = cell.length ? rf_text_quote(cell) : g_strdup("empty");
        g_string_append_printf(cells, "%s“%s” is %s", i ? ", " : ", but ",
                               rf_schema_field(self->parent.inputs[0], self->shown[i])->name, value);
    }
    rf_row_errors_add(errors, row, "Expected %s%s", self->text, cells->str);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Check *self = (Check *)op;
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    g_autoptr(RfColumn) truth = rf_formula_evaluate(self->expectation, batch, NULL, &errors);
    for (guint row = 0; row < batch->n_rows; row++) {
        if (!truth->values[row] && !rf_row_errors_has(&errors, row))
            add_failure(self, batch, row, &errors);
    }

    g_autoptr(RfBatch) result = rf_ref(batch);
    if (!rf_task_settle(task, batch, &errors, &result, error))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN, g_steal_pointer(&result));
    return TRUE;
}

static void clear(RfOperator *op)
{
    Check *self = (Check *)op;
    rf_unref(self->expectation);
    g_free(self->text);
}

static const RfOperatorClass check_class = {
    .size = sizeof(Check),
    .sees_all = TRUE,
    .need = need,
    .push = push,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    RfFormula *expectation = rf_binding_condition(binding, "expect", error);
    if (!expectation)
        return NULL;
    Check *self = rf_binding_new_operator(binding, &check_class);
    self->expectation = expectation;
    self->text = g_strstrip(g_strdelimit(g_strdup(rf_step_get_text(binding->step, "expect")), "\r\n", ' '));

    guint n_columns = rf_schema_length(binding->inputs[0]);
    g_autofree guint8 *read = g_new0(guint8, n_columns + 1);
    rf_formula_need(expectation, read);
    for (guint column = 0; column < n_columns && self->n_shown < MOST_SHOWN; column++) {
        if (read[column])
            self->shown[self->n_shown++] = column;
    }
    return &self->parent;
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    const Check *self = (Check *)op;
    RfSqlWriter *writer = &sql->writer;
    RfSqlRows rows = rf_sql_input(sql, 0);
    const char *met = rf_sql_rows_condition(&rows, self->expectation, NULL);
    RfSqlMessage message = rf_sql_message(writer, RF_SQL_PRINT(writer, "Expected %s", self->text));
    for (guint i = 0; i < self->n_shown; i++)
        rf_sql_show(writer, &message,
                    RF_SQL_PRINT(writer, "%s“%s” is ", i ? ", " : ", but ", rows.names[self->shown[i]]),
                    rows.cells[self->shown[i]]);
    rf_sql_fault(writer, RF_SQL(writer, "$1 IS NOT TRUE", met), rf_sql_message_end(writer, &message));
    const char *sound = rf_sql_conclude(writer, rf_sql_of(RF_TYPE_BOOLEAN, "true")).value;
    rows.where = writer->raises ? sound : NULL;
    rf_sql_emit_settled(sql, &rows);
}

static char *summarize(RfStep *step)
{
    return g_strdup(rf_step_get_text(step, "expect"));
}

static const RfSetting settings[] = {
    {.name = "expect",
     .kind = RF_SETTING_FORMULA,
     .label = "Rule",
     .help = "A formula that must be true for every row, such as amount >= 0.",
     .flags = RF_SETTING_REQUIRED},
    {NULL},
};

const RfStepType rf_step_check = {
    .name = "check",
    .label = "Check",
    .help =
        "Makes sure that every row meets a rule. A row for which the rule is false or empty fails: it stops "
        "the run, goes to Errors, or is only counted, as you choose.",
    .keywords = "assert validate test expect rule quality verify",
    .category = RF_CATEGORY_ROWS,
    .flags = RF_STEP_ROW_ERRORS | RF_STEP_GOAL | RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
