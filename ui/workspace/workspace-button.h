#pragma once

#include "widgets.h"

/* Names the current workspace. Its list switches to another, or makes one. */
#define RF_TYPE_WORKSPACE_BUTTON (rf_workspace_button_get_type())
G_DECLARE_FINAL_TYPE(RfWorkspaceButton, rf_workspace_button, RF, WORKSPACE_BUTTON, AdwBin)
