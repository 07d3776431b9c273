#include "form/columns-row.h"

#include "model/translation.h"
#include "model/wording.h"
#include "picker.h"

#include <glib/gi18n.h>

/* The picker shows the rest. */
#define MOST_LINES 40

struct _RfColumnsRow {
    RfSettingRow parent_instance;
    GtkWidget *summary;
    GtkWidget *lines;
    GPtrArray *names;
};

G_DEFINE_FINAL_TYPE(RfColumnsRow, rf_columns_row, RF_TYPE_SETTING_ROW)

static void add_line(RfColumnsRow *self, guint index)
{
    static const char *const buttons[][3] = {{"go-up-symbolic", N_("Move Up"), "columns.raise"},
                                             {"window-close-symbolic", N_("Remove"), "columns.remove"}};
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    GtkWidget *label = rf_label_new(self->names->pdata[index], NULL);
    gtk_widget_set_hexpand(label, TRUE);
    gtk_widget_add_css_class(line, "chip");
    gtk_box_append(GTK_BOX(line), label);
    for (guint i = index ? 0 : 1; i < G_N_ELEMENTS(buttons); i++) {
        GtkWidget *button = rf_icon_button_new(buttons[i][0], _(buttons[i][1]));
        gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", index);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(button), buttons[i][2]);
        gtk_box_append(GTK_BOX(line), button);
    }
    gtk_box_append(GTK_BOX(self->lines), line);
}

static void show_names(RfColumnsRow *self)
{
    const char *empty_label = rf_translated(rf_setting_row_slot(RF_SETTING_ROW(self))->setting->empty_label);
    guint count = self->names->len;
    g_autofree char *chosen = rf_word_counted(ngettext("%s chosen", "%s chosen", count), count);
    gtk_label_set_text(GTK_LABEL(self->summary), count ? chosen : empty_label ? empty_label : _("Choose…"));
    rf_widget_set_class(self->summary, "dim-label", !count);

    rf_widget_remove_children(self->lines);
    for (guint i = 0; i < MIN(count, MOST_LINES); i++)
        add_line(self, i);
    if (count > MOST_LINES) {
        guint rest = count - MOST_LINES;
        g_autofree char *more = rf_word_counted(ngettext("%s more column", "%s more columns", rest), rest);
        gtk_box_append(GTK_BOX(self->lines), rf_label_new(more, "aside"));
    }
    gtk_widget_set_visible(self->lines, count > 0);
}

static void commit(RfColumnsRow *self)
{
    show_names(self);
    rf_setting_row_changed(RF_SETTING_ROW(self), FALSE);
}

static void remove_name(GtkWidget *widget, const char *action, GVariant *index)
{
    g_ptr_array_remove_index(RF_COLUMNS_ROW(widget)->names, g_variant_get_uint32(index));
    commit(RF_COLUMNS_ROW(widget));
}

static void raise_name(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfColumnsRow *self = RF_COLUMNS_ROW(widget);
    guint index = g_variant_get_uint32(parameter);
    g_ptr_array_insert(self->names, (int)index - 1, g_ptr_array_steal_index(self->names, index));
    commit(self);
}

static void on_toggled(RfColumnsRow *self, char **names, gboolean on)
{
    for (; *names; names++) {
        guint index;
        gboolean listed = g_ptr_array_find_with_equal_func(self->names, *names, g_str_equal, &index);
        if (on && !listed)
            g_ptr_array_add(self->names, g_strdup(*names));
        else if (!on && listed)
            g_ptr_array_remove_index(self->names, index);
    }
    commit(self);
}

static void on_fill(RfColumnsRow *self, RfPicker *picker)
{
    RfSettingRow *row = RF_SETTING_ROW(self);
    RfTable *table = rf_session_table(rf_setting_row_session(row), rf_setting_row_side(row));
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->names->len; i++) {
        const char *name = self->names->pdata[i];
        g_hash_table_add(checked, (gpointer)name);
        if (table && rf_schema_find_exact(table->schema, name) < 0)
            rf_picker_add(picker, &(RfPickerItem){name, name, .checked = TRUE});
    }
    rf_picker_add_columns(picker, table, checked);
}

static void rf_columns_row_build(RfSettingRow *row)
{
    RfColumnsRow *self = RF_COLUMNS_ROW(row);
    RfPicker *picker = rf_picker_new();
    rf_picker_set_multiple(picker);
    rf_picker_allow_other(picker);
    g_signal_connect_swapped(picker, "fill", G_CALLBACK(on_fill), self);
    g_signal_connect_swapped(picker, "toggled", G_CALLBACK(on_toggled), self);
    g_signal_connect_object(rf_setting_row_session(row), "previewed", G_CALLBACK(rf_picker_retry), picker,
                            G_CONNECT_SWAPPED);

    GtkWidget *button =
        rf_picker_button_new(picker, rf_translated(rf_setting_row_slot(row)->setting->label), &self->summary);
    gtk_widget_add_css_class(button, "short");
    rf_setting_row_add_beside(row, button);
    self->lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
    rf_setting_row_add_below(row, self->lines);
}

static void rf_columns_row_load(RfSettingRow *row)
{
    RfColumnsRow *self = RF_COLUMNS_ROW(row);
    g_autoptr(GArray) entries = rf_slot_entries(rf_setting_row_slot(row));
    g_ptr_array_set_size(self->names, 0);
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(self->names, g_strdup(g_array_index(entries, RfEntry, i).name));
    show_names(self);
}

static gboolean rf_columns_row_store(RfSettingRow *row, GError **error)
{
    GPtrArray *names = RF_COLUMNS_ROW(row)->names;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(RfEntry));
    for (guint i = 0; i < names->len; i++)
        g_array_append_vals(entries, &(RfEntry){names->pdata[i]}, 1);
    return rf_slot_set_entries(rf_setting_row_slot(row), entries, error);
}

static void rf_columns_row_finalize(GObject *object)
{
    g_ptr_array_unref(RF_COLUMNS_ROW(object)->names);
    G_OBJECT_CLASS(rf_columns_row_parent_class)->finalize(object);
}

static void rf_columns_row_class_init(RfColumnsRowClass *class)
{
    RfSettingRowClass *row_class = RF_SETTING_ROW_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_columns_row_finalize;
    row_class->build = rf_columns_row_build;
    row_class->load = rf_columns_row_load;
    row_class->store = rf_columns_row_store;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "columns.remove", "u", remove_name);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "columns.raise", "u", raise_name);
}

static void rf_columns_row_init(RfColumnsRow *self)
{
    self->names = g_ptr_array_new_with_free_func(g_free);
}
