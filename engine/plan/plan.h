#pragma once

#include "exec/executor.h"
#include "flow/binding.h"
#include "plan/record.h"

typedef struct {
    RfExecutorOptions executor;
    const char *const *only; /* the ids of the outputs to build; NULL for all */
    gboolean unplanned;
    _Atomic guint64 *source_bytes; /* grows by the size of each source that is to be read */
} RfPlanOptions;

/* Builds the outputs of the environment's flow, and fills in `record` but for its seconds. Steps that follow
 * one whose columns come late are bound once that has run, so a run may have several stages. */
void rf_plan_run(RfEnvironment *environment, const RfPlanOptions *options, RfRunRecord *record);
