#pragma once

#include "store/workspace.h"

/* The workspaces that the user has made or opened in the editor, kept in riffle/workspaces.json in the user's
 * config folder. */

typedef struct {
    char *name;
    char *folder; /* absolute */
} RfKnownWorkspace;

/* Of RfKnownWorkspace: the default one, then the others as they were added. A damaged list has no others. */
GPtrArray *rf_known_workspaces_list(void);

/* Adds one, and makes its folder if it is not there. `folder` NULL is a new one in the user's data folder.
 * Refuses a name that is empty or taken, and a folder that is already in the list. */
RfWorkspace *rf_known_workspaces_add(const char *name, const char *folder, GError **error);

/* Remembers that the user switched to it. Commands are not affected. */
gboolean rf_known_workspaces_use(const RfWorkspace *workspace, GError **error);
/* What the editor starts in: RIFFLE_WORKSPACE, or else the last used, or else the default. */
RfWorkspace *rf_known_workspaces_last(void);
