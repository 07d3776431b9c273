#pragma once

#include <gio/gio.h>

/* The bytes of a file or a pipe, in order, decompressed if they start as gzip or zstd do. A file is read
 * from its start up to `size`; a pipe has a `size` of G_MAXUINT64. `fd` and `name` must outlive the stream.
 */
GInputStream *rf_unpacker_new(int fd, guint64 size, const char *name);

/* How much of a file it has taken so far. */
guint64 rf_unpacker_offset(GInputStream *unpacker);

/* Whether the first bytes of a file are those of gzip or zstd. No UTF-8 text of a table starts so. */
gboolean rf_is_compressed(const char *bytes, gsize length);
