#include "base/utf8.h"
#include "base/vector.h"
#include "formats/csv-private.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The scan turns each 64 bytes into masks, one bit a byte, and reasons on those. It accepts only what libcsv
 * would read in the same way: whole quoted fields, any line ends, valid UTF-8, and no extra values. */

enum {
    STRIP = 64,
    STRIP_ROOM = STRIP * 64 + 8,
};

#define INLINE static inline __attribute__((always_inline))

/* What differs between processors. */
typedef struct {
    guint64 (*equal)(const char *bytes, guint8 byte);
    guint64 (*parity)(guint64 bits); /* bit i is the parity of bits 0 to i */
} Instructions;

typedef struct {
    gint32 *ends;
    gsize n_ends, capacity;
    guint n_rows;
    GArray *breaks;
    guint64 quotes, doubled_quotes, returns; /* not 0 if there are any */
    gboolean lone_returns; /* whether to look for line ends of a return alone, which takes longer */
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

/* For a strip's positions after `ends`, which is returned as it then is. */
static inline gint32 *make_room(Index *index, gint32 *ends)
{
    gsize used = (gsize)(ends - index->ends);
    if (G_UNLIKELY(used + STRIP_ROOM > index->capacity)) {
        index->capacity = 2 * (used + STRIP_ROOM);
        index->ends = g_renew(gint32, index->ends, index->capacity);
    }
    return index->ends + used;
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
    /* What follows a last return is not known. */
    const gsize length = window->length - (window->length && bytes[window->length - 1] == '\r');
    const gboolean lone_returns = index->lone_returns;

    for (gsize base = 0; base < length; base += 64) {
        const char *at = bytes + base;
        guint64 quotes = cpu.equal(at, (guint8)dialect.quote);
        guint64 feeds = cpu.equal(at, '\n');
        guint64 inside = cpu.parity(quotes) ^ inside_carry;
        inside_carry = (guint64)((gint64)inside >> 63);
        guint64 returns = cpu.equal(at, '\r') & ~inside;
        if (G_UNLIKELY(lone_returns)) {
            feeds |= returns & ~cpu.equal(at + 1, '\n');
            returns &= ~feeds;
        }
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
            ends = put_positions(make_room(index, ends), masks, place + 1, base - place * 64);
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

static inline gboolean is_blank(const char *start, const char *end, RfCsvDialect dialect)
{
    return G_UNLIKELY((guint8)*start <= ' ' || *start == dialect.delimiter) &&
           !has_value(start, end, dialect);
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
        if (*end == dialect.delimiter || is_blank(start, end, dialect) ||
            (extra_fields && has_value(bytes + row[layout->n_columns], end, dialect)))
            return FALSE;
    }
    return TRUE;
}

/* Copies one row, with a field for each column, and returns where its `ends` stop. */
static gint32 *copy_row(RfBuffer *to, gint32 *ends, const char *bytes, const gint32 *row, guint n_fields,
                        const RfCsvLayout *layout)
{
    guint n_columns = layout->n_columns;
    guint count = MIN(n_fields, n_columns);
    gint32 shift = (gint32)to->length - row[0] - 1;
    RfText text = {bytes + row[0] + 1, (gsize)(row[count] - row[0] - 1)};
    text.length -= text.length && text.bytes[text.length - 1] == '\r';
    char *at = rf_text_put(to->bytes + to->length, text);
    for (guint i = 1; i < count; i++)
        *ends++ = row[i] + shift;
    for (guint i = count; i <= n_columns; i++) {
        *ends++ = (gint32)(at - to->bytes);
        *at++ = (char)(i < n_columns ? layout->dialect.delimiter : '\n');
    }
    to->length = (gsize)(at - to->bytes);
    return ends;
}

/* Makes the rows regular, in a copy: drops the blank ones and pads the short ones. FALSE if that is not
 * enough, or if the last may be cut off. */
static gboolean even_out(RfCsvBlock *block, Index *index, const RfCsvWindow *window, gsize length)
{
    RfCsvDialect dialect = block->layout->dialect;
    guint n_columns = block->layout->n_columns;
    gsize most_cells = (gsize)index->n_rows * n_columns;
    if (most_cells >= RF_CSV_MOST_PADDED_CELLS)
        return FALSE;
    const char *bytes = window->bytes;
    g_auto(RfBuffer) copy = {0};
    rf_buffer_reserve(&copy, length + most_cells);
    g_autofree gint32 *ends = g_new(gint32, most_cells + 1);
    g_autoptr(GArray) breaks = g_array_new(FALSE, FALSE, sizeof(guint32));
    gint32 *next_end = ends;
    *next_end++ = -1;
    guint32 n_rows = 0;
    guint short_rows = 0;
    const gint32 *row = index->ends;
    for (guint line = 0, quoted = 0; line < index->n_rows; line++) {
        guint n_fields = 1;
        while (bytes[row[n_fields]] == dialect.delimiter)
            n_fields++;
        const char *end = bytes + row[n_fields];
        if (is_blank(bytes + row[0] + 1, end, dialect)) {
            g_array_append_val(breaks, n_rows);
        } else if (n_fields > n_columns
                       ? has_value(bytes + row[n_columns], end, dialect)
                       : n_fields < n_columns && window->added_end && end + 1 == bytes + window->length) {
            return FALSE;
        } else {
            next_end = copy_row(&copy, next_end, bytes, row, n_fields, block->layout);
            short_rows += n_fields < n_columns;
            n_rows++;
        }
        for (; quoted < index->breaks->len && g_array_index(index->breaks, guint32, quoted) == line + 1;
             quoted++)
            g_array_append_val(breaks, n_rows);
        row += n_fields;
    }
    memset(copy.bytes + copy.length, 0, RF_PADDING);
    block->buffer = copy;
    copy = (RfBuffer){0};
    block->blank_rows = index->n_rows - n_rows;
    block->short_rows = short_rows;
    g_array_append_vals(g_array_set_size(index->breaks, 0), breaks->data, breaks->len);
    g_free(index->ends);
    index->ends = g_steal_pointer(&ends);
    index->n_ends = (gsize)n_rows * n_columns;
    index->n_rows = n_rows;
    index->returns = 0;
    return TRUE;
}

gsize rf_csv_index(RfCsvBlock *block, const RfCsvWindow *window, gsize boundary, gboolean portable)
{
    fill_positions();
    Index index = {.capacity = window->length / 3 + STRIP_ROOM, .breaks = block->breaks};
    index.ends = g_new(gint32, index.capacity);
    index.ends[0] = -1;
    gsize length = 0;
    for (int attempt = 0; attempt < 2 && !length; attempt++) {
        g_array_set_size(block->breaks, 0);
        index.lone_returns = attempt;
        length = (portable ? scan_portably : scan_fastest)(&index, window, MIN(boundary, window->length),
                                                           block->layout->dialect);
    }
    if (!length || (length < boundary && !window->last) || !rf_is_text(window->bytes, length) ||
        !(rows_are_regular(&index, window->bytes, block->layout) ||
          even_out(block, &index, window, length))) {
        g_array_set_size(block->breaks, 0);
        g_free(index.ends);
        return 0;
    }
    block->bytes = block->buffer.bytes ? block->buffer.bytes : window->bytes;
    block->ends = g_renew(gint32, index.ends, index.n_ends + 1);
    block->stride = index.n_rows ? (guint)(index.n_ends / index.n_rows) : block->layout->n_columns;
    block->n_rows = index.n_rows;
    block->n_lines = index.n_rows + block->breaks->len;
    block->indexed = TRUE;
    block->has_quotes = index.quotes != 0;
    block->has_doubled_quotes = index.doubled_quotes != 0;
    block->has_returns = index.returns != 0;
    return length;
}
