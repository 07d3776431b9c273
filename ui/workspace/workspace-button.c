#include "workspace/workspace-button.h"

#include "file-dialog.h"
#include "model/workspaces.h"
#include "picker.h"
#include "question.h"

#include <glib/gi18n.h>

/* No folder's absolute path is one of these. */
#define NEW_WORKSPACE "new"
#define ADD_FOLDER "folder"

struct _RfWorkspaceButton {
    AdwBin parent_instance;
    RfPicker *picker;
    GtkWidget *name;
};

G_DEFINE_FINAL_TYPE(RfWorkspaceButton, rf_workspace_button, ADW_TYPE_BIN)

static void fill(RfPicker *picker)
{
    RfWorkspaces *workspaces = rf_workspaces_get();
    const GPtrArray *all = rf_workspaces_known(workspaces);
    const char *current = rf_workspace_folder(rf_workspaces_current(workspaces));
    for (guint i = 0; i < all->len; i++) {
        const RfKnownWorkspace *known = all->pdata[i];
        g_autofree char *folder = g_filename_display_name(known->folder);
        rf_picker_add(picker, &(RfPickerItem){known->folder, known->name,
                                              g_str_equal(known->folder, current) ? _("in use") : NULL,
                                              folder, _("Workspaces")});
    }
    rf_picker_add(picker, &(RfPickerItem){NEW_WORKSPACE, _("New Workspace…"), .group = _("Add")});
    rf_picker_add(picker, &(RfPickerItem){ADD_FOLDER, _("Use a Folder…"), .group = _("Add")});
}

static void on_named(AdwMessageDialog *dialog)
{
    rf_workspaces_create(rf_workspaces_get(), rf_question_answer(dialog), NULL);
}

static void on_folder_chosen(gpointer owner, const char *folder)
{
    g_autofree char *name = g_filename_display_basename(folder);
    rf_workspaces_create(rf_workspaces_get(), name, folder);
}

static void on_picked(RfWorkspaceButton *self, const char *value)
{
    if (g_str_equal(value, NEW_WORKSPACE)) {
        AdwMessageDialog *dialog = rf_question_show(
            self, _("New Workspace"), _("It has its own reports, samples, persisted results and settings."),
            _("Name"), _("_Create"));
        g_signal_connect(dialog, "response::accept", G_CALLBACK(on_named), NULL);
    } else if (g_str_equal(value, ADD_FOLDER)) {
        rf_file_dialog_show(self, _("Folder of the Workspace"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, 0,
                            g_get_home_dir(), on_folder_chosen);
    } else {
        rf_workspaces_switch(rf_workspaces_get(), value);
    }
}

static void update(RfWorkspaceButton *self)
{
    g_autofree char *name = rf_workspaces_dup_name(rf_workspaces_get());
    g_autofree char *text = g_strdup_printf(_("Workspace: %s"), name);
    gtk_label_set_text(GTK_LABEL(self->name), text);
}

static void rf_workspace_button_class_init(RfWorkspaceButtonClass *class)
{
}

static void rf_workspace_button_init(RfWorkspaceButton *self)
{
    self->picker = rf_picker_new();
    GtkWidget *button = rf_picker_button_new(self->picker, _("Workspace"), &self->name);
    g_object_set(button, "tooltip-text", _("Workspace"), "hexpand", FALSE, NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(self->name), 20);
    gtk_widget_set_hexpand(GTK_WIDGET(self), FALSE);
    adw_bin_set_child(ADW_BIN(self), button);
    g_signal_connect(self->picker, "fill", G_CALLBACK(fill), NULL);
    g_signal_connect_swapped(self->picker, "picked", G_CALLBACK(on_picked), self);
    g_signal_connect_object(rf_workspaces_get(), "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
}
