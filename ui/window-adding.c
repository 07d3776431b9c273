#include "flow/revisions.h"
#include "model/translation.h"
#include "model/wording.h"
#include "steps/registry.h"
#include "window-private.h"

#include <glib/gi18n.h>

/* By category. Where a step is being continued, writing its rows is the last thing to offer, not the first.
 */
static guint rank_of(RfWindow *self, const RfStepType *type)
{
    return self->place.from && type->flags & RF_STEP_OUTPUT ? RF_N_CATEGORIES : type->category;
}

static void on_fill(RfWindow *self, RfPicker *picker)
{
    for (guint rank = 0; rank <= RF_N_CATEGORIES; rank++) {
        for (const RfStepType *const *types = rf_step_types(); *types; types++) {
            const RfStepType *type = *types;
            if (!rf_graph_fits(type, &self->place) || rank_of(self, type) != rank)
                continue;
            const char *help = rf_translated(type->help);
            g_autofree char *start = rf_word_first_sentence(help);
            g_autofree char *keywords = g_strjoin(" ", help, rf_translated(type->keywords), NULL);
            rf_picker_add(picker,
                          &(RfPickerItem){type->name, rf_translated(type->label), NULL, start,
                                          rf_translated(rf_category_label(type->category)), keywords, type});
        }
    }
}

void rf_window_add_step(RfWindow *self, const RfStepType *type, const RfPlace *place, const char *path)
{
    RfFlow *flow = rf_session_flow(self->session);
    if (!rf_flow_n_steps(flow))
        rf_canvas_fit(self->canvas, TRUE);
    rf_session_select(self->session, rf_graph_add(flow, type, place, path), RF_PORT_MAIN);
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static void on_file_chosen(gpointer owner, const char *path)
{
    RfWindow *self = owner;
    rf_window_add_step(self, self->adding, &self->place, path);
}

static void on_picked(RfWindow *self, const char *name)
{
    const RfStepType *type = rf_graph_step_type(name);

    /* The header's button offers every step, and links it to the selected one where that makes sense. */
    RfStep *selected = rf_session_step(self->session);
    if (!self->place.from && !self->place.to && !self->place.placed && selected && type->n_inputs)
        self->place = rf_graph_place_after(selected, rf_session_port(self->session));

    if (rf_graph_find_setting(type, RF_SETTING_SOURCE_PATH)) {
        g_autofree char *folder = rf_window_likely_folder(self);
        self->adding = type;
        rf_file_dialog_show(self, _("Read File"), GTK_FILE_CHOOSER_ACTION_OPEN, RF_FILES_DATA, folder,
                            on_file_chosen);
    } else {
        rf_window_add_step(self, type, &self->place, NULL);
    }
}

/* The place may name a step that an undo has taken away. The end of a save changes nothing. */
static void on_edited(RfWindow *self)
{
    guint64 revision = rf_flow_revision(rf_session_flow(self->session));
    if (revision == self->place_revision)
        return;
    gtk_popover_popdown(GTK_POPOVER(self->steps));
    self->place = (RfPlace){NULL};
}

void rf_window_offer_steps(RfWindow *self, const RfPlace *place, GtkWidget *anchor,
                           const graphene_point_t *point)
{
    self->place = *place;
    self->place_revision = rf_flow_revision(rf_session_flow(self->session));
    rf_window_pop_up(self, self->steps, anchor, point,
                     anchor == self->add_button ? GTK_POS_BOTTOM : GTK_POS_RIGHT);
}

void rf_window_init_adding(RfWindow *self)
{
    self->steps = rf_picker_new();
    gtk_widget_set_parent(GTK_WIDGET(self->steps), self->content);
    g_signal_connect_swapped(self->steps, "fill", G_CALLBACK(on_fill), self);
    g_signal_connect_swapped(self->steps, "picked", G_CALLBACK(on_picked), self);
    g_signal_connect_swapped(self->session, "edited", G_CALLBACK(on_edited), self);
}
