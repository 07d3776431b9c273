#pragma once

#include "plan/links.h"

/* A message, or NULL, for each step: whether it writes what the flow also reads or writes, by any spelling or
 * link. */
GPtrArray *rf_find_clashes(const RfLinks *links);
