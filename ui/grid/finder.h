#pragma once

#include "grid/grid.h"

/* A button that searches a grid for a column's name or a value. Ctrl+F within `area` opens it too. */
#define RF_TYPE_FINDER (rf_finder_get_type())
G_DECLARE_FINAL_TYPE(RfFinder, rf_finder, RF, FINDER, AdwBin)

GtkWidget *rf_finder_new(RfGrid *grid, GtkWidget *area);
