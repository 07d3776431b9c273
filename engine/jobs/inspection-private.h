#pragma once

#include "inspect/inspect.h"
#include "store/workspace.h"

/* Inspects with what a run bound and measured, before the run is added to the history. `workspace` may be
 * NULL. */
RfReport *rf_inspect_run(RfLinks *links, const RfRunRecord *record, RfWorkspace *workspace);
