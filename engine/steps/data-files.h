#pragma once

#include "flow/step-type.h"

/* The type of step that reads a data file, by the end of its name; CSV's for any other name. */
const RfStepType *rf_reader_for_file(const char *path);

/* The usual ending, such as ".csv", of the file that a step of this type writes. */
const char *rf_ending_for_writer(const RfStepType *type);
/* The endings of data files, without their dots. */
const char *const *rf_data_file_endings(void);
