#pragma once

#include "exec/operator.h"

/* Some rows of a batch, and the room for the text that formulas make of them: see rf_formula_try(). */
typedef struct {
    RfBatch *rows;
    RfBatch *results; /* the same rows of a second batch, or NULL */
    gssize room;
} RfBatchPart;

/* If the part's room runs out, this returns TRUE and has done nothing, and then gets fewer rows. */
typedef gboolean RfTakePart(gpointer data, RfTask *task, RfBatchPart *part, GError **error);

/* Gives `take` all the rows in order: at once, or a few at a time if their formulas make much text. Each part
 * may take the task's turn, which then lasts until the last part leaves it. `results` may be NULL. */
gboolean rf_task_in_parts(RfTask *task, RfBatch *rows, RfBatch *results, RfTakePart *take, gpointer data,
                          GError **error);

/* The sum of the longest cells of the text columns that are flagged in `needed` (NULL: none). */
gsize rf_longest_row(RfBatch *batch, const RfSchema *schema, const guint8 *needed);
/* Emits to the main port, and takes over, a batch in which many rows may share their text. Later steps copy
 * that for each row, so it goes in slices that are small even if every row has `longest_row` bytes. */
gboolean rf_task_emit_repeating(RfTask *task, RfBatch *batch, gsize longest_row, GError **error);
