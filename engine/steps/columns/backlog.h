#pragma once

#include "exec/operator.h"

/* An operator's input, held back within its memory budget to be given out again in the same batches. Each
 * batch has a note: one row of another schema, which can be read and replaced in any order. */
typedef struct RfBacklog RfBacklog;

/* Keeps the columns that are needed of the operator's main port. */
RfBacklog *rf_backlog_new(RfOperator *op, const RfSchema *note_schema);
void rf_backlog_free(RfBacklog *backlog);

/* Takes the task's turn. */
gboolean rf_backlog_add(RfBacklog *backlog, RfTask *task, RfBatch *batch, RfBatch *note, GError **error);
gboolean rf_backlog_close(RfBacklog *backlog, GError **error);

guint rf_backlog_n_batches(const RfBacklog *backlog);
RfBatch *rf_backlog_get_note(RfBacklog *backlog, guint index, GError **error);
gboolean rf_backlog_set_note(RfBacklog *backlog, guint index, RfBatch *note, GError **error);

/* Takes the task's turn, and gives the next batch with its index; `*batch` is NULL at the end. */
gboolean rf_backlog_next(RfBacklog *backlog, RfTask *task, RfBatch **batch, guint *index, GError **error);
