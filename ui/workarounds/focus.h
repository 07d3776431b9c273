#pragma once

#include <gtk/gtk.h>

/* Keeps the window's focus on a widget that is shown. */
void rf_keep_focus_in_sight(GtkWindow *window);
