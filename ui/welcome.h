#pragma once

#include "widgets.h"

/* What an empty window shows: the ways to begin, recent flows and the examples.
 *
 *   "chosen" (const char *)  the path of a flow to open */
#define RF_TYPE_WELCOME (rf_welcome_get_type())
G_DECLARE_FINAL_TYPE(RfWelcome, rf_welcome, RF, WELCOME, AdwBin)
