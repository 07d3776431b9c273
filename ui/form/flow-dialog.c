#include "form/flow-dialog.h"

#include "form/setting-row.h"
#include "spark/profile-input.h"

#include <glib/gi18n.h>

struct _RfFlowDialog {
    AdwWindow parent_instance;
    GtkBox *general;
    GtkBox *settings;
};

G_DEFINE_FINAL_TYPE(RfFlowDialog, rf_flow_dialog, ADW_TYPE_WINDOW)

static void rf_flow_dialog_class_init(RfFlowDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/flow-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, RfFlowDialog, general);
    gtk_widget_class_bind_template_child(widget_class, RfFlowDialog, settings);
}

static void rf_flow_dialog_init(RfFlowDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void show(GtkWindow *parent, RfSession *session, gboolean for_runs)
{
    RfFlowDialog *self = g_object_new(RF_TYPE_FLOW_DIALOG, "transient-for", parent, NULL);
    gtk_window_set_title(GTK_WINDOW(self), for_runs ? _("Run Settings") : _("Flow Settings"));
    if (!for_runs)
        gtk_box_append(self->general, rf_setting_row_new(session, NULL, &rf_name_setting));
    gtk_box_append(self->general, rf_setting_row_new(session, NULL, &rf_parameters_setting));
    for (const RfSetting *setting = rf_flow_settings(); setting->name; setting++) {
        gboolean for_previews = g_str_equal(setting->name, "sample_size");
        if (!for_previews || !for_runs)
            gtk_box_append(for_previews ? self->general : self->settings,
                           rf_setting_row_new(session, NULL, setting));
    }
    rf_setting_row_add_below(RF_SETTING_ROW(gtk_widget_get_first_child(GTK_WIDGET(self->settings))),
                             rf_spark_backend_notice_new(session));
    gtk_window_present(GTK_WINDOW(self));
}

void rf_flow_dialog_show(GtkWindow *parent, RfSession *session)
{
    show(parent, session, FALSE);
}

void rf_flow_dialog_show_for_runs(GtkWindow *parent, RfSession *session)
{
    show(parent, session, TRUE);
}
