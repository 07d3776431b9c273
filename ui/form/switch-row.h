#pragma once

#include "form/setting-row.h"

/* A setting that is on or off. */
#define RF_TYPE_SWITCH_ROW (rf_switch_row_get_type())
G_DECLARE_FINAL_TYPE(RfSwitchRow, rf_switch_row, RF, SWITCH_ROW, RfSettingRow)
