#include "file-dialog.h"

#include "steps/data-files.h"

#include <glib/gi18n.h>

typedef struct {
    GtkWidget *owner;
    RfFileChosen chosen;
} Request;

static void on_response(GtkFileChooser *chooser, int response, gpointer data)
{
    g_autofree Request *request = data;
    g_autoptr(GtkWidget) owner = request->owner;
    g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    g_object_unref(chooser);
    if (file && g_file_peek_path(file) && gtk_widget_get_root(owner))
        request->chosen(owner, g_file_peek_path(file));
}

static void add_filters(GtkFileChooser *chooser, RfFileKinds kinds)
{
    static const char *const names[] = {NULL, N_("Flows"), N_("Data Files"), N_("Flows and Data Files"),
                                        N_("SQLite Files")};
    static const char *const database_endings[] = {"db", "sqlite", "sqlite3", NULL};
    const char *const *endings = kinds & RF_FILES_DATA        ? rf_data_file_endings()
                                 : kinds & RF_FILES_DATABASES ? database_endings
                                                              : NULL;
    g_autoptr(GtkFileFilter) known = gtk_file_filter_new();
    g_autoptr(GtkFileFilter) all = gtk_file_filter_new();

    gtk_file_filter_set_name(known, _(names[kinds]));
    if (kinds & RF_FILES_FLOWS)
        gtk_file_filter_add_suffix(known, "riffle");
    for (; endings && *endings; endings++)
        gtk_file_filter_add_suffix(known, *endings);
    gtk_file_filter_set_name(all, _("All Files"));
    gtk_file_filter_add_pattern(all, "*");
    gtk_file_chooser_add_filter(chooser, known);
    gtk_file_chooser_add_filter(chooser, all);
}

void rf_file_dialog_show(gpointer owner, const char *title, GtkFileChooserAction action, RfFileKinds kinds,
                         const char *start, RfFileChosen chosen)
{
    const char *verb = action == GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER ? _("_Select") : NULL;
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_root(owner)), action, verb, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
    gboolean saving = action == GTK_FILE_CHOOSER_ACTION_SAVE;

    if (kinds)
        add_filters(chooser, kinds);
    g_autofree char *folder = start && saving ? g_path_get_dirname(start) : g_strdup(start);
    if (folder && g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GFile) file = g_file_new_for_path(folder);
        gtk_file_chooser_set_current_folder(chooser, file, NULL);
    }
    if (start && saving) {
        g_autofree char *name = g_filename_display_basename(start);
        gtk_file_chooser_set_current_name(chooser, name);
    }

    Request request = {g_object_ref(owner), chosen};
    g_signal_connect(dialog, "response", G_CALLBACK(on_response), g_memdup2(&request, sizeof request));
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
