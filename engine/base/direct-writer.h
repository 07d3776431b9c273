#pragma once

#include <glib.h>

/* Appends to a file from a thread of its own and past the page cache. For a file that is synced anyway, that
 * keeps the disk busy, and spares the workers the cache's page faults. One thread at a time calls it. */
typedef struct RfDirectWriter RfDirectWriter;

/* The file's position must be a multiple of this. */
#define RF_DIRECT_BLOCK ((gsize)2 << 20)

/* NULL if the file system cannot, or if so many are at work that their buffers would add up. If it
 * `flushes`, it has the disk empty its own cache in spare time, which shortens the last sync. */
RfDirectWriter *rf_direct_writer_new(int fd, gboolean flushes);
/* These two set errno when they fail, which may be for earlier bytes. */
gboolean rf_direct_writer_add(RfDirectWriter *writer, const char *bytes, gsize length);
/* Writes the rest, frees the writer, and leaves the descriptor as it was found. */
gboolean rf_direct_writer_end(RfDirectWriter *writer);
