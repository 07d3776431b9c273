#include "aggregates/ledger.h"
#include "aggregates/records.h"
#include "aggregates/windows.h"
#include "algorithms/row-sorter.h"
#include "steps/summarize/summary.h"

typedef struct {
    RfPacking *packing;
    RfSpool *spool;
} Rows;

typedef struct {
    RfOperator base;
    RfSummary *summary;
    GArray *keys; /* of RfKeyPart: the partition, then the order */
    guint n_partition;
    guint64 n_rows;

    /* These are NULL if the step only numbers the rows as they pass. Rows go to the ledger until that gives
     * up, and then all go to the windows, which sort them. */
    RfLedger *ledger;
    RfWindows *windows;
    Rows tallied; /* with their keys and arguments */
    Rows later;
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
    self->ledger = rf_ledger_new(&plan, base);
    g_autofree guint8 *packed = g_new0(guint8, rf_schema_length(plan.schema) + 1);
    memcpy(packed, rf_summary_base_needed(self->summary), rf_schema_length(base->inputs[0]));
    self->later = (Rows){rf_packing_new(base->inputs[0], packed, TRUE), rf_spool_new(base->account)};
    rf_keys_need(self->keys, packed);
    rf_window_flag_arguments(&plan, n_calls, packed);
    self->tallied = (Rows){rf_packing_new(plan.schema, packed, TRUE), rf_spool_new(base->account)};
    self->reader.spool = self->tallied.spool;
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

static gboolean is_tallying(const Window *self)
{
    return self->ledger && !rf_ledger_gave_up(self->ledger);
}

static gboolean take_rows(RfOperator *base, RfTask *task, RfBatch *rows, GError **error)
{
    Window *self = (Window *)base;
    guint worker = rf_task_worker(task);
    g_autoptr(RfSurvey) survey = is_tallying(self) ? rf_survey_new(self->ledger, worker, rows) : NULL;
    Rows *kept = survey ? &self->tallied : &self->later;
    g_autoptr(RfColumn) packed = rf_pack(kept->packing, rows);
    rf_task_enter(task);
    if (survey && !rf_survey_apply(survey, error))
        return FALSE;
    if (survey && !is_tallying(self)) {
        kept = &self->later;
        rf_unref(packed);
        packed = rf_pack(kept->packing, rows);
    }
    guint64 first = self->n_rows;
    self->n_rows += rows->n_rows;
    if (!rf_spool_add(kept->spool, packed->texts, packed->length, error))
        return FALSE;
    rf_task_leave(task);
    return kept == &self->tallied ? rf_survey_end(survey, error)
                                  : rf_windows_add(self->windows, worker, rows, first, error);
}

static gboolean sort_tallied_rows(Window *self, RfTask *task, GError **error)
{
    for (guint i = 0; i < rf_spool_n_pages(self->tallied.spool); i++) {
        g_autoptr(RfSpoolPage) page = rf_spool_read_page(self->tallied.spool, i, error);
        if (!page || !rf_task_check(task, error))
            return FALSE;
        g_autoptr(RfBatch) rows = rf_unpack_page(self->tallied.packing, page);
        if (!rf_windows_add(self->windows, 0, rows, page->first, error))
            return FALSE;
    }
    return TRUE;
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
    if (!self->windows)
        return TRUE;
    if (!rf_spool_close(self->tallied.spool, error) || !rf_spool_close(self->later.spool, error) ||
        (self->ledger && !rf_ledger_close(self->ledger, error)))
        return FALSE;
    if (is_tallying(self))
        return TRUE;
    g_clear_pointer(&self->ledger, rf_ledger_free);
    return sort_tallied_rows(self, task, error) && rf_windows_close(self->windows, error);
}

static RfProduce produce_tallied(Window *self, RfTask *task, GError **error)
{
    if (rf_task_chunk(task) >= rf_spool_n_pages(self->tallied.spool))
        return RF_PRODUCE_DONE;
    g_autoptr(RfSpoolPage) page = rf_spool_read_page(self->tallied.spool, (guint)rf_task_chunk(task), error);
    if (!page)
        return RF_PRODUCE_FAILED;
    g_autoptr(RfBatch) rows = rf_unpack_page(self->tallied.packing, page);
    g_autoptr(RfBatch) results = rf_ledger_count(self->ledger, task, rows);
    return rf_summary_emit(self->summary, task, rows, results, error) ? RF_PRODUCE_MORE : RF_PRODUCE_FAILED;
}

/* In turn. Moves the reader on to the later rows when it has read the others. */
static RfPacking *next_packing(Window *self)
{
    RfSpoolReader *reader = &self->reader;
    if (reader->spool == self->tallied.spool && !reader->left &&
        reader->next_page == rf_spool_n_pages(reader->spool)) {
        rf_spool_reader_rewind(reader);
        reader->spool = self->later.spool;
    }
    return reader->spool == self->later.spool ? self->later.packing : self->tallied.packing;
}

static RfProduce produce(RfOperator *base, RfTask *task, GError **error)
{
    Window *self = (Window *)base;
    if (!self->windows)
        return RF_PRODUCE_DONE;
    if (self->ledger)
        return produce_tallied(self, task, error);
    g_auto(RfPageRows) page = {0};
    rf_task_enter(task);
    RfPacking *packing = next_packing(self);
    if (!rf_page_rows_begin(&page, &self->reader, rf_batch_rows_for(packing->n_cells), error))
        return RF_PRODUCE_FAILED;
    if (!page.count)
        return RF_PRODUCE_DONE;
    g_autoptr(RfRecords) records = rf_windows_take(self->windows, page.count, error);
    /* The results run out early only once an earlier chunk has failed. */
    if (!records || !records->count)
        return records ? RF_PRODUCE_DONE : RF_PRODUCE_FAILED;
    rf_page_rows_read(&page, &self->reader, records->count);
    rf_task_leave(task);

    g_autoptr(RfBatch) rows = rf_page_rows_unpack(&page, packing);
    g_autoptr(RfBatch) results = rf_windows_unpack(self->windows, records);
    return rf_summary_emit(self->summary, task, rows, results, error) ? RF_PRODUCE_MORE : RF_PRODUCE_FAILED;
}

static void clear(RfOperator *base)
{
    Window *self = (Window *)base;
    rf_spool_reader_rewind(&self->reader);
    rf_unref(self->tallied.spool);
    rf_unref(self->tallied.packing);
    rf_unref(self->later.spool);
    rf_unref(self->later.packing);
    g_clear_pointer(&self->ledger, rf_ledger_free);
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
