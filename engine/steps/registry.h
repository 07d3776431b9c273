#pragma once

#include "flow/step-type.h"

/* Every step type, category by category, ending in NULL. */
const RfStepType *const *rf_step_types(void);
