#include "base/arena.h"

enum {
    FIRST_BLOCK = 256,
    LARGEST_BLOCK = 1 << 20
};

void rf_arena_grow(RfArena *arena, gsize length)
{
    arena->room = MAX(length + 1, CLAMP(arena->size, FIRST_BLOCK, LARGEST_BLOCK));
    arena->next = g_malloc(arena->room + RF_PADDING);
    arena->size += arena->room + RF_PADDING;
    arena->blocks = g_slist_prepend(arena->blocks, arena->next);
}

void rf_arena_clear(RfArena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (RfArena){0};
}
