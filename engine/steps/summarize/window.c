#include "aggregates/records.h"
#include "aggregates/windows.h"
#include "algorithms/row-sorter.h"
#include "steps/summarize/summary.h"

typedef struct {
    RfOperator base;
    RfSummary *summary;
    GArray *keys; /* of RfKeyPart: the partition, then the order */
    guint n_partition;
    guint64 n_rows;

    /* These are NULL if the step only numbers the rows as they pass. */
    RfWindows *windows;
    RfPacking *packing;
    RfSpool *rows;
    RfSpoolReader reader;
} Window;

static void need(RfOperator *base, guint8 **inputs)
{
    Window *self = (Window *)base;
    rf_summary_need(self->summary, base, base->needed[RF_PORT_MAIN], inputs[0]);
    if (rf_summary_n_calls(self->summary))
        rf_keys_need(self->keys, inputs[0]);
}

static int trace(RfOperator *base, guint input, guint column)
{
    Window *self = (Window *)base;
    int part = rf_keys_find(self->keys, column);
    return part >= 0 && (guint)part < self->n_partition ? rf_summary_trace_key(self->summary, column) : -1;
}

static gboolean start(RfOperator *base, GError **error)
{
    Window *self = (Window *)base;
    const RfGroupingPlan *rows = rf_summary_plan(self->summary);
    guint n_calls = rf_summary_n_calls(self->summary);
    if (!n_calls || (n_calls == 1 && rows->aggregates[0].kind == RF_CALL_ROW_NUMBER && !self->keys->len))
        return TRUE;
    RfWindowPlan plan = {rows->schema,     self->keys,         self->n_partition,
                         rows->aggregates, rows->n_aggregates, n_calls};
    self->windows = rf_windows_new(&plan, base);
    self->packing = rf_packing_new(base->inputs[0], rf_summary_base_needed(self->summary), TRUE);
    self->rows = rf_spool_new(base->account);
    self->reader.spool = self->rows;
    return TRUE;
}

static gboolean number_rows(Window *self, RfTask *task, RfBatch *batch, GError **error)
{
    guint64 first = rf_number_rows(task, batch, &self->n_rows);
    RfColumn *numbers = rf_column_new(RF_TYPE_NUMBER, batch->n_rows);
    for (guint row = 0; row < batch->n_rows; row++)
        numbers->values[row] = (gint64)(first + row + 1);
    g_autoptr(RfBatch) results = rf_batch_new(batch->n_rows, 1);
    rf_batch_set(results, 0, rf_column_seal(numbers));
    return rf_summary_emit(self->summary, task, batch, results, error);
}

static gboolean take_rows(RfOperator *base, RfTask *task, RfBatch *rows, GError **error)
{
    Window *self = (Window *)base;
    g_autoptr(RfColumn) packed = rf_pack(self->packing, rows);
    rf_task_enter(task);
    guint64 first = rf_spool_length(self->rows);
    gboolean kept = rf_spool_add(self->rows, packed->texts, packed->length, error);
    rf_task_leave(task);
    return kept && rf_windows_add(self->windows, rf_task_worker(task), rows, first, error);
}

static gboolean push(RfOperator *base, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Window *self = (Window *)base;
    return self->windows ? rf_summary_push(self->summary, base, task, batch, take_rows, error)
                         : number_rows(self, task, batch, error);
}

static gboolean end_input(RfOperator *base, RfTask *task, guint input, GError **error)
{
    Window *self = (Window *)base;
    return !self->windows || (rf_spool_close(self->rows, error) && rf_windows_close(self->windows, error));
}

static RfProduce produce(RfOperator *base, RfTask *task, GError **error)
{
    Window *self = (Window *)base;
    if (!self->windows)
        return RF_PRODUCE_DONE;
    g_auto(RfPageRows) page = {0};
    rf_task_enter(task);
    if (!rf_page_rows_begin(&page, &self->reader, rf_batch_rows_for(self->packing->n_cells), error))
        return RF_PRODUCE_FAILED;
    if (!page.count)
        return RF_PRODUCE_DONE;
    g_autoptr(RfRecords) records = rf_windows_take(self->windows, page.count, error);
    /* The results run out early only once an earlier chunk has failed. */
    if (!records || !records->count)
        return records ? RF_PRODUCE_DONE : RF_PRODUCE_FAILED;
    rf_page_rows_read(&page, &self->reader, records->count);
    rf_task_leave(task);

    g_autoptr(RfBatch) rows = rf_page_rows_unpack(&page, self->packing);
    g_autoptr(RfBatch) results = rf_windows_unpack(self->windows, records);
    return rf_summary_emit(self->summary, task, rows, results, error) ? RF_PRODUCE_MORE : RF_PRODUCE_FAILED;
}

static void clear(RfOperator *base)
{
    Window *self = (Window *)base;
    rf_spool_reader_rewind(&self->reader);
    rf_unref(self->rows);
    rf_unref(self->packing);
    g_clear_pointer(&self->windows, rf_windows_free);
    g_array_unref(self->keys);
    rf_summary_free(self->summary);
}

static const RfOperatorClass operator_class = {
    .size = sizeof(Window),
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
    g_autoptr(GArray) partition = rf_binding_keys(binding, "partition", error);
    g_autoptr(GArray) order = partition ? rf_binding_order(binding, "order", error) : NULL;
    if (!order)
        return NULL;
    g_autoptr(RfOperator) base = rf_binding_new_operator(binding, &operator_class);
    Window *self = (Window *)base;
    self->n_partition = partition->len;
    self->keys = g_array_append_vals(g_steal_pointer(&partition), order->data, order->len);
    self->summary = rf_summary_new(binding, NULL);
    if (!rf_summary_add_all(self->summary, binding->step, "columns", error))
        return NULL;
    rf_operator_set_schema(base, RF_PORT_MAIN, rf_ref(rf_summary_schema(self->summary)));
    return g_steal_pointer(&base);
}

static void translate(RfOperator *base, RfSqlStep *sql)
{
    const Window *self = (Window *)base;
    RfSqlRows rows = rf_summary_translate(self->summary, sql, self->keys, self->n_partition, FALSE);
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

static char *summarize(RfStep *step)
{
    g_autofree char *names = rf_step_list_names(step, "columns");
    g_autofree char *partition = rf_step_list_names(step, "partition");
    return names && partition ? g_strdup_printf("%s within %s", names, partition) : g_steal_pointer(&names);
}

static const RfSetting settings[] = {
    {"partition", RF_SETTING_COLUMNS, "Start again for each",
     "Rows with the same values in these columns are ranked and totalled together.",
     .empty_label = "All rows together"},
    {"order", RF_SETTING_SORT_KEYS, "In the order of",
     "The order for ranks, running sums and neighbouring rows. Rows that tie stay in the order they came in.",
     .empty_label = "The rows as they come"},
    {"columns", RF_SETTING_FORMULAS, "New columns",
     "Formulas such as rank(), running_sum(amount), price - lag(price) or amount / sum(amount). A name that "
     "is "
     "in use replaces that column; inside these functions, a name always means the input's column.",
     RF_SETTING_REQUIRED | RF_SETTING_WINDOW, .initial = "[{\"name\": \"row\", \"expr\": \"row_number()\"}]"},
    {NULL},
};

const RfStepType rf_step_window = {
    .name = "window",
    .label = "Ranks and Running Totals",
    .help =
        "Adds columns that look at other rows: ranks, running sums, the previous or next value, or a group's "
        "total beside each row. The rows stay in their order.",
    .keywords =
        "window row number index rank cumulative lag lead previous next share percent of total partition",
    .category = RF_CATEGORY_SUMMARIZE,
    .flags = RF_STEP_ROW_ERRORS,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
