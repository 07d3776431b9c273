/* After a frame that has moved widgets, GTK makes up a motion event, with the buttons as they are by then. If
 * that falls between a press and a release that is still queued, gestures take the click for abandoned. */

#include "quick-clicks.h"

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

void rf_keep_quick_clicks(GtkWidget *native)
{
    GtkEventController *events = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(events, GTK_PHASE_CAPTURE);
    g_signal_connect(events, "event", G_CALLBACK(on_event), NULL);
    gtk_widget_add_controller(native, events);
}
