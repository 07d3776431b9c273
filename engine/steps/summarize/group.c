#include "steps/summarize/summary.h"

typedef struct {
    RfOperator base;
    RfSummary *summary;
    RfGrouping *grouping;
} Group;

static void need(RfOperator *base, guint8 **inputs)
{
    rf_summary_need(((Group *)base)->summary, base, base->needed[RF_PORT_MAIN], inputs[0]);
}

static int trace(RfOperator *base, guint input, guint column)
{
    return rf_summary_trace_key(((Group *)base)->summary, column);
}

static gboolean start(RfOperator *base, GError **error)
{
    Group *self = (Group *)base;
    self->grouping = rf_grouping_new(rf_summary_plan(self->summary), base);
    return TRUE;
}

static gboolean take_rows(RfOperator *base, RfTask *task, RfBatch *rows, GError **error)
{
    return rf_grouping_push(((Group *)base)->grouping, task, rows, error);
}

static gboolean push(RfOperator *base, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    return rf_summary_push(((Group *)base)->summary, base, task, batch, take_rows, error);
}

static gboolean end_input(RfOperator *base, RfTask *task, guint input, GError **error)
{
    return rf_grouping_close(((Group *)base)->grouping, error);
}

static RfProduce produce(RfOperator *base, RfTask *task, GError **error)
{
    Group *self = (Group *)base;
    guint most = rf_batch_rows_for(rf_schema_length(rf_grouping_schema(self->grouping)));
    g_autoptr(RfBatch) groups = rf_grouping_next(self->grouping, task, most, error);
    if (!groups || !groups->n_rows)
        return groups ? RF_PRODUCE_DONE : RF_PRODUCE_FAILED;
    return rf_summary_emit(self->summary, task, groups, groups, error) ? RF_PRODUCE_MORE : RF_PRODUCE_FAILED;
}

static void clear(RfOperator *base)
{
    Group *self = (Group *)base;
    g_clear_pointer(&self->grouping, rf_grouping_free);
    rf_summary_free(self->summary);
}

static const RfOperatorClass operator_class = {
    .size = sizeof(Group),
    .filters_gain = TRUE,
    .need = need,
    .trace = trace,
    .start = start,
    .push = push,
    .end_input = end_input,
    .produce = produce,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(GArray) by = rf_binding_columns(binding, "by", error);
    if (!by)
        return NULL;
    g_autoptr(RfOperator) base = rf_binding_new_operator(binding, &operator_class);
    RfSummary *summary = ((Group *)base)->summary = rf_summary_new(binding, by);
    if (!rf_summary_add_all(summary, binding->step, "columns", error))
        return NULL;
    if (!rf_schema_length(rf_summary_schema(summary))) {
        rf_fail(error, RF_ERROR_FLOW, "Choose columns to group by, or add a total");
        return NULL;
    }
    rf_operator_set_schema(base, RF_PORT_MAIN, rf_ref(rf_summary_schema(summary)));
    return g_steal_pointer(&base);
}

static void translate(RfOperator *base, RfSqlStep *sql)
{
    RfSqlRows groups = rf_summary_translate(((Group *)base)->summary, sql, NULL, 0, FALSE);
    rf_sql_emit(sql, RF_PORT_MAIN, &groups);
}

static char *summarize(RfStep *step)
{
    g_autofree char *totals = rf_step_list_names(step, "columns");
    g_autofree char *by = rf_step_list_names(step, "by");
    return by ? g_strdup_printf("%s by %s", totals ? totals : "One row", by) : g_steal_pointer(&totals);
}

static const RfSetting settings[] = {
    {"by", RF_SETTING_COLUMNS, "Group by",
     "Rows with the same values in these columns become one row. Empty cells make a group too.",
     .empty_label = "All rows together"},
    {"columns", RF_SETTING_FORMULAS, "Totals",
     "What to work out for each group, such as sum(amount), count(*) or sum(paid) / sum(due). A formula can "
     "also use the columns that are grouped by and the totals before it.",
     RF_SETTING_AGGREGATES, .initial = "[{\"name\": \"rows\", \"expr\": \"count(*)\"}]"},
    {NULL},
};

const RfStepType rf_step_group = {
    .name = "group",
    .label = "Group and Total",
    .help =
        "Makes one row for each group of rows, with sums, counts, averages or other totals. Groups come in "
        "the order of their first rows. With nothing to group by there is always exactly one row.",
    .keywords = "aggregate summarize summarise subtotal sum count average median sumif countif rollup",
    .category = RF_CATEGORY_SUMMARIZE,
    .flags = RF_STEP_ROW_ERRORS,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
