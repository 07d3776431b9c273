#include "base/parallel.h"

#include <pthread.h>

enum {
    MOST_THREADS = 4
};

typedef struct {
    RfParallelWork work;
    gpointer data;
    gsize count;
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
    while ((share->index = loop->next++) < loop->count) {
        if (!loop->work(loop->data, share->index, &share->error)) {
            loop->next = loop->count;
            break;
        }
    }
    return NULL;
}

gboolean rf_parallel_for(gsize count, RfParallelWork work, gpointer data, GError **error)
{
    Loop loop = {work, data, count};
    Share shares[MOST_THREADS];
    for (gsize i = 0; i < MOST_THREADS; i++)
        shares[i] = (Share){&loop};
    gsize wanted = count > 1 ? MIN(MIN(count, MOST_THREADS), g_get_num_processors()) : 1;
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
