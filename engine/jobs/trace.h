#pragma once

#include "jobs/preview.h"

/* Where a row came from, or went. Shared: rf_ref(), rf_unref(). */
typedef struct {
    char *step;     /* its id */
    char *sentence; /* what the step has to do with the row; it names no step */
    /* Tracing back: at a source, or wherever the trail ends, the rows that it leads to there, with their
     * origins. Else NULL. */
    RfTable *rows;
    gboolean dropped; /* tracing on: the row gets no further than this step */
} RfTraceStop;

typedef struct {
    RfShared shared;
    GArray *stops; /* of RfTraceStop: each step on the row's path, in the order of the flow */
} RfTrace;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfTrace, rf_unref)

/* Both run steps again, so call them off the main thread. They fail on cancellation too. */

/* From a row (the first is 0) of the port that a preview shows back to the sources, within its sample. A
 * total leads to the rows behind it, and a joined row to both sides. */
RfTrace *rf_trace_back(const RfPreview *preview, guint64 row, GCancellable *cancellable, GError **error);

/* From the row that starts on a line of a source on through the flow, on the full data, writing nothing.
 * `file` is as in rf_origin_file(), or NULL for any. Of `request`, only `flow` (frozen), `edited`, `step`,
 * `assignments` and `trusted` count. */
RfTrace *rf_trace_on(const RfPreviewRequest *request, const char *file, guint64 line,
                     GCancellable *cancellable, GError **error);

/* The origin of one of a table's rows, or 0 if it has none. */
gint64 rf_table_origin(RfTable *table, guint64 row);

/* For those two. Takes over `sentence` and `rows`. */
RfTrace *rf_trace_new(void);
void rf_trace_add(RfTrace *trace, const char *step, char *sentence, RfTable *rows, gboolean dropped);
