#pragma once

#include "flow/binding.h"
#include "steps/databases/late-rows.h"

/* An operator that answers the step's `query` over its inputs, which are tables with these names. Given
 * `late`, which must outlast it, it leaves the result there and emits nothing. */
RfOperator *rf_query_new(RfBinding *binding, RfSchema *const *inputs, const char *const *names,
                         guint n_inputs, RfLateRows *late, GError **error);

/* RF_STEP_VOLATILE if the step's `query` may read the clock or draw at random. */
RfStepFlags rf_query_flags(RfStep *step);
