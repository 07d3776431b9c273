#include "trust-dialog.h"

#include "jobs/trust.h"

#include <glib/gi18n.h>

typedef struct {
    GtkWidget *owner;
    RfSession *session;
    GPtrArray *requests;
    RfTrusted then;
} Question;

static void free_question(gpointer data, GClosure *closure)
{
    Question *question = data;
    g_object_unref(question->owner);
    g_object_unref(question->session);
    g_ptr_array_unref(question->requests);
    g_free(question);
}

static void on_response(AdwMessageDialog *dialog, const char *response, Question *question)
{
    if (!g_str_equal(response, "trust") || !gtk_widget_get_root(question->owner))
        return;
    rf_session_trust(question->session, question->requests);
    /* A file may have changed while the dialog was open. */
    rf_ask_trust(question->owner, question->session, question->then);
}

static GtkWidget *list_requests(const GPtrArray *requests)
{
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    for (guint i = 0; i < requests->len; i++) {
        const RfTrustRequest *request = requests->pdata[i];
        GtkWidget *description = rf_paragraph_new(request->description, "monospace");
        gtk_widget_add_css_class(description, "trust-request");
        gtk_box_append(GTK_BOX(list), rf_label_new(request->step, "heading"));
        gtk_box_append(GTK_BOX(list), description);
    }
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                        "propagate-natural-height", TRUE, "max-content-height", 320, "overlay-scrolling",
                        FALSE, "width-request", 420, NULL);
}

void rf_ask_trust(gpointer owner, RfSession *session, RfTrusted then)
{
    g_autoptr(GPtrArray) requests = rf_session_untrusted(session);
    if (!requests->len) {
        if (then)
            then(owner);
        return;
    }
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(owner)), _("Trust This Flow?"),
                               _("It runs programs or contacts servers with all your "
                                 "rights. You are asked again if any of this changes.")));
    adw_message_dialog_set_extra_child(dialog, list_requests(requests));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "trust", _("_Trust"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "trust", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_close_response(dialog, "cancel");
    Question question = {g_object_ref(owner), g_object_ref(session), g_steal_pointer(&requests), then};
    g_signal_connect_data(dialog, "response", G_CALLBACK(on_response), g_memdup2(&question, sizeof question),
                          free_question, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}
