#include "grid/dialogs.h"

#include "model/wording.h"

#include <glib/gi18n.h>

/* A text view lays a whole paragraph out at once. */
#define MOST_CHARACTERS 100000

GtkWindow *rf_grid_dialog_new(GType type, GtkWidget *parent, const char *title, GtkWidget *button,
                              GtkWidget *content)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *header = adw_header_bar_new();
    GtkWindow *window = g_object_new(type, "title", title, "transient-for", gtk_widget_get_root(parent),
                                     "modal", TRUE, "destroy-with-parent", TRUE, "default-width", 800,
                                     "default-height", 480, "content", box, NULL);
    rf_widget_add_key(window, "Escape", gtk_named_action_new("window.close"));
    if (button)
        adw_header_bar_pack_end(ADW_HEADER_BAR(header), button);
    gtk_widget_set_vexpand(content, TRUE);
    gtk_box_append(GTK_BOX(box), header);
    gtk_box_append(GTK_BOX(box), content);
    return window;
}

static void copy(GtkWidget *button)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(button), g_object_get_data(G_OBJECT(button), "text"));
}

void rf_inspect_cell(GtkWidget *parent, const RfSpot *spot)
{
    RfText cell = rf_table_cell(spot->table, spot->row, spot->column, NULL);
    char *text = g_utf8_make_valid(cell.bytes, (gssize)cell.length);
    glong length = g_utf8_strlen(text, -1);
    g_autofree char *name =
        rf_word_one_line(rf_text(rf_schema_field(spot->table->schema, spot->column)->name), 60);
    g_autofree char *row = rf_word_number(spot->row + 1);
    g_autofree char *size = rf_word_counted(ngettext("%s character", "%s characters", length), length);
    g_autofree char *title = g_strdup_printf(length > MOST_CHARACTERS ? _("%s, row %s · %s, the first shown")
                                                                      : _("%s, row %s · %s"),
                                             name, row, size);

    GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "editable", FALSE, "wrap-mode", GTK_WRAP_WORD_CHAR,
                                   "monospace", TRUE, "accepts-tab", FALSE, "left-margin", 12, "right-margin",
                                   12, "top-margin", 12, NULL);
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(GTK_TEXT_VIEW(view)), text,
                             (int)(g_utf8_offset_to_pointer(text, MIN(length, MOST_CHARACTERS)) - text));
    rf_widget_set_label(view, _("Cell Text"));
    GtkWidget *button = gtk_button_new_with_label(_("Copy"));
    g_object_set_data_full(G_OBJECT(button), "text", text, g_free);
    g_signal_connect(button, "clicked", G_CALLBACK(copy), NULL);
    gtk_window_present(rf_grid_dialog_new(ADW_TYPE_WINDOW, parent, title, button,
                                          g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL)));
}
