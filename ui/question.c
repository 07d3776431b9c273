#include "question.h"

#include "model/translation.h"

#include <glib/gi18n.h>

#define LIST_WIDTH 490
#define MOST_LIST_HEIGHT 380

AdwMessageDialog *rf_question_new(gpointer owner, const char *heading, const char *body)
{
    g_autofree char *valid = body ? g_utf8_make_valid(body, -1) : NULL;
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(owner)), heading, valid));
    adw_message_dialog_add_response(dialog, "cancel", _("_Cancel"));
    adw_message_dialog_set_close_response(dialog, "cancel");
    return dialog;
}

void rf_question_add_answer(AdwMessageDialog *dialog, const char *id, const char *label,
                            AdwResponseAppearance appearance)
{
    adw_message_dialog_add_response(dialog, id, label);
    adw_message_dialog_set_response_appearance(dialog, id, appearance);
    if (appearance == ADW_RESPONSE_SUGGESTED)
        adw_message_dialog_set_default_response(dialog, id);
}

void rf_question_set_list(AdwMessageDialog *dialog, GtkWidget *list)
{
    GtkWidget *scroller =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                     "overlay-scrolling", FALSE, "width-request", LIST_WIDTH, "margin-top", 6, NULL);
    adw_message_dialog_set_extra_child(dialog, scroller);
    /* The dialog would size it for text that does not wrap, and so hide the last of what is asked. */
    int height = 0;
    gtk_widget_measure(list, GTK_ORIENTATION_VERTICAL, LIST_WIDTH, NULL, &height, NULL, NULL);
    gtk_scrolled_window_set_min_content_height(GTK_SCROLLED_WINDOW(scroller), MIN(height, MOST_LIST_HEIGHT));
}

GtkWidget *rf_quotation_new(const char *text)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    GtkWidget *label = rf_paragraph_new(trimmed, "monospace");
    /* A hyphen where a long word is broken would read as a part of it. */
    g_autoptr(PangoAttrList) attributes = pango_attr_list_from_string("0 -1 insert-hyphens false");
    gtk_label_set_attributes(GTK_LABEL(label), attributes);
    gtk_widget_add_css_class(label, "quotation");
    return label;
}

AdwToast *rf_toast_new(const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(rf_translated(message), -1);
    g_autofree char *markup = g_markup_escape_text(valid, -1);
    return adw_toast_new(markup);
}

void rf_show_failure(gpointer owner, const char *heading, const char *message)
{
    AdwMessageDialog *dialog = rf_question_new(owner, heading, rf_translated(message));
    adw_message_dialog_set_response_label(dialog, "cancel", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}

void rf_question_propose(AdwMessageDialog *dialog, const char *text)
{
    GtkEditable *entry = GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog));
    gtk_editable_set_text(entry, text);
    gtk_editable_select_region(entry, 0, -1);
}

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
    AdwMessageDialog *dialog = rf_question_new(owner, heading, body);
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", label, "activates-default", TRUE, NULL);
    rf_widget_set_label(entry, label);
    adw_message_dialog_set_extra_child(dialog, entry);
    rf_question_add_answer(dialog, "accept", verb, ADW_RESPONSE_SUGGESTED);
    g_signal_connect_object(entry, "changed", G_CALLBACK(on_typed), dialog, G_CONNECT_SWAPPED);
    on_typed(dialog);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
    return dialog;
}
