#pragma once

#include "jobs/sample.h"
#include "plan/record.h"

/* What a sample remembers of the steps and the files that it came from. */

/* Adds that to a sample's description. `record` is of the scan that took it. */
void rf_ancestry_describe(JsonObject *about, RfLinks *links, RfSource source, const RfRunRecord *record);

/* The fingerprint of the port that an undamaged sample was taken at. */
const char *rf_ancestry_fingerprint(const RfSample *sample);
/* The columns that the source with this fingerprint had for an undamaged sample, or NULL. */
RfSchema *rf_ancestry_columns(const RfSample *sample, const char *fingerprint);
