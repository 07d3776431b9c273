#include "base/cancel.h"

static _Thread_local GCancellable *current;

GCancellable *rf_thread_set_cancellable(GCancellable *cancellable)
{
    GCancellable *before = current;
    current = cancellable;
    return before;
}

gboolean rf_thread_is_cancelled(void)
{
    return g_cancellable_is_cancelled(current);
}
