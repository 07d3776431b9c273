#pragma once

#include "flow/flow.h"

/* The id that a flow's file gives it, or else one made from `path`. Either argument may be NULL. */
char *rf_flow_dup_id(RfFlow *flow, const char *path);
