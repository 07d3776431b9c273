#include "base/arena.h"

#include "base/allocate.h"

/* An arena that keeps growing goes on in huge pages, which are given back to the system when it is cleared.
 */
enum {
    FIRST_BLOCK = 256,
    LARGE_BLOCK = 2 << 20
};

typedef struct RfArenaBlock Block;
struct RfArenaBlock {
    Block *before;
    gsize large_size; /* 0 if it is from malloc */
    char bytes[];
};

void rf_arena_grow(RfArena *arena, gsize length)
{
    gsize overhead = sizeof(Block) + RF_PADDING;
    gsize size = MAX(length + 1 + overhead, CLAMP(arena->size, FIRST_BLOCK, LARGE_BLOCK));
    gboolean large = arena->size >= LARGE_BLOCK && size == LARGE_BLOCK;
    Block *block = large ? rf_allocate_large(size) : g_malloc(size);
    *block = (Block){arena->last, large ? size : 0};
    *arena = (RfArena){block->bytes, size - overhead, arena->size + size, block};
}

void rf_arena_clear(RfArena *arena)
{
    for (Block *block = arena->last, *before = NULL; block; block = before) {
        before = block->before;
        rf_free_large(block, block->large_size);
    }
    *arena = (RfArena){0};
}
