#include "algorithms/leaders.h"

#include "algorithms/run.h"
#include "algorithms/select.h"

/* The keys are outside the budget. Past this many bytes of them, the bound stays as it is. */
#define MOST_BYTES ((gsize)4 << 20)

static inline int compare_keys(gconstpointer first, gconstpointer second)
{
    RfText a, b;
    memcpy(&a, first, sizeof a);
    memcpy(&b, second, sizeof b);
    return rf_key_compare(a, b);
}

static void keep_best(RfLeaders *self)
{
    RfText *keys = (RfText *)self->keys->data;
    g_auto(RfArena) old = self->arena;
    self->arena = (RfArena){0};
    rf_select(keys, sizeof *keys, self->keys->len, self->wanted - 1, compare_keys);
    g_array_set_size(self->keys, self->wanted);
    for (guint i = 0; i < self->wanted; i++)
        keys[i] = rf_arena_copy(&self->arena, keys[i]);
    self->bound = keys[self->wanted - 1];
}

guint rf_leaders_admit(RfLeaders *self, const RfColumn *keys, guint32 *rows)
{
    guint count = 0;
    for (guint row = 0; row < keys->length; row++) {
        rows[count] = row;
        count += !self->bound.length || rf_key_compare(keys->texts[row], self->bound) < 0;
    }
    if (self->arena.size > MOST_BYTES)
        return count;

    if (!self->keys)
        self->keys = g_array_new(FALSE, FALSE, sizeof(RfText));
    gboolean enough = self->keys->len + count >= 2 * self->wanted;
    for (guint i = 0; i < count; i++) {
        RfText key = enough ? keys->texts[rows[i]] : rf_arena_copy(&self->arena, keys->texts[rows[i]]);
        g_array_append_val(self->keys, key);
    }
    if (!enough)
        return count;

    keep_best(self);
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += rf_key_compare(keys->texts[rows[i]], self->bound) <= 0;
    }
    return kept;
}

void rf_leaders_clear(RfLeaders *self)
{
    g_clear_pointer(&self->keys, g_array_unref);
    rf_arena_clear(&self->arena);
}
