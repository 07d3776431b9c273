/* After each edit the selected step is previewed, then the flow's last steps for their counts, and then, if
 * that left anything out, all of them again in full. */

#include "model/background.h"
#include "model/graph.h"
#include "model/session-private.h"

#define TYPING_PAUSE_MS 250

static void ask(RfSession *self, RfStep *step);

static void ask_next(RfSession *self)
{
    g_autoptr(GHashTable) followed = rf_graph_followed(self->flow);
    while (self->next_to_count < rf_flow_n_steps(self->flow)) {
        RfStep *step = rf_flow_step(self->flow, self->next_to_count++);
        if (step != self->step && !g_hash_table_contains(followed, rf_step_id(step))) {
            ask(self, step);
            return;
        }
    }
    if (self->preview && (self->preview->partial || self->preview->glanced || self->preview->unchecked) &&
        !self->completed) {
        self->completing = TRUE;
        self->next_to_count = 0;
        ask(self, self->step);
    }
}

/* The steps of another file can have the same ids as this sub-flow's. */
static gboolean is_of_another_file(RfSession *self, const RfPreview *preview)
{
    const RfLinks *links = self->outer && preview ? preview->links : NULL;
    for (guint i = 0; links && i < links->n_steps; i++) {
        const RfLinkedStep *linked = &links->steps[i];
        if (linked->step && linked->parent != RF_NO_STEP &&
            g_str_equal(links->steps[linked->parent].id, self->subflow_id))
            return g_strcmp0(rf_flow_path(linked->environment->flow), rf_flow_path(self->flow)) != 0;
    }
    return FALSE;
}

static void on_preview(GObject *previewer, GAsyncResult *result, gpointer data)
{
    g_autoptr(GCancellable) cancellable = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(RfPreview) preview = rf_previewer_preview_finish(RF_PREVIEWER(previewer), result, &error);
    /* The session cancels before it goes away. */
    if (g_cancellable_is_cancelled(cancellable))
        return;

    RfSession *self = g_object_get_data(G_OBJECT(cancellable), "session");
    if (is_of_another_file(self, preview)) {
        rf_session_leave_outer(self);
        return;
    }
    rf_unref(self->overview);
    self->overview = preview ? rf_ref(preview) : NULL;
    if (self->busy || self->completing) {
        rf_unref(self->preview);
        self->preview = preview ? rf_ref(preview) : NULL;
        self->completed = self->completing;
        self->busy = self->completing = self->recompute = FALSE;
        if (error)
            g_signal_emit_by_name(self, "told", error->message);
        g_signal_emit_by_name(self, "previewed");
    }
    g_signal_emit_by_name(self, "counted");
    if (preview && !self->busy)
        ask_next(self);
}

static void request_preview(RfSession *self, RfStep *step, gboolean trusted)
{
    self->trusted = trusted;
    RfSession *root = rf_session_root(self);
    g_autofree char *id = step ? rf_session_dup_id(self, step) : NULL;
    /* The matched rows are found from the input and the unmatched ones. */
    guint port = self->port == RF_PORT_MATCHED ? RF_PORT_EXTRA : self->port;
    RfPreviewRequest request = {
        .flow = root->flow,
        .edited = self->outer ? self->flow : NULL,
        .step = id,
        .port = step == self->step ? port : RF_PORT_MAIN,
        .store = root->store,
        .sample = root->picked,
        .trusted = trusted,
        .complete = self->completing,
        .lazy = !self->completing,
        .refresh = self->recompute,
    };
    rf_previewer_request_async(self->previewer, &request, self->cancellable, on_preview,
                               g_object_ref(self->cancellable));
}

static gpointer find_untrusted(gpointer check, GCancellable *cancellable, GError **error)
{
    return rf_trust_check_missing(check);
}

static void on_checked(gpointer session, gpointer untrusted, const GError *error)
{
    request_preview(session, RF_SESSION(session)->awaited, ((GPtrArray *)untrusted)->len == 0);
}

/* An edit that could change the answer, or remove the step, stops the check with the previews. */
static void ask(RfSession *self, RfStep *step)
{
    RfTrustCheck *check = rf_session_trust_check(self);
    self->awaited = step;
    if (check)
        rf_background_start(&self->checking, find_untrusted, check, (GDestroyNotify)g_ptr_array_unref,
                            on_checked, self);
    else
        request_preview(self, step, TRUE);
}

static void begin(gpointer data)
{
    RfSession *self = data;
    self->timeout = 0;
    self->overdue = self->paused;
    if (self->paused)
        return;
    self->next_to_count = 0;
    self->cancellable = g_cancellable_new();
    g_object_set_data(G_OBJECT(self->cancellable), "session", self);
    ask(self, self->step);
}

void rf_session_pause_previews(RfSession *self, gboolean paused)
{
    self->paused = paused;
    if (self->overdue)
        begin(self);
}

void rf_session_stop_previewing(RfSession *self)
{
    g_clear_handle_id(&self->timeout, g_source_remove);
    rf_background_stop(&self->checking);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    self->completing = self->completed = self->overdue = FALSE;
}

void rf_session_refresh(RfSession *self)
{
    rf_session_stop_previewing(self);
    self->busy = TRUE;
    self->timeout = g_timeout_add_once(self->typing ? TYPING_PAUSE_MS : 0, begin, self);
    g_signal_emit_by_name(self, "previewed");
}

void rf_session_recompute(RfSession *self)
{
    self->recompute = TRUE;
    rf_session_refresh(self);
}

gboolean rf_session_is_completing(RfSession *self)
{
    return self->preview && (self->preview->partial || self->preview->glanced) && !self->completed &&
           !self->busy;
}

RfPreview *rf_session_preview(RfSession *self)
{
    return self->step ? self->preview : NULL;
}

RfPreview *rf_session_overview(RfSession *self)
{
    return self->overview;
}

gboolean rf_session_is_busy(RfSession *self)
{
    return self->busy;
}

RfTable *rf_session_table(RfSession *self, RfSide side)
{
    RfPreview *preview = rf_session_preview(self);
    if (!preview)
        return NULL;
    if (side == RF_SIDE_SHOWN && self->port < preview->n_ports)
        return preview->ports[self->port];
    if (side == RF_SIDE_OWN || side == RF_SIDE_SHOWN)
        return preview->n_ports ? preview->ports[RF_PORT_MAIN] : NULL;
    return side < preview->n_inputs ? preview->inputs[side] : NULL;
}

const RfStepFacts *rf_session_facts(RfSession *self, RfStep *step)
{
    g_autofree char *id = rf_session_dup_id(self, step);
    return self->overview ? rf_preview_facts(self->overview, id) : NULL;
}

const char *rf_session_problem(RfSession *self, RfStep *step)
{
    g_autofree char *id = rf_session_dup_id(self, step);
    return self->overview ? g_hash_table_lookup(self->overview->problems, id) : NULL;
}
