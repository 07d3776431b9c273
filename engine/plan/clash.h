#pragma once

#include "flow/binding.h"

/* The file that a step reads or writes, as `kind` says; NULL if it has none, or none yet. */
char *rf_step_file(RfStep *step, RfEnvironment *environment, RfSettingKind kind);

/* Step id to message, for each step that writes what the flow also reads or writes, by any spelling or link.
 */
GHashTable *rf_find_clashes(RfEnvironment *environment);
