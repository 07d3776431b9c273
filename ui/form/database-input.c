#include "form/database-input.h"

#include "file-dialog.h"
#include "form/text-input.h"
#include "formats/database-url.h"
#include "jobs/databases.h"
#include "model/translation.h"
#include "question.h"

#include <glib/gi18n.h>

#define SERVER_EXAMPLE "postgresql://user@host/database"

struct _RfDatabaseInput {
    RfInput parent_instance;
    RfInput *text;
    GtkWidget *password_button;
    RfSession *session;
    RfStep *step;
};

G_DEFINE_FINAL_TYPE(RfDatabaseInput, rf_database_input, RF_TYPE_INPUT)

static void on_stored(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(RfSession) session = data;
    g_autoptr(GError) error = NULL;
    gboolean stored = rf_store_password_finish(result, &error);
    g_signal_emit_by_name(session, "told", stored ? _("The keyring is up to date") : error->message);
    if (stored)
        rf_session_recompute(session);
}

static void store_password(RfDatabaseInput *self, const char *password)
{
    rf_store_password_async(rf_session_flow(self->session), self->step, password, NULL, on_stored,
                            g_object_ref(self->session));
}

/* Until its "@" is typed, a password looks like a port. */
static gboolean may_end_in_password(const char *url)
{
    return g_regex_match_simple("^postgres(ql)?://[^/@:]*:[^/@]+$", url, 0, 0);
}

static void on_typed(RfDatabaseInput *self, gboolean typed)
{
    const char *url = rf_input_value(self->text);
    g_autofree char *safe = !url                       ? NULL
                            : rf_url_has_password(url) ? rf_url_without_password(url)
                                                       : g_strdup(url);
    gtk_widget_set_visible(self->password_button, url && rf_url_is_postgres(url));
    if (!url || !may_end_in_password(url))
        rf_input_report(RF_INPUT(self), safe, typed);
}

static void on_left(RfDatabaseInput *self)
{
    const char *url = rf_input_value(self->text);
    if (!url || !gtk_widget_get_root(GTK_WIDGET(self)) || rf_session_step(self->session) != self->step)
        return;
    if (rf_url_has_password(url)) {
        g_auto(RfSplitUrl) split = rf_url_split(url);
        rf_input_set_value(self->text, split.url);
        if (split.password)
            store_password(self, split.password);
    } else if (g_regex_match_simple(":\\d{1,5}$", url, 0, 0) &&
               g_strcmp0(url, rf_input_value(RF_INPUT(self))) != 0) {
        rf_input_report(RF_INPUT(self), url, TRUE);
    }
}

static void on_password_response(AdwMessageDialog *dialog, const char *response, RfDatabaseInput *self)
{
    const char *password = rf_question_answer(dialog);
    if (!g_str_equal(response, "cancel"))
        store_password(self, g_str_equal(response, "keep") ? password : NULL);
}

static void ask_password(GtkWidget *widget, const char *action, GVariant *parameter)
{
    AdwMessageDialog *dialog =
        rf_question_new(widget, _("Database Password"), _("It is kept in your keyring, never in the flow."));
    GtkWidget *entry =
        g_object_new(GTK_TYPE_PASSWORD_ENTRY, "show-peek-icon", TRUE, "activates-default", TRUE, NULL);
    rf_widget_set_label(entry, _("Password"));
    adw_message_dialog_set_extra_child(dialog, entry);
    rf_question_add_answer(dialog, "forget", _("_Forget"), ADW_RESPONSE_DEFAULT);
    rf_question_add_answer(dialog, "keep", _("_Keep"), ADW_RESPONSE_SUGGESTED);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_password_response), widget, G_CONNECT_DEFAULT);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
}

static void on_file_chosen(gpointer owner, const char *path)
{
    g_autofree char *spelled =
        rf_flow_relative_path(rf_session_flow(RF_DATABASE_INPUT(owner)->session), path);
    g_autofree char *url = g_strconcat(RF_SQLITE_SCHEME, spelled, NULL);
    rf_input_choose(owner, url);
}

static void browse(GtkWidget *widget, const char *action, GVariant *parameter)
{
    rf_file_dialog_show(widget, _("SQLite File"), GTK_FILE_CHOOSER_ACTION_OPEN, RF_FILES_DATABASES,
                        rf_flow_folder(rf_session_flow(RF_DATABASE_INPUT(widget)->session)), on_file_chosen);
}

static void rf_database_input_show_value(RfInput *input, const char *value)
{
    RfDatabaseInput *self = RF_DATABASE_INPUT(input);
    rf_input_set_value(self->text, value);
    gtk_widget_set_visible(self->password_button, value && rf_url_is_postgres(value));
}

static void rf_database_input_finalize(GObject *object)
{
    g_object_unref(RF_DATABASE_INPUT(object)->session);
    g_object_unref(RF_DATABASE_INPUT(object)->step);
    G_OBJECT_CLASS(rf_database_input_parent_class)->finalize(object);
}

static void rf_database_input_class_init(RfDatabaseInputClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_database_input_finalize;
    RF_INPUT_CLASS(class)->show_value = rf_database_input_show_value;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "database.browse", NULL, browse);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "database.password", NULL, ask_password);
}

static void rf_database_input_init(RfDatabaseInput *self)
{
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
}

RfInput *rf_database_input_new(const RfSetting *setting, RfSession *session, RfStep *step)
{
    RfDatabaseInput *self = g_object_new(RF_TYPE_DATABASE_INPUT, NULL);
    self->session = g_object_ref(session);
    self->step = g_object_ref(step);
    self->text = rf_text_input_new(rf_translated(setting->label), SERVER_EXAMPLE);
    g_signal_connect_swapped(self->text, "changed", G_CALLBACK(on_typed), self);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_left), self);
    gtk_widget_add_controller(GTK_WIDGET(self->text), focus);

    GtkWidget *buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    self->password_button =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Password…"), "action-name", "database.password", NULL);
    gtk_box_append(GTK_BOX(buttons), g_object_new(GTK_TYPE_BUTTON, "label", _("SQLite File…"), "action-name",
                                                  "database.browse", NULL));
    gtk_box_append(GTK_BOX(buttons), self->password_button);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->text));
    gtk_box_append(GTK_BOX(self), buttons);
    return RF_INPUT(self);
}
