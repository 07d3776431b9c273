#include "model/checker.h"

#include "flow/fingerprint.h"
#include "jobs/dry-run.h"
#include "jobs/trust.h"
#include "model/background.h"
#include "model/session-private.h"
#include "model/workspaces.h"

#define PAUSE_MS 700

struct _RfChecker {
    GObject parent_instance;
    RfSession *session; /* its owner */
    GSignalGroup *flow_signals;
    gboolean in_subflow;
    gboolean sampled; /* a preview since the last edit lacked rows */
    gboolean edited;  /* and none has come since */
    guint pause;
    guint round; /* grows whenever work that is under way becomes useless */
    char *stamp; /* of what `result`, or the check that is under way, is of */
    gboolean wary;
    GCancellable *cancellable;
    RfFullCheck *result;
};

G_DEFINE_FINAL_TYPE(RfChecker, rf_checker, G_TYPE_OBJECT)

/* A look at whether the flow's files are still those that were checked. */
typedef struct {
    RfPreviewRequest request;
    guint round;
    char *stamp;
    gboolean needs_trust;
} Look;

static RfPreviewRequest request_of(RfChecker *self)
{
    return (RfPreviewRequest){rf_session_root(self->session)->flow,
                              self->session->outer ? self->session->flow : NULL};
}

static void forget(RfChecker *self)
{
    self->round++;
    g_clear_handle_id(&self->pause, g_source_remove);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->result, rf_unref);
    g_clear_pointer(&self->stamp, g_free);
}

static void stop(RfChecker *self)
{
    gboolean had_any = self->stamp != NULL;
    forget(self);
    if (had_any)
        g_signal_emit_by_name(self, "changed");
}

static void on_checked(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    RfFullCheck *check = rf_full_check_finish(result, &error);
    /* The checker cancels before it goes away. */
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    RfChecker *self = data;
    g_clear_object(&self->cancellable);
    self->result = check;
    g_signal_emit_by_name(self, "changed");
}

static void start(RfChecker *self, const char *stamp, gboolean trusted)
{
    char *kept = g_strdup(stamp);
    RfPreviewRequest request = request_of(self);
    request.trusted = trusted;
    forget(self);
    self->stamp = kept;
    self->cancellable = g_cancellable_new();
    rf_full_check_async(&request, self->cancellable, on_checked, self);
    g_signal_emit_by_name(self, "changed");
}

static gboolean take_stamp(gpointer data, GError **error)
{
    Look *look = data;
    g_autoptr(RfLinks) links = rf_links_for_dry_run(&look->request, NULL, error);
    if (!links)
        return FALSE;
    g_autofree guint8 *all = memset(g_malloc(links->n_steps + 1), 1, links->n_steps);
    g_autoptr(JsonNode) versions = rf_links_versions(links, all);
    g_autofree char *files = rf_json_to_line(versions);
    g_autoptr(GString) text = g_string_new(files);
    for (guint i = 0; i < links->n_steps; i++)
        g_string_append(text, links->steps[i].fingerprint ? links->steps[i].fingerprint : "-");
    g_autoptr(GPtrArray) requests = rf_trust_requests(look->request.flow, look->request.edited);
    look->stamp = rf_hash_text(text->str);
    look->needs_trust = requests->len > 0;
    return TRUE;
}

static void on_stamp(gpointer owner, gpointer data, const GError *error)
{
    RfChecker *self = owner;
    const Look *look = data;
    if (error || look->round != self->round || g_strcmp0(look->stamp, self->stamp) == 0)
        return;
    self->wary = look->needs_trust;
    start(self, look->stamp, FALSE);
}

static void clear_look(gpointer data)
{
    Look *look = data;
    g_object_unref(look->request.flow);
    g_clear_object(&look->request.edited);
    g_free(look->stamp);
}

static void on_pause(gpointer data)
{
    static const RfErrand errand = {sizeof(Look), take_stamp, on_stamp, clear_look};
    RfChecker *self = data;
    RfPreviewRequest now = request_of(self);
    self->pause = 0;
    rf_errand_start(
        self, &errand,
        &(Look){{rf_flow_freeze(now.flow), now.edited ? rf_flow_freeze(now.edited) : NULL}, self->round});
}

static void consider(RfChecker *self)
{
    gboolean running = rf_session_running(self->session) != NULL;
    g_clear_handle_id(&self->pause, g_source_remove);
    if (!json_node_get_boolean(rf_workspaces_setting(rf_workspaces_get(), "check_full_data")) ||
        (running && !self->result))
        stop(self);
    else if (self->sampled && !self->edited && !running)
        self->pause = g_timeout_add_once(PAUSE_MS, on_pause, self);
}

static void on_counted(RfChecker *self)
{
    RfPreview *overview = rf_session_overview(self->session);
    gboolean before = self->sampled;
    self->sampled = (before && !self->edited) || (overview && !overview->whole);
    self->edited = FALSE;
    if (self->sampled != before)
        g_signal_emit_by_name(self, "changed");
    consider(self);
}

static void on_flow_changed(RfChecker *self, RfChange change)
{
    if (change & RF_CHANGE_ROWS) {
        self->edited = TRUE;
        stop(self);
    }
}

static void follow_flow(RfChecker *self)
{
    g_autoptr(RfFlow) followed = g_signal_group_dup_target(self->flow_signals);
    gboolean in_subflow = self->session->outer != NULL;
    if (followed == self->session->flow && in_subflow == self->in_subflow)
        return;
    self->in_subflow = in_subflow;
    g_signal_group_set_target(self->flow_signals, self->session->flow);
    on_flow_changed(self, RF_CHANGE_ROWS);
}

RfCheckState rf_checker_state(RfChecker *self)
{
    if (!self->result)
        return self->cancellable ? RF_CHECK_RUNNING : RF_CHECK_NONE;
    if (self->result->complete)
        return RF_CHECK_COMPLETE;
    return self->wary ? RF_CHECK_WARY : RF_CHECK_PARTIAL;
}

RfFullCheck *rf_checker_result(RfChecker *self)
{
    return self->result;
}

gboolean rf_checker_is_whole(RfChecker *self)
{
    return !self->sampled;
}

gboolean rf_checker_count(RfChecker *self, RfStep *step, guint port, guint64 *rows)
{
    g_autofree char *id = self->result ? rf_session_dup_id(self->session, step) : NULL;
    return id && rf_full_check_count(self->result, id, port, rows);
}

void rf_checker_check_all(RfChecker *self)
{
    if (!self->stamp || !rf_session_is_trusted(self->session))
        return;
    self->wary = FALSE;
    start(self, self->stamp, TRUE);
}

static void rf_checker_finalize(GObject *object)
{
    forget(RF_CHECKER(object));
    g_object_unref(RF_CHECKER(object)->flow_signals);
    G_OBJECT_CLASS(rf_checker_parent_class)->finalize(object);
}

static void rf_checker_class_init(RfCheckerClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_checker_finalize;
    g_signal_new("changed", RF_TYPE_CHECKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_checker_init(RfChecker *self)
{
    self->flow_signals = g_signal_group_new(RF_TYPE_FLOW);
    g_signal_group_connect_swapped(self->flow_signals, "changed", G_CALLBACK(on_flow_changed), self);
}

RfChecker *rf_checker_of(RfSession *session)
{
    RfChecker *self = g_object_get_data(G_OBJECT(session), "checker");
    if (self)
        return self;
    self = g_object_new(RF_TYPE_CHECKER, NULL);
    self->session = session;
    g_object_set_data_full(G_OBJECT(session), "checker", self, g_object_unref);
    g_signal_connect_swapped(session, "edited", G_CALLBACK(follow_flow), self);
    g_signal_connect_swapped(session, "counted", G_CALLBACK(on_counted), self);
    g_signal_connect_swapped(session, "running", G_CALLBACK(consider), self);
    g_signal_connect_object(rf_workspaces_get(), "changed", G_CALLBACK(consider), self, G_CONNECT_SWAPPED);
    follow_flow(self);
    return self;
}
