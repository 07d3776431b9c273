#pragma once

#include "flow/binding.h"

/* A run may be killed, or lose its connection, between committing rows and noting that it has. So once a
 * write-database step is prepared, its operator's `mark` gives a *receipt*, which a later run can ask the
 * database about. */

typedef enum {
    RF_LANDING_UNKNOWN,
    RF_LANDED,
    RF_NOT_LANDED,
} RfLanding;

RfLanding rf_ask_about_receipt(RfEnvironment *environment, RfStep *step, const char *receipt);
