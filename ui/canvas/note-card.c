#include "canvas/note-card.h"

#include <glib/gi18n.h>

struct _RfNoteCard {
    GtkWidget parent_instance;
    GtkWidget *label;
};

G_DEFINE_FINAL_TYPE(RfNoteCard, rf_note_card, GTK_TYPE_WIDGET)

void rf_note_card_set_text(RfNoteCard *self, const char *text)
{
    g_autofree char *name = g_strdup_printf(_("Note: %s"), text);
    gtk_label_set_text(GTK_LABEL(self->label), text);
    rf_widget_set_label(self, name);
}

static void rf_note_card_dispose(GObject *object)
{
    g_clear_pointer(&RF_NOTE_CARD(object)->label, gtk_widget_unparent);
    G_OBJECT_CLASS(rf_note_card_parent_class)->dispose(object);
}

static void rf_note_card_class_init(RfNoteCardClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_note_card_dispose;
    gtk_widget_class_set_css_name(widget_class, "note");
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, 0, "canvas.edit-note", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Delete, 0, "canvas.delete-note", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_BackSpace, 0, "canvas.delete-note", NULL);
}

static void rf_note_card_init(RfNoteCard *self)
{
    self->label = rf_paragraph_new(" ", NULL);
    gtk_widget_set_valign(self->label, GTK_ALIGN_START);
    gtk_widget_set_parent(self->label, GTK_WIDGET(self));
}

RfNoteCard *rf_note_card_new(void)
{
    return g_object_new(RF_TYPE_NOTE_CARD, "focusable", TRUE, NULL);
}
