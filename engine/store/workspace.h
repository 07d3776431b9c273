#pragma once

#include "base/file.h"
#include "base/shared.h"
#include "flow/json.h"
#include "flow/step-type.h"

/* The folder that holds samples, persisted results, run history, reports and settings. Nothing is made until
 * something is stored, and then for its owner alone. Any thread may use it. Shared: rf_ref(), rf_unref(). */
typedef struct RfWorkspace RfWorkspace;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfWorkspace, rf_unref)

/* NULL is RIFFLE_WORKSPACE, or else `riffle` in the user's data folder. */
RfWorkspace *rf_workspace_new(const char *folder);
const char *rf_workspace_folder(const RfWorkspace *workspace);

/* The path of `name` (NULL: the folder itself) in the folder `kind`, such as "results". */
char *rf_workspace_path(const RfWorkspace *workspace, const char *kind, const char *name);
/* Makes the folder of such a path. */
gboolean rf_workspace_prepare(const char *path, GError **error);
/* The same, and sets `*lock` to one on that folder: for those who read a file and write it back changed. */
gboolean rf_workspace_lock(const char *path, RfLock *lock, GError **error);
/* The name for what is kept of the flow file at `flow_path` (NULL while it is unsaved), and of `part` of it.
 */
char *rf_workspace_key(const char *flow_path, const char *part);

/* The path of a JSON file of that name in the folder `kind`. */
char *rf_workspace_note_path(const RfWorkspace *workspace, const char *kind, const char *flow_path,
                             const char *part);

/* A small JSON file of the workspace; NULL if it is absent or damaged. */
JsonNode *rf_workspace_read_json(const char *path);
gboolean rf_workspace_write_json(const char *path, JsonNode *node, GError **error);
/* Writes a run's record or report whole. Unlike the above it does not wait for the disk, which would take
 * longer than a small run. */
gboolean rf_workspace_write_record(const char *path, const char *text, GError **error);
gboolean rf_workspace_copy(const char *from, const char *path, GError **error);

/* One that users may edit: it fails unless that is an object. `*settings` stays NULL if there is no file. */
gboolean rf_workspace_read_settings(const char *path, JsonNode **settings, GError **error);

/* What settings.json may hold, ending with {NULL}. */
const RfSetting *rf_workspace_settings(void);
/* A setting's value, or its default; fails if the file or the value is not right. */
JsonNode *rf_workspace_dup_setting(const RfWorkspace *workspace, const char *name, GError **error);
/* Takes over `value`; NULL restores the default. Keeps the file's other members. */
gboolean rf_workspace_set_setting(const RfWorkspace *workspace, const char *name, JsonNode *value,
                                  GError **error);
