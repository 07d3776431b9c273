#include "grid/finder.h"

#include "model/background.h"
#include "model/table-part.h"
#include "model/wording.h"

#include <glib/gi18n.h>

#define LABEL _("Find a Column or a Value")

struct _RfFinder {
    AdwBin parent_instance;
    RfGrid *grid;
    GtkWidget *button;
    GtkWidget *entry;
    GtkWidget *outcome;
    RfTablePart *found;
    GCancellable *work;
};

G_DEFINE_FINAL_TYPE(RfFinder, rf_finder, ADW_TYPE_BIN)

static void on_found(gpointer owner, gpointer result, const GError *error)
{
    RfFinder *self = owner;
    rf_unref(self->found);
    self->found = rf_ref(result);
    if (!result) {
        rf_label_show(self->outcome, _("Not found in these rows"));
        return;
    }
    guint column = rf_table_part_column(result);
    const char *name = rf_schema_field(self->found->table->schema, column)->name;
    g_autofree char *row = rf_word_number(self->found->row + 1);
    g_autofree char *outcome = self->found->row < 0 ? g_strdup_printf(_("Column %s"), name)
                                                    : g_strdup_printf(_("Row %s of %s"), row, name);
    rf_label_show(self->outcome, outcome);
    rf_grid_show_cell(self->grid, MAX(self->found->row, 0), column);
}

static void find_next(RfFinder *self)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->entry));
    RfTable *table = rf_grid_table(self->grid);
    if (!*text || !table)
        return;
    RfTablePart *from = rf_table_part_new(table, self->found ? rf_table_part_column(self->found) + 1 : 0);
    from->row = self->found ? self->found->row : -1;
    from->text = g_strdup(text);
    rf_background_start(&self->work, rf_table_part_find, from, rf_unref, on_found, self);
}

static void forget(RfFinder *self)
{
    rf_background_stop(&self->work);
    g_clear_pointer(&self->found, rf_unref);
    rf_label_show(self->outcome, _("Enter goes to the next"));
}

static void on_typed(RfFinder *self)
{
    forget(self);
    find_next(self);
}

static void on_closed(RfFinder *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self->grid)))
        gtk_widget_child_focus(GTK_WIDGET(self->grid), GTK_DIR_TAB_FORWARD);
}

static gboolean on_shortcut(GtkWidget *area, GVariant *arguments, gpointer button)
{
    if (!gtk_widget_get_mapped(button))
        return FALSE;
    gtk_menu_button_popup(button);
    return TRUE;
}

GtkWidget *rf_finder_new(RfGrid *grid, GtkWidget *area)
{
    RfFinder *self = g_object_new(RF_TYPE_FINDER, NULL);
    self->grid = grid;
    rf_widget_add_key(area, "<Control>f", gtk_callback_action_new(on_shortcut, self->button, NULL));
    g_signal_connect_object(grid, "filled", G_CALLBACK(forget), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

static void rf_finder_dispose(GObject *object)
{
    rf_background_stop(&RF_FINDER(object)->work);
    g_clear_pointer(&RF_FINDER(object)->found, rf_unref);
    G_OBJECT_CLASS(rf_finder_parent_class)->dispose(object);
}

static void rf_finder_class_init(RfFinderClass *class)
{
    G_OBJECT_CLASS(class)->dispose = rf_finder_dispose;
}

static void rf_finder_init(RfFinder *self)
{
    GtkWidget *content = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", content, "has-arrow", FALSE, NULL);
    self->entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", _("Column or value"), "width-chars", 24, NULL);
    self->outcome = rf_label_new("", "aside");
    self->button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "edit-find-symbolic", "popover", popover,
                                "direction", GTK_ARROW_UP, "has-frame", FALSE, "tooltip-text", LABEL, NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(self->outcome), 24);
    rf_widget_set_label(self->button, LABEL);
    rf_widget_set_label(self->entry, _("Find"));
    gtk_box_append(GTK_BOX(content), self->entry);
    gtk_box_append(GTK_BOX(content), self->outcome);
    g_signal_connect_swapped(self->entry, "changed", G_CALLBACK(on_typed), self);
    g_signal_connect_swapped(self->entry, "activate", G_CALLBACK(find_next), self);
    g_signal_connect_swapped(popover, "closed", G_CALLBACK(on_closed), self);
    adw_bin_set_child(ADW_BIN(self), self->button);
    forget(self);
}
