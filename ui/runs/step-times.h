#pragma once

#include "model/session.h"
#include "widgets.h"

/* Fills `box` with a line for each step of a run, which selects the step when it is clicked. `other`, which
 * may be NULL, is a run to show beside it. Of more than `most` steps, it lists the slowest. */
void rf_step_times_show(GtkBox *box, RfSession *session, const RfRunRecord *record, const RfRunRecord *other,
                        guint most);
