#include "application.h"

#include "shortcuts.h"
#include "style.h"
#include "window.h"
#include "workarounds/workarounds.h"

#include <glib/gi18n.h>

struct _RfApplication {
    AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE(RfApplication, rf_application, ADW_TYPE_APPLICATION)

static RfWindow *show_window(gpointer application)
{
    RfWindow *window = rf_window_new(application);
    gtk_window_present(GTK_WINDOW(window));
    return window;
}

static void rf_application_activate(GApplication *application)
{
    show_window(application);
}

static void rf_application_open(GApplication *application, GFile **files, int count, const char *hint)
{
    RfWindow *window = show_window(application);
    for (int i = 0; i < count; i++)
        if (g_file_peek_path(files[i]))
            rf_window_open(window, g_file_peek_path(files[i]));
}

static void new_flow(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    show_window(application);
}

/* Each window may first ask about its unsaved work. */
static void quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
    for (GList *window = windows; window; window = window->next)
        gtk_window_close(window->data);
}

static void about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    adw_show_about_window(gtk_application_get_active_window(application), "application-name", "Riffle",
                          "application-icon", RF_APPLICATION_ID, "version", RF_VERSION, "developer-name",
                          _("Prepare data by drawing a flow"), NULL);
}

static void show_shortcuts(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    rf_shortcuts_show(gtk_application_get_active_window(application));
}

/* For a notification, whose window may have been closed since. */
static void present(GSimpleAction *action, GVariant *id, gpointer application)
{
    GtkWindow *window = gtk_application_get_window_by_id(application, g_variant_get_uint32(id));
    if (window)
        gtk_window_present(window);
}

static void rf_application_startup(GApplication *application)
{
    static const GActionEntry actions[] = {{"new", new_flow},
                                           {"quit", quit},
                                           {"about", about},
                                           {"shortcuts", show_shortcuts},
                                           {"present", present, "u"}};
    G_APPLICATION_CLASS(rf_application_parent_class)->startup(application);
    rf_workarounds_install();
    gtk_window_set_default_icon_name(RF_APPLICATION_ID);
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
    rf_style_install(G_ACTION_MAP(application));
    rf_shortcuts_install(GTK_APPLICATION(application));
}

static void rf_application_class_init(RfApplicationClass *class)
{
    GApplicationClass *application_class = G_APPLICATION_CLASS(class);
    application_class->startup = rf_application_startup;
    application_class->activate = rf_application_activate;
    application_class->open = rf_application_open;
}

static void rf_application_init(RfApplication *self)
{
}

/* A process for each start keeps that start's folder and environment. */
RfApplication *rf_application_new(void)
{
    return g_object_new(RF_TYPE_APPLICATION, "application-id", RF_APPLICATION_ID, "flags",
                        G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
