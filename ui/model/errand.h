#pragma once

#include <gio/gio.h>

/* A little work with files or other programs, off the main thread. */
typedef struct {
    gsize size;
    gboolean (*work)(gpointer data, GError **error); /* on another thread */
    /* On the main thread, unless the owner has gone; `error` is NULL after success. */
    void (*done)(gpointer owner, gpointer data, const GError *error);
    GDestroyNotify clear; /* frees what is in the data */
} RfErrand;

/* Copies `data`, and takes over what is in it. The errands of one GObject are done in their order, and are
 * all done even if it goes away. */
void rf_errand_start(gpointer owner, const RfErrand *errand, gconstpointer data);
