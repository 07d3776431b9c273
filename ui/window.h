#pragma once

#include "widgets.h"

/* One flow: its canvas, the form of the selected step, and its rows. */
#define RF_TYPE_WINDOW (rf_window_get_type())
G_DECLARE_FINAL_TYPE(RfWindow, rf_window, RF, WINDOW, AdwApplicationWindow)

RfWindow *rf_window_new(GtkApplication *application);
/* Opens a flow, or starts one that reads a data file: in this window if that is empty, else in a new one. */
void rf_window_open(RfWindow *self, const char *path);
