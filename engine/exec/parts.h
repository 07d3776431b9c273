#pragma once

#include "exec/operator.h"

/* Some rows of a batch, and the room for the text that formulas make of them: see rf_formula_try(). */
typedef struct {
    RfBatch *rows;
    RfBatch *results; /* the same rows of a second batch, or NULL */
    gssize room;
} RfPart;

/* If the part's room runs out, this returns TRUE and has done nothing, and then gets fewer rows. */
typedef gboolean RfTakePart(gpointer data, RfTask *task, RfPart *part, GError **error);

/* Gives `take` all the rows in order: at once, or a few at a time if their formulas make much text. Each part
 * may take the task's turn, which then lasts until the last part leaves it. `results` may be NULL. */
gboolean rf_task_in_parts(RfTask *task, RfBatch *rows, RfBatch *results, RfTakePart *take, gpointer data,
                          GError **error);
