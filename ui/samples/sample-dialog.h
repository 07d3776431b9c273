#pragma once

#include "model/session.h"
#include "widgets.h"

/* Asks how to sample the selected step's port, and starts that. */
#define RF_TYPE_SAMPLE_DIALOG (rf_sample_dialog_get_type())
G_DECLARE_FINAL_TYPE(RfSampleDialog, rf_sample_dialog, RF, SAMPLE_DIALOG, AdwWindow)

void rf_sample_dialog_show(GtkWindow *parent, RfSession *session);
