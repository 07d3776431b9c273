#pragma once

#include <glib.h>

/* The first member of every reference-counted plain struct. Counting is atomic. */
typedef struct {
    gint references;
    GDestroyNotify clear; /* releases the members; may be NULL */
} RfShared;

/* A zeroed struct of `size` bytes with one reference. */
gpointer rf_shared_new(gsize size, GDestroyNotify clear) __attribute__((returns_nonnull));

/* The same, followed by `tail` bytes that are not zeroed. */
gpointer rf_shared_new_with_tail(gsize size, gsize tail, GDestroyNotify clear)
    __attribute__((returns_nonnull));

/* Both accept NULL. */
gpointer rf_ref(gpointer shared);
void rf_unref(gpointer shared);
