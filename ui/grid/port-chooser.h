#pragma once

#include "model/session.h"
#include "widgets.h"

/* Which of the selected step's ports the grid shows. Hidden while there is only one. */
#define RF_TYPE_PORT_CHOOSER (rf_port_chooser_get_type())
G_DECLARE_FINAL_TYPE(RfPortChooser, rf_port_chooser, RF, PORT_CHOOSER, GtkBox)

void rf_port_chooser_set_session(RfPortChooser *self, RfSession *session);
