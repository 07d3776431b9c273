#pragma once

#include "grid/grid.h"

/* The statistics and distribution of each column of a grid's table.
 *
 *   "chosen"  the grid's cursor was moved to a column that the user wants to see
 *   "asked"   as the grid's, for a part of a chart */
#define RF_TYPE_PROFILE_PANEL (rf_profile_panel_get_type())
G_DECLARE_FINAL_TYPE(RfProfilePanel, rf_profile_panel, RF, PROFILE_PANEL, AdwBin)

GtkWidget *rf_profile_panel_new(RfGrid *grid);
