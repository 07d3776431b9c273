#pragma once

#include "inspect/report-files.h"

/* The report files of a workspace, read and searched in the background.
 *
 *   "loaded"   the folder was read
 *   "changed"  others are listed, or more are known to be damaged */
#define RF_TYPE_REPORT_LIST (rf_report_list_get_type())
G_DECLARE_FINAL_TYPE(RfReportList, rf_report_list, RF, REPORT_LIST, GObject)

/* Zero lets all pass. */
typedef struct {
    const char *flow_name;
    RfSeverity least;
    gint64 since; /* microseconds since 1970 */
    const char *words;
} RfReportFilter;

RfReportList *rf_report_list_new(void);
void rf_report_list_load(RfReportList *self, RfWorkspace *workspace);
void rf_report_list_filter(RfReportList *self, const RfReportFilter *filter);

/* Of RfReportFile, newest first: all of them, and those that pass the filter. */
GPtrArray *rf_report_list_files(RfReportList *self);
GListModel *rf_report_list_listed(RfReportList *self);
/* The names of the flows that have reports, in order. */
const char *const *rf_report_list_flows(RfReportList *self);
/* The names of the files that cannot be read; it ends with NULL. */
const GPtrArray *rf_report_list_damaged(RfReportList *self);
