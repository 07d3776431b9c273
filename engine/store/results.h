#pragma once

#include "store/workspace.h"

/* The room that persisted results take in a workspace. */

/* The file of the result with this key. */
char *rf_results_path(const RfWorkspace *workspace, const char *key);
/* Marks a result as just used. */
void rf_results_touch(const char *path);

guint64 rf_results_size(const RfWorkspace *workspace);
/* Deletes the least recently used until the rest fit in the workspace's `max_size`. */
gboolean rf_results_trim(const RfWorkspace *workspace, GError **error);
/* Deletes them all. */
gboolean rf_results_clear(const RfWorkspace *workspace, GError **error);
