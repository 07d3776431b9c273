#include "algorithms/leaders.h"
#include "algorithms/row-sorter.h"
#include "flow/binding.h"
#include "sql/step.h"
#include "table/watch.h"

typedef struct {
    RfOperator op;
    GArray *keys; /* of RfKeyPart */
    RfRowSorter *rows;
    guint64 n_rows;
    guint n_wanted;     /* 0: all */
    RfLeaders *leaders; /* by worker, if not all are */
} Sort;

static void take_limit(RfOperator *op, guint64 count)
{
    ((Sort *)op)->n_wanted = count <= RF_MOST_LEADERS ? (guint)count : 0;
}

static void need(RfOperator *op, guint8 **inputs)
{
    Sort *self = (Sort *)op;
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, inputs[0]);
    rf_keys_need(self->keys, inputs[0]);
}

static gboolean start(RfOperator *op, GError **error)
{
    Sort *self = (Sort *)op;
    self->rows = rf_row_sorter_new(op, rf_packing_for_ports(op, RF_PORT_MAIN, RF_PORT_MAIN));
    self->leaders = self->n_wanted ? g_new(RfLeaders, op->n_workers) : NULL;
    for (guint i = 0; self->leaders && i < op->n_workers; i++)
        self->leaders[i] = (RfLeaders){self->n_wanted};
    return TRUE;
}

static gboolean add_leaders(Sort *self, RfTask *task, RfBatch *batch, RfColumn *keys, guint64 first,
                            GError **error)
{
    g_autofree guint32 *rows = g_new(guint32, batch->n_rows);
    guint count = rf_leaders_admit(&self->leaders[rf_task_worker(task)], keys, rows);
    if (!count)
        return TRUE;
    g_autoptr(RfBatch) leading = rf_batch_take(batch, rows, count);
    g_autoptr(RfColumn) their_keys = rf_column_take(keys, rows, count);
    return rf_row_sorter_add(self->rows, task, leading, their_keys, first, error);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Sort *self = (Sort *)op;
    guint64 first = rf_number_rows(task, batch, &self->n_rows);
    g_autoptr(RfColumn) keys = rf_keys_encode_array(batch, self->keys);
    for (guint i = 0; i < self->keys->len; i++) {
        guint column = g_array_index(self->keys, RfKeyPart, i).column;
        const RfField *field = rf_schema_field(op->inputs[0], column);
        if (field->type == RF_TYPE_TEXT)
            rf_watch_order(field->name, rf_batch_column(batch, column));
    }
    return self->leaders ? add_leaders(self, task, batch, keys, first, error)
                         : rf_row_sorter_add(self->rows, task, batch, keys, first, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    return rf_row_sorter_close(((Sort *)op)->rows, error);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    return rf_row_sorters_produce(&((Sort *)op)->rows, 1, task, error);
}

static void clear(RfOperator *op)
{
    Sort *self = (Sort *)op;
    g_array_unref(self->keys);
    rf_row_sorter_free(self->rows);
    for (guint i = 0; self->leaders && i < op->n_workers; i++)
        rf_leaders_clear(&self->leaders[i]);
    g_free(self->leaders);
}

static const RfOperatorClass sort_class = {
    .size = sizeof(Sort),
    .filters_gain = TRUE,
    .need = need,
    .trace = rf_operator_trace_same,
    .take_limit = take_limit,
    .start = start,
    .push = push,
    .end_input = end_input,
    .produce = produce,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    GArray *keys = rf_binding_order(binding, "by", error);
    if (!keys)
        return NULL;
    if (rf_step_get_boolean(binding->step, "dictionary"))
        for (guint i = 0; i < keys->len; i++)
            g_array_index(keys, RfKeyPart, i).flags |= RF_KEY_DICTIONARY;

    Sort *self = rf_binding_new_operator(binding, &sort_class);
    self->keys = keys;
    return &self->op;
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    RfSqlRows rows = rf_sql_input(sql, 0);
    rows = rf_sql_rows_sort(&rows, rf_sql_rows_sort_keys(&rows, RF_SQL_PARTS(((Sort *)op)->keys)));
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

static char *summarize(RfStep *step)
{
    g_autoptr(GArray) entries = rf_step_get_entries(step, "by");
    GString *summary = g_string_new(NULL);

    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        g_string_append_printf(summary, "%s%s%s", i ? ", " : "by ", entry->name,
                               entry->descending ? " (descending)" : "");
    }
    return g_string_free(summary, entries->len == 0);
}

static const RfSetting settings[] = {
    {"by", RF_SETTING_SORT_KEYS, "Sort by",
     "The columns to sort by, the most important first. Each goes from low to high unless it is descending.",
     RF_SETTING_REQUIRED},
    {"dictionary", RF_SETTING_BOOLEAN, "Ignore case and accents",
     "Sorts text as a dictionary does. Otherwise it goes by Unicode code point, so “Zoo” comes before "
     "“apple”.",
     .fallback = "false", .initial = "true"},
    {NULL},
};

const RfStepType rf_step_sort = {
    .name = "sort",
    .label = "Sort",
    .help =
        "Puts the rows in order by one or more columns. Rows that tie keep their order. In both directions, "
        "mismatched cells come after the valid ones and empty cells come last.",
    .keywords = "order arrange rank ascending descending alphabetical",
    .category = RF_CATEGORY_ARRANGE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
