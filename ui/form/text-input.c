#include "form/text-input.h"

#include <glib/gi18n.h>

struct _RfTextInput {
    RfInput parent_instance;
    GtkWidget *entry;
};

G_DEFINE_FINAL_TYPE(RfTextInput, rf_text_input, RF_TYPE_INPUT)

static void on_typed(GtkEditable *entry, RfInput *input)
{
    const char *text = gtk_editable_get_text(entry);
    rf_input_report(input, *text ? text : NULL, TRUE);
}

static void rf_text_input_show_value(RfInput *input, const char *value)
{
    GtkEditable *entry = GTK_EDITABLE(RF_TEXT_INPUT(input)->entry);
    gtk_editable_set_text(entry, value ? value : "");
    gtk_editable_set_position(entry, -1);
}

static void rf_text_input_show_placeholder(RfInput *input, const char *text)
{
    gtk_entry_set_placeholder_text(GTK_ENTRY(RF_TEXT_INPUT(input)->entry), text);
}

static void rf_text_input_class_init(RfTextInputClass *class)
{
    RF_INPUT_CLASS(class)->show_value = rf_text_input_show_value;
    RF_INPUT_CLASS(class)->show_placeholder = rf_text_input_show_placeholder;
}

static void rf_text_input_init(RfTextInput *self)
{
    self->entry = g_object_new(GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 4, "max-width-chars", 10,
                               "enable-undo", FALSE, NULL);
    g_signal_connect(self->entry, "changed", G_CALLBACK(on_typed), self);
    gtk_box_append(GTK_BOX(self), self->entry);
    gtk_widget_add_css_class(GTK_WIDGET(self), "linked");
}

RfInput *rf_text_input_new(const char *label, const char *placeholder)
{
    RfTextInput *self = g_object_new(RF_TYPE_TEXT_INPUT, NULL);
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->entry), placeholder);
    rf_widget_set_label(self->entry, label);
    return RF_INPUT(self);
}

RfPicker *rf_text_input_add_list(RfInput *input)
{
    RfPicker *picker = rf_picker_new();
    GtkWidget *button =
        g_object_new(GTK_TYPE_MENU_BUTTON, "popover", picker, "tooltip-text", _("Pick a Value"), NULL);
    rf_widget_set_label(button, _("Pick a Value"));
    gtk_box_append(GTK_BOX(input), button);
    g_signal_connect_swapped(picker, "picked", G_CALLBACK(rf_input_choose), input);
    return picker;
}
