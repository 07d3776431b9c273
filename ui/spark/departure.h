#pragma once

#include "model/session.h"
#include "widgets.h"

/* These start work as rf_session_run() and rf_session_take_sample() do. Work on Spark is first held up, to
 * say what to install, or to ask before it leaves this computer. `owner` is any widget of the window. */
void rf_depart_on_run(gpointer owner, RfSession *session, const RfRunOptions *options);
void rf_depart_on_sample(gpointer owner, RfSession *session, const char *step, const char *port,
                         const RfSampleOptions *options, const char *replaces);
