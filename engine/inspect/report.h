#pragma once

#include "inspect/finding.h"

/* What an inspection found, or a report file holds: a GListModel of RfFinding, worst first, without the
 * dismissed ones. Only read it; any thread may. */
#define RF_TYPE_REPORT (rf_report_get_type())
G_DECLARE_FINAL_TYPE(RfReport, rf_report, RF, REPORT, GObject)

struct _RfReport {
    GObject parent;
    char *flow_id, *flow_name; /* of the outermost flow; never NULL */
    char *flow_path;           /* may be NULL */
    gint64 created;            /* microseconds since 1970; 0 if it is not known */
    GPtrArray *findings;
    GPtrArray *dismissed; /* of RfFinding */
};

/* `flow` is NULL for one that could not be loaded from `path`. */
RfReport *rf_report_new(RfFlow *flow, const char *path);
/* For its maker, once all the findings are there. */
void rf_report_sort(RfReport *report);

RfSeverity rf_report_severity(RfReport *report); /* the worst */
guint rf_report_count(RfReport *report, RfSeverity severity);

/* An array of RfFinding for each flow or sub-flow with findings from `least` up; all are worst first. */
GPtrArray *rf_report_by_flow(RfReport *report, RfSeverity least);
/* Of RfFinding: those that `other` lacks. So (now, before) gives what is new, and (before, now) what is gone.
 */
GPtrArray *rf_report_difference(RfReport *report, RfReport *other);

/* The findings from `least` up, in the format of report files. */
char *rf_report_to_json(RfReport *report, RfSeverity least);
/* Reads any file in that format. An error names the file. */
RfReport *rf_report_load(const char *path, GError **error);

/* One page that needs no other file. With `previous` (may be NULL), it also says what is new and gone. */
char *rf_report_to_html(RfReport *report, RfReport *previous, gboolean with_values);
