#pragma once

#include "model/graph.h"
#include "model/session.h"
#include "widgets.h"

/* The steps and links of a flow.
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
/* Where steps can be pasted, in the flow's coordinates: at the pointer if that is over nothing, or else under
 * all the steps. */
graphene_point_t rf_canvas_free_place(RfCanvas *self);
/* The buttons over the selected step or link. */
GtkWidget *rf_canvas_toolbar(RfCanvas *self);
