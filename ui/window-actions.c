#include "form/flow-dialog.h"
#include "sql-dialog.h"
#include "window-private.h"

#define ZOOM_STEP 1.25

static RfFlow *flow_of(RfWindow *self)
{
    return rf_session_flow(self->session);
}

static void open_file(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_window_choose_and_open(self);
}

static void save(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_window_save(self, g_str_equal(action, "win.save-as"));
}

static void undo(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_flow_undo(flow_of(self));
}

static void redo(RfWindow *self, const char *action, GVariant *parameter)
{
    RfFlow *flow = flow_of(self);
    guint before = rf_flow_n_steps(flow);
    rf_flow_redo(flow);
    if (rf_flow_n_steps(flow) > before)
        rf_session_select(self->session, rf_flow_step(flow, rf_flow_n_steps(flow) - 1), RF_PORT_MAIN);
}

static void add_step(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_window_offer_steps(self, &(RfPlace){NULL}, self->add_button, NULL);
}

/* After the selected step, or into the selected link. */
static void next_step(RfWindow *self, const char *action, GVariant *parameter)
{
    RfPlace place = rf_graph_place_after(rf_session_step(self->session), rf_session_port(self->session));
    place.to = rf_session_link(self->session, &place.input);
    rf_window_offer_steps(self, &place, rf_canvas_toolbar(self->canvas), NULL);
}

static void rename_step(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_step_form_rename(self->form);
}

static void edit_step(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_step_form_focus(self->form);
}

static void show_step(RfWindow *self, const char *action, GVariant *id)
{
    rf_session_show(self->session, g_variant_get_string(id, NULL));
    gtk_stack_set_visible_child_name(self->tabs, "data");
}

static void show_port(RfWindow *self, const char *action, GVariant *port)
{
    rf_session_select(self->session, rf_session_step(self->session), g_variant_get_uint32(port));
    gtk_stack_set_visible_child_name(self->tabs, "data");
}

static void zoom(RfWindow *self, const char *action, GVariant *parameter)
{
    if (g_str_equal(action, "win.zoom-reset"))
        rf_canvas_zoom(self->canvas, 0);
    else
        rf_canvas_zoom(self->canvas, g_str_equal(action, "win.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void fit(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_canvas_fit(self->canvas, FALSE);
}

static void arrange(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_canvas_arrange(self->canvas);
}

static void write_note(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_canvas_write_note(self->canvas,
                         g_str_equal(action, "win.note-step") ? rf_session_step(self->session) : NULL);
}

static void show_flow_settings(RfWindow *self, const char *action, GVariant *parameter)
{
    rf_flow_dialog_show(GTK_WINDOW(self), self->session);
}

static void export_sql(RfWindow *self, const char *action, GVariant *parameter)
{
    g_autofree char *folder = rf_window_likely_folder(self);
    rf_sql_dialog_show(GTK_WINDOW(self), self->session, folder);
}

static void tell(RfWindow *self, const char *action, GVariant *message)
{
    rf_window_tell(self, g_variant_get_string(message, NULL));
}

void rf_window_add_actions(GtkWidgetClass *widget_class)
{
    static const struct {
        const char *name;
        void (*activate)(RfWindow *self, const char *action, GVariant *parameter);
        const char *parameter_type;
    } actions[] = {
        {"win.open", open_file},
        {"win.save", save},
        {"win.save-as", save},
        {"win.undo", undo},
        {"win.redo", redo},
        {"win.add-step", add_step},
        {"win.next-step", next_step},
        {"win.rename", rename_step},
        {"win.edit-step", edit_step},
        {"win.show-step", show_step, "s"},
        {"win.show-port", show_port, "u"},
        {"win.zoom-in", zoom},
        {"win.zoom-out", zoom},
        {"win.zoom-reset", zoom},
        {"win.zoom-fit", fit},
        {"win.arrange", arrange},
        {"win.add-note", write_note},
        {"win.note-step", write_note},
        {"win.flow-settings", show_flow_settings},
        {"win.export-sql", export_sql},
        {"win.tell", tell, "s"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget_class, actions[i].name, actions[i].parameter_type,
                                        (GtkWidgetActionActivateFunc)actions[i].activate);
}

void rf_window_update_actions(RfWindow *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    RfFlow *flow = flow_of(self);
    RfStep *step = rf_session_step(self->session);
    gboolean has_steps = rf_flow_n_steps(flow) > 0;

    gtk_widget_action_set_enabled(widget, "win.undo", rf_flow_can_undo(flow));
    gtk_widget_action_set_enabled(widget, "win.redo", rf_flow_can_redo(flow));
    gtk_widget_action_set_enabled(widget, "win.next-step", step && rf_step_has_port(step, RF_PORT_MAIN));
    gtk_widget_action_set_enabled(widget, "win.rename", step != NULL);
    gtk_widget_action_set_enabled(widget, "win.export-sql", step != NULL);
    gtk_widget_action_set_enabled(widget, "win.arrange", has_steps);
    gtk_widget_action_set_enabled(widget, "win.add-note", !rf_graph_is_empty(flow));
    gtk_widget_action_set_enabled(widget, "win.note-step", step != NULL);
}

GSimpleAction *rf_window_enable(RfWindow *self, const char *name, gboolean enabled)
{
    GSimpleAction *action = G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
    g_simple_action_set_enabled(action, enabled);
    return action;
}
