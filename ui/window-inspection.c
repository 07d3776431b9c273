/* The window's part in issues, reports, workspaces and schedules. */

#include "issues/offender-panel.h"
#include "issues/report-browser.h"
#include "model/workspaces.h"
#include "window-private.h"
#include "workspace/preferences.h"
#include "workspace/schedule-dialog.h"
#include "workspace/workspace-button.h"

#include <glib/gi18n.h>

/* The finding of a report whose flow is being opened, in a window that may not exist yet. */
static RfFinding *awaited;
static char *awaited_path;

/* A report from elsewhere names its step only by title. */
static gboolean show_step_of(RfWindow *self, RfFinding *finding)
{
    RfFlow *flow = rf_session_flow(self->session);
    const char *id = finding->linked_step ? finding->linked_step : finding->step;
    g_autofree char *outermost = id ? g_strndup(id, strcspn(id, "/")) : NULL;
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        if (id ? g_str_equal(rf_step_id(step), outermost)
               : g_str_equal(rf_step_title(step), finding->step_title)) {
            gtk_window_present(GTK_WINDOW(self));
            rf_session_show(self->session, id ? id : rf_step_id(step));
            return TRUE;
        }
    }
    return FALSE;
}

static void go_to(RfWindow *self, RfFinding *finding)
{
    if (show_step_of(self, finding))
        return;
    g_autofree char *message = g_strdup_printf(_("This flow has no step “%s”"), finding->step_title);
    gtk_window_present(GTK_WINDOW(self));
    rf_window_tell(self, message);
}

static gboolean has_flow(RfWindow *self, const char *path)
{
    return self->session && !rf_session_outer(self->session) &&
           g_strcmp0(rf_flow_path(rf_session_flow(self->session)), path) == 0;
}

static gboolean go_to_awaited(gpointer data)
{
    if (awaited && has_flow(data, awaited_path)) {
        g_autoptr(RfFinding) finding = g_steal_pointer(&awaited);
        go_to(data, finding);
    }
    return G_SOURCE_REMOVE;
}

/* Not at once: a flow that has just been opened has its first step selected next. */
static void on_edited(RfWindow *self)
{
    if (awaited && has_flow(self, awaited_path))
        g_idle_add_full(G_PRIORITY_DEFAULT, go_to_awaited, g_object_ref(self), g_object_unref);
}

static void on_step_wanted(RfWindow *self, RfReport *report, RfFinding *finding)
{
    const char *path = report->flow_path;
    if (!path) {
        go_to(self, finding);
        return;
    }
    for (GList *window = gtk_application_get_windows(gtk_window_get_application(GTK_WINDOW(self))); window;
         window = window->next) {
        if (RF_IS_WINDOW(window->data) && has_flow(window->data, path)) {
            go_to(window->data, finding);
            return;
        }
    }
    g_set_object(&awaited, finding);
    g_free(awaited_path);
    awaited_path = g_strdup(path);
    rf_window_open(self, path);
}

static void show_reports(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfReportBrowser *browser = rf_report_browser_new();
    g_signal_connect_object(rf_report_browser_view(browser), "step-wanted", G_CALLBACK(on_step_wanted),
                            widget, G_CONNECT_SWAPPED);
    /* It is not transient, so that a step that it leads to can come in front of it. */
    g_signal_connect_object(widget, "unrealize", G_CALLBACK(gtk_window_destroy), browser, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(browser));
}

static void show_preferences(GtkWidget *widget, const char *action, GVariant *parameter)
{
    rf_preferences_show(GTK_WINDOW(widget));
}

static void show_schedules(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfWindow *self = RF_WINDOW(widget);
    RfSession *outermost = rf_session_root(self->session);
    if (rf_flow_path(rf_session_flow(outermost)))
        rf_schedule_dialog_show(GTK_WINDOW(self), outermost);
    else
        rf_window_tell(self, _("Save the flow first: a schedule runs its file"));
}

void rf_window_add_inspection(GtkWidgetClass *widget_class)
{
    g_type_ensure(RF_TYPE_ISSUE_LIST);
    g_type_ensure(RF_TYPE_WORKSPACE_BUTTON);
    gtk_widget_class_install_action(widget_class, "win.reports", NULL, show_reports);
    gtk_widget_class_install_action(widget_class, "win.preferences", NULL, show_preferences);
    gtk_widget_class_install_action(widget_class, "win.schedule", NULL, show_schedules);
}

static void on_switched(RfWindow *self)
{
    if (!rf_session_outer(self->session))
        rf_session_set_workspace(self->session, rf_workspaces_current(rf_workspaces_get()));
}

static void on_told(RfWindow *self, const char *message)
{
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(self));
    if (application && gtk_application_get_active_window(application) == GTK_WINDOW(self))
        rf_window_tell(self, message);
}

void rf_window_init_inspection(RfWindow *self)
{
    on_switched(self);
    rf_issue_list_set_session(self->issues, self->session);
    rf_offender_panel_add(self->tabs, self->session);
    g_signal_connect_swapped(self->session, "edited", G_CALLBACK(on_edited), self);
    g_signal_connect_object(rf_workspaces_get(), "switched", G_CALLBACK(on_switched), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(rf_workspaces_get(), "told", G_CALLBACK(on_told), self, G_CONNECT_SWAPPED);
}
