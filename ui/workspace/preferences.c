#include "workspace/preferences.h"

#include "model/translation.h"
#include "model/wording.h"
#include "model/workspaces.h"
#include "question.h"

#include <glib/gi18n.h>

struct _RfPreferences {
    AdwPreferencesWindow parent_instance;
    AdwPreferencesGroup *settings;
    AdwActionRow *results;
    GtkWidget *clear;
    GPtrArray *controls;
    gboolean showing;
};

G_DEFINE_FINAL_TYPE(RfPreferences, rf_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static const RfSetting *setting_of(gpointer control)
{
    return g_object_get_data(control, "setting");
}

static JsonNode *read_control(GtkWidget *control)
{
    const RfSetting *setting = setting_of(control);
    if (setting->kind == RF_SETTING_CHOICE)
        return rf_json_new_text(setting->choices[gtk_drop_down_get_selected(GTK_DROP_DOWN(control))].value);
    if (setting->kind == RF_SETTING_BOOLEAN)
        return rf_json_new_boolean(gtk_switch_get_active(GTK_SWITCH(control)));
    const char *text = gtk_editable_get_text(GTK_EDITABLE(control));
    return setting->kind == RF_SETTING_TEXT ? rf_json_new_text(text) : rf_json_from_typed(text);
}

static void show_value(GtkWidget *control)
{
    const RfSetting *setting = setting_of(control);
    JsonNode *value = rf_workspaces_setting(rf_workspaces_get(), setting->name);
    g_autofree char *text = rf_json_written(value);
    if (setting->kind == RF_SETTING_BOOLEAN) {
        gtk_switch_set_active(GTK_SWITCH(control), json_node_get_boolean(value));
    } else if (setting->kind == RF_SETTING_CHOICE) {
        for (guint i = 0; setting->choices[i].value; i++)
            if (g_str_equal(setting->choices[i].value, text))
                gtk_drop_down_set_selected(GTK_DROP_DOWN(control), i);
    } else if (!g_object_get_data(G_OBJECT(control), "typed")) {
        gtk_editable_set_text(GTK_EDITABLE(control), text);
    }
}

static RfPreferences *owner_of(GtkWidget *control)
{
    return g_object_get_data(G_OBJECT(control), "preferences");
}

static void store(GtkWidget *control)
{
    if (!owner_of(control)->showing)
        rf_workspaces_set(rf_workspaces_get(), setting_of(control)->name, read_control(control));
}

/* Half of "20G" is a room so small that all results would go, so text waits until it is finished. */
static void on_typed(GtkWidget *control)
{
    if (!owner_of(control)->showing)
        g_object_set_data(G_OBJECT(control), "typed", control);
}

static void store_if_typed(GtkWidget *control)
{
    if (g_object_steal_data(G_OBJECT(control), "typed"))
        store(control);
}

static GtkWidget *new_control(const RfSetting *setting)
{
    if (setting->kind == RF_SETTING_BOOLEAN) {
        GtkWidget *control = gtk_switch_new();
        g_signal_connect(control, "notify::active", G_CALLBACK(store), NULL);
        return control;
    }
    if (setting->kind == RF_SETTING_CHOICE) {
        GtkStringList *labels = gtk_string_list_new(NULL);
        for (const RfChoice *choice = setting->choices; choice->value; choice++)
            gtk_string_list_append(labels, rf_translated(choice->label));
        GtkWidget *control = gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
        g_signal_connect(control, "notify::selected", G_CALLBACK(store), NULL);
        return control;
    }
    GtkWidget *control = g_object_new(GTK_TYPE_ENTRY, "width-chars", 8, "max-width-chars", 8, NULL);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect(control, "changed", G_CALLBACK(on_typed), NULL);
    g_signal_connect(control, "activate", G_CALLBACK(store_if_typed), NULL);
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(store_if_typed), control);
    gtk_widget_add_controller(control, focus);
    return control;
}

static void add_row(RfPreferences *self, const RfSetting *setting)
{
    GtkWidget *control = new_control(setting);
    g_autofree char *help = g_markup_escape_text(rf_translated(setting->help), -1);
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", rf_translated(setting->label), "subtitle", help, NULL);
    g_object_set_data(G_OBJECT(control), "setting", (gpointer)setting);
    g_object_set_data(G_OBJECT(control), "preferences", self);
    gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
    adw_action_row_add_suffix(row, control);
    /* A row gives its title to the widget that it activates. */
    if (GTK_IS_SWITCH(control))
        adw_action_row_set_activatable_widget(row, control);
    else
        rf_widget_set_label(control, rf_translated(setting->label));
    adw_preferences_group_add(self->settings, GTK_WIDGET(row));
    g_ptr_array_add(self->controls, control);
}

static void update(RfPreferences *self)
{
    RfWorkspaces *workspaces = rf_workspaces_get();
    g_autofree char *name = rf_workspaces_dup_name(workspaces);
    g_autofree char *folder = g_filename_display_name(rf_workspace_folder(rf_workspaces_current(workspaces)));
    g_autofree char *title = g_markup_printf_escaped(_("Workspace “%s”"), name);
    g_autofree char *description = g_markup_escape_text(folder, -1);
    g_autofree char *size = rf_word_bytes(rf_workspaces_results_size(workspaces));
    g_autofree char *subtitle = g_strdup_printf(_("They take %s now."), size);
    gboolean has_results = rf_workspaces_results_size(workspaces) > 0;

    g_object_set(self->settings, "title", title, "description", description, NULL);
    adw_action_row_set_subtitle(self->results, has_results ? subtitle : _("There are none now."));
    gtk_widget_set_sensitive(self->clear, has_results);
    self->showing = TRUE;
    for (guint i = 0; i < self->controls->len; i++)
        show_value(self->controls->pdata[i]);
    self->showing = FALSE;
}

static void tell(RfPreferences *self, const char *message)
{
    g_autofree char *problem = rf_word_problem(message);
    adw_preferences_window_add_toast(ADW_PREFERENCES_WINDOW(self), rf_toast_new(problem));
}

static gboolean on_close_request(RfPreferences *self)
{
    for (guint i = 0; i < self->controls->len; i++)
        store_if_typed(self->controls->pdata[i]);
    return FALSE;
}

static void rf_preferences_finalize(GObject *object)
{
    g_ptr_array_unref(RF_PREFERENCES(object)->controls);
    G_OBJECT_CLASS(rf_preferences_parent_class)->finalize(object);
}

static void rf_preferences_class_init(RfPreferencesClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_preferences_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/preferences.ui");
    gtk_widget_class_bind_template_child(widget_class, RfPreferences, settings);
    gtk_widget_class_bind_template_child(widget_class, RfPreferences, results);
    gtk_widget_class_bind_template_child(widget_class, RfPreferences, clear);
}

static void rf_preferences_init(RfPreferences *self)
{
    RfWorkspaces *workspaces = rf_workspaces_get();
    gtk_widget_init_template(GTK_WIDGET(self));
    self->controls = g_ptr_array_new();
    for (const RfSetting *setting = rf_workspace_settings(); setting->name; setting++)
        add_row(self, setting);
    g_signal_connect(self, "close-request", G_CALLBACK(on_close_request), NULL);
    g_signal_connect_swapped(self->clear, "clicked", G_CALLBACK(rf_workspaces_clear_results), workspaces);
    g_signal_connect_object(workspaces, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(workspaces, "told", G_CALLBACK(tell), self, G_CONNECT_SWAPPED);
    update(self);
    rf_workspaces_reload(workspaces);
}

void rf_preferences_show(GtkWindow *parent)
{
    gtk_window_present(g_object_new(RF_TYPE_PREFERENCES, "transient-for", parent, NULL));
}
