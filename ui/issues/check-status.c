#include "issues/check-status.h"

#include "model/checker.h"

#include <glib/gi18n.h>

static void update(GtkWidget *box)
{
    static const char *const words[][2] = {
        [RF_CHECK_RUNNING] = {N_("Checking the full data…"), N_("Nothing is written, and an edit stops it")},
        [RF_CHECK_COMPLETE] =
            {N_("Full data checked"),
             N_("The counts on links are exact, and the issue list has what the sample missed")},
        [RF_CHECK_PARTIAL] = {N_("Full data partly checked"), N_("Some steps cannot run yet")},
        [RF_CHECK_WARY] = {N_("Full data partly checked"),
                           N_("Steps that run a script or contact a server were left out")},
    };
    RfSession *session = g_object_get_data(G_OBJECT(box), "session");
    RfCheckState state = rf_checker_state(rf_checker_of(session));
    GtkWidget *label = gtk_widget_get_first_child(box);
    rf_label_show(label, words[state][0] ? _(words[state][0]) : NULL);
    gtk_widget_set_tooltip_text(label, words[state][1] ? _(words[state][1]) : NULL);
    rf_widget_set_class(label, "checked", state == RF_CHECK_COMPLETE);
    gtk_widget_set_visible(gtk_widget_get_last_child(box),
                           state == RF_CHECK_WARY && rf_session_was_trusted(session));
}

GtkWidget *rf_check_status_new(RfSession *session)
{
    RfChecker *checker = rf_checker_of(session);
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, "margin-start", 12, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", _("Check All"), "tooltip-text",
                                     _("Run the Scripts and Contact the Servers Too"), NULL);
    gtk_widget_add_css_class(button, "quiet");
    gtk_box_append(GTK_BOX(box), rf_label_new("", "aside"));
    gtk_box_append(GTK_BOX(box), button);
    g_object_set_data_full(G_OBJECT(box), "session", g_object_ref(session), g_object_unref);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(rf_checker_check_all), checker);
    g_signal_connect_object(checker, "changed", G_CALLBACK(update), box, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "previewed", G_CALLBACK(update), box, G_CONNECT_SWAPPED);
    update(box);
    return box;
}
