#include "steps/flows/subflow.h"

static void need(RfOperator *op, guint8 **inputs)
{
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, inputs[0]);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    rf_task_emit(task, RF_PORT_MAIN, rf_ref(batch));
    return TRUE;
}

RfOperator *rf_bind_passing(RfBinding *binding, GError **error)
{
    static const RfOperatorClass class = {.need = need, .trace = rf_operator_trace_same, .push = push};
    return rf_binding_new_operator(binding, &class);
}
