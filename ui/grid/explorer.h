#pragma once

#include "grid/grid.h"
#include "model/session.h"

/* The tools for the rows of the selected step: what the step did, finding, hiding columns, and the menu of
 * what can be done at a spot. */
#define RF_TYPE_EXPLORER (rf_explorer_get_type())
G_DECLARE_FINAL_TYPE(RfExplorer, rf_explorer, RF, EXPLORER, GtkBox)

/* Of `tabs`, the page "data" has `grid`. This fills the page "profile", an AdwBin, and adds "trace". The
 * menu opens in the GtkOverlay that is around the explorer. */
void rf_explorer_attach(RfExplorer *self, RfSession *session, RfGrid *grid, GtkStack *tabs);
