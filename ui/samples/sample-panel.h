#pragma once

#include "model/session.h"
#include "widgets.h"

/* The flow's samples: those in the making, those that are stored, and the initial one. */
#define RF_TYPE_SAMPLE_PANEL (rf_sample_panel_get_type())
G_DECLARE_FINAL_TYPE(RfSamplePanel, rf_sample_panel, RF, SAMPLE_PANEL, GtkBox)

void rf_sample_panel_set_session(RfSamplePanel *self, RfSession *session);
