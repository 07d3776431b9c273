#pragma once

#include "inspect/report.h"

/* A finding as a few lines of text. One in a sub-flow is named by the way to it, as "outer/inner". */
char *rf_finding_to_text(RfFinding *finding);
