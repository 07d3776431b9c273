#pragma once

#include <gio/gio.h>

/* A hash of a file's first `length` bytes, as text. It is made from the hashes of blocks, which several
 * threads work out at once. `*blocks` (NULL at first) keeps those, so that asking again for a greater length
 * reads only what follows. `name` is for messages, and `cancellable` may be NULL. */
char *rf_digest_file(int fd, const char *name, guint64 length, GArray **blocks, GCancellable *cancellable,
                     GError **error);
