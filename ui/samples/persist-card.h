#pragma once

#include "model/session.h"
#include "widgets.h"

/* For a step's form: the Persist switch, what is stored, and how long that may be reused. */
GtkWidget *rf_persist_card_new(RfSession *session, RfStep *step);
/* Whether the card has this one of the common settings, so that the form need not. */
gboolean rf_persist_card_has(const RfSetting *setting);
