#pragma once

#include <gio/gio.h>

/* The flows that the user had open last. All of it happens in the background, in the order of the calls.
 *
 *   "listed" (GStrv)  the paths of those that still exist, newest first, after any of the calls below */
#define RF_TYPE_RECENT_FLOWS (rf_recent_flows_get_type())
G_DECLARE_FINAL_TYPE(RfRecentFlows, rf_recent_flows, RF, RECENT_FLOWS, GObject)

RfRecentFlows *rf_recent_flows_get(void);

void rf_recent_flows_list(RfRecentFlows *self);
/* `path` is absolute. */
void rf_recent_flows_add(RfRecentFlows *self, const char *path);
void rf_recent_flows_forget(RfRecentFlows *self, const char *path);
