#include "notice.h"

#include <glib/gi18n.h>

struct _RfNotice {
    GtkBox parent_instance;
    GtkWidget *label;
    GtkWidget *close_button;
};

G_DEFINE_FINAL_TYPE(RfNotice, rf_notice, GTK_TYPE_BOX)

void rf_notice_show(RfNotice *self, const char *text)
{
    rf_label_show(self->label, text);
    rf_widget_set_label(self, gtk_label_get_text(GTK_LABEL(self->label)));
    gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
}

void rf_notice_add_button(RfNotice *self, const char *label, const char *action)
{
    /* A button's own label would be read out with its underscore. */
    GtkWidget *words = gtk_label_new_with_mnemonic(label);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", words, "action-name", action, "valign",
                                     GTK_ALIGN_CENTER, NULL);
    rf_widget_set_label(button, gtk_label_get_text(GTK_LABEL(words)));
    g_object_bind_property(button, "sensitive", button, "visible", G_BINDING_SYNC_CREATE);
    gtk_widget_insert_before(button, GTK_WIDGET(self), self->close_button);
}

static void rf_notice_class_init(RfNoticeClass *class)
{
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_ALERT);
}

static void rf_notice_init(RfNotice *self)
{
    self->label = rf_paragraph_new(NULL, NULL);
    self->close_button = rf_icon_button_new("window-close-symbolic", _("Close the Notice"));
    gtk_widget_set_hexpand(self->label, TRUE);
    gtk_widget_add_css_class(GTK_WIDGET(self), "banner");
    gtk_widget_add_css_class(GTK_WIDGET(self), "notice");
    gtk_box_append(GTK_BOX(self), self->label);
    gtk_box_append(GTK_BOX(self), self->close_button);
    g_signal_connect_swapped(self->close_button, "clicked", G_CALLBACK(gtk_widget_hide), self);
}

RfNotice *rf_notice_new(void)
{
    return g_object_new(RF_TYPE_NOTICE, "spacing", 6, "visible", FALSE, NULL);
}
