#include "flow/binding.h"
#include "sql/step.h"
#include "steps/combine/combining.h"
#include "steps/measures.h"
#include "table/unite.h"

typedef struct {
    RfOperator op;
    /* For each input, of int: its column for each column of the result, or -1. */
    GPtrArray *sources;
} Union;

static int source_of(const Union *self, guint input, guint column)
{
    const GArray *sources = self->sources->pdata[input];
    return column < sources->len ? g_array_index(sources, int, column) : -1;
}

static RfType type_of(const RfSchema *schema, guint column)
{
    return rf_schema_field(schema, column)->type;
}

static void need(RfOperator *op, guint8 **inputs)
{
    const guint8 *needed = op->needed[RF_PORT_MAIN];

    for (guint column = 0; needed && column < rf_schema_length(op->schemas[RF_PORT_MAIN]); column++) {
        for (guint input = 0; needed[column] && input < op->n_inputs; input++) {
            int source = source_of((Union *)op, input, column);
            if (source >= 0)
                inputs[input][source] = TRUE;
        }
    }
}

static int trace(RfOperator *op, guint input, guint column)
{
    int source = source_of((Union *)op, input, column);
    if (source < 0 || type_of(op->inputs[input], source) != type_of(op->schemas[RF_PORT_MAIN], column))
        return -1;
    return source;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    const RfSchema *schema = op->schemas[RF_PORT_MAIN];
    const guint8 *needed = op->needed[RF_PORT_MAIN];
    RfBatch *result = rf_batch_new(batch->n_rows, rf_schema_length(schema));
    RfColumn *empties[RF_N_TYPES] = {NULL};

    rf_batch_share(result, RF_ORIGIN, batch, RF_ORIGIN);
    for (guint column = 0; needed && column < result->n_columns; column++) {
        if (!needed[column])
            continue;
        int source = source_of((Union *)op, input, column);
        RfValue empty = rf_value_empty(type_of(schema, column));
        if (source >= 0 && empty.type == RF_TYPE_TEXT && type_of(op->inputs[input], source) == RF_TYPE_NUMBER)
            rf_task_measure(task, RF_MEASURE_NUMBERS_MADE_TEXT, rf_schema_field(schema, column)->name,
                            batch->n_rows, NULL);
        if (source >= 0)
            rf_share_combined(result, column, empty.type, batch, source, type_of(op->inputs[input], source));
        else if (empties[empty.type])
            rf_batch_set(result, column, rf_ref(empties[empty.type]));
        else
            rf_batch_set(result, column, empties[empty.type] = rf_column_new_repeated(&empty, batch->n_rows));
    }
    rf_task_emit(task, RF_PORT_MAIN, result);
    return TRUE;
}

static void clear(RfOperator *op)
{
    g_ptr_array_unref(((Union *)op)->sources);
}

static const RfOperatorClass union_class = {
    .size = sizeof(Union),
    .need = need,
    .trace = trace,
    .push = push,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(RfSchema) schema = rf_schema_new();
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (guint input = 0; input < binding->n_inputs; input++) {
        g_ptr_array_add(sources, rf_schema_unite(schema, binding->inputs[input]));
        if (!rf_check_column_count(rf_schema_length(schema), error))
            return NULL;
    }

    Union *self = rf_binding_new_operator(binding, &union_class);
    self->sources = g_steal_pointer(&sources);
    rf_operator_set_schema(&self->op, RF_PORT_MAIN, g_steal_pointer(&schema));
    return &self->op;
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    const RfSchema *schema = op->schemas[RF_PORT_MAIN];
    RfSqlWriter *writer = &sql->writer;
    RfSqlRows *parts = RF_SQL_NEW(writer, RfSqlRows, op->n_inputs);
    for (guint input = 0; input < op->n_inputs; input++) {
        RfSqlRows rows = rf_sql_input(sql, input);
        parts[input] = rf_sql_rows_emptied(&rows);
        for (guint column = 0; column < rf_schema_length(schema); column++) {
            int source = source_of((Union *)op, input, column);
            RfType type = type_of(schema, column);
            rf_sql_rows_add(&parts[input],
                            source < 0 ? rf_sql_empty(writer, type)
                                       : rf_sql_blend(writer, rows.cells[source], type),
                            rf_schema_field(schema, column)->name);
        }
    }
    RfSqlRows united = rf_sql_rows_unite(parts, op->n_inputs);
    rf_sql_emit(sql, RF_PORT_MAIN, &united);
}

static char *summarize(RfStep *step)
{
    guint count = rf_step_n_inputs(step);
    return count > 1 ? g_strdup_printf("%u tables, by column name", count) : NULL;
}

const RfStepType rf_step_union = {
    .name = "union",
    .label = "Union",
    .help =
        "Puts the rows of several tables one after another. Columns are matched by name, and are empty for a "
        "table that lacks them. A column whose types disagree becomes text.",
    .keywords = "stack append concatenate combine add rows",
    .category = RF_CATEGORY_COMBINE,
    .flags = RF_STEP_SPARES_INPUTS,
    .n_inputs = RF_ANY_INPUTS,
    .settings = (const RfSetting[]){{NULL}},
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
