/* Saving, and closing without losing work. */

#include "model/autosave.h"
#include "model/document.h"
#include "model/translation.h"
#include "window-private.h"

#include <glib/gi18n.h>

static void save_to(gpointer window, const char *path)
{
    RfWindow *self = window;
    self->close_when_saved = self->asked_to_close;
    rf_document_save(rf_document_of(self->session), path);
}

static void save_as(gpointer window, const char *path)
{
    g_autofree char *full = rf_window_add_ending(window, _("Save Flow"), path, RF_FLOW_ENDING, save_as);
    g_autoptr(GPtrArray) steps = rf_graph_list_steps(rf_session_flow(RF_WINDOW(window)->session));
    if (full)
        rf_window_ask_about_folder(window, steps, full, save_to);
}

static void save(RfWindow *self, gboolean ask_where, gboolean then_close)
{
    self->asked_to_close = then_close;
    gboolean has_file =
        rf_flow_path(rf_session_flow(self->session)) || rf_document_is_saving(rf_document_of(self->session));
    if (has_file && !ask_where) {
        save_to(self, NULL);
        return;
    }
    g_autofree char *path = rf_window_propose_path(self, RF_FLOW_ENDING);
    rf_file_dialog_show(self, _("Save Flow"), GTK_FILE_CHOOSER_ACTION_SAVE, RF_FILES_FLOWS, path, save_as);
}

void rf_window_save(RfWindow *self, gboolean ask_where)
{
    save(self, ask_where, FALSE);
}

static void on_failure_answered(RfWindow *self, const char *response)
{
    if (g_str_equal(response, "replace"))
        save_to(self, rf_flow_path(rf_session_flow(self->session)));
    else if (g_str_equal(response, "save-as"))
        save(self, TRUE, self->asked_to_close);
}

static void explain_failure(RfWindow *self, const GError *error)
{
    gboolean clashes = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG);
    AdwMessageDialog *dialog =
        rf_question_new(self, clashes ? _("Replace the Changed File?") : _("Could Not Save the Flow"),
                        rf_translated(error->message));
    if (clashes)
        rf_question_add_answer(dialog, "replace", _("_Replace"), ADW_RESPONSE_DESTRUCTIVE);
    rf_question_add_answer(dialog, "save-as", _("Save _As…"), ADW_RESPONSE_SUGGESTED);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_failure_answered), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_saved(RfWindow *self, const GError *error)
{
    gboolean closes = self->close_when_saved;
    self->close_when_saved = FALSE;
    if (error)
        explain_failure(self, error);
    else if (closes)
        gtk_window_close(GTK_WINDOW(self));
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
    rf_autosave_end(rf_autosave_of(self->session));
    g_idle_add_full(G_PRIORITY_HIGH, destroy_now, g_object_ref(self), g_object_unref);
}

static void on_close_answered(RfWindow *self, const char *response)
{
    self->asks_about_closing = FALSE;
    if (g_str_equal(response, "save"))
        save(self, FALSE, TRUE);
    else if (g_str_equal(response, "discard"))
        destroy(self);
}

static void ask_about_closing(RfWindow *self, gboolean unsaved)
{
    AdwMessageDialog *dialog =
        unsaved ? rf_question_new(self, _("Save Changes?"), _("Changes that are not saved will be lost."))
                : rf_question_new(self, _("Stop the Run?"),
                                  _("Outputs that are not finished stay as they were."));
    rf_question_add_answer(dialog, "discard", unsaved ? _("_Discard") : _("_Stop"), ADW_RESPONSE_DESTRUCTIVE);
    if (unsaved)
        rf_question_add_answer(dialog, "save", _("_Save"), ADW_RESPONSE_SUGGESTED);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_close_answered), self, G_CONNECT_SWAPPED);
    self->asks_about_closing = TRUE;
    gtk_window_present(GTK_WINDOW(dialog));
}

gboolean rf_window_close_request(GtkWindow *window)
{
    RfWindow *self = RF_WINDOW(window);
    RfDocument *document = rf_document_of(self->session);
    gboolean unsaved = rf_document_has_unsaved_work(document);
    if (rf_document_is_saving(document))
        self->close_when_saved = TRUE;
    else if (!unsaved && !rf_session_running(self->session))
        destroy(self);
    else if (!self->asks_about_closing)
        ask_about_closing(self, unsaved);
    return TRUE;
}

void rf_window_init_saving(RfWindow *self)
{
    rf_window_follow(self, rf_document_of(self->session), "saved", G_CALLBACK(on_saved));
}
