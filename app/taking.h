#pragma once

#include "command.h"
#include "jobs/sample.h"

/* Takes a sample, with progress on a terminal, and prints its id. */
RfExit rf_take_sample(const RfSampleRequest *request, GCancellable *interrupt);
