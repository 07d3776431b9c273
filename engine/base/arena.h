#pragma once

#include "base/text.h"

/* Padded, unaligned bytes that never move and are freed together. Starts zeroed. */
typedef struct {
    char *next;
    gsize room;
    gsize size; /* all that it has taken from the system */
    struct RfArenaBlock *last;
} RfArena;

void rf_arena_grow(RfArena *arena, gsize length);
void rf_arena_clear(RfArena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfArena, rf_arena_clear)

/* Room for up to `length` bytes, of which rf_arena_keep() then keeps the first few. */
static inline char *rf_arena_reserve(RfArena *arena, gsize length)
{
    if (G_UNLIKELY(length >= arena->room))
        rf_arena_grow(arena, length);
    return arena->next;
}

static inline RfText rf_arena_keep(RfArena *arena, gsize length)
{
    RfText kept = {arena->next, length};
    arena->next += length;
    arena->room -= length;
    return kept;
}

/* `text` need not be padded. */
static inline RfText rf_arena_copy(RfArena *arena, RfText text)
{
    memcpy(rf_arena_reserve(arena, text.length), text.bytes, text.length);
    return rf_arena_keep(arena, text.length);
}
