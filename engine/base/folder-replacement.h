#pragma once

#include <glib.h>

/* The next files of a folder, which replace those that the same owner put there before. Anyone else's files
 * stay. The folder is exchanged in one step where the system can do that, and otherwise a file at a time.
 *
 * An extended attribute says who a file's owner is. On a file system without those, the owner's files are
 * those whose paths in the folder match `pattern`, a glob. One thread at a time. */
typedef struct RfFolderReplacement RfFolderReplacement;

RfFolderReplacement *rf_folder_replacement_new(const char *path, const char *owner, const char *pattern,
                                               GError **error);
/* Starts the next file, at a path inside the folder. */
gboolean rf_folder_replacement_add(RfFolderReplacement *replacement, const char *path, GError **error);
gboolean rf_folder_replacement_write(RfFolderReplacement *replacement, const char *bytes, gsize length,
                                     GError **error);
/* After the last file: puts them all on the disk. `*strangers` is set to how many files match `pattern` and
 * will stay because they are not the owner's. */
gboolean rf_folder_replacement_sync(RfFolderReplacement *replacement, guint *strangers, GError **error);
gboolean rf_folder_replacement_commit(RfFolderReplacement *replacement, GError **error);
/* Without a commit, leaves no trace. What a killed process left is removed by the next replacement there. */
void rf_folder_replacement_free(RfFolderReplacement *replacement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfFolderReplacement, rf_folder_replacement_free)
