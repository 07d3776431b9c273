#include "spark/profile-input.h"

#include "form/pick-input.h"
#include "model/spark-setup.h"
#include "model/translation.h"
#include "spark/profiles-dialog.h"

#include <glib/gi18n.h>

static void fill(RfInput *input, RfPicker *picker)
{
    const RfSparkSetup *setup = g_object_get_data(G_OBJECT(input), "setup");
    for (guint i = 0; i < setup->profiles->len; i++) {
        const RfSparkProfile *profile = setup->profiles->pdata[i];
        rf_picker_add(picker,
                      &(RfPickerItem){profile->name, profile->name, .subtitle = profile->master,
                                      .checked = g_strcmp0(profile->name, rf_input_value(input)) == 0});
    }
}

static void edit(GtkWidget *button, RfSession *session)
{
    rf_spark_profiles_dialog_show(GTK_WINDOW(gtk_widget_get_root(button)), session);
}

RfInput *rf_spark_profile_input_new(const char *label, const char *placeholder, RfSession *session)
{
    RfInput *input = rf_pick_input_new(label, placeholder);
    GtkWidget *button = rf_icon_button_new("document-edit-symbolic", _("Edit Spark Profiles"));
    rf_pick_input_allow_none(input);
    g_object_set_data_full(G_OBJECT(input), "setup", g_object_ref(rf_session_spark_setup(session)),
                           g_object_unref);
    g_signal_connect_swapped(rf_pick_input_picker(input), "fill", G_CALLBACK(fill), input);
    g_signal_connect_object(button, "clicked", G_CALLBACK(edit), session, 0);
    gtk_box_append(GTK_BOX(input), button);
    return input;
}

static void show_notice(GtkWidget *label, RfSparkSetup *setup)
{
    rf_label_show(label, rf_translated(setup->missing));
}

GtkWidget *rf_spark_notice_new(RfSession *session)
{
    RfSparkSetup *setup = rf_session_spark_setup(session);
    GtkWidget *label = rf_paragraph_new(NULL, "warning");
    g_object_set(label, "selectable", TRUE, "can-focus", FALSE, NULL);
    g_signal_connect_object(setup, "changed", G_CALLBACK(show_notice), label, G_CONNECT_SWAPPED);
    show_notice(label, setup);
    return label;
}

static void follow_backend(GtkWidget *notice, RfSession *session)
{
    gtk_widget_set_visible(notice, rf_backend_is_spark(RF_BACKEND_OF_FLOW, rf_session_flow(session)));
}

GtkWidget *rf_spark_backend_notice_new(RfSession *session)
{
    GtkWidget *notice = g_object_new(ADW_TYPE_BIN, "child", rf_spark_notice_new(session), NULL);
    g_signal_connect_object(session, "edited", G_CALLBACK(follow_backend), notice, G_CONNECT_SWAPPED);
    follow_backend(notice, session);
    return notice;
}
