#pragma once

#include "inspect/finding.h"
#include "model/session.h"

/* The rows that a finding is about, for as long as their step stays selected. They are picked from its
 * preview; if that has none of them, a sample of them is taken.
 *
 *   "changed"  what the functions below give */
#define RF_TYPE_OFFENDERS (rf_offenders_get_type())
G_DECLARE_FINAL_TYPE(RfOffenders, rf_offenders, RF, OFFENDERS, GObject)

/* It follows the "rows-wanted" of the session's issues. */
RfOffenders *rf_offenders_new(RfSession *session);

/* NULL while no rows are wanted. */
RfFinding *rf_offenders_finding(RfOffenders *self);
/* NULL while they are being looked for, or cannot be. */
RfTable *rf_offenders_rows(RfOffenders *self);
/* How many they are and where they are from, or why there are none to show. */
const char *rf_offenders_remark(RfOffenders *self);
/* Whether the full data may have more of them. */
gboolean rf_offenders_may_be_more(RfOffenders *self);
void rf_offenders_sample(RfOffenders *self);
