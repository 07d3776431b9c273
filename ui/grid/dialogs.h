#pragma once

#include "model/insight.h"
#include "widgets.h"

/* Modal windows about what is in the grid, over the window of `parent`. */

/* One that Escape closes, with `content` under its title. `button`, unless NULL, goes beside the title. */
GtkWindow *rf_grid_dialog_new(GType type, GtkWidget *parent, const char *title, GtkWidget *button,
                              GtkWidget *content);
/* A cell's whole text. */
void rf_inspect_cell(GtkWidget *parent, const RfSpot *spot);
/* A column's values with their counts, to be merged by a new step. */
void rf_show_value_groups(GtkWidget *parent, RfSession *session, const RfSpot *spot);
