#pragma once

#include "flow/flow.h"
#include "table/table.h"

/* What the editor shows for one step: its rows on the initial sample. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    char *step; /* its id; NULL if none was asked for */

    /* What the step is given, even if it fails itself. An input that has no rows to give is NULL. */
    guint n_inputs;
    RfTable **inputs;
    /* By port; NULL for a port that the step lacks, and for all if `error` is set. An output step has the
     * rows that it would write as its main port. */
    guint n_ports;
    RfTable **ports;

    char *error;          /* why there are no rows; it names no step */
    char *failed_step;    /* whose error that is: this step's id or an earlier one's */
    GPtrArray *warnings;  /* of sentences: row errors that would stop a run, here or before; rows skipped */
    gboolean whole;       /* the sample holds all the data, so these are the rows of a run */
    guint64 sample_bytes; /* how much of each source is in the sample */
    guint steps_computed; /* sources and results that were kept from earlier previews aside */

    GHashTable *problems; /* step id to message, for every step of the flow that is itself unable to run */
    GHashTable *counts;   /* private */
} RfPreview;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfPreview, rf_unref)

/* The sample's rows at any port of the flow, if this preview or an earlier one has computed them. */
gboolean rf_preview_count(const RfPreview *preview, const char *step, guint port, guint64 *rows);

/* Makes previews, and keeps each step's result under its fingerprint, within a bound, so that an edit
 * recomputes only what follows it. */
#define RF_TYPE_PREVIEWER (rf_previewer_get_type())
G_DECLARE_FINAL_TYPE(RfPreviewer, rf_previewer, RF, PREVIEWER, GObject)

RfPreviewer *rf_previewer_new(void);

/* `step` may be NULL, to learn only the problems. `assignments` are as for a run. Fails only on cancellation,
 * an unknown step or a bad assignment. */
RfPreview *rf_previewer_preview(RfPreviewer *previewer, RfFlow *flow, const char *step,
                                const char *const *assignments, GCancellable *cancellable, GError **error);

/* The same on another thread, with a frozen copy. Cancel the request before, whose result is then dropped. */
void rf_previewer_preview_async(RfPreviewer *previewer, RfFlow *flow, const char *step,
                                GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
RfPreview *rf_previewer_preview_finish(RfPreviewer *previewer, GAsyncResult *result, GError **error);
