#pragma once

#include <gio/gio.h>

/* For work that is too deep to be handed a GCancellable. Once the thread's job is cancelled such work may
 * give any result, so only a caller that then throws it away may set one. */

/* Returns the one before, to be set again. Both may be NULL. */
GCancellable *rf_thread_set_cancellable(GCancellable *cancellable);
gboolean rf_thread_is_cancelled(void);
