#pragma once

#include "widgets.h"

/* Adds the action "style", whose state is "system", "light" or "dark", and applies the one chosen last. */
void rf_style_install(GActionMap *application);
