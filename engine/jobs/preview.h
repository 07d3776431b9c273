#pragma once

#include "plan/persistence.h"
#include "store/samples.h"
#include "table/table.h"

#define RF_INITIAL_SAMPLE "initial"

typedef struct {
    RfFlow *flow;
    /* A sub-flow that is open in the editor, to be taken for the file at its path; or NULL. `flow` is then
     * the outermost one, and `step` is like "outer/inner". */
    RfFlow *edited;
    const char *step;               /* NULL to learn only of the flow */
    guint port;                     /* the one that is looked at, which decides what samples can serve */
    const char *port_name;          /* unless NULL, stands in for `port` */
    const char *const *assignments; /* NAME=VALUE; may be NULL */
    RfSampleStore *store;           /* NULL: there are only initial samples, and no persisted results */
    /* The id of the sample to start from, or RF_INITIAL_SAMPLE. With NULL, or if it is invalid, gone or not
     * on the step's path, the newest that is usable. */
    const char *sample;
    gboolean trusted; /* the steps that are shown may run scripts and contact servers */
    /* Looks through the full data for the partners that joins lack, which takes as long as reading it. Ask
     * without this first, and again with it if that preview is `partial`. */
    gboolean complete;
    /* Computes a formula's cells only when they are read, and no earlier step's unread ports. The rows and
     * cells are the same, but if the preview is `unchecked` their errors are not yet among the warnings: ask
     * again without this. Unless `complete`, it may also be `glanced`. */
    gboolean lazy;
    gboolean refresh; /* computes again what depends on a server, a script, the clock or chance */
} RfPreviewRequest;

/* For another thread: a copy with frozen flows and text of its own. */
RfPreviewRequest *rf_preview_request_copy(const RfPreviewRequest *request);
void rf_preview_request_free(gpointer copy);

/* What a preview knows of one step of the flow, shown or not. */
typedef struct {
    guint n_ports;
    /* By port: the rows that lead to the step that is asked for; NULL for others, and where they were dropped
     * to make room. */
    RfTable **tables;
    RfTable *right;     /* of a join: its second input, if that was given partners from the full data */
    gboolean sampled;   /* a generated sample stands in for one of its ports */
    RfSchema **schemas; /* by port; NULL where the columns are not known */
    char *error;        /* why it cannot be bound, or failed on the sample; or NULL */
    gboolean persisted; /* then `result` says what the workspace has of it */
    RfResultStatus result;
    GArray *measures; /* of RfMeasure, if it was computed on the sample and has any; or NULL */
    GArray *detected; /* of RfDetected, for a source that was opened; or NULL */
    gint64 *counts;   /* private */
} RfStepFacts;

/* What the editor shows for one step. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    char *step; /* its id; NULL if none was asked for */
    guint port; /* that was asked for */

    /* What the step is given, even if it fails itself. An input that has no rows to give is NULL. At a step
     * that a sample stands in for, an input has its columns, if they are known, but no rows. */
    guint n_inputs;
    RfTable **inputs;
    /* By port; NULL for a port that the step lacks, and for all if `error` is set. An output step has the
     * rows that it would write as its main port. */
    guint n_ports;
    RfTable **ports;
    /* A sample stands in for the step, and holds one port only. The others are NULL here, and `inputs` cannot
     * be counted. Set `port` in the request to see one of them. */
    gboolean at_sample;

    char *error;          /* why there are no rows; it names no step */
    char *failed_step;    /* whose error that is: this step's id or an earlier one's */
    gboolean needs_trust; /* the error is that the request was not trusted */
    GPtrArray *warnings;  /* of sentences: row errors that would stop a run, here or before; rows skipped */
    gboolean whole;       /* the sample holds all the data, so these are the rows of a run */
    gboolean partial;     /* a join may lack partners; even with `complete`, if a warning says why */
    gboolean unchecked;   /* see `lazy` */
    gboolean glanced;     /* a source may have more columns, which only reading all of it can tell */
    gboolean is_volatile; /* `refresh` may give other rows */
    guint64 sample_bytes; /* how much of each source is in its initial sample */
    guint steps_computed; /* sources, samples and results that were kept from earlier previews aside */

    GPtrArray *samples;    /* of RfSample: all the flow's, newest first, with their states */
    GPtrArray *usable;     /* those of them that could be picked for this step */
    GPtrArray *used;       /* those that these rows come from, the first input's first */
    gboolean uses_initial; /* some come from an initial sample */

    RfLinks *links;     /* of frozen flows, unless the call was synchronous; for one thread at a time */
    RfStepFacts *facts; /* for each of its steps */

    GHashTable *problems; /* step id to message, for every step that is itself unable to run; a subflow step
                           * has the first problem of the steps inside */
} RfPreview;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfPreview, rf_unref)

/* The sample's rows at any port of the flow, if this preview or an earlier one has computed them. */
gboolean rf_preview_count(const RfPreview *preview, const char *step, guint port, guint64 *rows);
/* NULL if there is no such step. */
const RfStepFacts *rf_preview_facts(const RfPreview *preview, const char *step);

/* Makes previews, and keeps each step's result under its fingerprint, within a bound, so that an edit
 * recomputes only what follows it. */
#define RF_TYPE_PREVIEWER (rf_previewer_get_type())
G_DECLARE_FINAL_TYPE(RfPreviewer, rf_previewer, RF, PREVIEWER, GObject)

RfPreviewer *rf_previewer_new(void);
/* How much memory the kept rows may take; 512 MB at first. */
void rf_previewer_set_limit(RfPreviewer *previewer, gsize bytes);

/* Fails only on cancellation, an unknown step or port, or a bad assignment. */
RfPreview *rf_previewer_request(RfPreviewer *previewer, const RfPreviewRequest *request,
                                GCancellable *cancellable, GError **error);
/* The same on another thread, with frozen copies. Cancel the request before, whose result is then dropped. */
void rf_previewer_request_async(RfPreviewer *previewer, const RfPreviewRequest *request,
                                GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
RfPreview *rf_previewer_preview_finish(RfPreviewer *previewer, GAsyncResult *result, GError **error);
