#include "trust-dialog.h"

#include "jobs/trust.h"
#include "model/step-wording.h"
#include "model/translation.h"
#include "question.h"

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

/* A step in a sub-flow has only its id here. */
static GtkWidget *new_heading(RfSession *session, const char *id)
{
    RfStep *step = rf_session_find(session, id);
    g_autofree char *title = step ? rf_word_step_title(step) : g_strdup(id);
    g_autofree char *heading = g_strdup_printf(_("Step “%s”"), title);
    return rf_label_new(heading, "heading");
}

static void list_requests(AdwMessageDialog *dialog, RfSession *session, const GPtrArray *requests)
{
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    for (guint i = 0; i < requests->len; i++) {
        const RfTrustRequest *request = requests->pdata[i];
        GtkWidget *heading = new_heading(session, request->step);
        gtk_widget_set_margin_top(heading, i ? 12 : 0);
        gtk_box_append(GTK_BOX(list), heading);
        for (GStrv part = request->parts; *part; part += 2) {
            gtk_box_append(GTK_BOX(list), rf_label_new(rf_translated(part[0]), "aside"));
            gtk_box_append(GTK_BOX(list), rf_quotation_new(part[1]));
        }
    }
    rf_question_set_list(dialog, list);
}

void rf_ask_trust(gpointer owner, RfSession *session, RfTrusted then)
{
    g_autoptr(RfTrustCheck) check = rf_session_trust_check(session);
    g_autoptr(GPtrArray) requests = rf_trust_check_missing(check);
    if (!requests->len) {
        if (then)
            then(owner);
        return;
    }
    AdwMessageDialog *dialog = rf_question_new(owner, _("Trust This Flow?"),
                                               _("It runs programs or contacts servers with all your "
                                                 "rights. You are asked again if any of this changes."));
    list_requests(dialog, session, requests);
    rf_question_add_answer(dialog, "trust", _("_Trust"), ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_default_response(dialog, "cancel");
    Question question = {g_object_ref(owner), g_object_ref(session), g_steal_pointer(&requests), then};
    g_signal_connect_data(dialog, "response", G_CALLBACK(on_response), g_memdup2(&question, sizeof question),
                          free_question, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}
