#pragma once

#include "plan/record.h"

/* Says on standard error how long each step took, what it remarked on, and which outputs were written. */
void rf_say_summary(const RfRunRecord *record);
