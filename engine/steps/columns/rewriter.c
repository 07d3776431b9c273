#include "steps/columns/rewriter.h"

gboolean rf_operator_shows_errors(const RfOperator *self)
{
    return self->on_error == RF_ON_ERROR_REJECT || self->previewing;
}

/* Whether a column that it rewrites has to be computed. */
static gboolean wants(const RfRewriter *self, guint column)
{
    const guint8 *needed = self->parent.needed[RF_PORT_MAIN];
    return (needed && needed[column]) || rf_operator_shows_errors(&self->parent);
}

void rf_rewriter_need(RfOperator *op, guint8 **inputs)
{
    RfRewriter *self = (RfRewriter *)op;
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, inputs[0]);
    for (guint i = 0; i < self->columns->len; i++) {
        guint column = g_array_index(self->columns, guint, i);
        inputs[0][column] |= wants(self, column);
    }
}

int rf_rewriter_trace(RfOperator *op, guint input, guint column)
{
    RfRewriter *self = (RfRewriter *)op;
    for (guint i = 0; i < self->columns->len; i++) {
        if (g_array_index(self->columns, guint, i) == column)
            return -1;
    }
    return (int)column;
}

gboolean rf_rewriter_emit(RfRewriter *self, RfTask *task, RfBatch *batch, RfRewrite *rewrite, GError **error)
{
    g_autoptr(RfBatch) result = rf_batch_new_from(batch, batch->n_columns);
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    for (guint i = 0; i < self->columns->len; i++) {
        guint column = g_array_index(self->columns, guint, i);
        if (wants(self, column))
            rf_batch_set(result, column, rewrite(self, i, rf_batch_column(batch, column), &errors));
    }
    if (!rf_task_settle(task, batch, &errors, &result, error))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN, g_steal_pointer(&result));
    return TRUE;
}
