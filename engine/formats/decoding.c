#include "formats/decoding.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/unpacker.h"

#include <pthread.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 64 << 10,
    USUALLY_KEPT = 12 << 20, /* what detection looks at, which is read more than once */
    NEAR_THE_START = 1 << 20,
};

struct RfDecoding {
    RfStoredBytes stored;
    int copy_fd; /* of a pipe; else -1 */

    GInputStream *unpacker; /* these two belong to the thread that set `busy` */
    GInputStream *stream;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    gboolean busy;
    GPtrArray *pages; /* the bytes from `first`, a whole number of pages, up to `end` */
    guint64 first, end;
    guint64 kept;    /* how far behind a read the pages stay */
    guint64 length;  /* G_MAXUINT64 until the end has been met */
    guint64 taken;   /* of the stored bytes */
    GError *failure; /* of the page at `end` */
};

static gboolean open_streams(RfDecoding *self, GError **error)
{
    g_clear_object(&self->stream);
    g_clear_object(&self->unpacker);
    const RfStoredBytes *stored = &self->stored;
    self->unpacker = rf_unpacker_new(stored->fd, stored->size, stored->name);
    if (!stored->encoding) {
        self->stream = g_object_ref(self->unpacker);
        return TRUE;
    }
    g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", stored->encoding, NULL);
    if (!converter)
        return rf_fail(error, RF_ERROR_ENCODING,
                       "The encoding “%s” is not known; try UTF-8, windows-1252 or UTF-16", stored->encoding);
    self->stream = g_converter_input_stream_new(self->unpacker, G_CONVERTER(converter));
    return TRUE;
}

RfDecoding *rf_decoding_new(const RfStoredBytes *stored, GError **error)
{
    RfDecoding *self = g_new(RfDecoding, 1);
    *self = (RfDecoding){*stored, -1, .pages = g_ptr_array_new_with_free_func(g_free), .kept = USUALLY_KEPT,
                         .length = G_MAXUINT64};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    if (open_streams(self, error) &&
        (stored->size != G_MAXUINT64 || (self->copy_fd = rf_temporary_file(stored->temp_dir, error)) >= 0))
        return self;
    rf_decoding_free(self);
    return NULL;
}

void rf_decoding_free(RfDecoding *self)
{
    g_clear_object(&self->stream);
    g_clear_object(&self->unpacker);
    g_clear_error(&self->failure);
    g_ptr_array_unref(self->pages);
    if (self->copy_fd >= 0)
        close(self->copy_fd);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    g_free(self);
}

/* Fewer bytes than a page only at the end. */
static gsize decode_page(RfDecoding *self, char *page, guint64 offset, GError **error)
{
    gsize count = 0;
    g_input_stream_read_all(self->stream, page, PAGE_BYTES, &count, self->stored.cancellable, error);
    if (g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA) ||
        g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
        g_clear_error(error);
        g_object_unref(self->stream);
        self->stream = g_memory_input_stream_new();
        page[count++] = (char)0xff;
    }
    if (!*error && self->copy_fd >= 0 && !rf_write_at(self->copy_fd, page, count, offset))
        rf_fail_errno(error, "write a temporary copy of", self->stored.name);
    return count;
}

static void drop_before_locked(RfDecoding *self, guint64 offset)
{
    guint64 count = offset > self->first ? (MIN(offset, self->end) - self->first) / PAGE_BYTES : 0;
    g_ptr_array_remove_range(self->pages, 0, (guint)count);
    self->first += count * PAGE_BYTES;
}

/* Unlocks meanwhile. */
static void add_page_locked(RfDecoding *self)
{
    guint64 offset = self->end;
    self->busy = TRUE;
    pthread_mutex_unlock(&self->lock);
    GError *error = NULL;
    g_autofree char *page = g_malloc(PAGE_BYTES);
    gsize count = decode_page(self, page, offset, &error);
    pthread_mutex_lock(&self->lock);
    self->busy = FALSE;
    self->taken = MAX(self->taken, rf_unpacker_offset(self->unpacker));
    self->failure = error;
    if (!error) {
        g_ptr_array_add(self->pages, g_steal_pointer(&page));
        self->end += count;
        if (count < PAGE_BYTES)
            self->length = self->end;
    }
    pthread_cond_broadcast(&self->changed);
}

/* A reader that fell behind the others would do so again, so more is kept for it. */
static void start_over_locked(RfDecoding *self, guint64 offset)
{
    if (offset > NEAR_THE_START && self->first - offset < 4 * self->kept)
        self->kept *= 2;
    g_ptr_array_set_size(self->pages, 0);
    self->first = self->end = 0;
    g_clear_error(&self->failure);
    open_streams(self, &self->failure);
}

/* Gives some of the bytes at `offset`; `from` is where the whole read started. */
static gssize read_some_locked(RfDecoding *self, guint64 from, guint64 offset, char *bytes, gsize length,
                               GError **error)
{
    while (offset < self->length) {
        if (offset >= self->first && offset < self->end) {
            gsize count = MIN(MIN(length, self->end - offset), PAGE_BYTES - offset % PAGE_BYTES);
            const char *page = self->pages->pdata[(offset - self->first) / PAGE_BYTES];
            memcpy(bytes, page + offset % PAGE_BYTES, count);
            return (gssize)count;
        }
        if (offset < self->first && self->copy_fd >= 0) {
            gssize count = rf_read_at(self->copy_fd, bytes, MIN(length, self->first - offset), offset);
            if (count < 0)
                rf_fail_errno(error, "read the temporary copy of", self->stored.name);
            return count;
        }
        if (self->busy) {
            pthread_cond_wait(&self->changed, &self->lock);
        } else if (offset < self->first) {
            start_over_locked(self, offset);
        } else if (self->failure) {
            g_propagate_error(error, g_error_copy(self->failure));
            return -1;
        } else {
            drop_before_locked(self, from - MIN(from, self->kept));
            add_page_locked(self);
        }
    }
    return 0;
}

gssize rf_decoding_read(RfDecoding *self, guint64 offset, char *bytes, gsize length, GError **error)
{
    gsize done = 0;
    for (gssize count = 1; count && done < length; done += (gsize)count) {
        pthread_mutex_lock(&self->lock);
        count = read_some_locked(self, offset, offset + done, bytes + done, length - done, error);
        pthread_mutex_unlock(&self->lock);
        if (count < 0)
            return -1;
    }
    return (gssize)done;
}

void rf_decoding_release(RfDecoding *self, guint64 offset)
{
    pthread_mutex_lock(&self->lock);
    drop_before_locked(self, offset);
    pthread_mutex_unlock(&self->lock);
}

static guint64 get(RfDecoding *self, const guint64 *member)
{
    pthread_mutex_lock(&self->lock);
    guint64 value = *member;
    pthread_mutex_unlock(&self->lock);
    return value;
}

guint64 rf_decoding_length(RfDecoding *self)
{
    return get(self, &self->length);
}

guint64 rf_decoding_taken(RfDecoding *self)
{
    return get(self, &self->taken);
}
