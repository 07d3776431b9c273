/* GTK 4.8 leaves the focus on a widget that is hidden or removed until the next frame has been drawn. Keys
 * are lost meanwhile. It also holds that widget, and forgets to let go if a second one around the focus is
 * hidden in that time, which can keep a closed window's whole session alive. */

#include "focus.h"

typedef struct {
    GtkWindow *window;  /* its owner */
    GSignalGroup *held; /* on the widget that has the focus */
    GtkWidget *heir;    /* the focus goes to this, or to what is around it; set while `idle` is */
    guint idle;
} Keeper;

static void forget_heir(Keeper *self)
{
    g_clear_handle_id(&self->idle, g_source_remove);
    g_clear_object(&self->heir);
}

static gboolean pass_on(gpointer data)
{
    Keeper *self = data;
    g_autoptr(GtkWidget) heir = g_steal_pointer(&self->heir);
    self->idle = 0;
    for (GtkWidget *widget = heir; widget; widget = gtk_widget_get_parent(widget))
        if (gtk_widget_get_mapped(widget) && gtk_widget_grab_focus(widget))
            break;
    return G_SOURCE_REMOVE;
}

/* The heir waits until the widgets have stopped changing, but not for the next key. */
static void take_away(Keeper *self, GtkWidget *heir)
{
    g_autoptr(GtkWidget) kept = heir ? g_object_ref(heir) : NULL;
    gtk_window_set_focus(self->window, NULL);
    forget_heir(self);
    if (!kept || heir == GTK_WIDGET(self->window) || gtk_window_get_focus(self->window))
        return;
    self->heir = g_steal_pointer(&kept);
    self->idle = g_idle_add_full(G_PRIORITY_HIGH, pass_on, self, NULL);
}

static void on_unmapped(GtkWidget *widget, Keeper *self)
{
    /* Those that are going with it count as unmapped already. */
    while (widget && !gtk_widget_get_mapped(widget))
        widget = gtk_widget_get_parent(widget);
    take_away(self, widget);
}

static void on_focus_moved(GtkWindow *window, GParamSpec *property, Keeper *self)
{
    GtkWidget *focus = gtk_window_get_focus(window);
    g_signal_group_set_target(self->held, focus);
    if (!focus)
        return;
    forget_heir(self);
    /* It may be about to appear. */
    if (gtk_widget_get_mapped(GTK_WIDGET(window)) && !gtk_widget_get_mapped(focus))
        take_away(self, focus);
}

static void free_keeper(gpointer data)
{
    Keeper *self = data;
    forget_heir(self);
    g_object_unref(self->held);
    g_free(self);
}

void rf_keep_focus_in_sight(GtkWindow *window)
{
    Keeper *self = g_new(Keeper, 1);
    *self = (Keeper){window, g_signal_group_new(GTK_TYPE_WIDGET)};
    g_object_set_data_full(G_OBJECT(window), "focus-keeper", self, free_keeper);
    g_signal_group_connect_after(self->held, "unmap", G_CALLBACK(on_unmapped), self);
    g_signal_connect(window, "notify::focus-widget", G_CALLBACK(on_focus_moved), self);
    on_focus_moved(window, NULL, self);
}
