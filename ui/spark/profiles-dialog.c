#include "spark/profiles-dialog.h"

#include "model/spark-setup.h"
#include "model/translation.h"
#include "question.h"
#include "spark/profile-input.h"

#include <glib/gi18n.h>

struct _RfSparkProfilesDialog {
    AdwWindow parent_instance;
    GtkListBox *list;
    GtkBox *form;
    GtkEditable *name, *master, *memory, *folder;
    GtkSpinButton *executors;
    GtkBox *pairs;
    GtkWidget *delete;
    GtkLabel *refusal;

    RfSession *session;
    RfSparkSetup *setup;
    char *shown;  /* the name that the profile in the form is kept under; NULL for a new one */
    char *saving; /* its name, while it is being saved */
    gboolean listed;
};

G_DEFINE_FINAL_TYPE(RfSparkProfilesDialog, rf_spark_profiles_dialog, ADW_TYPE_WINDOW)

static GtkEditable *key_of(GtkWidget *pair)
{
    return GTK_EDITABLE(gtk_widget_get_first_child(pair));
}

static GtkEditable *value_of(GtkWidget *pair)
{
    return GTK_EDITABLE(gtk_widget_get_next_sibling(gtk_widget_get_first_child(pair)));
}

static void hide_secret(GtkWidget *pair)
{
    gtk_entry_set_visibility(GTK_ENTRY(value_of(pair)),
                             !rf_spark_pair_is_secret(gtk_editable_get_text(key_of(pair))));
}

static void remove_pair(GtkWidget *pair)
{
    gtk_box_remove(GTK_BOX(gtk_widget_get_parent(pair)), pair);
}

static GtkWidget *add_pair(RfSparkProfilesDialog *self, const char *key, const char *value)
{
    GtkWidget *pair = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *remove = rf_icon_button_new("list-remove-symbolic", _("Remove Property"));
    gtk_box_append(GTK_BOX(pair), g_object_new(GTK_TYPE_ENTRY, "text", key, "placeholder-text",
                                               "spark.executor.cores", "hexpand", TRUE, NULL));
    gtk_box_append(GTK_BOX(pair), g_object_new(GTK_TYPE_ENTRY, "text", value, "placeholder-text", _("Value"),
                                               "width-chars", 12, NULL));
    gtk_box_append(GTK_BOX(pair), remove);
    rf_widget_set_label(key_of(pair), _("Property"));
    rf_widget_set_label(value_of(pair), _("Value"));
    g_signal_connect_swapped(key_of(pair), "changed", G_CALLBACK(hide_secret), pair);
    g_signal_connect_swapped(remove, "clicked", G_CALLBACK(remove_pair), pair);
    hide_secret(pair);
    gtk_box_append(self->pairs, pair);
    return pair;
}

static void on_add_pair(RfSparkProfilesDialog *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(key_of(add_pair(self, "", ""))));
}

static void show_profile(RfSparkProfilesDialog *self, const RfSparkProfile *profile)
{
    g_free(self->shown);
    self->shown = g_strdup(profile->name);
    gtk_editable_set_text(self->name, profile->name ? profile->name : "");
    gtk_editable_set_text(self->master, profile->master);
    gtk_editable_set_text(self->memory, profile->memory ? profile->memory : "");
    gtk_editable_set_text(self->folder, profile->folder ? profile->folder : "");
    gtk_spin_button_set_value(self->executors, profile->executors);
    rf_widget_remove_children(self->pairs);
    for (guint i = 0; i < profile->conf->len; i++) {
        g_auto(GStrv) parts = g_strsplit(profile->conf->pdata[i], "=", 2);
        add_pair(self, parts[0], parts[1]);
    }
    gtk_widget_set_sensitive(self->delete, profile->name != NULL);
    rf_label_show(self->refusal, NULL);
}

static void on_new(RfSparkProfilesDialog *self)
{
    g_autoptr(RfSparkProfile) profile = rf_spark_profile_new(NULL);
    gtk_list_box_unselect_all(self->list);
    show_profile(self, profile);
    gtk_widget_grab_focus(GTK_WIDGET(self->name));
}

static void on_row_activated(RfSparkProfilesDialog *self, GtkListBoxRow *row)
{
    show_profile(self, self->setup->profiles->pdata[gtk_list_box_row_get_index(row)]);
}

/* NULL for an entry with nothing in it. */
static char *dup_text(GtkEditable *entry)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    return *text ? g_steal_pointer(&text) : NULL;
}

static void on_save(RfSparkProfilesDialog *self)
{
    g_autofree char *name = dup_text(self->name);
    g_autoptr(RfSparkProfile) profile = rf_spark_profile_new(name);
    gtk_spin_button_update(self->executors);
    g_free(profile->master);
    profile->master = dup_text(self->master);
    profile->executors = (guint)gtk_spin_button_get_value_as_int(self->executors);
    profile->memory = dup_text(self->memory);
    profile->folder = dup_text(self->folder);
    for (GtkWidget *pair = gtk_widget_get_first_child(GTK_WIDGET(self->pairs)); pair;
         pair = gtk_widget_get_next_sibling(pair)) {
        g_autofree char *key = dup_text(key_of(pair));
        const char *value = gtk_editable_get_text(value_of(pair));
        if (key || *value)
            g_ptr_array_add(profile->conf, g_strconcat(key ? key : "", "=", value, NULL));
    }
    g_free(self->saving);
    self->saving = g_strdup(name ? name : "");
    rf_session_replace_spark_profile(self->session, self->shown, profile);
}

static void on_delete_confirmed(RfSparkProfilesDialog *self)
{
    self->listed = FALSE;
    rf_session_replace_spark_profile(self->session, self->shown, NULL);
}

static void on_delete(RfSparkProfilesDialog *self)
{
    g_autofree char *body = g_strdup_printf(
        _("Flows that name “%s” cannot run on Spark until they are given another."), self->shown);
    AdwMessageDialog *dialog = rf_question_new(self, _("Delete This Profile?"), body);
    rf_question_add_answer(dialog, "delete", _("_Delete"), ADW_RESPONSE_DESTRUCTIVE);
    g_signal_connect_object(dialog, "response::delete", G_CALLBACK(on_delete_confirmed), self,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

static GtkListBoxRow *add_row(RfSparkProfilesDialog *self, const RfSparkProfile *profile)
{
    GtkWidget *lines = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin-top", 6,
                                    "margin-bottom", 6, NULL);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", lines, NULL);
    gtk_box_append(GTK_BOX(lines), rf_label_new(profile->name, NULL));
    gtk_box_append(GTK_BOX(lines), rf_label_new(profile->master, "aside"));
    rf_widget_set_label(row, profile->name);
    gtk_list_box_append(self->list, row);
    return GTK_LIST_BOX_ROW(row);
}

/* What is typed in the form stays, unless it is what was just saved or deleted. */
static void on_changed(RfSparkProfilesDialog *self)
{
    const GPtrArray *profiles = self->setup->profiles;
    g_autofree char *saving = g_steal_pointer(&self->saving);
    gboolean saved = saving && !self->setup->error;
    rf_list_box_clear(self->list);
    for (guint i = 0; i < profiles->len; i++) {
        const RfSparkProfile *profile = profiles->pdata[i];
        GtkListBoxRow *row = add_row(self, profile);
        if (self->listed ? saved && g_str_equal(profile->name, saving) : i == 0)
            show_profile(self, profile);
        if (g_strcmp0(profile->name, self->shown) == 0)
            gtk_list_box_select_row(self->list, row);
    }
    if (!self->listed && !profiles->len)
        on_new(self);
    self->listed = TRUE;
    rf_label_show(self->refusal, rf_translated(self->setup->error));
}

static gboolean show_executors(GtkSpinButton *button)
{
    if (gtk_spin_button_get_value_as_int(button))
        return FALSE;
    gtk_editable_set_text(GTK_EDITABLE(button), "");
    return TRUE;
}

static void rf_spark_profiles_dialog_finalize(GObject *object)
{
    RfSparkProfilesDialog *self = RF_SPARK_PROFILES_DIALOG(object);
    g_object_unref(self->session);
    g_free(self->shown);
    g_free(self->saving);
    G_OBJECT_CLASS(rf_spark_profiles_dialog_parent_class)->finalize(object);
}

static void rf_spark_profiles_dialog_class_init(RfSparkProfilesDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_spark_profiles_dialog_finalize;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/spark-profiles-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, list);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, form);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, name);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, master);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, memory);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, folder);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, executors);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, pairs);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, delete);
    gtk_widget_class_bind_template_child(widget_class, RfSparkProfilesDialog, refusal);
    gtk_widget_class_bind_template_callback(widget_class, on_new);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
    gtk_widget_class_bind_template_callback(widget_class, on_delete);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, show_executors);
}

static void rf_spark_profiles_dialog_init(RfSparkProfilesDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkWidget *add = rf_add_button_new(_("Add Property"));
    g_signal_connect_swapped(add, "clicked", G_CALLBACK(on_add_pair), self);
    gtk_box_append(GTK_BOX(gtk_widget_get_parent(GTK_WIDGET(self->pairs))), add);
}

void rf_spark_profiles_dialog_show(GtkWindow *parent, RfSession *session)
{
    RfSparkProfilesDialog *self = g_object_new(RF_TYPE_SPARK_PROFILES_DIALOG, "transient-for", parent, NULL);
    self->session = g_object_ref(session);
    self->setup = rf_session_spark_setup(session);
    gtk_box_prepend(self->form, rf_spark_notice_new(session));
    g_signal_connect_object(self->setup, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(self));
}
