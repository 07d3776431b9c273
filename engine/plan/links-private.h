#pragma once

#include "plan/links.h"

/* expansion.c: fills in the steps, with their inputs and problems. */
void rf_links_expand(RfLinks *links, RfEnvironment *environment, RfFlow *edited);

/* standing.c: fills in the rest, once the steps are in order. */
void rf_links_assess(RfLinks *links);
