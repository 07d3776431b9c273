#pragma once

#include "formula/binder.h"
#include "formula/evaluate.h"

typedef enum {
    RF_ORDER_LESS = 1 << 0,
    RF_ORDER_SAME = 1 << 1,
    RF_ORDER_GREATER = 1 << 2,
} RfOrder;

/* Sets each of `truths` to whether the cell of `a` stands to that of `b` in one of the `wanted` orders. The
 * columns have one type. Where a cell is not valid, the truth means nothing. */
void rf_compare_rows(const RfColumn *a, const RfColumn *b, RfOrder wanted, gint64 *truths, guint n_rows);

/* Gives all the arguments of `node` one type to be ordered in. */
RfNode *rf_bind_ordered(RfBinder *binder, RfNode *node);
/* Fails unless the two have one type, are both of the calendar, or one is text. */
gboolean rf_bind_check_comparable(RfBinder *binder, const RfNode *a, const RfNode *b);
