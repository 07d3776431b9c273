#include "base/budget.h"

#include "base/allocate.h"
#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

/* Pages are appended to one log, which is cut into segments. A segment is in memory, or in the file at its
 * own address, or gone once all its pages are freed. Pages are copied in and out, so nothing outside this
 * file ever holds a segment in memory. */
typedef struct {
    GList link; /* in `resident`, while `queued` */
    guint64 address;
    char *memory;
    gsize live;  /* bytes that are in pages, or still to be handed out */
    guint users; /* threads that are copying to or from `memory` without the lock */
    gboolean queued;
    gboolean in_file;
} Segment;

struct RfBudget {
    RfShared shared;
    gsize limit;
    gsize segment_size;
    char *temp_dir;

    pthread_mutex_t lock; /* guards the rest */
    gsize reserved;
    guint64 end;
    GPtrArray *segments;
    GQueue resident; /* oldest first */
    int fd;
};

static void clear_budget(gpointer data)
{
    RfBudget *self = data;
    for (guint i = 0; i < self->segments->len; i++)
        rf_free_large(((Segment *)self->segments->pdata[i])->memory, self->segment_size);
    g_ptr_array_unref(self->segments);
    if (self->fd >= 0)
        close(self->fd);
    pthread_mutex_destroy(&self->lock);
    g_free(self->temp_dir);
}

RfBudget *rf_budget_new(gsize limit, const char *temp_dir)
{
    RfBudget *self = rf_shared_new(sizeof *self, clear_budget);
    self->limit = limit;
    self->segment_size = (gsize)1 << CLAMP((int)g_bit_storage(limit / 32), 8, 21);
    self->temp_dir = g_strdup(temp_dir);
    self->segments = g_ptr_array_new_with_free_func(g_free);
    self->fd = -1;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

gsize rf_budget_limit(const RfBudget *budget)
{
    return budget->limit;
}

static void clear_account(gpointer data)
{
    rf_unref(((RfAccount *)data)->budget);
}

RfAccount *rf_account_new(RfBudget *budget)
{
    RfAccount *account = rf_shared_new(sizeof *account, clear_account);
    account->budget = rf_ref(budget);
    return account;
}

static gboolean fail_file(RfBudget *self, const char *verb, GError **error)
{
    return rf_fail_errno(error, verb, self->temp_dir ? self->temp_dir : "the system's folder (see temp_dir)");
}

static void dequeue_locked(RfBudget *self, Segment *segment)
{
    if (segment->queued)
        g_queue_unlink(&self->resident, &segment->link);
    segment->queued = FALSE;
}

/* Gives back whatever of the segment is of no more use, and unlocks. */
static void settle_and_unlock(RfBudget *self, Segment *segment)
{
    char *memory = NULL;
    gboolean hole = !segment->users && !segment->live && segment->in_file;
    if (!segment->users && (segment->in_file || !segment->live)) {
        dequeue_locked(self, segment);
        memory = g_steal_pointer(&segment->memory);
    }
    pthread_mutex_unlock(&self->lock);
    rf_free_large(memory, self->segment_size);
    if (hole)
        fallocate(self->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)segment->address,
                  (off_t)self->segment_size);
}

static Segment *next_to_spill_locked(RfBudget *self)
{
    if (self->reserved + self->resident.length * self->segment_size <= self->limit)
        return NULL;
    for (GList *link = self->resident.head; link; link = link->next) {
        Segment *segment = link->data;
        if (!segment->users && segment->address + self->segment_size <= self->end)
            return segment;
    }
    return NULL;
}

static gboolean make_room(RfBudget *self, GError **error)
{
    for (gboolean written = TRUE; written;) {
        pthread_mutex_lock(&self->lock);
        Segment *segment = next_to_spill_locked(self);
        if (!segment || (self->fd < 0 && (self->fd = rf_temporary_file(self->temp_dir, error)) < 0)) {
            pthread_mutex_unlock(&self->lock);
            return !segment;
        }
        dequeue_locked(self, segment);
        segment->users++;
        pthread_mutex_unlock(&self->lock);

        written = rf_write_at(self->fd, segment->memory, self->segment_size, segment->address) ||
                  fail_file(self, "write a temporary file in", error);

        pthread_mutex_lock(&self->lock);
        segment->users--;
        segment->in_file = written;
        settle_and_unlock(self, segment);
    }
    return FALSE;
}

static gboolean reserve(RfBudget *self, gsize *held, gsize bytes, gboolean insist)
{
    gboolean grows = bytes > *held;
    pthread_mutex_lock(&self->lock);
    gsize reserved = self->reserved - *held + bytes;
    gboolean granted = insist || !grows || reserved <= self->limit / 4 * 3;
    if (granted) {
        self->reserved = reserved;
        *held = bytes;
    }
    pthread_mutex_unlock(&self->lock);
    /* A file that cannot be written is reported with the next page. */
    if (granted && grows)
        make_room(self, NULL);
    return granted;
}

gboolean rf_account_reserve(RfAccount *account, gsize *held, gsize bytes)
{
    return reserve(account->budget, held, bytes, FALSE);
}

void rf_account_insist(RfAccount *account, gsize *held, gsize bytes)
{
    reserve(account->budget, held, bytes, TRUE);
}

/* The part of a page that lies in one segment. */
typedef struct {
    Segment *segment;
    gsize offset;
    gsize length;
} Piece;

static Piece piece_locked(RfBudget *self, RfPage page, gsize done)
{
    guint64 address = page.address + done;
    gsize offset = address % self->segment_size;
    return (Piece){self->segments->pdata[address / self->segment_size], offset,
                   MIN(page.length - done, self->segment_size - offset)};
}

gboolean rf_account_write_page(RfAccount *account, const char *bytes, gsize length, RfPage *page,
                               GError **error)
{
    RfBudget *self = account->budget;
    pthread_mutex_lock(&self->lock);
    *page = (RfPage){self->end, length};
    self->end += length;
    while ((guint64)self->segments->len * self->segment_size < self->end) {
        Segment *segment = g_new(Segment, 1);
        *segment = (Segment){.link.data = segment,
                             .address = (guint64)self->segments->len * self->segment_size,
                             .memory = rf_allocate_large(self->segment_size),
                             .live = self->segment_size,
                             .queued = TRUE};
        g_ptr_array_add(self->segments, segment);
        g_queue_push_tail_link(&self->resident, &segment->link);
    }
    for (gsize done = 0; done < length; done += piece_locked(self, *page, done).length)
        piece_locked(self, *page, done).segment->users++;
    for (gsize done = 0; done < length;) {
        Piece piece = piece_locked(self, *page, done);
        pthread_mutex_unlock(&self->lock);
        memcpy(piece.segment->memory + piece.offset, bytes + done, piece.length);
        pthread_mutex_lock(&self->lock);
        piece.segment->users--;
        done += piece.length;
    }
    pthread_mutex_unlock(&self->lock);
    return make_room(self, error);
}

gboolean rf_account_read_page(RfAccount *account, RfPage page, char *bytes, GError **error)
{
    RfBudget *self = account->budget;
    for (gsize done = 0; done < page.length;) {
        pthread_mutex_lock(&self->lock);
        Piece piece = piece_locked(self, page, done);
        const char *memory = piece.segment->memory;
        piece.segment->users += memory != NULL;
        pthread_mutex_unlock(&self->lock);
        if (memory) {
            memcpy(bytes + done, memory + piece.offset, piece.length);
            pthread_mutex_lock(&self->lock);
            piece.segment->users--;
            settle_and_unlock(self, piece.segment);
        } else {
            errno = EIO;
            if (rf_read_at(self->fd, bytes + done, piece.length, page.address + done) != (gssize)piece.length)
                return fail_file(self, "read a temporary file in", error);
            account->spilled_bytes += piece.length;
        }
        done += piece.length;
    }
    return TRUE;
}

void rf_account_free_page(RfAccount *account, RfPage page)
{
    RfBudget *self = account->budget;
    for (gsize done = 0; done < page.length;) {
        pthread_mutex_lock(&self->lock);
        Piece piece = piece_locked(self, page, done);
        piece.segment->live -= piece.length;
        settle_and_unlock(self, piece.segment);
        done += piece.length;
    }
}
