#pragma once

#include "model/review.h"
#include "widgets.h"

/* A report as a tree of flow, sub-flow and finding.
 *
 *   "step-wanted" (RfReport *, RfFinding *)  the finding's step is to be shown */
#define RF_TYPE_REPORT_VIEW (rf_report_view_get_type())
G_DECLARE_FINAL_TYPE(RfReportView, rf_report_view, RF, REPORT_VIEW, GtkBox)

void rf_report_view_set_review(RfReportView *self, RfReview *review);
/* By this computer's clock: "2027-01-02 09:30:05". */
char *rf_report_time(gint64 microseconds);
