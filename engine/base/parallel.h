#pragma once

#include <glib.h>

typedef gboolean (*RfParallelWork)(gpointer data, gsize index, GError **error);

/* For work while a job's own workers have not started or have nothing to do. Calls `work` for each index
 * below `count`, on this thread and a few more. After a failure no further call begins, and the error is that
 * of the lowest index. */
gboolean rf_parallel_for(gsize count, RfParallelWork work, gpointer data, GError **error);

/* How many threads the loops that this thread starts may keep busy; 0, as at first, is one for each
 * processor. Returns the number before, to be set again. */
guint rf_thread_set_workers(guint count);
