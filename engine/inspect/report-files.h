#pragma once

#include "inspect/report.h"
#include "store/workspace.h"

/* The reports in a workspace's errors folder. These read and write files: call them off the main thread. */

/* One of them, as its name describes it. Only read it; any thread may. */
#define RF_TYPE_REPORT_FILE (rf_report_file_get_type())
G_DECLARE_FINAL_TYPE(RfReportFile, rf_report_file, RF, REPORT_FILE, GObject)

struct _RfReportFile {
    GObject parent;
    char *path;
    char *name; /* of the file, fit to be shown */
    /* For a file that is named in another way: an empty id, its name, no severity and its own time. */
    char *flow_id;
    char *flow_name; /* with spaces for the underscores */
    RfSeverity severity;
    gint64 created; /* microseconds since 1970 */
};

/* Of RfReportFile, newest first. It opens no file; rf_report_load() says whether one is damaged. */
GPtrArray *rf_report_files_list(const RfWorkspace *workspace);
/* Those of `files` that have every word of `text`, in any case, in their name or their findings. It opens the
 * files whose names do not settle that, and gives NULL once it is cancelled. */
GPtrArray *rf_report_files_search(const GPtrArray *files, const char *text, GCancellable *cancellable);
/* The newest readable report of the same flow before `file`, whose contents are `report`; or NULL. */
RfReport *rf_report_files_previous(const GPtrArray *files, RfReportFile *file, RfReport *report);

/* Writes the report if it reaches the workspace's report_severity, and then deletes that flow's oldest past
 * keep_reports. `*path` stays NULL if there was nothing to write. */
gboolean rf_report_files_add(const RfWorkspace *workspace, RfReport *report, char **path, GError **error);
