#pragma once

#include "grid/grid.h"
#include "model/session.h"

/* The rows at the selected port, with what they are and what is wrong with them. */
#define RF_TYPE_DATA_PANEL (rf_data_panel_get_type())
G_DECLARE_FINAL_TYPE(RfDataPanel, rf_data_panel, RF, DATA_PANEL, GtkBox)

void rf_data_panel_set_session(RfDataPanel *self, RfSession *session);
RfGrid *rf_data_panel_grid(RfDataPanel *self);
