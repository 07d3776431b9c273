#pragma once

#include "flow/flow.h"

/* Writes a picture of a whole flow, dark on white: SVG if the path ends in ".svg", and otherwise PNG. For any
 * thread, with a frozen flow. `colors` gives each RfStepType in it a colour, as "#rrggbb". */
gboolean rf_picture_save(RfFlow *flow, GHashTable *colors, const char *path, GError **error);
