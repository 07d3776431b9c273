#include "steps/rows/deal.h"

void rf_deal_rows(RfOperator *self, RfTask *task, guint port, RfBatch *batch, const guint32 *ports,
                  guint wanted)
{
    if (!self->needed[port])
        return;
    guint n_rows = batch->n_rows;
    g_autofree guint32 *rows = g_new(guint32, n_rows);
    guint count = 0;
    for (guint row = 0; row < n_rows; row++) {
        rows[count] = row;
        count += ports[row] == wanted;
    }
    if (count > 0)
        rf_task_emit(task, port, count == n_rows ? rf_ref(batch) : rf_batch_take(batch, rows, count));
}

gboolean rf_deal_errors(RfOperator *self, RfTask *task, RfBatch *batch, const RfRowErrors *errors,
                        guint32 *ports, GError **error)
{
    if (errors->count == 0)
        return TRUE;
    for (guint row = 0; self->on_error == RF_ON_ERROR_REJECT && row < batch->n_rows; row++) {
        if (rf_row_errors_has(errors, row))
            ports[row] = RF_PORT_ERRORS;
    }
    return rf_task_settle(task, batch, errors, NULL, error);
}

void rf_deal_need(RfOperator *self, guint8 **inputs)
{
    for (guint port = 0; port < self->n_ports; port++)
        rf_operator_need_passed(self, port, 0, inputs[0]);
}

static gboolean pass(RfOperator *self, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    rf_task_emit(task, RF_PORT_MAIN, rf_ref(batch));
    return TRUE;
}

const RfOperatorClass rf_passing_class = {
    .size = sizeof(RfOperator),
    .need = rf_deal_need,
    .trace = rf_operator_trace_same,
    .push = pass,
};
