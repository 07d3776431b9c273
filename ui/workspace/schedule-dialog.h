#pragma once

#include "model/session.h"
#include "widgets.h"

/* Lists, adds and removes the times at which a flow runs by itself. */
#define RF_TYPE_SCHEDULE_DIALOG (rf_schedule_dialog_get_type())
G_DECLARE_FINAL_TYPE(RfScheduleDialog, rf_schedule_dialog, RF, SCHEDULE_DIALOG, AdwWindow)

/* The session's flow has a file. */
void rf_schedule_dialog_show(GtkWindow *parent, RfSession *session);
