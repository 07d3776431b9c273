#pragma once

#include "model/session.h"
#include "widgets.h"

/* A run's progress and then its result, and those of earlier runs. */
#define RF_TYPE_RUN_DETAILS (rf_run_details_get_type())
G_DECLARE_FINAL_TYPE(RfRunDetails, rf_run_details, RF, RUN_DETAILS, AdwBin)

void rf_run_details_set_session(RfRunDetails *self, RfSession *session);
