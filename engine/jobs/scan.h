#pragma once

#include "plan/plan.h"

/* What sample jobs and previews share: finding a port, and running the real data into an operator. */

/* The number of a step's port (NULL: the main one), a subflow step's too; or -1, with an error. */
int rf_find_port(const RfLinks *links, guint step, const char *name, GError **error);

/* Why a step that is disabled, or lacks its file, has no rows; NULL if it is neither. */
const char *rf_describe_presence(const RfLinkedStep *linked);

/* Adds a tap to `links`, and runs leniently. The first failure of a step stops it, and is the error. `record`
 * starts zeroed. */
gboolean rf_scan(RfLinks *links, RfSource source, RfTapFunc tap, gpointer data, const RfPlanOptions *options,
                 RfRunRecord *record, GError **error);

/* The flow's `sample_size`. */
gboolean rf_sample_size(RfFlow *flow, guint64 *bytes, GError **error);
