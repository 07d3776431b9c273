#pragma once

#include <gio/gio.h>

/* Reading at any offset, from any thread, in bytes that can only be made in order: decompressed, converted
 * from another encoding, or piped. One thread decodes while the others work on what is there.
 *
 * Of a file, only the last few megabytes are kept, and going back further decodes it again from its start. A
 * pipe is copied to a temporary file. */
typedef struct RfDecoding RfDecoding;

typedef struct {
    int fd;
    guint64 size;         /* G_MAXUINT64 for a pipe */
    const char *name;     /* the strings must outlive the decoding */
    const char *encoding; /* NULL for UTF-8 */
    const char *temp_dir;
    GCancellable *cancellable;
} RfStoredBytes;

RfDecoding *rf_decoding_new(const RfStoredBytes *stored, GError **error);
void rf_decoding_free(RfDecoding *decoding);

/* These are as for an RfInput. */
gssize rf_decoding_read(RfDecoding *decoding, guint64 offset, char *bytes, gsize length, GError **error);
void rf_decoding_release(RfDecoding *decoding, guint64 offset);
guint64 rf_decoding_length(RfDecoding *decoding);
guint64 rf_decoding_taken(RfDecoding *decoding);
