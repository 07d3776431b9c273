#include "flow/binding.h"
#include "sql/step.h"
#include "steps/rows/deal.h"

typedef struct {
    RfOperator parent;
    guint64 left; /* touched in turn */
} Limit;

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Limit *self = (Limit *)op;
    rf_task_enter(task);
    guint count = MIN(self->left, batch->n_rows);
    self->left -= count;
    if (self->left == 0)
        rf_task_satisfy(task);
    rf_task_leave(task);

    if (count > 0)
        rf_task_emit(task, RF_PORT_MAIN,
                     count == batch->n_rows ? rf_ref(batch) : rf_batch_slice(batch, 0, count));
    return TRUE;
}

static const RfOperatorClass limit_class = {.size = sizeof(Limit), .need = rf_deal_need, .push = push};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    Limit *self = rf_binding_new_operator(binding, &limit_class);
    self->parent.limit = self->left = rf_step_get_integer(binding->step, "rows");
    return &self->parent;
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    RfSqlRows rows = rf_sql_input(sql, 0);
    guint64 count = ((Limit *)op)->left;
    if (count > G_MAXINT32 && rf_sql_is_spark(sql->writer.dialect))
        rf_sql_refuse(&sql->writer, "a limit of over %d rows", G_MAXINT32);
    rows.tail =
        RF_SQL_PRINT(&sql->writer, "ORDER BY %s" RF_SQL_LINE "LIMIT %" G_GUINT64_FORMAT, rows.order, count);
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

static char *summarize(RfStep *step)
{
    g_autofree char *rows = rf_step_dup_written(step, "rows");
    if (!rows)
        return NULL;
    return g_str_equal(rows, "1") ? g_strdup("First row") : g_strdup_printf("First %s rows", rows);
}

static const RfSetting settings[] = {
    {.name = "rows",
     .kind = RF_SETTING_INTEGER,
     .label = "Rows",
     .help = "How many rows to keep.",
     .flags = RF_SETTING_REQUIRED,
     .initial = "100"},
    {NULL},
};

const RfStepType rf_step_limit = {
    .name = "limit",
    .label = "First Rows",
    .help =
        "Keeps the first rows and drops the others. It stops reading once it has them; put it after a sort "
        "for a top ten.",
    .keywords = "limit top head first n rows",
    .category = RF_CATEGORY_ROWS,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
