#pragma once

#include "form/setting-row.h"

/* A setting that is a list or a map, with an editor for each entry. */
#define RF_TYPE_LIST_ROW (rf_list_row_get_type())
G_DECLARE_FINAL_TYPE(RfListRow, rf_list_row, RF, LIST_ROW, RfSettingRow)
