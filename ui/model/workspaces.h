#pragma once

#include "store/known-workspaces.h"

#include <glib-object.h>

/* The workspace that all the editor's windows work in, its settings, and the others that there are.
 *
 *   "switched"            another is the current one
 *   "changed"             what the functions below give has been read again
 *   "told" (const char *) why something could not be done or read */
#define RF_TYPE_WORKSPACES (rf_workspaces_get_type())
G_DECLARE_FINAL_TYPE(RfWorkspaces, rf_workspaces, RF, WORKSPACES, GObject)

/* The first call, which comes before any window is shown, reads which was used last. */
RfWorkspaces *rf_workspaces_get(void);

RfWorkspace *rf_workspaces_current(RfWorkspaces *self);
char *rf_workspaces_dup_name(RfWorkspaces *self);
/* Of RfKnownWorkspace. */
const GPtrArray *rf_workspaces_known(RfWorkspaces *self);
/* One of rf_workspace_settings(); its default while it is unread or unreadable. */
JsonNode *rf_workspaces_setting(RfWorkspaces *self, const char *name);
guint64 rf_workspaces_results_size(RfWorkspaces *self);

void rf_workspaces_reload(RfWorkspaces *self);
void rf_workspaces_switch(RfWorkspaces *self, const char *folder);
/* Switches to it too. `folder` may be NULL. */
void rf_workspaces_create(RfWorkspaces *self, const char *name, const char *folder);
/* Takes over `value`. */
void rf_workspaces_set(RfWorkspaces *self, const char *name, JsonNode *value);
void rf_workspaces_clear_results(RfWorkspaces *self);
