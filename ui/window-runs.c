/* The ways to start a run. */

#include "form/flow-dialog.h"
#include "form/pick-input.h"
#include "model/step-wording.h"
#include "spark/departure.h"
#include "spark/profiles-dialog.h"
#include "trust-dialog.h"
#include "window-private.h"

#include <glib/gi18n.h>

#define DEFAULT_SHARE "1%"

static gboolean is_output(RfStep *step)
{
    return (rf_step_type(step)->flags & RF_STEP_OUTPUT) != 0;
}

static gboolean read_percentage(const char *text, RfNumber *share)
{
    g_autofree char *digits = g_strstrip(g_strdelimit(g_strdup(text), "%", ' '));
    if (!rf_number_read(rf_text(digits), share))
        return FALSE;
    share->scale += 2;
    return share->coefficient > 0 && rf_number_compare(*share, (RfNumber){1, 0}) <= 0;
}

static void on_share_changed(RfWindow *self)
{
    RfNumber share;
    const char *text = rf_input_value(self->share);
    if (!text || !read_percentage(text, &share)) {
        rf_window_tell(self, _("The sample must be a percentage above 0 and up to 100"));
        rf_input_set_value(self->share, DEFAULT_SHARE);
    } else if (!g_str_has_suffix(text, "%")) {
        g_autofree char *spelled = g_strconcat(text, "%", NULL);
        rf_input_set_value(self->share, spelled);
    }
}

static gboolean has_goal(RfFlow *flow)
{
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        if (rf_step_flags(step) & (RF_STEP_OUTPUT | RF_STEP_GOAL) || rf_graph_is_subflow(step))
            return TRUE;
    }
    return FALSE;
}

static void start_run(gpointer window)
{
    RfWindow *self = window;
    RfWindow *runner = rf_window_outermost(self);
    RfRunOptions options = {.only = (const char *const *)self->run_only, .full_refresh = self->run_in_full};
    if (!runner || rf_session_running(runner->session))
        return;
    if (gtk_switch_get_active(self->on_sample))
        read_percentage(rf_input_value(self->share), &options.sample);
    if (runner != self)
        gtk_window_present(GTK_WINDOW(runner));
    rf_depart_on_run(runner, runner->session, &options);
}

static void ask_to_run(RfWindow *self, RfRunOptions options)
{
    RfFlow *flow = rf_session_flow(self->session);
    RfWindow *runner = rf_window_outermost(self);
    if (runner != self && rf_flow_is_modified(flow)) {
        rf_window_tell(self, _("Save this sub-flow first: a run reads it from its file"));
    } else if (!runner || rf_session_running(runner->session)) {
        rf_window_tell(self, runner ? _("The flow is running already")
                                    : _("Open the flow that uses this one, and run that"));
    } else if (!has_goal(rf_session_flow(runner->session))) {
        rf_window_tell(self, _("Nothing to run yet: add a step that writes a file"));
    } else {
        g_strfreev(self->run_only);
        self->run_only = g_strdupv((GStrv)options.only);
        self->run_in_full = options.full_refresh;
        rf_ask_trust(self, runner->session, start_run);
    }
}

static void run(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    ask_to_run(window, (RfRunOptions){NULL});
}

static void refresh_fully(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    ask_to_run(window, (RfRunOptions){.full_refresh = TRUE});
}

static void build(GSimpleAction *action, GVariant *id, gpointer window)
{
    ask_to_run(window, (RfRunOptions){.only = (const char *[]){g_variant_get_string(id, NULL), NULL}});
}

static void build_selected(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    g_autofree char *id = rf_session_dup_id(session, rf_session_step(session));
    ask_to_run(window, (RfRunOptions){.only = (const char *[]){id, NULL}});
}

static void cancel(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    rf_session_cancel_run(RF_WINDOW(window)->session);
}

static void show_settings(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    rf_flow_dialog_show_for_runs(window, rf_session_root(session));
}

static void show_spark_profiles(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    rf_spark_profiles_dialog_show(window, RF_WINDOW(window)->session);
}

/* Unlike win.show-step, it leaves Run Details in view. */
static void select_step(GSimpleAction *action, GVariant *id, gpointer window)
{
    RfWindow *self = window;
    rf_session_show(self->session, g_variant_get_string(id, NULL));
    gtk_stack_set_visible_child_name(self->tabs, "run");
}

static void list_outputs(GtkMenuButton *button, gpointer window)
{
    RfWindow *self = window;
    RfFlow *flow = rf_session_flow(self->session);
    g_menu_remove_all(self->outputs_menu);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        if (!is_output(step))
            continue;
        g_autoptr(GString) label = g_string_new(NULL);
        g_autofree char *title = rf_word_step_title(step);
        g_string_printf(label, _("Build Only %s"), title);
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_autofree char *id = rf_session_dup_id(self->session, step);
        g_menu_item_set_action_and_target(item, "win.build", "s", id);
        g_menu_append_item(self->outputs_menu, item);
    }
}

static void update_actions(RfWindow *self)
{
    RfStep *step = rf_session_step(self->session);
    gboolean running = rf_session_running(self->session) != NULL;
    gboolean can_run = !running && rf_flow_n_steps(rf_session_flow(self->session));
    rf_window_enable(self, "run", can_run);
    rf_window_enable(self, "full-refresh", can_run);
    rf_window_enable(self, "build", can_run);
    rf_window_enable(self, "build-selected",
                     can_run && rf_session_steps(self->session)->len == 1 && is_output(step));
    rf_window_enable(self, "cancel-run", running);
    gtk_widget_set_sensitive(GTK_WIDGET(self->run_menu), can_run);
}

static void on_run_changed(RfWindow *self)
{
    gboolean running = rf_session_running(self->session) != NULL;
    if (running == gtk_widget_get_visible(self->cancel_button))
        return;
    gtk_widget_set_visible(self->run_button, !running);
    gtk_widget_set_visible(self->cancel_button, running);
    gtk_stack_set_visible_child_name(self->tabs, "run");
    update_actions(self);
}

static void add_share(RfWindow *self)
{
    static const RfChoice shares[] = {{"0.1%", "0.1%"}, {"1%", "1%"},   {"5%", "5%"}, {"10%", "10%"},
                                      {"25%", "25%"},   {"50%", "50%"}, {NULL}};
    self->share = rf_pick_input_new_for_choices(_("Share of the Rows"), "", shares);
    rf_input_set_value(self->share, DEFAULT_SHARE);
    rf_picker_allow_other(rf_pick_input_picker(self->share));
    g_object_set(self->share, "hexpand", FALSE, "width-request", 76, NULL);
    g_object_bind_property(self->on_sample, "active", self->share, "visible", G_BINDING_SYNC_CREATE);
    g_signal_connect_swapped(self->share, "changed", G_CALLBACK(on_share_changed), self);
    gtk_box_append(GTK_BOX(gtk_widget_get_parent(GTK_WIDGET(self->on_sample))), GTK_WIDGET(self->share));
}

void rf_window_init_runs(RfWindow *self)
{
    static const GActionEntry actions[] = {
        {"run", run},
        {"full-refresh", refresh_fully},
        {"build", build, "s"},
        {"build-selected", build_selected},
        {"cancel-run", cancel},
        {"run-settings", show_settings},
        {"spark-profiles", show_spark_profiles},
        {"select-step", select_step, "s"},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    rf_run_details_set_session(self->run, self->session);
    gtk_menu_button_set_create_popup_func(self->run_menu, list_outputs, self, NULL);
    gtk_popover_set_has_arrow(gtk_menu_button_get_popover(self->run_menu), FALSE);
    add_share(self);
    g_signal_connect_swapped(self->session, "edited", G_CALLBACK(update_actions), self);
    g_signal_connect_swapped(self->session, "selected", G_CALLBACK(update_actions), self);
    g_signal_connect_swapped(self->session, "running", G_CALLBACK(on_run_changed), self);
    g_signal_connect_swapped(self->session, "ran", G_CALLBACK(on_run_changed), self);
    update_actions(self);
}
