#include "base/shared.h"

gpointer rf_shared_new(gsize size, GDestroyNotify clear)
{
    return rf_shared_new_with_tail(size, 0, clear);
}

gpointer rf_shared_new_with_tail(gsize size, gsize tail, GDestroyNotify clear)
{
    RfShared *shared = g_malloc(size + tail);
    memset(shared, 0, size);
    shared->references = 1;
    shared->clear = clear;
    return shared;
}

gpointer rf_ref(gpointer shared)
{
    if (shared)
        g_atomic_int_inc(&((RfShared *)shared)->references);
    return shared;
}

void rf_unref(gpointer shared)
{
    RfShared *self = shared;
    if (!self || !g_atomic_int_dec_and_test(&self->references))
        return;
    if (self->clear)
        self->clear(self);
    g_free(self);
}
