#pragma once

#include "model/graph.h"
#include "model/session.h"
#include "widgets.h"

/* The steps, links and notes of a flow.
 *
 * Signal "step-wanted" (const RfPlace *place, const graphene_point_t *pointer): a link was dropped on
 * nothing, or nothing was double-clicked. */
#define RF_TYPE_CANVAS (rf_canvas_get_type())
G_DECLARE_FINAL_TYPE(RfCanvas, rf_canvas, RF, CANVAS, GtkWidget)

void rf_canvas_set_session(RfCanvas *self, RfSession *session);
/* A factor of 0 goes back to the real size. */
void rf_canvas_zoom(RfCanvas *self, double factor);
/* Brings the steps into view as soon as the canvas has a size: all, or as many as stay `readable`. */
void rf_canvas_fit(RfCanvas *self, gboolean readable);
/* Selects a step, and shows it in the middle at a size that can be read. */
void rf_canvas_go_to(RfCanvas *self, RfStep *step);
/* Lays the steps out, and moves the notes that they would cover. */
void rf_canvas_arrange(RfCanvas *self);

/* Where steps can be pasted, in the flow's coordinates: at the pointer if that is over nothing, or else under
 * all the steps. */
graphene_point_t rf_canvas_free_place(RfCanvas *self);
/* For a step that is dropped at a point of the widget, or anywhere if that is outside it. */
RfPlace rf_canvas_place_at(RfCanvas *self, graphene_point_t point);

/* Opens the editor for the note of `step` or, with NULL, for a new note on the canvas. */
void rf_canvas_write_note(RfCanvas *self, RfStep *step);

/* The buttons over the selected step or link. */
GtkWidget *rf_canvas_toolbar(RfCanvas *self);
GtkWidget *rf_canvas_find_button(RfCanvas *self);
