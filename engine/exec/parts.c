#include "exec/parts.h"

#include "exec/executor-private.h"
#include "formats/row-place.h"
#include "formula/formula.h"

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
        RfPart part = {some, their_results, rf_formula_room(count)};
        task->last = last && first + count == rows->n_rows;
        ok = (!first || rf_task_check(task, error)) && take(data, task, &part, error);
        if (part.room >= 0)
            first += count;
        else if (count > 1)
            count /= 2;
        else
            ok = fail_row(some, error);
    }
    task->last = last;
    return ok;
}
