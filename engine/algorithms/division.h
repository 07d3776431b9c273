#pragma once

#include "exec/operator.h"

/* The rows of a batch, divided into those that a step keeps and the rest. */
typedef struct {
    guint32 *kept;
    guint32 *rest;
    guint n_kept;
    guint n_rest;
} RfDivision;

RfDivision rf_division_new(guint n_rows);
void rf_division_clear(RfDivision *division);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfDivision, rf_division_clear)

/* Once for each row. Writing both lists is cheaper than a branch that is a toss-up. */
static inline void rf_division_add(RfDivision *division, guint row, gboolean keep)
{
    guint n_kept = division->n_kept;
    guint n_rest = division->n_rest;

    division->kept[n_kept] = division->rest[n_rest] = row;
    division->n_kept = n_kept + (keep != FALSE);
    division->n_rest = n_rest + (keep == FALSE);
}

/* Sends the kept rows to the main port and the others to `rest_port`. */
void rf_division_emit(const RfDivision *division, RfOperator *op, RfTask *task, RfBatch *batch,
                      guint rest_port);
