/* The window's part in the desktop: recent flows, notifications, small screens, and the keys that move
 * between panels. */

#include "model/recent-flows.h"
#include "model/run-wording.h"
#include "welcome.h"
#include "window-private.h"

#include <glib/gi18n.h>

/* After this long, the user may have looked away even from a window that has the focus. */
#define LONG_RUN_SECONDS 30

#define SHORT_WINDOW 800
#define ISSUE_LIST 250
#define SHORT_ISSUE_LIST 170

static void remember_flow(RfWindow *self)
{
    const char *path = rf_flow_path(rf_session_flow(self->session));
    if (!path || g_strcmp0(path, g_object_get_data(G_OBJECT(self), "remembered")) == 0)
        return;
    g_object_set_data_full(G_OBJECT(self), "remembered", g_strdup(path), g_free);
    gboolean keeps_history = TRUE;
    g_object_get(gtk_settings_get_default(), "gtk-recent-files-enabled", &keeps_history, NULL);
    if (keeps_history)
        rf_recent_flows_add(rf_recent_flows_get(), path);
}

static guint window_id(RfWindow *self)
{
    return gtk_application_window_get_id(GTK_APPLICATION_WINDOW(self));
}

static char *dup_notification_id(RfWindow *self)
{
    return g_strdup_printf("run-%u", window_id(self));
}

typedef struct {
    GApplication *application;
    GNotification *notification;
    char *id;
    guint watch;
} Sending;

static void free_sending(gpointer data)
{
    Sending *sending = data;
    g_object_unref(sending->application);
    g_object_unref(sending->notification);
    g_free(sending->id);
    g_free(sending);
}

static void give_up(GDBusConnection *bus, const char *name, gpointer sending)
{
    g_bus_unwatch_name(((Sending *)sending)->watch);
}

static void send_now(GDBusConnection *bus, const char *name, const char *owner, gpointer data)
{
    Sending *sending = data;
    g_application_send_notification(sending->application, sending->id, sending->notification);
    give_up(bus, name, sending);
}

/* A desktop without a notification service is no fault, though GLib would warn of it. */
static void send_if_served(RfWindow *self, GtkApplication *application, GNotification *notification)
{
    Sending *sending = g_new(Sending, 1);
    *sending = (Sending){g_object_ref(G_APPLICATION(application)), g_object_ref(notification),
                         dup_notification_id(self)};
    sending->watch =
        g_bus_watch_name(G_BUS_TYPE_SESSION, "org.freedesktop.Notifications",
                         G_BUS_NAME_WATCHER_FLAGS_AUTO_START, send_now, give_up, sending, free_sending);
}

/* It quotes no error, which may hold cells, since it can appear on a locked screen. */
static void notify_of_run(RfWindow *self)
{
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(self));
    const RfRunRecord *record = rf_session_record(self->session);
    if (!application || !record || record->cancelled ||
        (gtk_window_is_active(GTK_WINDOW(self)) && record->seconds < LONG_RUN_SECONDS))
        return;

    g_autofree char *name = g_utf8_make_valid(rf_flow_name(rf_session_flow(self->session)), -1);
    g_autofree char *title =
        g_strdup_printf(record->ok ? _("“%s” Has Finished") : _("“%s” Has Failed"), name);
    g_autofree char *verdict = rf_word_verdict(record);
    g_autoptr(GNotification) notification = g_notification_new(title);
    g_autoptr(GIcon) icon = g_themed_icon_new(RF_APPLICATION_ID);
    g_notification_set_body(notification, verdict);
    g_notification_set_icon(notification, icon);
    g_notification_set_default_action_and_target(notification, "app.present", "u", window_id(self));
    send_if_served(self, application, notification);
}

static void withdraw_notification(RfWindow *self)
{
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(self));
    if (!application || !self->session || !rf_session_record(self->session) ||
        !gtk_window_is_active(GTK_WINDOW(self)))
        return;
    g_autofree char *id = dup_notification_id(self);
    g_application_withdraw_notification(G_APPLICATION(application), id);
}

static gboolean enter_panel(RfWindow *self, GtkWidget *panel)
{
    if (!gtk_widget_get_mapped(panel))
        return FALSE;
    if (panel == GTK_WIDGET(self->canvas))
        return gtk_widget_grab_focus(panel);
    GtkWidget *grid = GTK_WIDGET(rf_data_panel_grid(self->data));
    if (panel == GTK_WIDGET(self->tabs) && gtk_widget_get_mapped(grid) && gtk_widget_grab_focus(grid))
        return TRUE;
    return gtk_widget_child_focus(panel, GTK_DIR_TAB_FORWARD);
}

static void change_panel(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfWindow *self = RF_WINDOW(widget);
    gpointer panels[] = {gtk_widget_get_ancestor(self->add_button, ADW_TYPE_HEADER_BAR),
                         self->welcome,
                         self->canvas,
                         self->form,
                         self->tabs,
                         self->samples,
                         self->issues};
    const guint count = G_N_ELEMENTS(panels);
    GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(self));
    guint at = count - 1;
    while (at && !(focus && (focus == panels[at] || gtk_widget_is_ancestor(focus, panels[at]))))
        at--;

    guint step = g_str_equal(action, "win.next-panel") ? 1 : count - 1;
    for (guint tried = 1; tried < count; tried++)
        if (enter_panel(self, panels[(at + tried * step) % count]))
            break;
    gtk_window_set_focus_visible(GTK_WINDOW(self), TRUE);
}

static void show_tab(GtkWidget *widget, const char *action, GVariant *name)
{
    RfWindow *self = RF_WINDOW(widget);
    gtk_stack_set_visible_child_name(self->tabs, g_variant_get_string(name, NULL));
    enter_panel(self, GTK_WIDGET(self->tabs));
}

/* In a short window the form needs the room more than the issues do. */
static void share_height(RfWindow *self, GParamSpec *spec, GdkSurface *surface)
{
    if (!self->session)
        return;
    gboolean is_short = gdk_surface_get_height(surface) <= SHORT_WINDOW;
    gtk_widget_set_size_request(GTK_WIDGET(self->issues), -1, is_short ? SHORT_ISSUE_LIST : ISSUE_LIST);
}

static void on_realized(RfWindow *self)
{
    g_signal_connect_object(gtk_native_get_surface(GTK_NATIVE(self)), "notify::height",
                            G_CALLBACK(share_height), self, G_CONNECT_SWAPPED);
}

void rf_window_add_desktop(GtkWidgetClass *widget_class)
{
    g_type_ensure(RF_TYPE_WELCOME);
    gtk_widget_class_install_action(widget_class, "win.next-panel", NULL, change_panel);
    gtk_widget_class_install_action(widget_class, "win.previous-panel", NULL, change_panel);
    gtk_widget_class_install_action(widget_class, "win.show-tab", "s", show_tab);
}

void rf_window_init_desktop(RfWindow *self)
{
    g_signal_connect_swapped(self->welcome, "chosen", G_CALLBACK(rf_window_open), self);
    g_signal_connect_swapped(self->session, "edited", G_CALLBACK(remember_flow), self);
    g_signal_connect_swapped(self->session, "ran", G_CALLBACK(notify_of_run), self);
    g_signal_connect_after(self, "realize", G_CALLBACK(on_realized), NULL);
    g_signal_connect(self, "notify::is-active", G_CALLBACK(withdraw_notification), NULL);
}
