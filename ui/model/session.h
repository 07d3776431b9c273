#pragma once

#include "jobs/preview.h"
#include "jobs/run.h"
#include "jobs/sample.h"

/* What one window is working on: a flow, what is selected in it, and the preview of that. Widgets meet here
 * and never call each other.
 *
 * Signals, none with arguments:
 *
 *   "edited"     the flow was changed or replaced
 *   "selected"   another step, link or port was chosen
 *   "previewed"  a preview was asked for, or has arrived
 *   "counted"    more is known of the other steps' problems and row counts
 *   "sampling"   a sample was begun or has ended, or is further on
 *   "running"    a run was begun or is further on
 *   "ran"        a run has ended
 *   "recalled"   the list of earlier runs has changed
 *
 * and these with a string:
 *
 *   "told"       a message for the user, about work in the background
 *   "unsampled"  why Spark took no sample
 *   "wanted"     the id of a step in another flow is to be shown; see rf_session_show() */
#define RF_TYPE_SESSION (rf_session_get_type())
G_DECLARE_FINAL_TYPE(RfSession, rf_session, RF, SESSION, GObject)

/* Not a port of any step: the first input's rows that found a partner. */
#define RF_PORT_MATCHED G_MAXUINT

/* Whose columns a setting means. */
typedef enum {
    RF_SIDE_FIRST,
    RF_SIDE_SECOND,
    RF_SIDE_OWN,
    RF_SIDE_SHOWN, /* its own at the selected port */
} RfSide;

RfSession *rf_session_new(void);

RfFlow *rf_session_flow(RfSession *self);
void rf_session_set_flow(RfSession *self, RfFlow *flow);

/* May be NULL. */
RfStep *rf_session_step(RfSession *self);
guint rf_session_port(RfSession *self);
void rf_session_select(RfSession *self, RfStep *step, guint port);

/* Of RfStep: all that are selected, of which rf_session_step() is the last. */
const GPtrArray *rf_session_steps(RfSession *self);
void rf_session_select_steps(RfSession *self, const GPtrArray *steps);

/* A link is known by where it ends. Selecting one selects the port where it starts. */
void rf_session_select_link(RfSession *self, RfStep *to, guint input);
RfStep *rf_session_link(RfSession *self, guint *input);

/* The newest preview of the selected step, which may be an edit behind; NULL until there is one. */
RfPreview *rf_session_preview(RfSession *self);
/* The newest preview of any step, for its problems and counts; may be NULL. */
RfPreview *rf_session_overview(RfSession *self);
gboolean rf_session_is_busy(RfSession *self);
/* From the selected step's preview; may be NULL. */
RfTable *rf_session_table(RfSession *self, RfSide side);

/* Previews again, as files may have changed. */
void rf_session_refresh(RfSession *self);

/* The same, and computes again what depends on a server, a script, the clock or chance. */
void rf_session_recompute(RfSession *self);
/* Whether the partners that the preview's joins lack are being looked for. */
gboolean rf_session_is_completing(RfSession *self);
/* What the newest preview knows of one of the flow's steps; these may be NULL. */
const RfStepFacts *rf_session_facts(RfSession *self, RfStep *step);
const char *rf_session_problem(RfSession *self, RfStep *step);

/* Edits between these are undone together with the last ones of the same `key`, and are previewed only when
 * the typing pauses. */
void rf_session_begin_typing(RfSession *self, const char *key);
void rf_session_end_typing(RfSession *self);

RfWorkspace *rf_session_workspace(RfSession *self);
void rf_session_set_workspace(RfSession *self, RfWorkspace *workspace);
/* Trust. While the flow has any script or server that the user has not allowed, none is run or contacted. */

/* The flow and the user's answers as they are now. Shared: rf_ref(), rf_unref(). */
typedef struct RfTrustCheck RfTrustCheck;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfTrustCheck, rf_unref)

/* NULL, which passes, if nothing in the flow could need trust. */
RfTrustCheck *rf_session_trust_check(RfSession *self);
/* These two read files, on any thread. The first gives the RfTrustRequests that are not allowed. */
GPtrArray *rf_trust_check_missing(const RfTrustCheck *check);
gboolean rf_trust_check_passes(const RfTrustCheck *check);
/* Checks on the main thread. Only for a click that starts work at once, so that no edit can come between. */
gboolean rf_session_is_trusted(RfSession *self);
/* What the check for the newest preview found. It is for showing, and allows nothing. */
gboolean rf_session_was_trusted(RfSession *self);
void rf_session_trust(RfSession *self, GPtrArray *requests);

/* Sub-flows. One that is opened from its step has a session of its own, which previews with the rows of the
 * outermost flow, and has that one's workspace, samples and trust. Once its step leads to another file than
 * its own, it is a flow by itself. */

/* `flow` is that of the subflow step with this id in the outermost flow. */
void rf_session_set_subflow(RfSession *self, RfFlow *flow, RfSession *outer, const char *id);
/* Turns to another step of the same outermost flow that uses this sub-flow. */
void rf_session_set_subflow_id(RfSession *self, const char *id);
/* The outermost flow's session; NULL unless this is a sub-flow's. */
RfSession *rf_session_outer(RfSession *self);
/* That, or else this one. */
RfSession *rf_session_root(RfSession *self);
/* The id that it was opened with; NULL likewise. */
const char *rf_session_subflow_id(RfSession *self);
/* A step's id as previews, samples and runs have it: "outer/inner" in a sub-flow. */
char *rf_session_dup_id(RfSession *self, RfStep *step);
/* The step of this flow that has such an id, or NULL. */
RfStep *rf_session_find(RfSession *self, const char *id);
/* Selects the step with such an id or, if it is in another flow, has that opened. */
void rf_session_show(RfSession *self, const char *id);

/* Samples. Previews list them. */

/* A sample in the making. */
typedef struct {
    RfSampleJob *job;
    GCancellable *cancellable;
    char *name;
    char *step;
    char *replaces; /* the id of the sample that is being refreshed; or NULL */
} RfSampling;

/* In the background; previews then start from it. `step` is an id as above; `port` and `replaces` are as in
 * RfSampleRequest. */
void rf_session_take_sample(RfSession *self, const char *step, const char *port,
                            const RfSampleOptions *options, const char *replaces);
/* Of RfSampling. */
const GPtrArray *rf_session_samplings(RfSession *self);
/* A sample's id, RF_INITIAL_SAMPLE, or NULL for the newest that is usable. */
void rf_session_pick_sample(RfSession *self, const char *id);
void rf_session_rename_sample(RfSession *self, const char *id, const char *name);
void rf_session_delete_sample(RfSession *self, const char *id);

/* Runs. */

/* In the background, with the session's workspace. */
void rf_session_run(RfSession *self, const RfRunOptions *options);
void rf_session_cancel_run(RfSession *self);
/* The run that is under way, or NULL. */
RfRun *rf_session_running(RfSession *self);
gboolean rf_session_is_stopping(RfSession *self);
/* Of the last that has ended; NULL until there is one. */
const RfRunRecord *rf_session_record(RfSession *self);
/* The rows that have left a port in the run that is under way, or in the last one until the flow is edited.
 */
gboolean rf_session_run_count(RfSession *self, RfStep *step, guint port, guint64 *rows);
/* Of RfRunRecord, newest first: this session's runs, and those that have been recalled. */
const GPtrArray *rf_session_history(RfSession *self);
/* Reads the runs that the workspace has of the flow, in the background. */
void rf_session_recall_runs(RfSession *self);

/* Cancels all work in the background. */
void rf_session_stop(RfSession *self);
