#pragma once

#include <gio/gio.h>

/* Runs on another thread. */
typedef gpointer (*RfWork)(gpointer input, GCancellable *cancellable, GError **error);
/* Runs on the main thread, unless the work was stopped. It borrows `result`, which may be NULL. */
typedef void (*RfWorkDone)(gpointer owner, gpointer result, const GError *error);

/* `*slot` is set while the work is under way; earlier work in it is stopped. Takes over `input`, a shared
 * struct. The owner stops the work before it goes away. */
void rf_background_start(GCancellable **slot, RfWork work, gpointer input, GDestroyNotify free_result,
                         RfWorkDone done, gpointer owner);
void rf_background_stop(GCancellable **slot);
