#include "base/parallel.h"

#include <pthread.h>

static gboolean check_thread(gpointer wanted, gsize index, GError **error)
{
    g_assert_true(pthread_equal(pthread_self(), *(pthread_t *)wanted));
    g_thread_yield();
    return TRUE;
}

static gboolean loop_on_this_thread(void)
{
    return rf_parallel_for(1000, check_thread, &(pthread_t){pthread_self()}, NULL);
}

static void test_one_worker(void)
{
    guint before = rf_thread_set_workers(1);
    g_assert_true(loop_on_this_thread());
    g_assert_cmpuint(rf_thread_set_workers(before), ==, 1);
}

/* It returns only if two threads are at work. */
static gboolean meet_and_loop(gpointer barrier, gsize index, GError **error)
{
    pthread_barrier_wait(barrier);
    return loop_on_this_thread();
}

static void test_inner_loops_share_the_workers(void)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    guint before = rf_thread_set_workers(2);
    g_assert_true(rf_parallel_for(2, meet_and_loop, &barrier, NULL));
    g_assert_cmpuint(rf_thread_set_workers(before), ==, 2);
    pthread_barrier_destroy(&barrier);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/parallel/one-worker", test_one_worker);
    g_test_add_func("/parallel/inner-loops-share-the-workers", test_inner_loops_share_the_workers);
    return g_test_run();
}
