#include "base/digest.h"

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"

#include <xxhash.h>

enum {
    BLOCK = 256 << 10 /* it is still in the processor's cache when it is hashed */
};

typedef struct {
    int fd;
    const char *name;
    guint64 length;
    GArray *blocks;
    gsize known;
    GCancellable *cancellable;
} Hashing;

static gboolean hash_block(gpointer data, gsize index, GError **error)
{
    const Hashing *self = data;
    guint64 offset = (guint64)(self->known + index) * BLOCK;
    gsize length = MIN(BLOCK, self->length - offset);
    g_autofree char *bytes = g_malloc(length);
    gssize count = rf_read_at(self->fd, bytes, length, offset);
    if (count < 0)
        return rf_fail_errno(error, "read", self->name);
    g_array_index(self->blocks, XXH128_hash_t, self->known + index) = XXH3_128bits(bytes, (gsize)count);
    return !g_cancellable_set_error_if_cancelled(self->cancellable, error);
}

char *rf_digest_file(int fd, const char *name, guint64 length, GArray **blocks, GCancellable *cancellable,
                     GError **error)
{
    if (!*blocks)
        *blocks = g_array_new(FALSE, FALSE, sizeof(XXH128_hash_t));
    /* The last of the known blocks may have been short. */
    Hashing hashing = {fd, name, length, *blocks, MAX((*blocks)->len, 1) - 1, cancellable};
    gsize count = (length + BLOCK - 1) / BLOCK;
    g_assert(count >= hashing.known);
    g_array_set_size(*blocks, (guint)count);
    if (!rf_parallel_for(count - hashing.known, hash_block, &hashing, error))
        return NULL;
    XXH128_hash_t hash = XXH3_128bits((*blocks)->data, count * sizeof hash);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", (guint64)hash.high64,
                           (guint64)hash.low64);
}
