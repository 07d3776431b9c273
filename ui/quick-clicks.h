#pragma once

/* Keeps GTK from losing quick clicks, such as taps on a touchpad, in every window and popup from now on. */
void rf_keep_quick_clicks(void);
