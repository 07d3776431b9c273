#include "algorithms/draw.h"

#include "base/error.h"
#include "table/packed.h"
#include "table/spool.h"

#include <math.h>

/* The highest power of ten in 128 bits. Any smaller fraction keeps no row of any table. */
#define MOST_SCALE 38
#define ROWS_A_BUCKET 1024
#define MOST_BUCKET_BITS 18

RfDraw rf_draw_new(guint64 seed, RfNumber fraction)
{
    /* Mixed, so that no simple pair of seeds gives one series shifted by a few rows. */
    RfDraw draw = {rf_draw_priority(&(RfDraw){seed}, 0), 0, 1};

    if (fraction.scale <= MOST_SCALE) {
        draw.numerator = fraction.coefficient;
        for (int i = 0; i < fraction.scale; i++)
            draw.denominator *= 10;
    }
    return draw;
}

guint64 rf_draw_share(const RfDraw *draw, guint64 n_rows)
{
    return (unsigned __int128)n_rows * draw->numerator / draw->denominator;
}

RfBound rf_draw_chance_bound(const RfDraw *draw)
{
    return RF_NO_BOUND * draw->numerator / draw->denominator;
}

static int compare_priorities(gconstpointer a, gconstpointer b)
{
    guint64 first = *(const guint64 *)a;
    guint64 second = *(const guint64 *)b;
    return (first > second) - (first < second);
}

/* Priorities cost less to work out twice than to keep: once to find the bucket that the bound is in, and once
 * to list that bucket. */
RfBound rf_draw_exact_bound(const RfDraw *draw, guint64 n_rows)
{
    guint64 rank = rf_draw_share(draw, n_rows);
    if (rank == n_rows)
        return RF_NO_BOUND;

    guint n_bits = MIN(g_bit_storage(n_rows / ROWS_A_BUCKET), MOST_BUCKET_BITS);
    guint shift = 64 - n_bits;
    g_autofree guint64 *counts = g_new0(guint64, (gsize)1 << n_bits);
    for (guint64 position = 0; position < n_rows; position++)
        counts[rf_draw_priority(draw, position) >> shift]++;

    guint64 bucket = 0;
    while (rank >= counts[bucket])
        rank -= counts[bucket++];

    g_autoptr(GArray) priorities = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint64 position = 0; position < n_rows; position++) {
        guint64 priority = rf_draw_priority(draw, position);
        if (priority >> shift == bucket)
            g_array_append_vals(priorities, &(guint64){priority}, 1);
    }
    g_array_sort(priorities, compare_priorities);
    return g_array_index(priorities, guint64, rank);
}

/* By Chernoff, fewer than Np of N priorities are below q with a chance of at most exp(-N(q - p)² / 2q). */
RfBound rf_draw_safe_bound(const RfDraw *draw, guint64 n_rows)
{
    double fraction = (double)draw->numerator / (double)draw->denominator;
    double margin = 2 * 100 / ((double)n_rows + 1);
    return (RfBound)ldexp(MIN(fraction + sqrt(fraction * margin) + margin, 1), 64);
}

gboolean rf_draw_fail_uneven(GError **error)
{
    return rf_fail(error, RF_ERROR_LIMIT, "This seed gives too uneven a draw. Set another seed.");
}

static RfText put_count(char *to, guint64 count)
{
    return (RfText){to, rf_varint_put(to, count) - to};
}

/* A record's payload is twice a row's position, or one more than twice a number of hopeless rows. */
gboolean rf_draw_add_classes(const RfDraw *draw, RfSorter *classes, guint worker, const RfColumn *keys,
                             guint64 first, const guint32 *rows, guint count, GError **error)
{
    char payload[16 + RF_PADDING] = {0};

    for (guint i = 0; i < count; i++) {
        guint row = rows ? rows[i] : i;
        RfRecord record = {keys->texts[row], rf_draw_priority(draw, first + row),
                           put_count(payload, (first + row) << 1)};
        if (!rf_sorter_add(classes, worker, &record, error))
            return FALSE;
    }
    return TRUE;
}

gboolean rf_draw_add_hopeless(RfSorter *classes, RfText key, guint64 count, GError **error)
{
    char payload[16 + RF_PADDING] = {0};
    return rf_sorter_add(classes, 0, &(RfRecord){key, G_MAXUINT64, put_count(payload, count << 1 | 1)},
                         error);
}

static guint64 payload_of(const RfRecord *record)
{
    const char *payload = record->payload.bytes;
    return rf_varint_get(&payload);
}

static guint64 count_rows(const RfRecord *record)
{
    guint64 payload = payload_of(record);
    return payload & 1 ? payload >> 1 : 1;
}

/* There may be as many classes as rows, so their sizes go to a spool. */
static gboolean measure_classes(RfSorter *classes, RfSpool *sizes, guint64 *n_rows, GError **error)
{
    g_autoptr(RfCursor) cursor = rf_cursor_new(classes);
    g_auto(RfBuffer) class = {0};
    char scratch[16 + RF_PADDING] = {0};
    GError *failure = NULL;

    for (guint64 size = 0;;) {
        const RfRecord *record = rf_cursor_next(cursor, &failure);
        if (!rf_succeeded(failure, error))
            return FALSE;
        if ((!record || rf_key_begins(&class, record->key)) && size) {
            RfText counted = put_count(scratch, size);
            if (!rf_spool_add(sizes, &counted, 1, error))
                return FALSE;
            *n_rows += size;
            size = 0;
        }
        if (!record)
            return rf_spool_close(sizes, error);
        size += count_rows(record);
    }
}

gboolean rf_draw_from_classes(const RfDraw *draw, RfShares shares, RfSorter *classes, RfAccount *account,
                              RfSorter *chosen, RfClassTally *tally, GError **error)
{
    g_autoptr(RfSpool) sizes = rf_spool_new(account);
    guint64 n_rows = 0;

    if (!rf_sorter_close(classes, error) || !measure_classes(classes, sizes, &n_rows, error))
        return FALSE;

    g_autoptr(RfCursor) cursor = rf_cursor_new(classes);
    g_auto(RfSpoolReader) reader = {.spool = sizes};
    guint64 equal_share = rf_draw_share(draw, n_rows) / MAX(rf_spool_length(sizes), 1);
    GError *failure = NULL;

    for (RfText counted; rf_spool_reader_next(&reader, &counted, &failure);) {
        guint64 size = rf_varint_get(&counted.bytes);
        guint64 share = shares == RF_SHARES_EQUAL ? equal_share : rf_draw_share(draw, size);
        tally->n_classes++;
        tally->n_dropped += !share;
        tally->n_short += size < share;
        for (guint64 rank = 0; rank < size;) {
            const RfRecord *record = rf_cursor_next(cursor, error);
            if (!record)
                return FALSE;
            if ((!share || size < share) && !tally->first.length)
                rf_buffer_append(&tally->first, record->key.bytes, record->key.length);
            guint64 payload = payload_of(record);
            if (rank < share && payload & 1)
                return rf_draw_fail_uneven(error);
            if (rank < share &&
                !rf_sorter_add(chosen, 0, &(RfRecord){RF_NO_TEXT, payload >> 1, RF_NO_TEXT}, error))
                return FALSE;
            rank += count_rows(record);
        }
    }
    return rf_succeeded(failure, error);
}
