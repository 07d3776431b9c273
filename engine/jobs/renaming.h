#pragma once

#include "jobs/preview.h"

/* Keeps later steps working when a column gets another name: their settings and formulas are rewritten, as
 * far as the column reaches. `known` is any recent preview of the flow, for the columns of steps that the
 * change does not reach. Nothing is read from files, so these are quick; they join the edit that is under
 * way. */

/* After an edit of `step`. `before` is a frozen copy from before it, in which the flow still fitted together.
 * Returns FALSE, and changes nothing, while the step cannot be bound: keep `before` for the next edit. */
gboolean rf_follow_renaming(RfFlow *flow, RfFlow *before, RfStep *step, const RfPreview *known);

/* For a source that has lost the column `lost`, and has `found` in its place. */
void rf_follow_mapping(RfFlow *flow, RfStep *source, const char *lost, const char *found,
                       const RfPreview *known);

/* The names that a step asks of one of its inputs in vain. */
GStrv rf_find_missing_columns(RfFlow *flow, RfStep *step, guint input, const RfPreview *known);
/* The earliest step from which a column reaches that input; NULL if the input lacks it. */
RfStep *rf_find_column_origin(RfFlow *flow, RfStep *step, guint input, const char *name,
                              const RfPreview *known);

/* The names that steps after `source` ask for in vain, as far as their first failure. */
GStrv rf_find_lost_columns(RfFlow *flow, RfStep *source, const RfPreview *known);
