#pragma once

#include "model/session.h"
#include "widgets.h"

/* For the footer: how far the flow has been checked on the full data. */
GtkWidget *rf_check_status_new(RfSession *session);
