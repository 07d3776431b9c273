#pragma once

#include "flow/step.h"
#include "table/table.h"

/* For steps that pair the rows of two inputs. */

/* Up to three likely pairs of keys, best first, judged by their names and by the values that they share: an
 * array of RfEntry, whose strings the tables keep. */
GArray *rf_matches_propose(RfTable *left, RfTable *right);

/* The rows of `left` that are not among `left_only`, which `step` made of it. */
RfTable *rf_matches_rows(RfStep *step, RfTable *left, RfTable *left_only);
