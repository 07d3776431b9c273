#pragma once

#include "flow/binding.h"

/* A hash, in hexadecimal, of all in the flow that decides a step's rows: its type, the settings that are not
 * cosmetic (paths made absolute), the parameters that they mention, and the port and fingerprint of each
 * input. `inputs` are the fingerprints of the steps that it is linked from. Ids and names are not in it, nor
 * is the data of any file. A transparent step on a main port has its input's. */
char *rf_step_fingerprint(RfStep *step, RfEnvironment *environment, const char *const *inputs);
