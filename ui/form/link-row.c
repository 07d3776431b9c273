#include "form/link-row.h"

#include "model/graph.h"
#include "model/step-wording.h"
#include "picker.h"

#include <glib/gi18n.h>

struct _RfLinkRow {
    GtkBox parent_instance;
    GtkWidget *shown;
    RfSession *session;
    RfStep *step;
    guint input;
};

G_DEFINE_FINAL_TYPE(RfLinkRow, rf_link_row, GTK_TYPE_BOX)

static void show_link(RfLinkRow *self)
{
    guint port;
    RfStep *from = rf_graph_origin(rf_session_flow(self->session), self->step, self->input, &port);
    g_autofree char *text = from ? rf_word_port(from, port) : g_strdup(_("Choose…"));
    gtk_label_set_text(GTK_LABEL(self->shown), text);
    rf_widget_set_class(self->shown, "dim-label", !from);
}

/* A value is the port's number and the step's id. */
static void on_fill(RfLinkRow *self, RfPicker *picker)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autoptr(GHashTable) downstream = rf_graph_downstream(flow, self->step);
    guint linked_port = 0;
    RfStep *linked = rf_graph_origin(flow, self->step, self->input, &linked_port);
    if (linked)
        rf_picker_add(picker, &(RfPickerItem){NULL, _("Nothing")});

    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        for (guint port = 0; port < rf_step_n_ports(step) && !g_hash_table_contains(downstream, step);
             port++) {
            if (!rf_step_has_port(step, port))
                continue;
            g_autofree char *value = g_strdup_printf("%u %s", port, rf_step_id(step));
            g_autofree char *title = rf_word_port(step, port);
            rf_picker_add(picker, &(RfPickerItem){value, title, .icon = rf_step_type(step),
                                                  .checked = step == linked && port == linked_port});
        }
    }
}

static void on_picked(RfLinkRow *self, const char *value)
{
    RfFlow *flow = rf_session_flow(self->session);
    if (!value) {
        rf_flow_unlink(flow, self->step, self->input);
        return;
    }
    char *id;
    guint port = g_ascii_strtoull(value, &id, 10);
    RfStep *from = rf_flow_find(flow, id + 1);
    if (from)
        rf_flow_link(flow, from, port, self->step, self->input, NULL);
}

static void rf_link_row_finalize(GObject *object)
{
    g_object_unref(RF_LINK_ROW(object)->step);
    G_OBJECT_CLASS(rf_link_row_parent_class)->finalize(object);
}

static void rf_link_row_class_init(RfLinkRowClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_link_row_finalize;
}

static void rf_link_row_init(RfLinkRow *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "setting");
}

GtkWidget *rf_link_row_new(RfSession *session, RfStep *step, guint input)
{
    RfLinkRow *self = g_object_new(RF_TYPE_LINK_ROW, "spacing", 12, NULL);
    self->session = session;
    self->step = g_object_ref(step);
    self->input = input;

    g_autofree char *name = rf_graph_input_label(step, input);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "hexpand", TRUE, NULL);
    RfPicker *picker = rf_picker_new();
    GtkWidget *button = rf_picker_button_new(picker, name, &self->shown);
    gtk_widget_add_css_class(button, "short");
    gtk_widget_set_hexpand(button, FALSE);
    gtk_box_append(GTK_BOX(self), label);
    gtk_box_append(GTK_BOX(self), button);

    show_link(self);
    g_signal_connect_swapped(picker, "fill", G_CALLBACK(on_fill), self);
    g_signal_connect_swapped(picker, "picked", G_CALLBACK(on_picked), self);
    g_signal_connect_object(session, "edited", G_CALLBACK(show_link), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
