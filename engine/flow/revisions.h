#pragma once

#include "flow/flow.h"

/* For work that another thread does on a frozen copy, and that the flow then catches up with. */

/* Equal numbers from one flow mean equal contents: undo brings an earlier number back. */
guint64 rf_flow_revision(RfFlow *flow);
/* What rf_flow_save() does besides writing, for when a copy made at `revision` has been saved. */
void rf_flow_mark_saved(RfFlow *flow, const char *path, guint64 revision);

/* Gives the flow all the contents of `other`, as one step of undo. A step stays the same object if it keeps
 * its id, type and place in the order. Paths are rewritten, in `other` too, if that is in another folder. */
void rf_flow_replace(RfFlow *flow, RfFlow *other);
