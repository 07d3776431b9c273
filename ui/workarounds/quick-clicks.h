#pragma once

#include <gtk/gtk.h>

/* Keeps GTK from losing quick clicks, such as taps on a touchpad, in a window or a popup. */
void rf_keep_quick_clicks(GtkWidget *native);
