#include "base/direct-writer.h"

#include "base/allocate.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    N_BLOCKS = 6,
    MOST_WRITERS = 2,
    BLOCKS_A_FLUSH = 4,
};

struct RfDirectWriter {
    int fd;
    gboolean flushes;
    char *blocks; /* a ring */
    GThread *thread;
    gsize filled; /* of the block after those handed over */

    GMutex lock;
    GCond changed;
    guint64 n_handed_over, n_written;
    gboolean ended;
    int failure;
};

static atomic_int n_writers;

static gboolean set_direct(int fd, gboolean direct)
{
    int flags = fcntl(fd, F_GETFL);
    return flags >= 0 && fcntl(fd, F_SETFL, direct ? flags | O_DIRECT : flags & ~O_DIRECT) == 0;
}

static char *block_at(const RfDirectWriter *self, guint64 number)
{
    return self->blocks + number % N_BLOCKS * RF_DIRECT_BLOCK;
}

/* Both return an errno, or 0. */
static int write_next(const RfDirectWriter *self, gsize n_blocks)
{
    const char *bytes = block_at(self, self->n_written);
    gsize length = n_blocks * RF_DIRECT_BLOCK;
    gsize done = rf_write_all(self->fd, bytes, length);
    /* A short write, as on a disk that is filling up, leaves a position that only the cache can serve. */
    if (done < length && errno == EINVAL && set_direct(self->fd, FALSE))
        done += rf_write_all(self->fd, bytes + done, length - done);
    return done < length ? errno : 0;
}

static int flush(const RfDirectWriter *self)
{
    return fdatasync(self->fd) == 0 ? 0 : errno;
}

static gpointer write_blocks(gpointer writer)
{
    RfDirectWriter *self = writer;
    guint64 n_flushed = 0;
    g_mutex_lock(&self->lock);
    while (!self->failure && (self->n_written < self->n_handed_over || !self->ended)) {
        gsize count = MIN(self->n_handed_over - self->n_written, N_BLOCKS - self->n_written % N_BLOCKS);
        count = MIN(count, N_BLOCKS / 2);
        if (!count && (!self->flushes || self->n_written - n_flushed < BLOCKS_A_FLUSH)) {
            g_cond_wait(&self->changed, &self->lock);
            continue;
        }
        n_flushed = count ? n_flushed : self->n_written;
        g_mutex_unlock(&self->lock);
        int failure = count ? write_next(self, count) : flush(self);
        g_mutex_lock(&self->lock);
        self->failure = failure;
        self->n_written += count;
        g_cond_broadcast(&self->changed);
    }
    g_mutex_unlock(&self->lock);
    return NULL;
}

RfDirectWriter *rf_direct_writer_new(int fd, gboolean flushes)
{
    if (++n_writers > MOST_WRITERS || !set_direct(fd, TRUE)) {
        n_writers--;
        return NULL;
    }
    RfDirectWriter *self = g_new0(RfDirectWriter, 1);
    self->fd = fd;
    self->flushes = flushes;
    self->blocks = rf_allocate_large(N_BLOCKS * RF_DIRECT_BLOCK);
    g_mutex_init(&self->lock);
    g_cond_init(&self->changed);
    self->thread = g_thread_new("riffle-writer", write_blocks, self);
    return self;
}

/* Returns the failure so far. */
static int hand_over(RfDirectWriter *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->n_handed_over++;
    self->filled = 0;
    g_cond_broadcast(&self->changed);
    while (!self->failure && self->n_handed_over - self->n_written == N_BLOCKS)
        g_cond_wait(&self->changed, &self->lock);
    return self->failure;
}

gboolean rf_direct_writer_add(RfDirectWriter *self, const char *bytes, gsize length)
{
    for (gsize done = 0; done < length;) {
        gsize count = MIN(length - done, RF_DIRECT_BLOCK - self->filled);
        memcpy(block_at(self, self->n_handed_over) + self->filled, bytes + done, count);
        self->filled += count;
        done += count;
        int failure = self->filled == RF_DIRECT_BLOCK ? hand_over(self) : 0;
        if (failure) {
            errno = failure;
            return FALSE;
        }
    }
    return TRUE;
}

gboolean rf_direct_writer_end(RfDirectWriter *self)
{
    g_mutex_lock(&self->lock);
    self->ended = TRUE;
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->lock);
    g_thread_join(self->thread);

    int failure = self->failure;
    if (!set_direct(self->fd, FALSE) ||
        (!failure &&
         rf_write_all(self->fd, block_at(self, self->n_handed_over), self->filled) < self->filled))
        failure = errno;
    rf_free_large(self->blocks, N_BLOCKS * RF_DIRECT_BLOCK);
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->changed);
    g_free(self);
    n_writers--;
    errno = failure;
    return !failure;
}
