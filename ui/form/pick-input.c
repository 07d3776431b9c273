#include "form/pick-input.h"

#include "model/translation.h"

#define SURE_TO_FIT 12

struct _RfPickInput {
    RfInput parent_instance;
    GtkWidget *shown;
    RfPicker *picker;
    char *placeholder;
    char *stand_in; /* shown in its place, but not listed; or NULL */
    gboolean allows_none;
    const RfChoice *choices;
    RfSession *session;
    RfSide side;
};

G_DEFINE_FINAL_TYPE(RfPickInput, rf_pick_input, RF_TYPE_INPUT)

static void on_fill(RfPicker *picker, RfPickInput *self)
{
    const char *value = rf_input_value(RF_INPUT(self));
    if (self->allows_none)
        rf_picker_add(picker, &(RfPickerItem){NULL, self->placeholder, .checked = !value});
    for (const RfChoice *choice = self->choices; choice && choice->value; choice++)
        rf_picker_add(picker, &(RfPickerItem){choice->value,
                                              choice->label ? rf_translated(choice->label) : choice->value,
                                              .checked = g_strcmp0(value, choice->value) == 0});
    if (self->session) {
        g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
        if (value)
            g_hash_table_add(checked, (gpointer)value);
        rf_picker_add_columns(picker, rf_session_table(self->session, self->side), checked);
    }
}

static void rf_pick_input_show_value(RfInput *input, const char *value)
{
    RfPickInput *self = RF_PICK_INPUT(input);
    const char *text = value ? value : self->stand_in ? self->stand_in : self->placeholder;
    for (const RfChoice *choice = self->choices; choice && choice->value; choice++)
        if (choice->label && g_strcmp0(value, choice->value) == 0)
            text = rf_translated(choice->label);
    gtk_label_set_text(GTK_LABEL(self->shown), text);
    gtk_widget_set_tooltip_text(self->shown, value && g_utf8_strlen(text, -1) > SURE_TO_FIT ? text : NULL);
    rf_widget_set_class(self->shown, "dim-label", !value);
}

static void rf_pick_input_show_placeholder(RfInput *input, const char *text)
{
    g_free(RF_PICK_INPUT(input)->stand_in);
    RF_PICK_INPUT(input)->stand_in = g_strdup(text);
    rf_pick_input_show_value(input, rf_input_value(input));
}

static void rf_pick_input_finalize(GObject *object)
{
    g_free(RF_PICK_INPUT(object)->stand_in);
    g_free(RF_PICK_INPUT(object)->placeholder);
    G_OBJECT_CLASS(rf_pick_input_parent_class)->finalize(object);
}

static void rf_pick_input_class_init(RfPickInputClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_pick_input_finalize;
    RF_INPUT_CLASS(class)->show_value = rf_pick_input_show_value;
    RF_INPUT_CLASS(class)->show_placeholder = rf_pick_input_show_placeholder;
}

static void rf_pick_input_init(RfPickInput *self)
{
    self->picker = rf_picker_new();
    g_signal_connect(self->picker, "fill", G_CALLBACK(on_fill), self);
    g_signal_connect_swapped(self->picker, "picked", G_CALLBACK(rf_input_choose), self);
}

RfInput *rf_pick_input_new(const char *label, const char *placeholder)
{
    RfPickInput *self = g_object_new(RF_TYPE_PICK_INPUT, NULL);
    gtk_box_append(GTK_BOX(self), rf_picker_button_new(self->picker, label, &self->shown));
    self->placeholder = g_strdup(placeholder);
    rf_input_set_value(RF_INPUT(self), NULL);
    return RF_INPUT(self);
}

RfInput *rf_pick_input_new_for_choices(const char *label, const char *placeholder, const RfChoice *choices)
{
    RfInput *input = rf_pick_input_new(label, placeholder);
    RF_PICK_INPUT(input)->choices = choices;
    return input;
}

RfInput *rf_pick_input_new_for_column(const char *label, const char *placeholder, RfSession *session,
                                      RfSide side)
{
    RfPickInput *self = RF_PICK_INPUT(rf_pick_input_new(label, placeholder));
    self->session = session;
    self->side = side;
    rf_picker_allow_other(self->picker);
    g_signal_connect_object(session, "previewed", G_CALLBACK(rf_picker_retry), self->picker,
                            G_CONNECT_SWAPPED);
    return RF_INPUT(self);
}

void rf_pick_input_allow_none(RfInput *input)
{
    RF_PICK_INPUT(input)->allows_none = TRUE;
}

RfPicker *rf_pick_input_picker(RfInput *input)
{
    return RF_PICK_INPUT(input)->picker;
}
