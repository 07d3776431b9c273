#pragma once

#include "model/session.h"
#include "widgets.h"

typedef void (*RfTrusted)(gpointer owner);

/* Shows what the flow would run or contact that the user has not allowed yet. Calls `then` (may be NULL) with
 * the widget `owner` once that is allowed, or at once if there is nothing. */
void rf_ask_trust(gpointer owner, RfSession *session, RfTrusted then);
