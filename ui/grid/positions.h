#pragma once

#include <gtk/gtk.h>

/* For a list view whose rows are known by their position alone, so that a long list costs nothing. */
GtkSelectionModel *rf_positions_new(guint count);
