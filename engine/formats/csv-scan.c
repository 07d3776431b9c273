/* The scan turns each 64 bytes into masks, one bit a byte, and reasons on those. It accepts only what libcsv
 * would read in the same way: whole quoted fields, any line ends, and no extra values.
 *
 * It takes a strip of masks at a time, in several simple loops that the compiler can vectorize. */

#include "formats/csv-scan.h"

#include "base/vector.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    STRIP = 64,
    STRIP_BYTES = STRIP * 64,
};

#define INLINE static inline __attribute__((always_inline))

/* Sets `*mask` to the bytes of 64 that equal `byte`. */
typedef void (*Compare)(guint64 *mask, const char *bytes, guint8 byte);

/* Those with one more start with the last mask of the strip before. */
typedef struct {
    gsize base;  /* of its first byte, in the window */
    gsize count; /* of masks */
    guint64 quotes[STRIP], feeds[STRIP], delimiters[STRIP];
    guint64 inside[STRIP]; /* quotes, counting the one that opens */
    guint64 row_ends[STRIP];
    guint64 separators[1 + STRIP], closers[1 + STRIP], returns[1 + STRIP];
    guint64 n_quotes; /* so far */
} Strip;

/* Each bit becomes the parity of those up to it. */
INLINE guint64 parities(guint64 bits)
{
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

INLINE void classify(Compare compare, Strip *strip, const char *at, RfCsvDialect dialect)
{
    const gsize count = strip->count;
    for (gsize i = 0; i < count; i++, at += 64) {
        compare(&strip->quotes[i], at, (guint8)dialect.quote);
        compare(&strip->feeds[i], at, '\n');
        compare(&strip->returns[1 + i], at, '\r');
        compare(&strip->delimiters[i], at, (guint8)dialect.delimiter);
    }
    for (gsize i = 0; i < count; i++) {
        strip->inside[i] = strip->quotes[i] ^ (strip->n_quotes & 1);
        strip->n_quotes += (guint)__builtin_popcountll(strip->quotes[i]);
    }
    for (gsize i = 0; i < count; i++) {
        guint64 inside = parities(strip->inside[i]);
        strip->inside[i] = inside;
        strip->row_ends[i] = strip->feeds[i] & ~inside;
        strip->separators[1 + i] = (strip->delimiters[i] | strip->feeds[i]) & ~inside;
        strip->closers[1 + i] = strip->quotes[i] & ~inside;
        strip->returns[1 + i] &= ~inside;
    }
}

INLINE void end_rows_at_lone_returns(Compare compare, Strip *strip, const char *at)
{
    for (gsize i = 0; i < strip->count; i++, at += 64) {
        guint64 before_feeds;
        compare(&before_feeds, at + 1, '\n');
        guint64 lone = strip->returns[1 + i] & ~before_feeds;
        strip->row_ends[i] |= lone;
        strip->separators[1 + i] |= lone;
        strip->returns[1 + i] &= ~lone;
    }
}

/* Cuts the strip off after the first row that reaches `boundary`, and returns where that ends; or 0. */
static gsize cut_after(Strip *strip, gsize boundary, gsize length)
{
    gsize first = boundary > strip->base ? boundary - 1 - strip->base : 0;
    for (gsize i = first / 64; i < strip->count; i++) {
        guint64 ends = strip->row_ends[i] & (i == first / 64 ? G_MAXUINT64 << first % 64 : G_MAXUINT64);
        if (!ends)
            continue;
        guint64 kept = ends ^ (ends - 1);
        strip->count = i + 1;
        strip->quotes[i] &= kept;
        strip->feeds[i] &= kept;
        strip->row_ends[i] &= kept;
        strip->separators[1 + i] &= kept;
        strip->closers[1 + i] &= kept;
        strip->returns[1 + i] &= kept;
        gsize end = strip->base + 64 * i + (gsize)__builtin_ctzll(ends) + 1;
        return end <= length ? end : 0;
    }
    return 0;
}

/* The bytes that follow those of `masks[1]`. */
INLINE guint64 after(const guint64 *masks)
{
    return masks[1] << 1 | masks[0] >> 63;
}

/* Whether quotes only enclose whole fields, and returns only come before feeds. */
INLINE gboolean is_regular(const Strip *strip, RfCsvScan *found)
{
    guint64 irregular = 0, any_quotes = 0, any_doubled = 0, any_returns = 0;
    for (gsize i = 0; i < strip->count; i++) {
        guint64 quotes = strip->quotes[i], returns = strip->returns[1 + i];
        guint64 after_closers = after(strip->closers + i);
        irregular |= (quotes & strip->inside[i] & ~(after(strip->separators + i) | after_closers)) |
                     (after_closers & ~(strip->separators[1 + i] | returns | quotes)) |
                     (after(strip->returns + i) & ~strip->row_ends[i]);
        any_quotes |= quotes;
        any_doubled |= after_closers & quotes;
        any_returns |= returns;
    }
    found->has_quotes |= any_quotes != 0;
    found->has_doubled_quotes |= any_doubled != 0;
    found->has_returns |= any_returns != 0;
    return !irregular;
}

INLINE void count_lines(const Strip *strip, RfCsvScan *found)
{
    guint32 rows_before[STRIP], broken[STRIP], started[STRIP_BYTES];
    guint n_rows = found->n_rows, n_broken = 0, n_started = 0;
    for (guint i = 0; i < strip->count; i++) {
        rows_before[i] = n_rows;
        n_rows += (guint)__builtin_popcountll(strip->row_ends[i]);
        broken[n_broken] = i;
        n_broken += (strip->feeds[i] & strip->inside[i]) != 0;
    }
    found->n_rows = n_rows;
    for (const guint32 *i = broken; i < broken + n_broken; i++)
        for (guint64 feeds = strip->feeds[*i] & strip->inside[*i]; feeds; feeds &= feeds - 1)
            started[n_started++] = rows_before[*i] + 1 +
                                   (guint)__builtin_popcountll(strip->row_ends[*i] & (feeds ^ (feeds - 1)));
    g_array_append_vals(found->breaks, started, n_started);
}

typedef guint16 Positions __attribute__((vector_size(16)));

/* For each byte, the positions of its bits. */
static Positions positions_of[256];
/* All 8. As a constant, the compiler would add it to one number and spread that out anew for every byte. */
static Positions byte_width;

static void fill_positions(void)
{
    static gsize filled;
    if (!g_once_init_enter(&filled))
        return;
    for (guint byte = 0; byte < 256; byte++)
        for (guint16 bit = 0, count = 0; bit < 8; bit++)
            if (byte >> bit & 1)
                positions_of[byte][count++] = bit;
    byte_width += 8;
    g_once_init_leave(&filled, TRUE);
}

/* Writes eight positions for each byte of a mask, whether there are as many or not: a loop over the bits
 * mispredicts. They start narrow, because wide stores that overlap are slow. */
INLINE void put_positions(const Strip *strip, RfCsvScan *found)
{
    guint16 narrow[STRIP_BYTES + 8];
    gsize count = 0;
    const Positions step = byte_width;
    Positions bases = {0};
    const guint8 *bytes = (const guint8 *)(strip->separators + 1);
    for (const guint8 *end = bytes + 8 * strip->count; bytes < end; bytes += 8) {
#pragma GCC unroll 8
        for (guint i = 0; i < 8; i++, bases += step) {
            gsize byte = bytes[G_BYTE_ORDER == G_LITTLE_ENDIAN ? i : 7 - i];
            Positions positions = positions_of[byte] + bases;
            memcpy(narrow + count, &positions, sizeof positions);
            count += (gsize)__builtin_popcountll(byte);
        }
    }
    if (G_UNLIKELY(1 + found->n_ends + count > found->capacity)) {
        found->capacity = 2 * (1 + found->n_ends + count);
        found->ends = g_renew(gint32, found->ends, found->capacity);
    }
    gint32 *wide = found->ends + 1 + found->n_ends, base = (gint32)strip->base;
    for (gsize i = 0; i < count; i++)
        wide[i] = base + narrow[i];
    found->n_ends += count;
}

INLINE gsize scan(Compare compare, RfCsvScan *found, const RfCsvWindow *window, gsize boundary,
                  RfCsvDialect dialect, gboolean lone_returns)
{
    /* What follows a last return is not known. */
    const gsize length = window->length - (window->length && window->bytes[window->length - 1] == '\r');
    Strip strip;
    strip.n_quotes = strip.closers[0] = strip.returns[0] = 0;
    strip.separators[0] = G_MAXUINT64;
    for (strip.base = 0; strip.base < length; strip.base += STRIP_BYTES) {
        strip.count = MIN((length - strip.base + 63) / 64, STRIP);
        classify(compare, &strip, window->bytes + strip.base, dialect);
        if (lone_returns)
            end_rows_at_lone_returns(compare, &strip, window->bytes + strip.base);
        gsize end = strip.base + STRIP_BYTES >= boundary ? cut_after(&strip, boundary, length) : 0;
        if (!is_regular(&strip, found))
            return 0;
        count_lines(&strip, found);
        put_positions(&strip, found);
        if (end)
            return end;
        strip.separators[0] = strip.separators[strip.count];
        strip.closers[0] = strip.closers[strip.count];
        strip.returns[0] = strip.returns[strip.count];
    }
    return 0;
}

static inline void compare_portably(guint64 *mask, const char *bytes, guint8 byte)
{
    guint64 bits = 0;
    for (int i = 0; i < 64; i += 16)
        bits |= (guint64)rf_vector_find(rf_vector_load(bytes + i), (char)byte) << i;
    *mask = bits;
}

static gsize scan_portably(RfCsvScan *found, const RfCsvWindow *window, gsize boundary, RfCsvDialect dialect,
                           gboolean lone_returns)
{
    return scan(compare_portably, found, window, boundary, dialect, lone_returns);
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

AVX2 static inline void compare_with_avx2(guint64 *mask, const char *bytes, guint8 byte)
{
    typedef volatile guint32 __attribute__((may_alias)) Half; /* stored as it is, without being joined */
    for (gsize half = 0; half < 2; half++)
        ((Half *)mask)[half] = (guint32)_mm256_movemask_epi8(_mm256_cmpeq_epi8(
            _mm256_loadu_si256((const void *)(bytes + 32 * half)), _mm256_set1_epi8((char)byte)));
}

AVX2 static gsize scan_with_avx2(RfCsvScan *found, const RfCsvWindow *window, gsize boundary,
                                 RfCsvDialect dialect, gboolean lone_returns)
{
    return scan(compare_with_avx2, found, window, boundary, dialect, lone_returns);
}
#endif

gsize rf_csv_scan(RfCsvScan *found, const RfCsvWindow *window, gsize boundary, RfCsvDialect dialect,
                  gboolean portable)
{
    __typeof__(scan_portably) *fastest = scan_portably;
#ifdef __x86_64__
    if (!portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        fastest = scan_with_avx2;
#endif
    fill_positions();
    found->capacity = window->length / 3 + 1;
    found->ends = g_new(gint32, found->capacity);
    found->ends[0] = -1;
    gsize length = 0;
    /* Looking for line ends of a return alone takes longer, so that is the second attempt. */
    for (int attempt = 0; attempt < 2 && !length; attempt++) {
        *found = (RfCsvScan){g_array_set_size(found->breaks, 0), found->ends, .capacity = found->capacity};
        length = fastest(found, window, boundary, dialect, attempt);
    }
    return length;
}
