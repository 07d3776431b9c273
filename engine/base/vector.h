#pragma once

#include <glib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Sixteen bytes at a time, on any processor. Comparing vectors gives all ones or zero in each byte. */
typedef guint8 RfVector __attribute__((vector_size(16)));

static inline RfVector rf_vector_load(const char *bytes)
{
    RfVector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

/* The top bit of each byte, the first byte's lowest. */
static inline guint rf_vector_bits(RfVector vector)
{
#ifdef __SSE2__
    return (guint)_mm_movemask_epi8((__m128i)vector);
#else
    guint64 halves[2];
    guint bits = 0;
    memcpy(halves, &vector, sizeof halves);
    for (int i = 0; i < 2; i++)
        bits |= (guint)(((GUINT64_FROM_LE(halves[i]) & 0x8080808080808080) * 0x2040810204081) >> 56)
                << (8 * i);
    return bits;
#endif
}

static inline guint rf_vector_find(RfVector vector, char byte)
{
    return rf_vector_bits((RfVector)(vector == (guint8)byte));
}

static inline guint rf_vector_find_digits(RfVector vector)
{
    return rf_vector_bits((RfVector)((RfVector)(vector - '0') <= 9));
}
