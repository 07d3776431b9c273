#include "base/parallel.h"

#include <pthread.h>

enum {
    MOST_THREADS = 4
};

static _Thread_local guint workers;

guint rf_thread_set_workers(guint count)
{
    guint before = workers;
    workers = count;
    return before;
}

typedef struct {
    RfParallelWork work;
    gpointer data;
    gsize count;
    guint workers; /* for the loops inside each of its calls */
    _Atomic gsize next;
} Loop;

typedef struct {
    Loop *loop;
    pthread_t thread;
    gsize index;
    GError *error;
} Share;

static void *take_turns(void *data)
{
    Share *share = data;
    Loop *loop = share->loop;
    guint outer = rf_thread_set_workers(loop->workers);
    while ((share->index = loop->next++) < loop->count) {
        if (!loop->work(loop->data, share->index, &share->error)) {
            loop->next = loop->count;
            break;
        }
    }
    rf_thread_set_workers(outer);
    return NULL;
}

gboolean rf_parallel_for(gsize count, RfParallelWork work, gpointer data, GError **error)
{
    guint allowed = workers ? workers : g_get_num_processors();
    gsize wanted = CLAMP(MIN(count, allowed), 1, MOST_THREADS);
    Loop loop = {work, data, count, allowed / (guint)wanted};
    Share shares[MOST_THREADS];
    for (gsize i = 0; i < MOST_THREADS; i++)
        shares[i] = (Share){&loop};
    gsize started = 1;
    while (started < wanted &&
           pthread_create(&shares[started].thread, NULL, take_turns, &shares[started]) == 0)
        started++;
    take_turns(&shares[0]);

    Share *first = NULL;
    for (gsize i = 0; i < started; i++) {
        if (i)
            pthread_join(shares[i].thread, NULL);
        if (shares[i].error && (!first || shares[i].index < first->index))
            first = &shares[i];
    }
    if (first)
        g_propagate_error(error, g_steal_pointer(&first->error));
    for (gsize i = 0; i < started; i++)
        g_clear_error(&shares[i].error);
    return !first;
}
