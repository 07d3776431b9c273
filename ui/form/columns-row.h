#pragma once

#include "form/setting-row.h"

/* A list of columns, ticked in a picker and kept in the order in which they were ticked. */
#define RF_TYPE_COLUMNS_ROW (rf_columns_row_get_type())
G_DECLARE_FINAL_TYPE(RfColumnsRow, rf_columns_row, RF, COLUMNS_ROW, RfSettingRow)
