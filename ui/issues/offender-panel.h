#pragma once

#include "model/session.h"
#include "widgets.h"

/* The rows that a finding is about: a page of a GtkStack, which is there only while some are wanted. */
#define RF_TYPE_OFFENDER_PANEL (rf_offender_panel_get_type())
G_DECLARE_FINAL_TYPE(RfOffenderPanel, rf_offender_panel, RF, OFFENDER_PANEL, GtkBox)

void rf_offender_panel_add(GtkStack *tabs, RfSession *session);
