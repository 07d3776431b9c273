#pragma once

#include "flow/binding.h"

/* The planner puts a sub-flow's steps in the place of a subflow step: its inputs go to the input steps, and
 * its ports are the output steps, in the order of the file. */
extern const RfStepType rf_step_subflow, rf_step_flow_input, rf_step_flow_output;

/* An operator that passes its one input on. */
RfOperator *rf_bind_passing(RfBinding *binding, GError **error);
