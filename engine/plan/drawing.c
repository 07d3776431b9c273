/* The draw of a run on a sample. */
#include "algorithms/draw.h"
#include "algorithms/row-sorter.h"
#include "plan/stage.h"

/* Not a sample step's default, or one after the draw would keep other than its share. */
enum {
    SEED = 0x52696666
};

typedef struct {
    RfOperator op;
    RfDraw draw;
    guint64 n_rows;
} Drawing;

static void need(RfOperator *op, guint8 **inputs)
{
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, inputs[0]);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Drawing *self = (Drawing *)op;
    guint64 first = rf_number_rows(task, batch, &self->n_rows);
    RfBound bound = rf_draw_chance_bound(&self->draw);
    g_autofree guint32 *kept = g_new(guint32, batch->n_rows);
    guint count = 0;
    for (guint row = 0; row < batch->n_rows; row++)
        if (rf_draw_priority(&self->draw, first + row) < bound)
            kept[count++] = row;
    rf_task_emit(task, RF_PORT_MAIN, rf_batch_take(batch, kept, count));
    return TRUE;
}

void rf_stage_draw(RfStageNode *node, guint input, RfNumber fraction)
{
    static const RfOperatorClass class = {.size = sizeof(Drawing), .need = need, .push = push};
    Drawing *self = rf_operator_new(&class, &node->op->inputs[input], 1, 0);
    self->draw = rf_draw_new(SEED, fraction);
    rf_stage_insert(node, input, &self->op);
    node->inputs[input].drawn = TRUE;
}
