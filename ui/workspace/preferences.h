#pragma once

#include "widgets.h"

/* The current workspace's settings, with a row for each that is declared. */
#define RF_TYPE_PREFERENCES (rf_preferences_get_type())
G_DECLARE_FINAL_TYPE(RfPreferences, rf_preferences, RF, PREFERENCES, AdwPreferencesWindow)

void rf_preferences_show(GtkWindow *parent);
