#pragma once

#include "model/insight.h"
#include "widgets.h"

/* The steps on a row's path, and the source rows at its start. It is hidden while there is no trace. An
 * edit that may have changed the path marks the trace as out of date, until it is undone. */
#define RF_TYPE_TRACE_PANEL (rf_trace_panel_get_type())
G_DECLARE_FINAL_TYPE(RfTracePanel, rf_trace_panel, RF, TRACE_PANEL, GtkBox)

RfTracePanel *rf_trace_panel_new(RfSession *session);
/* Both take a row of the selected step's result. */
void rf_trace_panel_trace_back(RfTracePanel *self, guint64 row);
void rf_trace_panel_trace_on(RfTracePanel *self, gint64 origin);
