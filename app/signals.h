#pragma once

#include <gio/gio.h>

/* Returns what SIGINT and SIGTERM cancel from now on. Call it once, before any other thread starts. */
GCancellable *rf_watch_signals(void);

/* Whether a write has failed because its reader, such as `head`, had seen enough. */
gboolean rf_pipe_was_closed(void);
