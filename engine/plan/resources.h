#pragma once

#include "exec/executor.h"
#include "flow/binding.h"

/* The workers and a new budget, which the caller releases, by the flow's settings. `workers` and `memory`
 * stand in for those unless they are 0. */
RfExecutorOptions rf_resources_for(RfEnvironment *environment, guint workers, guint64 memory);
