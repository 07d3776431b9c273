#include "file-dialog.h"
#include "model/detected.h"
#include "steps/data-files.h"
#include "steps/registry.h"
#include "window-private.h"

#define FLOW_SUFFIX ".riffle"

static void show_error(RfWindow *self, const char *heading, const GError *error)
{
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), heading, message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", "_Close");
    gtk_window_present(GTK_WINDOW(dialog));
}

gboolean rf_window_is_flow_file(const char *path)
{
    return g_str_has_suffix(path, FLOW_SUFFIX);
}

char *rf_window_likely_folder(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autofree char *source = rf_flow_path(flow) ? NULL : rf_graph_first_source(flow);
    return source ? g_path_get_dirname(source) : g_strdup(rf_flow_folder(flow));
}

static RfWindow *find_room(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    if (!rf_flow_n_steps(flow) && !rf_flow_path(flow) && !rf_flow_can_undo(flow))
        return self;
    RfWindow *other = rf_window_new(gtk_window_get_application(GTK_WINDOW(self)));
    gtk_window_present(GTK_WINDOW(other));
    return other;
}

static void open_data(RfWindow *self, const char *path)
{
    rf_window_add_step(self, rf_reader_for_file(path), &(RfPlace){NULL}, path);
    g_free(self->as_opened);
    self->as_opened = rf_flow_to_json(rf_session_flow(self->session));
}

void rf_window_show_flow(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    rf_session_select(self->session, rf_flow_n_steps(flow) ? rf_flow_step(flow, 0) : NULL, RF_PORT_MAIN);
    rf_canvas_fit(self->canvas, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static void open_flow(RfWindow *self, RfFlow *flow)
{
    rf_session_set_flow(self->session, flow);
    rf_window_show_flow(self);
}

void rf_window_open(RfWindow *self, const char *path)
{
    if (!rf_window_is_flow_file(path)) {
        open_data(find_room(self), path);
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = rf_flow_load_leniently(path, rf_step_types(), &error);
    if (flow)
        open_flow(find_room(self), flow);
    else
        show_error(self, "Could Not Open the Flow", error);
}

void rf_window_choose_and_open(RfWindow *self)
{
    g_autofree char *folder = rf_window_likely_folder(self);
    rf_file_dialog_show(self, "Open", GTK_FILE_CHOOSER_ACTION_OPEN, RF_FILES_FLOWS | RF_FILES_DATA, folder,
                        (RfFileChosen)rf_window_open);
}

static void save_to(gpointer owner, const char *path)
{
    RfWindow *self = owner;
    g_autoptr(GError) error = NULL;
    if (!rf_session_save(self->session, path, &error))
        show_error(self, "Could Not Save the Flow", error);
    else if (self->close_when_saved)
        gtk_window_close(GTK_WINDOW(self));
}

/* Without its ending the flow would open as data. The dialog has asked only about the name as typed. */
static void save_as(gpointer owner, const char *path)
{
    g_autofree char *full = g_strconcat(path, rf_window_is_flow_file(path) ? "" : FLOW_SUFFIX, NULL);
    if (!g_str_equal(full, path) && g_file_test(full, G_FILE_TEST_EXISTS))
        rf_file_dialog_show(owner, "Save Flow", GTK_FILE_CHOOSER_ACTION_SAVE, RF_FILES_FLOWS, full, save_as);
    else
        save_to(owner, full);
}

static char *propose_path(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    if (rf_flow_path(flow))
        return g_strdup(rf_flow_path(flow));
    g_autofree char *folder = rf_window_likely_folder(self);
    g_autofree char *source = rf_graph_first_source(flow);
    g_autofree char *stem = rf_graph_stem(source ? source : "flow");
    return g_strconcat(folder, G_DIR_SEPARATOR_S, stem, FLOW_SUFFIX, NULL);
}

static void save(RfWindow *self, gboolean ask_where, gboolean then_close)
{
    g_autofree char *path = propose_path(self);
    self->close_when_saved = then_close;
    if (ask_where || !rf_flow_path(rf_session_flow(self->session)))
        rf_file_dialog_show(self, "Save Flow", GTK_FILE_CHOOSER_ACTION_SAVE, RF_FILES_FLOWS, path, save_as);
    else
        save_to(self, path);
}

void rf_window_save(RfWindow *self, gboolean ask_where)
{
    save(self, ask_where, FALSE);
}

static gboolean has_unsaved_work(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    if (rf_flow_path(flow))
        return rf_flow_is_modified(flow);
    g_autofree char *json = rf_detected_dup_json_without_conventions(flow);
    return rf_flow_n_steps(flow) && g_strcmp0(json, self->as_opened) != 0;
}

static gboolean destroy_now(gpointer window)
{
    gtk_window_destroy(window);
    return G_SOURCE_REMOVE;
}

/* Not at once: the dialog whose answer led here must go before its parent does. */
static void destroy(RfWindow *self)
{
    rf_session_stop(self->session);
    g_idle_add_full(G_PRIORITY_HIGH, destroy_now, g_object_ref(self), g_object_unref);
}

static void on_close_response(RfWindow *self, const char *response)
{
    if (g_str_equal(response, "save"))
        save(self, FALSE, TRUE);
    else if (g_str_equal(response, "discard"))
        destroy(self);
}

gboolean rf_window_close_request(GtkWindow *window)
{
    RfWindow *self = RF_WINDOW(window);
    gboolean unsaved = has_unsaved_work(self);
    if (!unsaved && !rf_session_running(self->session)) {
        destroy(self);
        return TRUE;
    }

    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        unsaved ? adw_message_dialog_new(window, "Save Changes?", "Changes that are not saved will be lost.")
                : adw_message_dialog_new(window, "Stop the Run?",
                                         "Outputs that are not finished stay as they were."));
    adw_message_dialog_add_responses(dialog, "cancel", "_Cancel", "discard", unsaved ? "_Discard" : "_Stop",
                                     NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_close_response(dialog, "cancel");
    if (unsaved) {
        adw_message_dialog_add_response(dialog, "save", "_Save");
        adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
        adw_message_dialog_set_default_response(dialog, "save");
    }
    g_signal_connect_swapped(dialog, "response", G_CALLBACK(on_close_response), self);
    gtk_window_present(GTK_WINDOW(dialog));
    return TRUE;
}
