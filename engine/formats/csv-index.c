#include "base/utf8.h"
#include "base/vector.h"
#include "formats/csv-private.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The scan turns each 64 bytes into masks, one bit a byte, and reasons on those. It accepts only what libcsv
 * would read in the same way: whole quoted fields, LF or CRLF, valid UTF-8, and rows of one length. */

enum {
    STRIP = 64
};

#define INLINE static inline __attribute__((always_inline))

/* What differs between processors. */
typedef struct {
    guint64 (*equal)(const char *bytes, guint8 byte);
    guint64 (*parity)(guint64 bits); /* bit i is the parity of bits 0 to i */
} Instructions;

typedef struct {
    gint32 *ends;
    gsize n_ends;
    guint n_rows;
    GArray *breaks;
    guint64 quotes, doubled_quotes, returns; /* not 0 if there are any */
} Index;

/* `bits` moved on by a byte. `carry` takes what moves out, and gives what came out of the last call.
 */
INLINE guint64 next_bytes(guint64 bits, guint64 *carry)
{
    guint64 moved = bits << 1 | *carry;
    *carry = bits >> 63;
    return moved;
}

typedef gint32 Positions __attribute__((vector_size(32)));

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
        for (int bit = 0, count = 0; bit < 8; bit++)
            if (byte >> bit & 1)
                positions_of[byte][count++] = bit;
    byte_width += 8;
    g_once_init_leave(&filled, TRUE);
}

/* Writes eight for each byte of the mask, whether there are as many or not: a loop over the bits mispredicts.
 */
INLINE gint32 *put_positions(gint32 *to, const guint64 *masks, gsize count, gsize base)
{
    const Positions step = byte_width;
    Positions bases = (Positions){0} + (gint32)base;
    for (gsize i = 0; i < count; i++) {
        guint64 bits = masks[i];
#pragma GCC unroll 8
        for (int j = 0; j < 8; j++, bits >>= 8, bases += step) {
            Positions positions = positions_of[(guint8)bits] + bases;
            memcpy(to, &positions, sizeof positions);
            to += __builtin_popcount((guint8)bits);
        }
    }
    return to;
}

/* 64 bytes with line breaks inside quotes. */
typedef struct {
    guint64 feeds;
    guint64 row_ends;
    guint rows_before;
} Breaks;

INLINE void add_breaks(Index *index, const Breaks *breaks, guint count)
{
    guint32 started[STRIP * 64];
    guint n_started = 0;
    for (guint i = 0; i < count; i++)
        for (guint64 feeds = breaks[i].feeds; feeds; feeds &= feeds - 1)
            started[n_started++] = breaks[i].rows_before + 1 +
                                   (guint)__builtin_popcountll(breaks[i].row_ends & (feeds ^ (feeds - 1)));
    g_array_append_vals(index->breaks, started, n_started);
}

INLINE gsize scan(Instructions cpu, Index *index, const RfCsvWindow *window, gsize boundary,
                  RfCsvDialect dialect)
{
    guint64 inside_carry = 0, opener_carry = 1, closing_carry = 0, return_carry = 0;
    guint64 any_quotes = 0, any_doubled = 0, any_returns = 0;
    guint64 masks[STRIP];
    Breaks breaks[STRIP];
    guint n_breaks = 0;
    guint n_rows = 0;
    gint32 *ends = index->ends + 1;
    const char *bytes = window->bytes;
    const gsize length = window->length;

    for (gsize base = 0; base < length; base += 64) {
        const char *at = bytes + base;
        guint64 quotes = cpu.equal(at, (guint8)dialect.quote);
        guint64 feeds = cpu.equal(at, '\n');
        guint64 inside = cpu.parity(quotes) ^ inside_carry;
        inside_carry = (guint64)((gint64)inside >> 63);
        guint64 row_ends = feeds & ~inside;

        guint64 counted = G_MAXUINT64;
        guint64 last_end = 0;
        if (G_UNLIKELY(base + 64 >= boundary)) {
            counted = length - base < 64 ? ~(G_MAXUINT64 << (length - base)) : counted;
            last_end =
                row_ends & counted & (boundary > base ? G_MAXUINT64 << (boundary - 1 - base) : counted);
            counted &= last_end ^ (last_end - 1);
            row_ends &= counted;
        }

        guint64 separators = (cpu.equal(at, (guint8)dialect.delimiter) | feeds) & ~inside & counted;
        guint64 returns = cpu.equal(at, '\r') & ~inside;
        guint64 closing = quotes & ~inside;
        guint64 after_closing = next_bytes(closing, &closing_carry);
        guint64 irregular = (quotes & inside & ~(next_bytes(separators, &opener_carry) | after_closing)) |
                            (after_closing & ~(separators | returns | quotes)) |
                            (next_bytes(returns, &return_carry) & ~feeds);
        if (irregular & counted)
            return 0;

        any_quotes |= quotes;
        any_doubled |= after_closing & quotes;
        any_returns |= returns;
        breaks[n_breaks] = (Breaks){feeds & inside & counted, row_ends, n_rows};
        n_breaks += (feeds & inside & counted) != 0;
        n_rows += (guint)__builtin_popcountll(row_ends);
        /* Turning masks into positions some way behind keeps the two from waiting for each other. */
        gsize place = base / 64 % STRIP;
        masks[place] = separators;
        if (G_UNLIKELY(place == STRIP - 1 || last_end)) {
            ends = put_positions(ends, masks, place + 1, base - place * 64);
            add_breaks(index, breaks, n_breaks);
            n_breaks = 0;
        }
        if (G_UNLIKELY(last_end)) {
            index->n_ends = (gsize)(ends - index->ends - 1);
            index->n_rows = n_rows;
            index->quotes = any_quotes;
            index->doubled_quotes = any_doubled;
            index->returns = any_returns;
            return base + (gsize)__builtin_ctzll(last_end) + 1;
        }
    }
    return 0;
}

static inline guint64 equal_portably(const char *bytes, guint8 byte)
{
    guint64 bits = 0;
    for (int i = 0; i < 64; i += 16)
        bits |= (guint64)rf_vector_find(rf_vector_load(bytes + i), (char)byte) << i;
    return bits;
}

static inline guint64 parity_portably(guint64 bits)
{
    for (guint distance = 1; distance < 64; distance *= 2)
        bits ^= bits << distance;
    return bits;
}

static gsize scan_portably(Index *index, const RfCsvWindow *window, gsize boundary, RfCsvDialect dialect)
{
    return scan((Instructions){equal_portably, parity_portably}, index, window, boundary, dialect);
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul")))

AVX2 static inline guint64 join_bits(__m256i low, __m256i high)
{
    return (guint32)_mm256_movemask_epi8(low) | (guint64)(guint32)_mm256_movemask_epi8(high) << 32;
}

AVX2 static inline __m256i load_half(const char *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

AVX2 static inline guint64 equal_with_avx2(const char *bytes, guint8 byte)
{
    __m256i wanted = _mm256_set1_epi8((char)byte);
    return join_bits(_mm256_cmpeq_epi8(load_half(bytes), wanted),
                     _mm256_cmpeq_epi8(load_half(bytes + 32), wanted));
}

AVX2 static inline guint64 parity_with_avx2(guint64 bits)
{
    return (guint64)_mm_cvtsi128_si64(
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((gint64)bits), _mm_set1_epi8(-1), 0));
}

AVX2 static gsize scan_with_avx2(Index *index, const RfCsvWindow *window, gsize boundary,
                                 RfCsvDialect dialect)
{
    return scan((Instructions){equal_with_avx2, parity_with_avx2}, index, window, boundary, dialect);
}
#endif

static gsize scan_fastest(Index *index, const RfCsvWindow *window, gsize boundary, RfCsvDialect dialect)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul"))
        return scan_with_avx2(index, window, boundary, dialect);
#endif
    return scan_portably(index, window, boundary, dialect);
}

/* Whether there is anything but separators and spaces from `at` to `end`. Empty quotes count only at first.
 */
static gboolean has_value(const char *at, const char *end, RfCsvDialect dialect)
{
    for (; at < end; at++) {
        if (at[0] == dialect.quote && at[1] == dialect.quote && at[2] != dialect.quote)
            at++;
        else if (*at != dialect.delimiter && *at != '\r' && !(dialect.trim && (*at == ' ' || *at == '\t')))
            return TRUE;
    }
    return FALSE;
}

/* Every row has as many fields, no value past the columns, and some value. */
static gboolean rows_are_regular(const Index *index, const char *bytes, const RfCsvLayout *layout)
{
    gsize stride = index->n_ends / index->n_rows;
    if (stride * index->n_rows != index->n_ends || stride < layout->n_columns)
        return FALSE;
    RfCsvDialect dialect = layout->dialect;
    gboolean extra_fields = stride > layout->n_columns;
    for (const gint32 *row = index->ends; row < index->ends + index->n_ends; row += stride) {
        const char *start = bytes + row[0] + 1;
        const char *end = bytes + row[stride];
        if (*end != '\n' || (extra_fields && has_value(bytes + row[layout->n_columns], end, dialect)))
            return FALSE;
        if (G_UNLIKELY((guint8)*start <= ' ' || *start == dialect.delimiter) &&
            !has_value(start, end, dialect))
            return FALSE;
    }
    return TRUE;
}

gsize rf_csv_index(RfCsvBlock *block, const RfCsvWindow *window, gsize boundary, gboolean portable)
{
    fill_positions();
    g_autofree gint32 *ends = g_new(gint32, window->length + 64);
    ends[0] = -1;
    Index index = {.ends = ends, .breaks = block->breaks};
    gsize length = (portable ? scan_portably : scan_fastest)(&index, window, MIN(boundary, window->length),
                                                             block->layout->dialect);
    if (!length || (length < boundary && !window->last) || !rf_is_text(window->bytes, length) ||
        !rows_are_regular(&index, window->bytes, block->layout)) {
        g_array_set_size(block->breaks, 0);
        return 0;
    }
    block->bytes = window->bytes;
    block->ends = g_renew(gint32, g_steal_pointer(&ends), index.n_ends + 1);
    block->stride = (guint)(index.n_ends / index.n_rows);
    block->n_rows = index.n_rows;
    block->n_lines = index.n_rows + block->breaks->len;
    block->indexed = TRUE;
    block->has_quotes = index.quotes != 0;
    block->has_doubled_quotes = index.doubled_quotes != 0;
    block->has_returns = index.returns != 0;
    return length;
}
