#include "algorithms/leaders.h"

#include "algorithms/run.h"

/* The keys are outside the budget. Past this many bytes of them, the bound stays as it is. */
#define MOST_BYTES ((gsize)4 << 20)

/* Moves the key of rank `rank` to that place, with none higher before it. */
static void select_rank(RfText *keys, gssize count, gssize rank)
{
    guint64 chance = 1;
    for (gssize low = 0, high = count - 1; low < high;) {
        chance = chance * G_GUINT64_CONSTANT(6364136223846793005) + 1;
        RfText pivot = keys[low + (gssize)(chance >> 33) % (high - low + 1)];
        gssize up = low, down = high;
        while (up <= down) {
            while (rf_key_compare(keys[up], pivot) < 0)
                up++;
            while (rf_key_compare(keys[down], pivot) > 0)
                down--;
            if (up <= down) {
                RfText moved = keys[up];
                keys[up++] = keys[down];
                keys[down--] = moved;
            }
        }
        low = down < rank ? up : low;
        high = rank < up ? down : high;
    }
}

static void keep_best(RfLeaders *self)
{
    RfText *keys = (RfText *)self->keys->data;
    g_auto(RfArena) old = self->arena;
    self->arena = (RfArena){0};
    select_rank(keys, self->keys->len, self->wanted - 1);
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
