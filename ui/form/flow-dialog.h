#pragma once

#include "model/session.h"
#include "widgets.h"

/* The flow's name, parameters and settings. */
#define RF_TYPE_FLOW_DIALOG (rf_flow_dialog_get_type())
G_DECLARE_FINAL_TYPE(RfFlowDialog, rf_flow_dialog, RF, FLOW_DIALOG, AdwWindow)

void rf_flow_dialog_show(GtkWindow *parent, RfSession *session);
/* Only what a run depends on. */
void rf_flow_dialog_show_for_runs(GtkWindow *parent, RfSession *session);
