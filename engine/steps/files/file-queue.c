/* Lays the files' chunks end to end, so that workers read several small files at once and only those files
 * are open. */
#include "steps/files/file-source-private.h"

#include <pthread.h>

enum {
    USUAL_COMPRESSION = 5
};

struct RfFileQueue {
    GPtrArray *files;     /* those to read */
    pthread_mutex_t lock; /* guards the rest, and the files' counts of chunks */
    guint current;        /* the last file with a `first_chunk` */
};

RfFileQueue *rf_file_queue_new(RfFileSource *source)
{
    RfFileQueue *self = g_new0(RfFileQueue, 1);
    self->files = g_ptr_array_new();
    pthread_mutex_init(&self->lock, NULL);
    guint64 most = source->environment->source_bytes;
    guint64 used = 0;
    const char *last_path = NULL;
    for (guint i = 0; i < source->files->len; i++) {
        RfSourceFile *file = source->files->pdata[i];
        if (file->place->left_out || !file->n_chunks)
            continue;
        if (most && used >= most) {
            source->op.partial = TRUE;
            break;
        }
        file->limit = most ? most - used : G_MAXUINT64;
        guint64 length = file->input ? rf_input_length(file->input) : file->size;
        used += length == RF_UNKNOWN_LENGTH ? MAX(file->size * USUAL_COMPRESSION, most / 4) : length;
        file->place->counts = file->path && g_strcmp0(file->path, last_path) != 0;
        last_path = file->path;
        g_ptr_array_add(self->files, file);
    }
    return self;
}

void rf_file_queue_free(RfFileQueue *self)
{
    g_ptr_array_unref(self->files);
    pthread_mutex_destroy(&self->lock);
    g_free(self);
}

/* NULL past the last file. Workers may come here in another order than that of their chunks. */
static RfSourceFile *claim_locked(RfFileQueue *self, guint64 chunk)
{
    RfSourceFile **files = (RfSourceFile **)self->files->pdata;
    if (!self->files->len)
        return NULL;
    guint index = self->current;
    while (chunk < files[index]->place->first_chunk)
        index--;
    while (chunk - files[index]->place->first_chunk >= files[index]->n_chunks) {
        if (index + 1 == self->files->len)
            return NULL;
        files[index + 1]->place->first_chunk = files[index]->place->first_chunk + files[index]->n_chunks;
        self->current = ++index;
    }
    struct RfFilePlace *place = files[index]->place;
    place->claimed = MAX(place->claimed, chunk - place->first_chunk + 1);
    return files[index];
}

static gboolean open_once(RfSourceFile *file, GError **error)
{
    struct RfFilePlace *place = file->place;
    const RfFileFormat *format = file->source->format;
    g_mutex_lock(&place->opening);
    if (!place->opened) {
        place->opened = TRUE;
        file->source->op.files_read += place->counts;
        rf_file_columns_need(file);
        if ((!file->input || rf_input_resume(file->input, &place->failure)) && format->open)
            format->open(file, &place->failure);
    }
    g_mutex_unlock(&place->opening);
    if (place->failure)
        g_propagate_error(error, g_error_copy(place->failure));
    return !place->failure;
}

/* A file that ends before the chunks that it was thought to have keeps only those that workers have taken.
 * Returns whether this was the last of them to finish. */
static gboolean finish_locked(RfFileQueue *self, RfSourceFile *file, gboolean ended)
{
    if (ended && file == self->files->pdata[self->current])
        file->n_chunks = file->place->claimed;
    return ++file->place->finished == file->n_chunks;
}

RfProduce rf_file_queue_produce(RfOperator *op, RfTask *task, GError **error)
{
    RfFileSource *source = (RfFileSource *)op;
    RfFileQueue *self = source->queue;
    pthread_mutex_lock(&self->lock);
    RfSourceFile *file = claim_locked(self, rf_task_chunk(task));
    pthread_mutex_unlock(&self->lock);
    if (!file)
        return RF_PRODUCE_DONE;
    if (!open_once(file, error))
        return RF_PRODUCE_FAILED;
    RfProduce read = source->format->read(file, task, rf_task_chunk(task) - file->place->first_chunk, error);
    if (read == RF_PRODUCE_FAILED)
        return read;

    pthread_mutex_lock(&self->lock);
    gboolean last = finish_locked(self, file, read == RF_PRODUCE_DONE);
    pthread_mutex_unlock(&self->lock);
    if (last && source->format->close)
        source->format->close(file);
    if (last && file->input)
        rf_input_suspend(file->input);
    return RF_PRODUCE_MORE;
}
