#pragma once

#include <glib.h>
#include <string.h>

#define RF_MOST_SELECTED_BYTES 16

/* Moves the item of rank `rank` to that place, with none higher before it and none lower after. It is inline
 * so that `size` is a constant and `compare` no call. */
G_ALWAYS_INLINE static inline void rf_select(gpointer items, gssize size, gssize count, gssize rank,
                                             GCompareFunc compare)
{
    char *all = items, pivot[RF_MOST_SELECTED_BYTES], moved[RF_MOST_SELECTED_BYTES];
    guint64 chance = 1;
    for (gssize low = 0, high = count - 1; low < high;) {
        chance = chance * G_GUINT64_CONSTANT(6364136223846793005) + 1;
        memcpy(pivot, all + (low + (gssize)(chance >> 32) % (high - low + 1)) * size, size);
        gssize up = low, down = high;
        while (up <= down) {
            while (compare(all + up * size, pivot) < 0)
                up++;
            while (compare(all + down * size, pivot) > 0)
                down--;
            if (up <= down) {
                memcpy(moved, all + up * size, size);
                memmove(all + up++ * size, all + down * size, size);
                memcpy(all + down-- * size, moved, size);
            }
        }
        low = down < rank ? up : low;
        high = rank < up ? down : high;
    }
}
