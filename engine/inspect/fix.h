#pragma once

#include "inspect/finding.h"

/* Edits that answer a finding. Each is one step of undo. `flow` is the one that the finding is in: for a
 * sub-flow's, the flow at its `flow_path`. They fail if its step is gone. Use only the findings of an
 * inspection of the flow as it is now. */

gboolean rf_finding_fix(RfFinding *finding, RfFlow *flow, GError **error);

/* Only a finding about a step can be dismissed. One that stops a run still does. */
gboolean rf_finding_can_dismiss(RfFinding *finding);
/* Saves `reason`, which must say something, in the step's `dismissed` setting; NULL takes that back. */
gboolean rf_finding_dismiss(RfFinding *finding, RfFlow *flow, const char *reason, GError **error);
