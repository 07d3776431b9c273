#pragma once

#include <glib.h>
#include <sys/stat.h>

/* Files and folders that need a name of their own until they are renamed into place. Their maker holds a lock
 * on each, so one without a lock was left by a process that was killed. */

/* A name is a prefix and a UUID. This prefix hides it. */
#define RF_UNFINISHED ".riffle-"

char *rf_unfinished_path(const char *folder, const char *prefix);
gboolean rf_is_unfinished(const char *name, const char *prefix);
/* Makes and locks a file, or with S_IFDIR in `mode` a folder, and sets `*path`. Returns -1 and sets errno on
 * failure. */
int rf_unfinished_new(const char *folder, const char *prefix, mode_t mode, char **path);

/* Removes those in `folder` that nobody holds, but for other users' folders. */
void rf_remove_abandoned(const char *folder, const char *prefix);
/* Removes a file, or a folder and all in it. Follows no link, and stays on one file system. */
void rf_remove_whole(const char *path);
