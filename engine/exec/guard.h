#pragma once

#include "formula/formula.h"

/* An early copy of one of a filter's conditions. It drops only rows that are known not to pass and raises
 * nothing, so the filter, which stays, still decides and reports as it would have. Shared: rf_ref(). */
typedef struct {
    guint in_filter;
    guint here;
} RfGuardColumn;

typedef struct {
    RfShared shared;
    RfFormula *formula; /* over the filter's columns */
    gboolean removes;   /* the rows where it is true are dropped, instead of all the others */
    guint n_filter_columns;
    GArray *columns; /* of RfGuardColumn: where each column that it reads is, at the guard's place */
} RfGuard;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfGuard, rf_unref)

/* At the filter's own input. */
RfGuard *rf_guard_new(RfFormula *formula, gboolean removes, guint n_filter_columns);
/* With columns of its own, to change. */
RfGuard *rf_guard_copy(const RfGuard *guard);

/* The rows of `batch` that may pass. It needs only the guard's columns. */
RfBatch *rf_guard_apply(const RfGuard *guard, RfBatch *batch);
