/* After a frame that has moved widgets, GTK makes up a motion event, with the buttons as they are by then. If
 * that falls between a press and a release that is still queued, gestures take the click for abandoned. */

#include "quick-clicks.h"

#include <gtk/gtk.h>

#define GUARDED "keeps-quick-clicks"
#define BUTTONS (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK)

static gboolean on_event(GtkEventController *controller, GdkEvent *event)
{
    static gboolean pressed;
    GdkEventType type = gdk_event_get_event_type(event);
    gboolean moves_freely = type == GDK_MOTION_NOTIFY && !(gdk_event_get_modifier_state(event) & BUTTONS);
    if (moves_freely && gdk_event_get_time(event) == GDK_CURRENT_TIME)
        return pressed;
    if (type == GDK_BUTTON_PRESS || type == GDK_BUTTON_RELEASE || moves_freely)
        pressed = type == GDK_BUTTON_PRESS;
    return FALSE;
}

static gboolean on_realized(GSignalInvocationHint *hint, guint count, const GValue *values, gpointer data)
{
    GObject *widget = g_value_get_object(&values[0]);
    if (GTK_IS_NATIVE(widget) && !g_object_get_data(widget, GUARDED)) {
        GtkEventController *events = gtk_event_controller_legacy_new();
        gtk_event_controller_set_propagation_phase(events, GTK_PHASE_CAPTURE);
        g_signal_connect(events, "event", G_CALLBACK(on_event), NULL);
        gtk_widget_add_controller(GTK_WIDGET(widget), events);
        g_object_set_data(widget, GUARDED, events);
    }
    return TRUE;
}

void rf_keep_quick_clicks(void)
{
    gpointer widget_class = g_type_class_ref(GTK_TYPE_WIDGET);
    g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, on_realized, widget_class,
                               g_type_class_unref);
}
