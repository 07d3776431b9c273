#include "question.h"

#include <glib/gi18n.h>

const char *rf_question_answer(AdwMessageDialog *dialog)
{
    return gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog)));
}

static void on_typed(AdwMessageDialog *dialog)
{
    g_autofree char *answer = g_strdup(rf_question_answer(dialog));
    adw_message_dialog_set_response_enabled(dialog, "accept", *g_strstrip(answer) != '\0');
}

AdwMessageDialog *rf_question_show(gpointer owner, const char *heading, const char *body, const char *label,
                                   const char *verb)
{
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(owner)), heading, body));
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", label, "activates-default", TRUE, NULL);
    rf_widget_set_label(entry, label);
    adw_message_dialog_set_extra_child(dialog, entry);
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "accept", verb, NULL);
    adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "accept");
    g_signal_connect_object(entry, "changed", G_CALLBACK(on_typed), dialog, G_CONNECT_SWAPPED);
    on_typed(dialog);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
    return dialog;
}
