#pragma once

#include "issues/report-view.h"

/* A window with the current workspace's reports. */
#define RF_TYPE_REPORT_BROWSER (rf_report_browser_get_type())
G_DECLARE_FINAL_TYPE(RfReportBrowser, rf_report_browser, RF, REPORT_BROWSER, AdwWindow)

RfReportBrowser *rf_report_browser_new(void);
RfReportView *rf_report_browser_view(RfReportBrowser *self);
