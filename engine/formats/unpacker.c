#include "formats/unpacker.h"

#include "base/error.h"
#include "base/file.h"

#include <gio/gunixinputstream.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

enum {
    READ_AT_ONCE = 64 << 10,
    MAGIC_LENGTH = 4,
    LARGEST_WINDOW_LOG = 31, /* what zstd --long=31 writes */
};

#define RF_TYPE_UNPACKER (rf_unpacker_get_type())
G_DECLARE_FINAL_TYPE(RfUnpacker, rf_unpacker, RF, UNPACKER, GInputStream)

struct _RfUnpacker {
    GInputStream parent;
    int fd;
    GInputStream *pipe; /* NULL for a file */
    guint64 offset, size;
    const char *name;

    char *packed;
    gsize position, length; /* in `packed` */
    gboolean started;
    gboolean inside; /* a member or a frame has begun and not ended */
    struct inflate_state *gzip;
    ZSTD_DStream *zstd;
};

G_DEFINE_FINAL_TYPE(RfUnpacker, rf_unpacker, G_TYPE_INPUT_STREAM)

static gboolean is_gzip(const char *bytes, gsize length)
{
    return length >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

/* The second is the skippable frame that pzstd starts with. */
static gboolean is_zstd(const char *bytes, gsize length)
{
    return length >= MAGIC_LENGTH && (memcmp(bytes, "\x28\xb5\x2f\xfd", MAGIC_LENGTH) == 0 ||
                                      memcmp(bytes, "\x50\x2a\x4d\x18", MAGIC_LENGTH) == 0);
}

gboolean rf_is_compressed(const char *bytes, gsize length)
{
    return is_gzip(bytes, length) || is_zstd(bytes, length);
}

/* Replaces the packed bytes, which are used up, with the next; there are none at the end. */
static gboolean refill(RfUnpacker *self, GCancellable *cancellable, GError **error)
{
    self->position = self->length = 0;
    if (self->pipe)
        return g_input_stream_read_all(self->pipe, self->packed, READ_AT_ONCE, &self->length, cancellable,
                                       error);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return FALSE;
    gssize count =
        rf_read_at(self->fd, self->packed, MIN(READ_AT_ONCE, self->size - self->offset), self->offset);
    if (count < 0)
        return rf_fail_errno(error, "read", self->name);
    self->length = (gsize)count;
    self->offset += self->length;
    return TRUE;
}

static void choose_decoder(RfUnpacker *self)
{
    self->started = TRUE;
    if (is_gzip(self->packed, self->length)) {
        self->gzip = g_new0(struct inflate_state, 1);
    } else if (is_zstd(self->packed, self->length)) {
        self->zstd = ZSTD_createDStream();
        ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax, LARGEST_WINDOW_LOG);
    }
}

static gssize fail_damaged(const RfUnpacker *self, const char *why, GError **error)
{
    rf_fail(error, RF_ERROR_DATA, "%s cannot be decompressed: %s", self->name, why);
    return -1;
}

/* ISA-L 2.30 misreads a gzip header that comes in two pieces, so a member starts with a full buffer. */
static gboolean top_up(RfUnpacker *self, GCancellable *cancellable, GError **error)
{
    gsize left = self->length - self->position;
    if (left >= READ_AT_ONCE / 2)
        return TRUE;
    g_autofree char *rest = g_memdup2(self->packed + self->position, left);
    if (!refill(self, cancellable, error))
        return FALSE;
    memmove(self->packed + left, self->packed, self->length);
    memcpy(self->packed, rest, left);
    self->length += left;
    return TRUE;
}

static gssize inflate_some(RfUnpacker *self, char *bytes, gsize length, GCancellable *cancellable,
                           GError **error)
{
    struct inflate_state *state = self->gzip;
    if (!self->inside) {
        /* Tapes and some tools pad a file with zeros. */
        while (self->position < self->length && !self->packed[self->position])
            self->position++;
        if (self->position == self->length)
            return 0;
        if (!top_up(self, cancellable, error))
            return -1;
        isal_inflate_init(state);
        state->crc_flag = ISAL_GZIP;
    }
    state->next_in = (guint8 *)self->packed + self->position;
    state->avail_in = (guint32)(self->length - self->position);
    state->next_out = (guint8 *)bytes;
    state->avail_out = (guint32)MIN(length, G_MAXINT32);
    if (isal_inflate(state) != ISAL_DECOMP_OK)
        return fail_damaged(self, "its gzip data is damaged", error);
    self->position = self->length - state->avail_in;
    self->inside = state->block_state != ISAL_BLOCK_FINISH;
    return (char *)state->next_out - bytes;
}

static gssize decompress_some(RfUnpacker *self, char *bytes, gsize length, GError **error)
{
    ZSTD_inBuffer from = {self->packed, self->length, self->position};
    ZSTD_outBuffer to = {bytes, length, 0};
    gsize result = ZSTD_decompressStream(self->zstd, &to, &from);
    if (ZSTD_isError(result))
        return fail_damaged(self, "its zstd data is damaged", error);
    self->position = from.pos;
    self->inside = result != 0;
    return (gssize)to.pos;
}

static gssize copy_some(RfUnpacker *self, char *bytes, gsize length)
{
    gsize count = MIN(length, self->length - self->position);
    memcpy(bytes, self->packed + self->position, count);
    self->position += count;
    return (gssize)count;
}

static gssize read_some(GInputStream *stream, void *bytes, gsize length, GCancellable *cancellable,
                        GError **error)
{
    RfUnpacker *self = RF_UNPACKER(stream);
    for (;;) {
        if (self->position == self->length && !refill(self, cancellable, error))
            return -1;
        if (!self->started)
            choose_decoder(self);
        gboolean ended = !self->length;
        if (ended && !self->inside)
            return 0;
        gssize count = self->gzip   ? inflate_some(self, bytes, length, cancellable, error)
                       : self->zstd ? decompress_some(self, bytes, length, error)
                                    : copy_some(self, bytes, length);
        if (count)
            return count;
        if (ended && self->inside)
            return fail_damaged(self, "it is cut off", error);
    }
}

static void finalize(GObject *object)
{
    RfUnpacker *self = RF_UNPACKER(object);
    g_clear_object(&self->pipe);
    g_free(self->packed);
    g_free(self->gzip);
    ZSTD_freeDStream(self->zstd);
    G_OBJECT_CLASS(rf_unpacker_parent_class)->finalize(object);
}

static void rf_unpacker_class_init(RfUnpackerClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    G_INPUT_STREAM_CLASS(class)->read_fn = read_some;
}

static void rf_unpacker_init(RfUnpacker *self)
{
    self->packed = g_malloc((gsize)2 * READ_AT_ONCE);
}

GInputStream *rf_unpacker_new(int fd, guint64 size, const char *name)
{
    RfUnpacker *self = g_object_new(RF_TYPE_UNPACKER, NULL);
    self->fd = fd;
    self->size = size;
    self->name = name;
    self->pipe = size == G_MAXUINT64 ? g_unix_input_stream_new(fd, FALSE) : NULL;
    return G_INPUT_STREAM(self);
}

guint64 rf_unpacker_offset(GInputStream *stream)
{
    return RF_UNPACKER(stream)->offset;
}
