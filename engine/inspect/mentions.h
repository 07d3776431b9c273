#pragma once

#include "flow/step.h"

/* What a step's settings say of columns, read without binding it. */

/* The names of the columns that a formula reads: an array of strings. */
GPtrArray *rf_formula_mentions(const char *formula);
/* Whether any of the step's formulas calls this function. */
gboolean rf_step_calls(RfStep *step, const char *function);
/* Spells a formula so that spacing and the case of keywords and functions make no difference. */
void rf_formula_append_plainly(GString *to, const char *formula);

/* Whether the step surely works on each row of its first input alone, and leaves this column as it is; for a
 * pattern, all that match it. */
gboolean rf_step_leaves_column(RfStep *step, const char *column);
