#pragma once

#include "plan/links.h"
#include "store/workspace.h"

typedef enum {
    RF_RESULT_NOT_BUILT,
    RF_RESULT_STALE,
    RF_RESULT_FRESH,
} RfResultState;

/* What the workspace has of a persisted step. Its pages are checked only by a run. */
typedef struct {
    RfResultState state;
    char *reason;           /* why it is not fresh: a sentence without a full stop */
    gboolean needs_max_age; /* it depends on a server, a script, the clock or chance, and has none */
    guint64 size;
    gint64 created;
    double seconds_saved; /* the busy time of the steps that it stands in for */
} RfResultStatus;

void rf_result_status_clear(RfResultStatus *status);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfResultStatus, rf_result_status_clear)

/* For a subflow step, that of its result. */
RfResultStatus rf_result_status(RfLinks *links, guint step, const RfWorkspace *workspace);
