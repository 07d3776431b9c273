#include "signals.h"

#include "command.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define GRACE_SECONDS 2

static sigset_t interrupts;
static _Atomic gboolean pipe_was_closed;

static void on_closed_pipe(int number)
{
    pipe_was_closed = TRUE;
}

gboolean rf_pipe_was_closed(void)
{
    return pipe_was_closed;
}

static void *watch(void *cancellable)
{
    int number;
    sigwait(&interrupts, &number);
    g_cancellable_cancel(cancellable);
    /* A worker may be stuck on a pipe. Leaving without it is safe: unfinished outputs have not replaced
     * anything. */
    sigtimedwait(&interrupts, NULL, &(struct timespec){GRACE_SECONDS, 0});
    _exit(RF_EXIT_INTERRUPTED);
}

static void add_unless_ignored(int number)
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaddset(&interrupts, number);
}

GCancellable *rf_watch_signals(void)
{
    /* A write that fails must cost only its own output, not the process. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_closed_pipe, .sa_flags = SA_RESTART}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);

    sigemptyset(&interrupts);
    add_unless_ignored(SIGINT);
    add_unless_ignored(SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupts, NULL);

    static GCancellable *cancellable;
    cancellable = g_cancellable_new();
    g_thread_unref(g_thread_new("signals", watch, cancellable));
    return cancellable;
}
