#include "model/translation.h"
#include "window-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(RfWindow, rf_window, ADW_TYPE_APPLICATION_WINDOW)

void rf_window_tell(RfWindow *self, const char *message)
{
    AdwToast *toast = rf_toast_new(message);
    adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
    adw_toast_overlay_add_toast(self->toasts, toast);
}

void rf_window_pop_up(RfWindow *self, RfPicker *list, GtkWidget *anchor, const graphene_point_t *point,
                      GtkPositionType side)
{
    graphene_rect_t area = {.size = {1, 1}};
    if (point ? !gtk_widget_compute_point(anchor, self->content, point, &area.origin)
              : !gtk_widget_compute_bounds(anchor, self->content, &area))
        return;
    GdkRectangle target = {
        (int)CLAMP(area.origin.x, 0, gtk_widget_get_width(self->content) - area.size.width),
        (int)CLAMP(area.origin.y, 0, gtk_widget_get_height(self->content) - area.size.height),
        (int)area.size.width, (int)area.size.height};
    gtk_popover_set_position(GTK_POPOVER(list), side);
    gtk_widget_set_halign(GTK_WIDGET(list), GTK_ALIGN_START);
    gtk_widget_set_valign(GTK_WIDGET(list), GTK_ALIGN_START);
    gtk_popover_set_pointing_to(GTK_POPOVER(list), &target);
    gtk_popover_popup(GTK_POPOVER(list));
}

void rf_window_follow(RfWindow *self, gpointer source, const char *signal, GCallback handler)
{
    g_signal_connect_object(source, signal, handler, self, G_CONNECT_SWAPPED);
}

static void show_rows(RfWindow *self)
{
    if (g_strcmp0(gtk_stack_get_visible_child_name(self->tabs), "profile") != 0)
        gtk_stack_set_visible_child_name(self->tabs, "data");
}

static char *word_subtitle(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    RfSession *outer = rf_session_outer(self->session);
    if (!rf_flow_path(flow))
        return g_strdup(rf_graph_is_empty(flow) ? "" : _("Not saved"));
    g_autofree char *file = g_filename_display_basename(rf_flow_path(flow));
    /* Translators: a sub-flow's file, the flow that uses it, and the id of the step there. */
    return outer ? g_strdup_printf(_("%s · with the rows of %s, at “%s”"), file,
                                   rf_flow_name(rf_session_flow(outer)), rf_session_subflow_id(self->session))
                 : g_steal_pointer(&file);
}

static void on_edited(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    gboolean is_blank = !rf_flow_path(flow) && rf_graph_is_empty(flow);
    const char *name = is_blank ? "Riffle" : rf_flow_name(flow);
    g_autofree char *valid = g_utf8_make_valid(rf_flow_path(flow) ? name : rf_translated(name), -1);
    g_autofree char *title = g_strconcat(rf_flow_is_modified(flow) && !is_blank ? "• " : "", valid, NULL);
    g_autofree char *subtitle = word_subtitle(self);

    adw_window_title_set_title(self->title, title);
    adw_window_title_set_subtitle(self->title, subtitle);
    gtk_window_set_title(GTK_WINDOW(self), title);
    gtk_stack_set_visible_child_name(self->pages, rf_graph_is_empty(flow) ? "welcome" : "flow");
    if (rf_flow_is_modified(flow) && !rf_session_running(self->session))
        show_rows(self);
    rf_window_update_actions(self);
}

static void on_selected(RfWindow *self)
{
    if (rf_session_step(self->session))
        show_rows(self);
    rf_window_update_actions(self);
}

static void on_tab_changed(RfWindow *self)
{
    gtk_widget_set_child_visible(GTK_WIDGET(self->ports),
                                 gtk_stack_get_visible_child(self->tabs) == GTK_WIDGET(self->data));
}

/* A command may have stored results meanwhile. */
static void on_active_changed(RfWindow *self)
{
    if (self->session && gtk_window_is_active(GTK_WINDOW(self)) && !rf_session_is_busy(self->session) &&
        !rf_session_is_completing(self->session))
        rf_session_refresh(self->session);
}

static void on_step_wanted(RfWindow *self, const RfPlace *place, const graphene_point_t *point)
{
    rf_window_offer_steps(self, place, GTK_WIDGET(self->canvas), point);
}

static void rf_window_dispose(GObject *object)
{
    RfWindow *self = RF_WINDOW(object);
    if (self->steps)
        gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->steps)));
    if (self->finder)
        gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->finder)));
    if (self->session)
        g_signal_handlers_disconnect_by_data(self->session, self);
    G_OBJECT_CLASS(rf_window_parent_class)->dispose(object);
    g_clear_object(&self->session);
    g_clear_pointer(&self->draft, rf_unref);
    g_clear_pointer(&self->run_only, g_strfreev);
}

static void rf_window_class_init(RfWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_window_dispose;
    GTK_WINDOW_CLASS(class)->close_request = rf_window_close_request;
    rf_window_add_actions(widget_class);
    rf_window_add_desktop(widget_class);
    rf_window_add_inspection(widget_class);

    g_type_ensure(RF_TYPE_CANVAS);
    g_type_ensure(RF_TYPE_DATA_PANEL);
    g_type_ensure(RF_TYPE_EXPLORER);
    g_type_ensure(RF_TYPE_PICKER);
    g_type_ensure(RF_TYPE_PORT_CHOOSER);
    g_type_ensure(RF_TYPE_RUN_DETAILS);
    g_type_ensure(RF_TYPE_SAMPLE_PANEL);
    g_type_ensure(RF_TYPE_STEP_FORM);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/window.ui");
    gtk_widget_class_bind_template_child(widget_class, RfWindow, content);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, title);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, add_button);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, menu_button);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, run_button);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, cancel_button);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, welcome);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, canvas);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, form);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, issues);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, tabs);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, ports);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, data);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, explorer);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, run);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, samples);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, on_sample);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, run_menu);
    gtk_widget_class_bind_template_child(widget_class, RfWindow, outputs_menu);
}

static void rf_window_init(RfWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    /* Without a compositor, the strip around an arrow would be black. */
    gtk_popover_set_has_arrow(gtk_menu_button_get_popover(self->menu_button), FALSE);
    self->session = rf_session_new();
    /* First, so that the document hears of an edit before whoever asks it about that. */
    rf_window_init_saving(self);
    rf_canvas_set_session(self->canvas, self->session);
    rf_step_form_set_session(self->form, self->session);
    rf_data_panel_set_session(self->data, self->session);
    rf_explorer_attach(self->explorer, self->session, rf_data_panel_grid(self->data), self->tabs);
    rf_port_chooser_set_session(self->ports, self->session);
    rf_window_init_adding(self);
    rf_window_init_desktop(self);
    rf_window_init_files(self);
    rf_window_init_inspection(self);
    rf_window_init_notices(self);
    rf_window_init_overview(self);
    rf_window_init_runs(self);
    rf_window_init_samples(self);
    rf_window_init_selection(self);
    rf_window_init_subflows(self);

    g_signal_connect_swapped(self->session, "edited", G_CALLBACK(on_edited), self);
    g_signal_connect_swapped(self->session, "selected", G_CALLBACK(on_selected), self);
    g_signal_connect_swapped(self->canvas, "step-wanted", G_CALLBACK(on_step_wanted), self);
    g_signal_connect_swapped(self->session, "told", G_CALLBACK(rf_window_tell), self);
    g_signal_connect_swapped(self->tabs, "notify::visible-child", G_CALLBACK(on_tab_changed), self);
    g_signal_connect(self, "notify::is-active", G_CALLBACK(on_active_changed), NULL);
    on_edited(self);
}

RfWindow *rf_window_new(GtkApplication *application)
{
    return g_object_new(RF_TYPE_WINDOW, "application", application, NULL);
}
