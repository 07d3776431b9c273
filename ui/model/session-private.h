#pragma once

#include "model/session.h"

struct _RfSession {
    GObject parent_instance;
    RfFlow *flow;
    RfStep *step;
    GPtrArray *steps; /* all that are selected; `step` is the last */
    guint port;
    RfStep *link_to;
    guint link_input;

    RfSession *outer; /* of the outermost flow, if this is a sub-flow opened from it */
    char *subflow_id;
    char *prefix; /* "outer/" then, and otherwise empty */
    RfWorkspace *workspace;
    RfSampleStore *store;
    char *store_path;   /* the flow file that `store` is for */
    GPtrArray *allowed; /* hashes of trust requests; the workspace keeps none for a flow that is not saved */

    RfPreviewer *previewer;
    RfPreview *preview;
    RfPreview *overview;
    GCancellable *cancellable;
    GCancellable *checking; /* the trust, for a preview of */
    RfStep *awaited;
    gboolean trusted;
    guint timeout;
    guint next_to_count;
    gboolean busy;
    gboolean completing;
    gboolean completed;
    gboolean recompute;
    gboolean typing;
    gboolean paused;  /* no preview may begin, */
    gboolean overdue; /* and one would have */

    GFileMonitor *monitor; /* of the samples, which commands can add to */
    char *picked;
    GPtrArray *samplings;

    RfRun *running;
    GCancellable *run_cancellable;
    RfRun *last_run;
    const RfRunRecord *record;
    gboolean record_is_current; /* no edit since that run began can have changed a count */
    GPtrArray *history;
};

void rf_session_stop_previewing(RfSession *self);
/* While they are paused, a preview that is asked for waits. */
void rf_session_pause_previews(RfSession *self, gboolean paused);
/* Gives the samples to the flow's file, if that is another than before. */
void rf_session_follow_file(RfSession *self);
/* Makes a sub-flow's session one of a flow by itself. */
void rf_session_leave_outer(RfSession *self);
void rf_session_open_store(RfSession *self);
void rf_session_forget_runs(RfSession *self);

/* Around work in the background, which has unfinished files to clear away even if its window has closed. */
void rf_session_hold(void);
void rf_session_release(void);
