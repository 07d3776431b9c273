#include "application.h"

#include "window.h"

#define APPLICATION_ID "org.riffle.Riffle"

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
                          "application-icon", APPLICATION_ID, "version", RF_VERSION, "developer-name",
                          "Prepare data by drawing a flow", NULL);
}

static void rf_application_startup(GApplication *application)
{
    static const GActionEntry actions[] = {{"new", new_flow}, {"quit", quit}, {"about", about}};
    static const char *const accelerators[][4] = {
        {"app.new", "<Control>n"},
        {"app.quit", "<Control>q"},
        {"window.close", "<Control>w"},
        {"win.open", "<Control>o"},
        {"win.save", "<Control>s"},
        {"win.save-as", "<Control><Shift>s"},
        {"win.undo", "<Control>z"},
        {"win.redo", "<Control><Shift>z", "<Control>y"},
        {"win.add-step", "<Control>k"},
        {"win.duplicate", "<Control>d"},
        {"win.rename", "F2"},
        {"win.zoom-in", "<Control>plus", "<Control>equal"},
        {"win.zoom-out", "<Control>minus"},
        {"win.zoom-reset", "<Control>0"},
        {"win.zoom-fit", "<Control>9"},
        {"win.flow-settings", "<Control>comma"},
        {"win.preferences", "<Control><Shift>p"},
        {"win.schedule", "<Control><Shift>t"},
        {"win.reports", "<Control><Shift>e"},
        {"win.run", "<Control>r", "F5"},
        {"win.full-refresh", "<Control><Shift>r"},
        {"win.new-sample", "<Control>m"},
        {"win.persist", "<Control>p"},
        {"win.extract", "<Control>g"},
        {"win.cancel-run", "<Control>period"},
    };
    G_APPLICATION_CLASS(rf_application_parent_class)->startup(application);
    gtk_window_set_default_icon_name(APPLICATION_ID);
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
    for (guint i = 0; i < G_N_ELEMENTS(accelerators); i++)
        gtk_application_set_accels_for_action(GTK_APPLICATION(application), accelerators[i][0],
                                              &accelerators[i][1]);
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
    return g_object_new(RF_TYPE_APPLICATION, "application-id", APPLICATION_ID, "flags",
                        G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
