#include "form/path-input.h"

#include "file-dialog.h"
#include "form/text-input.h"
#include "model/translation.h"

#include <glib/gi18n.h>

struct _RfPathInput {
    RfInput parent_instance;
    RfInput *text;
    RfSession *session;
    RfSettingKind kind;
};

G_DEFINE_FINAL_TYPE(RfPathInput, rf_path_input, RF_TYPE_INPUT)

static void on_chosen(gpointer owner, const char *path)
{
    g_autofree char *spelled = rf_flow_relative_path(rf_session_flow(RF_PATH_INPUT(owner)->session), path);
    rf_input_choose(owner, spelled);
}

static void browse(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfPathInput *self = RF_PATH_INPUT(widget);
    const char *value = rf_input_value(RF_INPUT(self));
    g_autofree char *path =
        g_canonicalize_filename(value ? value : "result.csv", rf_flow_folder(rf_session_flow(self->session)));
    g_autofree char *folder = g_path_get_dirname(path);
    if (self->kind == RF_SETTING_OUTPUT_PATH)
        rf_file_dialog_show(self, _("Write to File"), GTK_FILE_CHOOSER_ACTION_SAVE, RF_FILES_DATA, path,
                            on_chosen);
    else
        rf_file_dialog_show(self, _("Read File"), GTK_FILE_CHOOSER_ACTION_OPEN,
                            self->kind == RF_SETTING_FLOW_PATH ? RF_FILES_FLOWS : RF_FILES_DATA, folder,
                            on_chosen);
}

static void rf_path_input_show_value(RfInput *input, const char *value)
{
    rf_input_set_value(RF_PATH_INPUT(input)->text, value);
}

static void rf_path_input_class_init(RfPathInputClass *class)
{
    RF_INPUT_CLASS(class)->show_value = rf_path_input_show_value;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "path.browse", NULL, browse);
}

static void rf_path_input_init(RfPathInput *self)
{
}

RfInput *rf_path_input_new(const RfSetting *setting, RfSession *session)
{
    RfPathInput *self = g_object_new(RF_TYPE_PATH_INPUT, NULL);
    self->session = session;
    self->kind = setting->kind;
    self->text = rf_text_input_new(rf_translated(setting->label), rf_translated(setting->empty_label));
    rf_input_relay(RF_INPUT(self), self->text);

    gtk_box_append(GTK_BOX(self->text),
                   g_object_new(GTK_TYPE_BUTTON, "label", _("Browse…"), "action-name", "path.browse", NULL));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->text));
    return RF_INPUT(self);
}
