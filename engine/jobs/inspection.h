#pragma once

#include "inspect/report.h"
#include "jobs/full-check.h"

/* Inspects a flow and its sub-flows without computing any rows, running a script or contacting a server.
 *
 * Columns and problems come from `previewer`, which binds only what it has not seen. Measurements come from
 * its earlier previews and from the flow's last run in the store's workspace, for steps that are unchanged
 * since, so inspect again after a preview or a run. Those of `check` (may be NULL) come before both. Of
 * `request`, only `flow`, `edited`, `assignments` and `store` count. Fails only on cancellation or a bad
 * assignment. */
RfReport *rf_inspect(RfPreviewer *previewer, const RfPreviewRequest *request, const RfFullCheck *check,
                     GCancellable *cancellable, GError **error);

/* The same on another thread, with frozen copies. Cancel the request before, whose result is then dropped. */
void rf_inspect_async(RfPreviewer *previewer, const RfPreviewRequest *request, RfFullCheck *check,
                      GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
RfReport *rf_inspect_finish(RfPreviewer *previewer, GAsyncResult *result, GError **error);
