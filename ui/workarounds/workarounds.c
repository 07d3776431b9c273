#include "workarounds/workarounds.h"

#include "workarounds/focus.h"
#include "workarounds/quick-clicks.h"

#define GUARDED "guarded"

/* A popover that is still open when its parent is removed, or its window closed, keeps its grab. The grab
 * keeps it alive without a surface, and takes the input of every window. */
static void close_with_parent(GtkWidget *popover)
{
    g_signal_connect_after(popover, "unmap", G_CALLBACK(gtk_widget_hide), NULL);
}

static gboolean on_realized(GSignalInvocationHint *hint, guint count, const GValue *values, gpointer data)
{
    GtkWidget *widget = g_value_get_object(&values[0]);
    if (!GTK_IS_NATIVE(widget) || g_object_get_data(G_OBJECT(widget), GUARDED))
        return TRUE;
    g_object_set_data(G_OBJECT(widget), GUARDED, widget);
    rf_keep_quick_clicks(widget);
    if (GTK_IS_POPOVER(widget))
        close_with_parent(widget);
    /* GTK's own dialogs are left as GTK expects them. */
    else if (GTK_IS_WINDOW(widget) && !GTK_IS_DIALOG(widget))
        rf_keep_focus_in_sight(GTK_WINDOW(widget));
    return TRUE;
}

void rf_workarounds_install(void)
{
    gpointer widget_class = g_type_class_ref(GTK_TYPE_WIDGET);
    g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, on_realized, widget_class,
                               g_type_class_unref);
}
