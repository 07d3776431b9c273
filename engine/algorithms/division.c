#include "algorithms/division.h"

RfDivision rf_division_new(guint n_rows)
{
    return (RfDivision){g_new(guint32, n_rows), g_new(guint32, n_rows)};
}

void rf_division_clear(RfDivision *division)
{
    g_free(division->kept);
    g_free(division->rest);
}

static void emit(RfTask *task, guint port, RfBatch *batch, const guint32 *rows, guint count)
{
    if (count)
        rf_task_emit(task, port, count == batch->n_rows ? rf_ref(batch) : rf_batch_take(batch, rows, count));
}

void rf_division_emit(const RfDivision *division, RfOperator *op, RfTask *task, RfBatch *batch,
                      guint rest_port)
{
    emit(task, RF_PORT_MAIN, batch, division->kept, division->n_kept);
    if (op->needed[rest_port])
        emit(task, rest_port, batch, division->rest, division->n_rest);
}
