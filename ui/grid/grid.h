#pragma once

#include "grid/scrolling.h"
#include "jobs/changes.h"
#include "model/offers.h"

/* A table of any size. Only the cells in view are drawn; the one at the cursor is a real widget, for the
 * focus and for screen readers. Signals:
 *
 *   "filled"  it has another table
 *   "moved"   the cursor, the view or the set of hidden columns has changed
 *   "shown"   the cursor was sent to a cell by rf_grid_show_cell()
 *   "asked" (const RfSpot *spot, const graphene_rect_t *place, gboolean take_focus)
 *             the user wants to know what can be done there */
#define RF_TYPE_GRID (rf_grid_get_type())
G_DECLARE_FINAL_TYPE(RfGrid, rf_grid, RF, GRID, RfScrolling)

/* `table` may be NULL. The cursor and the scrolling stay where they are, as far as they can. */
void rf_grid_set_table(RfGrid *self, RfTable *table);
RfTable *rf_grid_table(RfGrid *self);
/* Highlights them until there is another table. `changes` may be NULL. */
void rf_grid_set_changes(RfGrid *self, RfChanges *changes);
/* Covers the rows with those that a step would give, scrolled alike. Both are NULL to uncover them. */
void rf_grid_show_trial(RfGrid *self, RfTable *table, RfChanges *changes);
/* Numbers the rows by their lines in the source, and leaves the charts out. */
void rf_grid_show_origins(RfGrid *self);

/* The one that has the cursor. */
guint rf_grid_column(RfGrid *self);
/* Scrolls to the right, where new columns appear. */
void rf_grid_show_last_column(RfGrid *self);
/* Moves the cursor to the column of this name, if there is one. `name` may be NULL. */
void rf_grid_show_column(RfGrid *self, const char *name);
/* Moves the cursor there, even if the column was hidden. */
void rf_grid_show_cell(RfGrid *self, guint64 row, guint column);
/* Go back to the top of the cursor's column, and to the first cell. */
void rf_grid_rewind_rows(RfGrid *self);
void rf_grid_rewind(RfGrid *self);

/* The set of the names of hidden columns, which other tables may have too. */
GHashTable *rf_grid_hidden(RfGrid *self);
void rf_grid_set_hidden(RfGrid *self, const char *const *names, gboolean hidden);
