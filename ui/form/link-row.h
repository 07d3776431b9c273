#pragma once

#include "model/session.h"
#include "widgets.h"

/* Where one input of a step comes from: the way to link steps without dragging. */
#define RF_TYPE_LINK_ROW (rf_link_row_get_type())
G_DECLARE_FINAL_TYPE(RfLinkRow, rf_link_row, RF, LINK_ROW, GtkBox)

GtkWidget *rf_link_row_new(RfSession *session, RfStep *step, guint input);
