#pragma once

#include "widgets.h"

void rf_shortcuts_install(GtkApplication *application);
void rf_shortcuts_show(GtkWindow *parent);
