#pragma once

#include "plan/record.h"
#include "store/workspace.h"

/* The records of a flow file's last runs. These read and write files, so call them off the main thread. */
#define RF_RUNS_KEPT 50

gboolean rf_history_add(const RfWorkspace *workspace, const char *flow_path, const RfRunRecord *record,
                        GError **error);

/* Of RfRunRecord, newest first, at most `most`. Damaged ones are left out. */
GPtrArray *rf_history_load(const RfWorkspace *workspace, const char *flow_path, guint most);
