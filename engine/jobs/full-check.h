#pragma once

#include "jobs/preview.h"
#include "plan/record.h"

/* What a flow does on the full data, learnt at the lowest priority and without writing anything. Steps that
 * need trust are left out, with all after them, unless the request is trusted. Shared: rf_ref(), rf_unref().
 */
typedef struct {
    RfShared shared;
    /* As of a run, with its measures. Row errors that would stop a run are a step's `emptied`, and the first
     * of them is its `warning`. */
    RfRunRecord record;
    gboolean complete;  /* no step was left out or failed */
    GHashTable *counts; /* private */
} RfFullCheck;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfFullCheck, rf_unref)

/* The exact rows at a main port, or at one that is linked. */
gboolean rf_full_check_count(const RfFullCheck *check, const char *step, guint port, guint64 *rows);

/* Of `request`, only `flow`, `edited`, `assignments` and `trusted` count. */
void rf_full_check_async(const RfPreviewRequest *request, GCancellable *cancellable,
                         GAsyncReadyCallback callback, gpointer data);
RfFullCheck *rf_full_check_finish(GAsyncResult *result, GError **error);
