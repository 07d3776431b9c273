#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

/* The next contents of a file, which replace it whole or not at all. It keeps the file's permissions, follows
 * links and creates missing folders. "-", a pipe or a device is written in place. One thread at a time. */
typedef struct RfReplacement RfReplacement;

RfReplacement *rf_replacement_new(const char *path, GError **error);
/* The same, but a file that is new is for its owner alone. */
RfReplacement *rf_replacement_new_private(const char *path, GError **error);
/* For records that are not worth a wait for the disk: a kill still leaves them whole, but a power cut may
 * not. */
void rf_replacement_skip_syncing(RfReplacement *replacement);
gboolean rf_replacement_write(RfReplacement *replacement, const char *bytes, gsize length, GError **error);
/* Writes the contents of another file. */
gboolean rf_replacement_copy(RfReplacement *replacement, const char *path, GCancellable *cancellable,
                             GError **error);
/* Writes the present contents of the file, for what follows to be added to. */
gboolean rf_replacement_copy_old(RfReplacement *replacement, GCancellable *cancellable, GError **error);
/* Puts all that was written on the disk; after it, committing is only a rename. */
gboolean rf_replacement_sync(RfReplacement *replacement, GError **error);
gboolean rf_replacement_commit(RfReplacement *replacement, GError **error);
/* Without a commit, leaves no trace. */
void rf_replacement_free(RfReplacement *replacement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfReplacement, rf_replacement_free)

/* Makes, writes and commits one in one call. */
gboolean rf_replace_file(const char *path, const char *bytes, gsize length, GError **error);

/* Gives `fd` the owner, mode and access list of `path`, whose status is `old`, as far as that is allowed. */
void rf_keep_permissions(int fd, const char *path, const struct stat *old);
/* The nearest folder above the absolute `path` that exists. */
char *rf_nearest_folder(const char *path);
/* Puts the folder's entries on the disk, if it can. */
void rf_sync_folder(const char *folder);
