#pragma once

#include "flow/flow.h"

/* Edits of several steps at once. `steps` is an array of a flow's RfSteps, and each edit is one step of undo.
 */

/* For the clipboard: a flow of those steps, the links between them and the parameters that they mention. */
char *rf_flow_copy(RfFlow *flow, const GPtrArray *steps);
/* Adds what rf_flow_copy() gave, with its top left corner at x, y, and returns the new steps. Their paths
 * lead to the same files, and ids that are taken are replaced. */
GPtrArray *rf_flow_paste(RfFlow *flow, const char *copied, int x, int y, GError **error);

/* Saves the steps as a flow at `path`, with input and output steps where links cross into and out of them,
 * and puts a subflow step in their place. Every result stays the same. */
RfStep *rf_flow_extract(RfFlow *flow, const GPtrArray *steps, const char *path, GError **error);
