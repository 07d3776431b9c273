#include "exec/parts.h"

#include "exec/executor-private.h"
#include "formats/row-place.h"
#include "formula/formula.h"

#define LEAST_SLICE ((gsize)512 << 10)
/* The workers' slices together get this share of the budget, and are then copied a few times. */
#define BUDGET_SHARE 16

static gsize slice_bytes(const RfTask *task)
{
    const RfOperator *op = task->node->op;
    gsize share = rf_budget_limit(op->account->budget) / BUDGET_SHARE / op->n_workers;
    return CLAMP(share, LEAST_SLICE, (gsize)rf_formula_room(2));
}

static RfBatch *slice(RfBatch *batch, guint first, guint count)
{
    return !batch || count == batch->n_rows ? rf_ref(batch) : rf_batch_slice(batch, first, count);
}

static gboolean fail_row(RfBatch *row, GError **error)
{
    g_autofree char *place = rf_row_place(row, 0);
    return rf_fail(error, RF_ERROR_LIMIT, "%s" RF_TOO_MUCH_TEXT, place);
}

gboolean rf_task_in_parts(RfTask *task, RfBatch *rows, RfBatch *results, RfTakePart *take, gpointer data,
                          GError **error)
{
    gboolean last = task->last, ok = TRUE;
    for (guint first = 0, count = rows->n_rows; ok && first < rows->n_rows;) {
        count = MIN(count, rows->n_rows - first);
        g_autoptr(RfBatch) some = slice(rows, first, count);
        g_autoptr(RfBatch) their_results = slice(results, first, count);
        gssize room = count > 1 ? (gssize)slice_bytes(task) : rf_formula_room(1);
        RfBatchPart part = {some, their_results, room};
        task->last = last && first + count == rows->n_rows;
        ok = (!first || rf_task_check(task, error)) && take(data, task, &part, error);
        if (part.room >= 0) {
            task->node->outcome.text_made += (guint64)(room - part.room);
            first += count;
        } else if (count > 1) {
            count /= 2;
        } else {
            ok = fail_row(some, error);
        }
    }
    task->last = last;
    return ok;
}

gsize rf_longest_row(RfBatch *batch, const RfSchema *schema, const guint8 *needed)
{
    gsize sum = 0;
    for (guint column = 0; needed && column < batch->n_columns; column++) {
        if (!needed[column] || rf_schema_field(schema, column)->type != RF_TYPE_TEXT)
            continue;
        const RfText *texts = rf_batch_written(batch, column)->texts;
        gsize longest = 0;
        for (guint row = 0; row < batch->n_rows; row++)
            longest = MAX(longest, texts[row].length);
        sum += longest;
    }
    return sum;
}

gboolean rf_task_emit_repeating(RfTask *task, RfBatch *batch, gsize longest_row, GError **error)
{
    g_autoptr(RfBatch) all = batch;
    guint most = (guint)(slice_bytes(task) / (longest_row + 1) + 1);
    for (guint first = 0; first < all->n_rows; first += most) {
        if (!rf_task_check(task, error))
            return FALSE;
        rf_task_emit(task, RF_PORT_MAIN, slice(all, first, MIN(most, all->n_rows - first)));
    }
    return TRUE;
}
