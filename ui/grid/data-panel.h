#pragma once

#include "model/session.h"
#include "widgets.h"

/* The rows at the selected port, with what they are and what is wrong with them. */
#define RF_TYPE_DATA_PANEL (rf_data_panel_get_type())
G_DECLARE_FINAL_TYPE(RfDataPanel, rf_data_panel, RF, DATA_PANEL, GtkBox)

void rf_data_panel_set_session(RfDataPanel *self, RfSession *session);
