#pragma once

#include "jobs/full-check.h"
#include "model/session.h"

/* Checks a session's flow on the full data when editing pauses, if its previews do not hold all of that.
 * An edit or a run cancels the check.
 *
 *   "changed"  its state or its result is another */
#define RF_TYPE_CHECKER (rf_checker_get_type())
G_DECLARE_FINAL_TYPE(RfChecker, rf_checker, RF, CHECKER, GObject)

typedef enum {
    RF_CHECK_NONE, /* it is needless, turned off, or waits for a pause */
    RF_CHECK_RUNNING,
    RF_CHECK_COMPLETE,
    RF_CHECK_PARTIAL, /* some steps cannot run */
    RF_CHECK_WARY,    /* the steps that run scripts or contact servers were left out */
} RfCheckState;

/* The session keeps it. */
RfChecker *rf_checker_of(RfSession *session);

RfCheckState rf_checker_state(RfChecker *self);
/* Of the flow and its files as they are now; or NULL. */
RfFullCheck *rf_checker_result(RfChecker *self);
/* Whether the previews hold all the data, so that their own counts are exact. */
gboolean rf_checker_is_whole(RfChecker *self);
/* The rows at a port in the full data, if the check has counted them. */
gboolean rf_checker_count(RfChecker *self, RfStep *step, guint port, guint64 *rows);
/* Checks once more, with scripts and servers if the session is trusted. Only for the user to ask. */
void rf_checker_check_all(RfChecker *self);
