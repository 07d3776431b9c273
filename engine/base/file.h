#pragma once

#include <glib.h>

/* Whole reads and writes at an offset. Reading gives fewer bytes only at the end; both set errno. */
gssize rf_read_at(int fd, char *bytes, gsize length, guint64 offset);
gboolean rf_write_at(int fd, const char *bytes, gsize length, guint64 offset);

/* `folder`, or if that is NULL the system's for temporary files. */
const char *rf_temporary_folder(const char *folder);
/* A file with no name in `folder` (NULL for the system's), so that not even a kill leaves it behind. */
int rf_temporary_file(const char *folder, GError **error);

/* Holds a lock on a file or a folder until it is cleaned up. Starts as -1, for none. */
typedef int RfLock;
void rf_unlock(RfLock lock);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(RfLock, rf_unlock, -1)
/* Waits for other processes' locks. Where the file system has none, it goes on without. */
RfLock rf_lock_folder(const char *folder);

/* Text that two paths share exactly when they lead to one file, by any spelling or link, existing or not. */
char *rf_file_identity(const char *path);

/* Text that changes whenever the file does, even with its size and modification time kept. */
char *rf_file_version(const char *path);

/* Where the links in `path` lead, as an absolute path; its end need not exist. */
char *rf_file_resolve(const char *path);

/* Opens a named pipe to write, once it has a reader. It and the next give up as base/cancel.h says, with
 * ECANCELED. */
int rf_open_pipe(const char *path);
/* Returns how many bytes were written, and sets errno if that is not all. */
gsize rf_write_all(int fd, const char *bytes, gsize length);
