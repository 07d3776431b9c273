#pragma once

#include "widgets.h"

#define RF_TYPE_APPLICATION (rf_application_get_type())
G_DECLARE_FINAL_TYPE(RfApplication, rf_application, RF, APPLICATION, AdwApplication)

RfApplication *rf_application_new(void);
