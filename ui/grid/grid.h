#pragma once

#include "table/table.h"
#include "widgets.h"

/* A table of any size. Only the cells in view are drawn; the one at the cursor is a real widget, for the
 * focus and for screen readers. */
#define RF_TYPE_GRID (rf_grid_get_type())
G_DECLARE_FINAL_TYPE(RfGrid, rf_grid, RF, GRID, GtkWidget)

/* `table` may be NULL. The cursor and the scrolling stay where they are, as far as they can. */
void rf_grid_set_table(RfGrid *self, RfTable *table);
/* Scrolls to the right, where new columns appear. */
void rf_grid_show_last_column(RfGrid *self);
/* Puts the cursor in the column with this name, which may be NULL or none of its own. */
void rf_grid_show_column(RfGrid *self, const char *name);
/* Goes back to the first cell. */
void rf_grid_rewind(RfGrid *self);
