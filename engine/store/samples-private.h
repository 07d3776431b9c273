#pragma once

#include "store/samples.h"

/* `about` may be NULL, or lack anything. */
RfSample *rf_sample_from_description(JsonNode *about);
