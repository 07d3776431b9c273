#pragma once

#include <gio/gio.h>

/* Work off the main thread. */

typedef struct {
    gsize size;
    gboolean (*work)(gpointer data, GError **error); /* on another thread */
    /* On the main thread, unless the owner has gone; `error` is NULL after success. May be NULL. */
    void (*done)(gpointer owner, gpointer data, const GError *error);
    GDestroyNotify clear; /* frees what is in the data */
} RfErrand;

/* Copies `data`, and takes over what is in it. The errands of one GObject are done in their order, and are
 * all done even if it goes away: the application waits for them. */
void rf_errand_start(gpointer owner, const RfErrand *errand, gconstpointer data);

/* An errand that only answers a question, and so is given up when the next is asked. */

/* Runs on another thread. */
typedef gpointer (*RfWork)(gpointer input, GCancellable *cancellable, GError **error);
/* Runs on the main thread, unless the work was stopped. It borrows `result`, which may be NULL. */
typedef void (*RfWorkDone)(gpointer owner, gpointer result, const GError *error);

/* `*slot` is set while the work is under way; earlier work in it is stopped. Takes over `input`, a shared
 * struct. The owner stops the work before it goes away. */
void rf_background_start(GCancellable **slot, RfWork work, gpointer input, GDestroyNotify free_result,
                         RfWorkDone done, gpointer owner);
void rf_background_stop(GCancellable **slot);
