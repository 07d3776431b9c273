#pragma once

#include "flow/flow.h"
#include "widgets.h"

/* Runs a flow, and shows its progress and then its result. Signal "changed" follows its start and its end. */
#define RF_TYPE_RUN_DETAILS (rf_run_details_get_type())
G_DECLARE_FINAL_TYPE(RfRunDetails, rf_run_details, RF, RUN_DETAILS, AdwBin)

void rf_run_details_start(RfRunDetails *self, RfFlow *flow);
void rf_run_details_cancel(RfRunDetails *self);
gboolean rf_run_details_is_running(RfRunDetails *self);
