#include "flow/binding.h"
#include "sql/step.h"

typedef struct {
    RfOperator parent;
    GArray *kept; /* of guint: for each column, the input's */
} Select;

static int trace(RfOperator *op, guint input, guint column)
{
    return (int)g_array_index(((Select *)op)->kept, guint, column);
}

static void need(RfOperator *op, guint8 **inputs)
{
    const guint8 *needed = op->needed[RF_PORT_MAIN];
    for (guint column = 0; needed && column < ((Select *)op)->kept->len; column++)
        inputs[0][trace(op, 0, column)] |= needed[column];
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    RfBatch *result = rf_batch_new(batch->n_rows, ((Select *)op)->kept->len);
    rf_batch_share(result, RF_ORIGIN, batch, RF_ORIGIN);
    for (guint column = 0; column < result->n_columns; column++)
        rf_batch_share(result, column, batch, trace(op, 0, column));
    rf_task_emit(task, RF_PORT_MAIN, result);
    return TRUE;
}

static void clear(RfOperator *op)
{
    g_array_unref(((Select *)op)->kept);
}

static const RfOperatorClass select_class = {
    .size = sizeof(Select),
    .need = need,
    .trace = trace,
    .push = push,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(GArray) keep = rf_binding_columns(binding, "keep", error);
    g_autoptr(GArray) drop = keep ? rf_binding_columns(binding, "drop", error) : NULL;
    if (!drop)
        return NULL;

    const RfSchema *input = binding->inputs[0];
    g_autofree guint8 *dropped = g_new0(guint8, rf_schema_length(input) + 1);
    for (guint i = 0; i < drop->len; i++)
        dropped[g_array_index(drop, guint, i)] = TRUE;

    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &select_class);
    Select *self = (Select *)op;
    self->kept = g_array_new(FALSE, FALSE, sizeof(guint));
    rf_operator_set_schema(op, RF_PORT_MAIN, rf_schema_new());
    for (guint i = 0; i < (keep->len ? keep->len : rf_schema_length(input)); i++) {
        guint column = keep->len ? g_array_index(keep, guint, i) : i;
        if (dropped[column])
            continue;
        g_array_append_val(self->kept, column);
        rf_schema_add(op->schemas[RF_PORT_MAIN], rf_schema_field(input, column));
    }
    if (self->kept->len == 0) {
        rf_fail(error, RF_ERROR_FLOW, "No column is left: keep at least one");
        return NULL;
    }
    return g_steal_pointer(&op);
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    RfSqlRows input = rf_sql_input(sql, 0);
    RfSqlRows rows = rf_sql_rows_emptied(&input);
    for (guint column = 0; column < ((Select *)op)->kept->len; column++)
        rf_sql_rows_add(&rows, input.cells[trace(op, 0, column)], NULL);
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

static char *summarize(RfStep *step)
{
    g_autofree char *keep = rf_step_list_names(step, "keep");
    g_autofree char *drop = rf_step_list_names(step, "drop");
    if (keep)
        return g_strconcat("Keep ", keep, drop ? " but not " : NULL, drop, NULL);
    return drop ? g_strconcat("Remove ", drop, NULL) : NULL;
}

static const RfSetting settings[] = {
    {.name = "keep",
     .kind = RF_SETTING_COLUMNS,
     .label = "Keep",
     .help = "The columns to keep, in the order that you want them.",
     .empty_label = "All columns"},
    {.name = "drop",
     .kind = RF_SETTING_COLUMNS,
     .label = "Remove",
     .help = "The columns to leave out.",
     .empty_label = "None"},
    {NULL},
};

const RfStepType rf_step_select = {
    .name = "select",
    .label = "Choose Columns",
    .help =
        "Keeps, removes or reorders columns. A * in a name stands for any characters, so wk* is every column "
        "that starts with wk.",
    .keywords = "select keep drop remove delete hide reorder move pick fields",
    .category = RF_CATEGORY_COLUMNS,
    .flags = RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
