#pragma once

#include "exec/operator.h"

/* An operator's input, held back within its memory budget to be given out again in the same batches. Each
 * batch has a note: one row of another schema, which can be read and replaced in any order. */
typedef struct RfHeldRows RfHeldRows;

/* Keeps the columns that are needed of the operator's main port. */
RfHeldRows *rf_held_rows_new(RfOperator *op, const RfSchema *note_schema);
void rf_held_rows_free(RfHeldRows *held);

/* Takes the task's turn. */
gboolean rf_held_rows_add(RfHeldRows *held, RfTask *task, RfBatch *batch, RfBatch *note, GError **error);
gboolean rf_held_rows_close(RfHeldRows *held, GError **error);

guint rf_held_rows_n_batches(const RfHeldRows *held);
RfBatch *rf_held_rows_get_note(RfHeldRows *held, guint index, GError **error);
gboolean rf_held_rows_set_note(RfHeldRows *held, guint index, RfBatch *note, GError **error);

/* Takes the task's turn, and gives the next batch with its index; `*batch` is NULL at the end. */
gboolean rf_held_rows_next(RfHeldRows *held, RfTask *task, RfBatch **batch, guint *index, GError **error);
