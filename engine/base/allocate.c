#include "base/allocate.h"

#include <malloc.h>
#include <sys/mman.h>

#define HUGE_PAGE ((gsize)2 << 20)
#define SMALL ((gsize)128 << 10)

void rf_allocate_init(void)
{
#ifdef M_MMAP_THRESHOLD
    /* A batch's buffers are then reused from the heap, instead of being mapped and faulted in each time. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

static gsize mapped_size(gsize size)
{
    gsize unit = size >= HUGE_PAGE ? HUGE_PAGE : SMALL;
    return (size + unit - 1) / unit * unit;
}

/* Huge pages need an aligned start, so this maps more than `size` and cuts both ends off. */
static char *map_aligned(gsize size)
{
    char *mapped = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        g_error("Out of memory: %" G_GSIZE_FORMAT " more bytes were needed", size);
    gsize before = -(guintptr)mapped % HUGE_PAGE;
    if (before)
        munmap(mapped, before);
    munmap(mapped + before + size, HUGE_PAGE - before);
    if (size >= HUGE_PAGE)
        madvise(mapped + before, size, MADV_HUGEPAGE);
    return mapped + before;
}

gpointer rf_allocate_large(gsize size)
{
    return size < SMALL ? g_malloc0(MAX(size, 1)) : map_aligned(mapped_size(size));
}

gpointer rf_reallocate_large(gpointer memory, gsize old_size, gsize new_size)
{
    char *grown = rf_allocate_large(new_size);
    if (!memory)
        return grown;
    /* Moving the pages copies nothing, and never holds the contents twice. */
    gsize moved = mapped_size(old_size);
    if (old_size >= HUGE_PAGE && new_size >= old_size &&
        mremap(memory, moved, moved, MREMAP_MAYMOVE | MREMAP_FIXED, grown) != MAP_FAILED)
        return grown;
    memcpy(grown, memory, MIN(old_size, new_size));
    rf_free_large(memory, old_size);
    return grown;
}

void rf_free_large(gpointer memory, gsize size)
{
    if (size < SMALL)
        g_free(memory);
    else if (memory)
        munmap(memory, mapped_size(size));
}
