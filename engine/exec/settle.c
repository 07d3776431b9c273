#include "exec/executor-private.h"
#include "formats/row-place.h"

/* "orders.csv, line 21: " and the message, where the row has an origin. */
static char *locate(RfBatch *input, const RfRowErrors *errors, guint row)
{
    g_autofree char *place = rf_row_place(input, row);
    return g_strconcat(place, errors->messages[row], NULL);
}

static char *locate_first(RfBatch *input, const RfRowErrors *errors)
{
    guint row = 0;
    while (!errors->messages[row])
        row++;
    return locate(input, errors, row);
}

static void reject(RfTask *task, RfBatch *input, const RfRowErrors *errors, RfBatch **result)
{
    g_autofree guint32 *rejected = g_new(guint32, errors->count);
    g_autofree guint32 *kept = g_new(guint32, input->n_rows);
    RfColumn *messages = rf_column_new(RF_TYPE_TEXT, errors->count);
    guint n_rejected = 0;
    guint n_kept = 0;
    for (guint row = 0; row < input->n_rows; row++) {
        if (!errors->messages[row]) {
            kept[n_kept++] = row;
            continue;
        }
        g_autofree char *located = locate(input, errors, row);
        g_autofree char *named = task->node->name ? g_strconcat(task->node->name, ": ", located, NULL) : NULL;
        rf_column_set_text(messages, n_rejected,
                           rf_arena_copy(&messages->arena, rf_text(named ? named : located)));
        rejected[n_rejected++] = row;
    }

    g_autoptr(RfBatch) rows = rf_batch_take(input, rejected, n_rejected);
    guint n_columns = rf_schema_length(task->node->op->schemas[RF_PORT_ERRORS]);
    RfBatch *explained = rf_batch_new_from(rows, n_columns);
    rf_batch_set(explained, n_columns - 1, rf_column_seal(messages));
    rf_task_emit(task, RF_PORT_ERRORS, explained);
    task->node->outcome.rejected += n_rejected;
    if (result && *result) {
        g_autoptr(RfBatch) all = *result;
        *result = rf_batch_take(all, kept, n_kept);
    }
}

static void count_emptied(RfTask *task, RfBatch *input, const RfRowErrors *errors)
{
    RfNode *node = task->node;
    node->outcome.emptied += errors->count;
    if (!node->op->previewing)
        return;
    g_autofree char *message = locate_first(input, errors);
    pthread_mutex_lock(&task->worker->executor->lock);
    if (!node->outcome.first_row_error || task->worker->ticket < node->first_row_error_ticket) {
        g_free(node->outcome.first_row_error);
        node->outcome.first_row_error = g_steal_pointer(&message);
        node->first_row_error_ticket = task->worker->ticket;
    }
    pthread_mutex_unlock(&task->worker->executor->lock);
}

gboolean rf_task_settle(RfTask *task, RfBatch *input, const RfRowErrors *errors, RfBatch **result,
                        GError **error)
{
    const RfOperator *op = task->node->op;
    if (!errors->count)
        return TRUE;
    if (op->on_error == RF_ON_ERROR_STOP && !op->previewing) {
        g_autofree char *message = locate_first(input, errors);
        return rf_fail(error, RF_ERROR_DATA, "%s", message);
    }
    if (op->on_error == RF_ON_ERROR_REJECT)
        reject(task, input, errors, result);
    else
        count_emptied(task, input, errors);
    return TRUE;
}
