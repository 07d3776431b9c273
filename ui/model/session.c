#include "model/detected.h"
#include "model/graph.h"
#include "model/session-private.h"
#include "steps/registry.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(RfSession, rf_session, G_TYPE_OBJECT)

static void set_selection(RfSession *self, const GPtrArray *steps, guint port, RfStep *link_to,
                          guint link_input)
{
    gboolean same_steps = steps->len == self->steps->len;
    for (guint i = 0; same_steps && i < steps->len; i++)
        same_steps = steps->pdata[i] == self->steps->pdata[i];
    if (same_steps && port == self->port && link_to == self->link_to && link_input == self->link_input)
        return;

    g_autoptr(GPtrArray) before = g_steal_pointer(&self->steps);
    RfStep *step = steps->len ? steps->pdata[steps->len - 1] : NULL;
    gboolean other_step = step != self->step;
    gboolean other_port = port != self->port;
    self->steps = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < steps->len; i++)
        g_ptr_array_add(self->steps, g_object_ref(steps->pdata[i]));
    self->step = step;
    self->port = port;
    g_set_object(&self->link_to, link_to);
    self->link_input = link_input;
    if (other_step) {
        g_clear_pointer(&self->preview, rf_unref);
        self->busy = TRUE;
    }
    g_signal_emit_by_name(self, "selected");
    /* A sample holds one port only, so the port decides which samples can serve. */
    if (other_step || (other_port && (!self->preview || self->preview->samples->len)))
        rf_session_refresh(self);
}

static void select_one(RfSession *self, RfStep *step, guint port, RfStep *link_to, guint link_input)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    if (step)
        g_ptr_array_add(steps, step);
    set_selection(self, steps, port, link_to, link_input);
}

void rf_session_select(RfSession *self, RfStep *step, guint port)
{
    select_one(self, step, port, NULL, 0);
}

void rf_session_select_steps(RfSession *self, const GPtrArray *steps)
{
    set_selection(self, steps, RF_PORT_MAIN, NULL, 0);
}

void rf_session_select_link(RfSession *self, RfStep *to, guint input)
{
    guint port = RF_PORT_MAIN;
    RfStep *from = rf_graph_origin(self->flow, to, input, &port);
    select_one(self, from, port, from ? to : NULL, input);
}

/* An edit may have taken away the steps or port that were selected, or renumbered the links. */
static void mend_selection(RfSession *self)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (guint i = 0; i < self->steps->len; i++)
        if (rf_flow_find(self->flow, rf_step_id(self->steps->pdata[i])) == self->steps->pdata[i])
            g_ptr_array_add(left, self->steps->pdata[i]);
    RfStep *step = left->len == 1 ? left->pdata[0] : NULL;
    gboolean has_port = step && (self->port == RF_PORT_MATCHED ||
                                 (self->port < rf_step_n_ports(step) && rf_step_has_port(step, self->port)));
    set_selection(self, left, has_port ? self->port : RF_PORT_MAIN, NULL, 0);
}

static void on_flow_changed(RfSession *self, RfChange change)
{
    if (self->outer && g_strcmp0(rf_flow_path(self->flow), self->store_path) != 0) {
        rf_session_leave_outer(self);
        return;
    }
    if (change & RF_CHANGE_ROWS) {
        self->record_is_current = FALSE;
        mend_selection(self);
    }
    rf_session_follow_file(self);
    g_signal_emit_by_name(self, "edited");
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
    g_ptr_array_set_size(self->allowed, 0);
    rf_session_open_store(self);
    rf_session_forget_runs(self);
    g_signal_connect_object(flow, "changed", G_CALLBACK(on_flow_changed), self, G_CONNECT_SWAPPED);
    on_flow_changed(self, RF_CHANGE_ROWS);
}

/* Whatever has the outermost flow previewed again may have changed the rows that enter this one. */
static void on_outer_previewed(RfSession *self)
{
    if (self->outer->busy)
        rf_session_refresh(self);
}

static void on_outer_sampling(RfSession *self)
{
    g_signal_emit_by_name(self, "sampling");
}

static void keep_subflow_id(RfSession *self, const char *id)
{
    g_free(self->subflow_id);
    g_free(self->prefix);
    self->subflow_id = g_strdup(id);
    self->prefix = g_strconcat(id, "/", NULL);
}

void rf_session_set_subflow_id(RfSession *self, const char *id)
{
    if (g_strcmp0(id, self->subflow_id) == 0)
        return;
    keep_subflow_id(self, id);
    g_clear_pointer(&self->preview, rf_unref);
    on_flow_changed(self, RF_CHANGE_ROWS);
}

void rf_session_set_subflow(RfSession *self, RfFlow *flow, RfSession *outer, const char *id)
{
    self->outer = g_object_ref(outer);
    keep_subflow_id(self, id);
    g_signal_connect_object(outer, "previewed", G_CALLBACK(on_outer_previewed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(outer, "sampling", G_CALLBACK(on_outer_sampling), self, G_CONNECT_SWAPPED);
    rf_session_set_flow(self, flow);
}

void rf_session_leave_outer(RfSession *self)
{
    g_autoptr(RfSession) outer = g_steal_pointer(&self->outer);
    g_signal_handlers_disconnect_by_data(outer, self);
    g_clear_pointer(&self->subflow_id, g_free);
    *self->prefix = '\0';
    g_clear_pointer(&self->preview, rf_unref);
    g_clear_pointer(&self->overview, rf_unref);
    rf_session_set_workspace(self, outer->workspace);
    on_flow_changed(self, RF_CHANGE_ROWS);
    g_autofree char *name = g_utf8_make_valid(rf_flow_name(outer->flow), -1);
    g_autofree char *message =
        g_strdup_printf(_("“%s” uses another file, so its rows no longer come here"), name);
    g_signal_emit_by_name(self, "told", message);
}

RfSession *rf_session_outer(RfSession *self)
{
    return self->outer;
}

RfSession *rf_session_root(RfSession *self)
{
    return self->outer ? self->outer : self;
}

const char *rf_session_subflow_id(RfSession *self)
{
    return self->subflow_id;
}

char *rf_session_dup_id(RfSession *self, RfStep *step)
{
    return g_strconcat(self->prefix, rf_step_id(step), NULL);
}

RfStep *rf_session_find(RfSession *self, const char *id)
{
    return g_str_has_prefix(id, self->prefix) ? rf_flow_find(self->flow, id + strlen(self->prefix)) : NULL;
}

void rf_session_show(RfSession *self, const char *id)
{
    RfStep *step = rf_session_find(self, id);
    if (step)
        rf_session_select(self, step, RF_PORT_MAIN);
    else
        g_signal_emit_by_name(self, "wanted", id);
}

RfWorkspace *rf_session_workspace(RfSession *self)
{
    return rf_session_root(self)->workspace;
}

void rf_session_set_workspace(RfSession *self, RfWorkspace *workspace)
{
    RfSession *root = rf_session_root(self);
    g_autoptr(RfWorkspace) before = root->workspace;
    root->workspace = rf_ref(workspace);
    rf_session_open_store(root);
    rf_session_forget_runs(root);
    rf_session_refresh(root);
}

const GPtrArray *rf_session_steps(RfSession *self)
{
    return self->steps;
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

void rf_session_stop(RfSession *self)
{
    rf_session_stop_previewing(self);
    g_cancellable_cancel(self->run_cancellable);
    for (guint i = 0; i < self->samplings->len; i++)
        g_cancellable_cancel(((RfSampling *)self->samplings->pdata[i])->cancellable);
}

static void rf_session_finalize(GObject *object)
{
    RfSession *self = RF_SESSION(object);
    rf_session_stop_previewing(self);
    g_ptr_array_unref(self->steps);
    g_ptr_array_unref(self->samplings);
    g_clear_object(&self->outer);
    g_clear_object(&self->last_run);
    g_free(self->prefix);
    g_free(self->subflow_id);
    g_clear_pointer(&self->history, g_ptr_array_unref);
    g_clear_object(&self->monitor);
    g_free(self->store_path);
    g_free(self->picked);
    g_ptr_array_unref(self->allowed);
    rf_unref(self->store);
    rf_unref(self->workspace);
    g_clear_object(&self->link_to);
    g_clear_object(&self->flow);
    g_clear_object(&self->previewer);
    rf_unref(self->preview);
    rf_unref(self->overview);
    G_OBJECT_CLASS(rf_session_parent_class)->finalize(object);
}

static void rf_session_class_init(RfSessionClass *class)
{
    static const char *const plain[] = {"edited",   "selected", "previewed", "counted",
                                        "sampling", "running",  "recalled",  "ran"};
    static const char *const with_text[] = {"told", "unsampled", "wanted"};
    G_OBJECT_CLASS(class)->finalize = rf_session_finalize;
    for (guint i = 0; i < G_N_ELEMENTS(plain); i++)
        g_signal_new(plain[i], RF_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    for (guint i = 0; i < G_N_ELEMENTS(with_text); i++)
        g_signal_new(with_text[i], RF_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                     G_TYPE_STRING);
}

static void rf_session_init(RfSession *self)
{
    g_autoptr(RfFlow) flow = rf_flow_new(rf_step_types());
    self->previewer = rf_previewer_new();
    self->steps = g_ptr_array_new();
    self->samplings = g_ptr_array_new();
    self->prefix = g_strdup("");
    self->allowed = g_ptr_array_new_with_free_func(g_free);
    self->workspace = rf_workspace_new(NULL);
    rf_session_set_flow(self, flow);
    rf_detected_keep_conventions(self);
}

RfSession *rf_session_new(void)
{
    return g_object_new(RF_TYPE_SESSION, NULL);
}
