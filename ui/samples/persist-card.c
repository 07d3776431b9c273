#include "samples/persist-card.h"

#include "flow/setting.h"
#include "form/setting-row.h"
#include "model/sample-wording.h"

#include <glib/gi18n.h>

gboolean rf_persist_card_has(const RfSetting *setting)
{
    return setting == rf_setting_find(rf_step_common_settings(), "persist") ||
           setting == rf_setting_find(rf_step_common_settings(), "max_age");
}

static void show_status(GtkWidget *label, RfSession *session)
{
    RfStep *step = g_object_get_data(G_OBJECT(label), "step");
    const RfStepFacts *facts = rf_session_facts(session, step);
    gboolean on_spark = rf_backend_is_spark(RF_BACKEND_OF_FLOW, rf_session_flow(rf_session_root(session)));
    g_autofree char *text =
        !facts || !facts->persisted ? NULL
        : on_spark && !facts->result.needs_max_age
            ? g_strdup(_("Runs on Spark keep it as Parquet. Run Details says whether they could reuse it."))
            : rf_word_result(&facts->result);
    rf_label_show(label, text);
    rf_widget_set_class(label, "warning", text && facts->result.needs_max_age);
}

GtkWidget *rf_persist_card_new(RfSession *session, RfStep *step)
{
    const RfSetting *persist = rf_setting_find(rf_step_common_settings(), "persist");
    GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *row = rf_setting_row_new(session, step, persist);
    GtkWidget *status = rf_paragraph_new(NULL, "aside");
    g_object_set_data_full(G_OBJECT(status), "step", g_object_ref(step), g_object_unref);
    g_signal_connect_object(session, "counted", G_CALLBACK(show_status), status, G_CONNECT_SWAPPED);
    show_status(status, session);
    rf_setting_row_add_below(RF_SETTING_ROW(row), status);

    gtk_widget_add_css_class(card, "card");
    gtk_box_append(GTK_BOX(card), row);
    gtk_box_append(GTK_BOX(card),
                   rf_setting_row_new(session, step, rf_setting_find(rf_step_common_settings(), "max_age")));
    gtk_widget_set_visible(card, rf_step_setting_applies(step, persist));
    return card;
}
