#include "form/input.h"

typedef struct {
    char *value;
    gboolean showing;
} RfInputPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(RfInput, rf_input, GTK_TYPE_BOX)

static guint changed_signal;

static void keep(RfInputPrivate *priv, const char *value)
{
    g_autofree char *old = priv->value;
    priv->value = g_strdup(value);
}

const char *rf_input_value(RfInput *self)
{
    RfInputPrivate *priv = rf_input_get_instance_private(self);
    return priv->value;
}

void rf_input_set_value(RfInput *self, const char *value)
{
    RfInputPrivate *priv = rf_input_get_instance_private(self);
    keep(priv, value);
    priv->showing = TRUE;
    RF_INPUT_GET_CLASS(self)->show_value(self, priv->value);
    priv->showing = FALSE;
}

void rf_input_set_placeholder(RfInput *self, const char *text)
{
    if (RF_INPUT_GET_CLASS(self)->show_placeholder)
        RF_INPUT_GET_CLASS(self)->show_placeholder(self, text);
}

/* An input that is made of others passes it on to them. */
static void mark_fault_in(GtkWidget *widget, const char *message)
{
    if (RF_IS_INPUT(widget) && RF_INPUT_GET_CLASS(widget)->mark_fault) {
        RF_INPUT_GET_CLASS(widget)->mark_fault(RF_INPUT(widget), message);
        return;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        mark_fault_in(child, message);
}

void rf_input_mark_fault(RfInput *self, const char *message)
{
    mark_fault_in(GTK_WIDGET(self), message);
}

void rf_input_report(RfInput *self, const char *value, gboolean typed)
{
    RfInputPrivate *priv = rf_input_get_instance_private(self);
    if (priv->showing)
        return;
    keep(priv, value);
    g_signal_emit(self, changed_signal, 0, typed);
}

void rf_input_choose(RfInput *self, const char *value)
{
    rf_input_set_value(self, value);
    g_signal_emit(self, changed_signal, 0, FALSE);
}

static void on_part_changed(RfInput *part, gboolean typed, RfInput *self)
{
    rf_input_report(self, rf_input_value(part), typed);
}

void rf_input_relay(RfInput *self, RfInput *part)
{
    g_signal_connect_object(part, "changed", G_CALLBACK(on_part_changed), self, G_CONNECT_DEFAULT);
}

static gboolean rf_input_grab_focus(GtkWidget *widget)
{
    return gtk_widget_child_focus(widget, GTK_DIR_TAB_FORWARD);
}

static void rf_input_finalize(GObject *object)
{
    keep(rf_input_get_instance_private(RF_INPUT(object)), NULL);
    G_OBJECT_CLASS(rf_input_parent_class)->finalize(object);
}

static void rf_input_class_init(RfInputClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_input_finalize;
    GTK_WIDGET_CLASS(class)->grab_focus = rf_input_grab_focus;
    changed_signal = g_signal_new("changed", RF_TYPE_INPUT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
}

static void rf_input_init(RfInput *self)
{
    gtk_widget_set_hexpand(GTK_WIDGET(self), TRUE);
}
