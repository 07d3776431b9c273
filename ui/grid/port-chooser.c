#include "grid/port-chooser.h"

#include "model/translation.h"
#include "model/wording.h"
#include "picker.h"

#include <glib/gi18n.h>

struct _RfPortChooser {
    GtkBox parent_instance;
    GtkWidget *shown;
    RfSession *session;
};

G_DEFINE_FINAL_TYPE(RfPortChooser, rf_port_chooser, GTK_TYPE_BOX)

static const char *port_label(RfStep *step, guint port)
{
    return port == RF_PORT_MATCHED ? _("Matched left rows") : rf_translated(rf_step_port_label(step, port));
}

static void add_port(RfPortChooser *self, RfPicker *picker, guint port)
{
    RfPreview *preview = rf_session_preview(self->session);
    RfTable *table = preview && port < preview->n_ports ? preview->ports[port] : NULL;
    g_autofree char *rows = table ? rf_word_rows(table->n_rows) : NULL;
    g_autofree char *value = g_strdup_printf("%u", port);
    rf_picker_add(picker, &(RfPickerItem){value, port_label(rf_session_step(self->session), port), rows,
                                          .checked = port == rf_session_port(self->session)});
}

static void on_fill(RfPortChooser *self, RfPicker *picker)
{
    RfStep *step = rf_session_step(self->session);
    for (guint port = 0; step && port < rf_step_n_ports(step); port++)
        if (rf_step_has_port(step, port))
            add_port(self, picker, port);
    if (step && rf_step_type(step)->flags & RF_STEP_MATCHES)
        add_port(self, picker, RF_PORT_MATCHED);
}

static void on_picked(RfPortChooser *self, const char *value)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.show-port", "u",
                               (guint)g_ascii_strtoull(value, NULL, 10));
}

static void update(RfPortChooser *self)
{
    RfStep *step = rf_session_step(self->session);
    guint count = 0;
    for (guint port = 0; step && port < rf_step_n_ports(step); port++)
        count += rf_step_has_port(step, port);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 1);
    if (count > 1) {
        g_autofree char *text =
            g_strdup_printf(_("Output: %s"), port_label(step, rf_session_port(self->session)));
        gtk_label_set_text(GTK_LABEL(self->shown), text);
    }
}

void rf_port_chooser_set_session(RfPortChooser *self, RfSession *session)
{
    self->session = session;
    g_signal_connect_object(session, "selected", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "edited", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
}

static void rf_port_chooser_class_init(RfPortChooserClass *class)
{
}

static void rf_port_chooser_init(RfPortChooser *self)
{
    RfPicker *picker = rf_picker_new();
    GtkWidget *button = rf_picker_button_new(picker, _("Output"), &self->shown);
    gtk_menu_button_set_has_frame(GTK_MENU_BUTTON(button), FALSE);
    gtk_box_append(GTK_BOX(self), button);
    g_signal_connect_swapped(picker, "fill", G_CALLBACK(on_fill), self);
    g_signal_connect_swapped(picker, "picked", G_CALLBACK(on_picked), self);
}
