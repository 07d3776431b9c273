#pragma once

#include "flow/step-type.h"

/* The type of step that reads a data file, by the end of its name; CSV's for any other name. */
const RfStepType *rf_reader_for_file(const char *path);
