#pragma once

#include "plan/record.h"
#include "store/workspace.h"

/* The records of a flow file's last runs. These read and write files, so call them off the main thread. */
#define RF_RUNS_KEPT 50

gboolean rf_history_add(const RfWorkspace *workspace, const char *flow_path, const RfRunRecord *record,
                        GError **error);

/* Of RfRunRecord, newest first, at most `most`. Damaged ones are left out. */
GPtrArray *rf_history_load(const RfWorkspace *workspace, const char *flow_path, guint most);

/* The same records, each read when it is first asked for. Its members are private. */
typedef struct {
    GPtrArray *records, *paths;
    guint next;
} RfHistoryReader;

/* Without a workspace or a path there are none. */
void rf_history_reader_init(RfHistoryReader *reader, const RfWorkspace *workspace, const char *flow_path);
void rf_history_reader_clear(RfHistoryReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfHistoryReader, rf_history_reader_clear)
/* The newest is 0. NULL past the last. */
const RfRunRecord *rf_history_reader_get(RfHistoryReader *reader, guint back);
