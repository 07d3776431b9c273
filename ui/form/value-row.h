#pragma once

#include "form/setting-row.h"

/* A setting with one value: text, a number, a choice, a path, a column or a formula. */
#define RF_TYPE_VALUE_ROW (rf_value_row_get_type())
G_DECLARE_FINAL_TYPE(RfValueRow, rf_value_row, RF, VALUE_ROW, RfSettingRow)
