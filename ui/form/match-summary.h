#pragma once

#include "model/session.h"
#include "widgets.h"

/* How many rows of the selected step's inputs found a partner. Each count opens its rows. */
#define RF_TYPE_MATCH_SUMMARY (rf_match_summary_get_type())
G_DECLARE_FINAL_TYPE(RfMatchSummary, rf_match_summary, RF, MATCH_SUMMARY, GtkBox)

GtkWidget *rf_match_summary_new(RfSession *session);
