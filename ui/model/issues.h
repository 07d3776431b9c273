#pragma once

#include "inspect/report.h"
#include "model/session.h"

/* What inspection finds in a session's flow, after each edit, preview, check and run.
 *
 *   "changed"                    there is a new report, or another filter
 *   "pointed"                    another finding was chosen
 *   "rows-wanted" (RfFinding *)  its offending rows are to be shown; their step is selected */
#define RF_TYPE_ISSUES (rf_issues_get_type())
G_DECLARE_FINAL_TYPE(RfIssues, rf_issues, RF, ISSUES, GObject)

typedef enum {
    RF_INTENT_SHOW, /* its step and column */
    RF_INTENT_SHOW_ROWS,
    RF_INTENT_FIX,
    RF_INTENT_DISMISS,
    RF_INTENT_RESTORE,
} RfIntent;

/* The session keeps it. */
RfIssues *rf_issues_of(RfSession *session);

/* It may be an edit behind; NULL until there is one. */
RfReport *rf_issues_report(RfIssues *self);
/* How many findings above Info are at one of the flow's steps, or inside it, and the worst of them. */
guint rf_issues_at(RfIssues *self, RfStep *step, RfSeverity *worst);

/* Of RfFinding: those that pass the filter, worst first. One stays the same object while it reads the same.
 */
GListModel *rf_issues_listed(RfIssues *self);
/* `severities` has the bit 1 << severity for each that is listed, or is 0 for all. */
void rf_issues_filter(RfIssues *self, guint severities, gboolean dismissed);

/* Whether it is the one that was chosen or, failing that, the only one above Info. */
gboolean rf_issues_is_open(RfIssues *self, RfFinding *finding);
/* Once after a finding was chosen, when its step is selected: its column. Otherwise NULL. */
const char *rf_issues_take_column(RfIssues *self);

/* Goes to the finding's step, in a sub-flow's own session if need be, and does that there. An edit waits for
 * an inspection of the flow as it is now, and is dropped if the finding is gone. `reason` is for dismissing.
 */
void rf_issues_act(RfIssues *self, RfFinding *finding, RfIntent intent, const char *reason);
