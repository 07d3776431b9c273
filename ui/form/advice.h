#pragma once

#include "model/session.h"
#include "widgets.h"

/* Above the selected step's settings: what only the user can decide, each with buttons that decide it. */
#define RF_TYPE_ADVICE (rf_advice_get_type())
G_DECLARE_FINAL_TYPE(RfAdvice, rf_advice, RF, ADVICE, GtkBox)

GtkWidget *rf_advice_new(RfSession *session);
