#include "model/session.h"

#include "model/graph.h"
#include "steps/registry.h"

#define TYPING_PAUSE_MS 250

struct _RfSession {
    GObject parent_instance;
    RfFlow *flow;
    RfStep *step;
    guint port;
    RfStep *link_to;
    guint link_input;

    RfPreviewer *previewer;
    RfPreview *preview;
    RfPreview *overview;
    GCancellable *cancellable;
    guint timeout;
    guint next_to_count;
    gboolean busy;
    gboolean typing;
};

G_DEFINE_FINAL_TYPE(RfSession, rf_session, G_TYPE_OBJECT)

enum {
    EDITED,
    SELECTED,
    PREVIEWED,
    COUNTED,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

static void ask(RfSession *self, RfStep *step);

/* Previews the flow's last steps one by one, so that every link gets its count. */
static void count_next(RfSession *self)
{
    g_autoptr(GHashTable) followed = rf_graph_followed(self->flow);
    while (self->next_to_count < rf_flow_n_steps(self->flow)) {
        RfStep *step = rf_flow_step(self->flow, self->next_to_count++);
        if (step != self->step && !g_hash_table_contains(followed, rf_step_id(step))) {
            ask(self, step);
            return;
        }
    }
}

static void on_preview(GObject *previewer, GAsyncResult *result, gpointer data)
{
    g_autoptr(GCancellable) cancellable = data;
    g_autoptr(RfPreview) preview = rf_previewer_preview_finish(RF_PREVIEWER(previewer), result, NULL);
    /* The session cancels before it goes away. */
    if (!preview || g_cancellable_is_cancelled(cancellable))
        return;

    RfSession *self = g_object_get_data(G_OBJECT(cancellable), "session");
    rf_unref(self->overview);
    self->overview = rf_ref(preview);
    if (self->busy) {
        rf_unref(self->preview);
        self->preview = rf_ref(preview);
        self->busy = FALSE;
        g_signal_emit(self, signals[PREVIEWED], 0);
    }
    g_signal_emit(self, signals[COUNTED], 0);
    if (!self->busy)
        count_next(self);
}

static void ask(RfSession *self, RfStep *step)
{
    rf_previewer_preview_async(self->previewer, self->flow, step ? rf_step_id(step) : NULL, self->cancellable,
                               on_preview, g_object_ref(self->cancellable));
}

static void on_pause(gpointer data)
{
    RfSession *self = data;
    self->timeout = 0;
    self->next_to_count = 0;
    self->cancellable = g_cancellable_new();
    g_object_set_data(G_OBJECT(self->cancellable), "session", self);
    ask(self, self->step);
}

static void stop_previewing(RfSession *self)
{
    g_clear_handle_id(&self->timeout, g_source_remove);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
}

void rf_session_refresh(RfSession *self)
{
    stop_previewing(self);
    self->busy = TRUE;
    self->timeout = g_timeout_add_once(self->typing ? TYPING_PAUSE_MS : 0, on_pause, self);
    g_signal_emit(self, signals[PREVIEWED], 0);
}

static void set_selection(RfSession *self, RfStep *step, guint port, RfStep *link_to, guint link_input)
{
    if (step == self->step && port == self->port && link_to == self->link_to &&
        link_input == self->link_input)
        return;

    gboolean other_step = g_set_object(&self->step, step);
    self->port = port;
    g_set_object(&self->link_to, link_to);
    self->link_input = link_input;
    if (other_step) {
        g_clear_pointer(&self->preview, rf_unref);
        self->busy = TRUE;
    }
    g_signal_emit(self, signals[SELECTED], 0);
    if (other_step)
        rf_session_refresh(self);
}

void rf_session_select(RfSession *self, RfStep *step, guint port)
{
    set_selection(self, step, port, NULL, 0);
}

void rf_session_select_link(RfSession *self, RfStep *to, guint input)
{
    guint port = RF_PORT_MAIN;
    RfStep *from = rf_graph_origin(self->flow, to, input, &port);
    set_selection(self, from, port, from ? to : NULL, input);
}

/* An edit may have taken away the step or port that was selected, or renumbered the links. */
static void mend_selection(RfSession *self)
{
    RfStep *step = self->step;
    if (step && rf_flow_find(self->flow, rf_step_id(step)) != step)
        step = NULL;
    gboolean has_port = step && (self->port == RF_PORT_MATCHED ||
                                 (self->port < rf_step_n_ports(step) && rf_step_has_port(step, self->port)));
    rf_session_select(self, step, has_port ? self->port : RF_PORT_MAIN);
}

static void on_flow_changed(RfSession *self, RfChange change)
{
    if (change & RF_CHANGE_ROWS)
        mend_selection(self);
    g_signal_emit(self, signals[EDITED], 0);
    if (change & RF_CHANGE_ROWS)
        rf_session_refresh(self);
}

void rf_session_set_flow(RfSession *self, RfFlow *flow)
{
    rf_session_select(self, NULL, RF_PORT_MAIN);
    if (self->flow)
        g_signal_handlers_disconnect_by_data(self->flow, self);
    g_set_object(&self->flow, flow);
    g_clear_pointer(&self->overview, rf_unref);
    g_signal_connect_object(flow, "changed", G_CALLBACK(on_flow_changed), self, G_CONNECT_SWAPPED);
    on_flow_changed(self, RF_CHANGE_ROWS);
}

RfFlow *rf_session_flow(RfSession *self)
{
    return self->flow;
}

RfStep *rf_session_step(RfSession *self)
{
    return self->step;
}

guint rf_session_port(RfSession *self)
{
    return self->port;
}

RfStep *rf_session_link(RfSession *self, guint *input)
{
    if (input)
        *input = self->link_input;
    return self->link_to;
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
    if (side == RF_SIDE_OWN)
        return preview->n_ports ? preview->ports[RF_PORT_MAIN] : NULL;
    return side < preview->n_inputs ? preview->inputs[side] : NULL;
}

void rf_session_begin_typing(RfSession *self, const char *key)
{
    self->typing = TRUE;
    rf_flow_begin_edit(self->flow, key);
}

void rf_session_end_typing(RfSession *self)
{
    rf_flow_end_edit(self->flow);
    self->typing = FALSE;
}

static void rf_session_finalize(GObject *object)
{
    RfSession *self = RF_SESSION(object);
    stop_previewing(self);
    g_clear_object(&self->step);
    g_clear_object(&self->link_to);
    g_clear_object(&self->flow);
    g_clear_object(&self->previewer);
    rf_unref(self->preview);
    rf_unref(self->overview);
    G_OBJECT_CLASS(rf_session_parent_class)->finalize(object);
}

static void rf_session_class_init(RfSessionClass *class)
{
    static const char *const names[N_SIGNALS] = {"edited", "selected", "previewed", "counted"};
    G_OBJECT_CLASS(class)->finalize = rf_session_finalize;
    for (guint i = 0; i < N_SIGNALS; i++)
        signals[i] =
            g_signal_new(names[i], RF_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_session_init(RfSession *self)
{
    g_autoptr(RfFlow) flow = rf_flow_new(rf_step_types());
    self->previewer = rf_previewer_new();
    rf_session_set_flow(self, flow);
}

RfSession *rf_session_new(void)
{
    return g_object_new(RF_TYPE_SESSION, NULL);
}
