#pragma once

#include "flow/binding.h"

/* The start of an operator that gives some columns new cells, each made from the same column of its input. */
typedef struct {
    RfOperator parent;
    GArray *columns; /* of guint */
} RfRewriter;

/* Whether a step must compute even what no later step needs, because its row errors are part of its result.
 */
gboolean rf_operator_shows_errors(const RfOperator *self);

/* For its class. */
void rf_rewriter_need(RfOperator *op, guint8 **inputs);
int rf_rewriter_trace(RfOperator *op, guint input, guint column);

/* Makes the new cells of the column at `index` in `columns`, as a sealed column. */
typedef RfColumn *RfRewrite(RfRewriter *self, guint index, RfColumn *cells, RfRowErrors *errors);

/* Rewrites a batch and sends it on. */
gboolean rf_rewriter_emit(RfRewriter *self, RfTask *task, RfBatch *batch, RfRewrite *rewrite, GError **error);
