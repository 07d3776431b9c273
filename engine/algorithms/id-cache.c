#include "algorithms/id-cache.h"

#include "algorithms/key-table.h"
#include "base/allocate.h"

#define PLACES_A_KEY 4
#define MOST_FREE_PLACES (1 << 20)

void rf_id_cache_clear(RfIdCache *cache)
{
    rf_free_large(cache->ids, rf_id_cache_footprint(cache));
    *cache = (RfIdCache){0};
}

void rf_id_cache_forget(RfIdCache *cache)
{
    rf_free_large(g_steal_pointer(&cache->ids), rf_id_cache_footprint(cache));
    cache->size = cache->of_empty = 0;
    g_atomic_int_set(&cache->helps, FALSE);
}

static const RfColumn *cells_of(RfBatch *batch, RfKeyPart part)
{
    const RfColumn *cells = part.flags & RF_KEY_WRITTEN ? NULL : rf_batch_column(batch, part.column);
    return cells && (cells->type == RF_TYPE_NUMBER || cells->type == RF_TYPE_DATE) ? cells : NULL;
}

/* A mismatched cell or a long number is not told by its value. */
static inline gboolean is_plain(const RfIdCache *cache, const RfColumn *cells, guint row)
{
    return (cells->states[row] == RF_VALID) & (cells->details[row] == cache->detail) &
           !(cells->texts && cells->texts[row].length);
}

static void look_up(const RfIdCache *cache, const RfColumn *cells, guint32 *restrict ids)
{
    G_STATIC_ASSERT(RF_NO_KEY == (guint32)0 - 1);
    if (cells->all_valid && cells->one_detail && cells->detail == cache->detail) {
        for (guint row = 0; row < cells->length; row++) {
            guint64 place = (guint64)(cells->values[row] - cache->first);
            ids[row] = (place < cache->size ? cache->ids[place] : 0) - 1;
        }
        return;
    }
    /* Without branches, since empty cells come at random. */
    for (guint row = 0; row < cells->length; row++) {
        guint64 place = (guint64)(cells->values[row] - cache->first);
        guint64 known = -(guint64)(is_plain(cache, cells, row) & (place < cache->size));
        guint32 empty = -(guint32)rf_state_is_empty(cells->states[row]);
        ids[row] = ((cache->ids[place & known] & (guint32)known) | (cache->of_empty & empty)) - 1;
    }
}

RfMisses rf_id_cache_find(const RfIdCache *cache, RfBatch *batch, RfKeyPart part, guint32 *ids)
{
    guint n_rows = batch->n_rows;
    const RfColumn *cells = cache && cache->size ? cells_of(batch, part) : NULL;
    if (cells && cells->type == cache->type) {
        look_up(cache, cells, ids);
        g_autofree guint32 *rows = g_new(guint32, n_rows + 1);
        guint count = 0;
        for (guint row = 0; row < n_rows; row++) {
            rows[count] = row;
            count += ids[row] == RF_NO_KEY;
        }
        if (count < n_rows) {
            RfBatch *missed = rf_batch_take(batch, rows, count);
            return (RfMisses){missed, g_new(guint32, count), g_steal_pointer(&rows), ids, n_rows, part};
        }
    }
    return (RfMisses){rf_ref(batch), ids, NULL, ids, n_rows, part};
}

void rf_misses_fill_in(const RfMisses *misses)
{
    for (guint i = 0; misses->rows && i < misses->batch->n_rows; i++)
        misses->all_ids[misses->rows[i]] = misses->ids[i];
}

void rf_misses_clear(RfMisses *misses)
{
    rf_unref(misses->batch);
    if (misses->rows)
        g_free(misses->ids);
    g_free(misses->rows);
}

/* Makes room from `low` to `high`, and some more on the sides where it grows. */
static void extend(RfIdCache *cache, gint64 low, gint64 high)
{
    gint64 first = cache->size ? cache->first : low, end = first + (gint64)cache->size;
    gint64 spare = (gint64)cache->size / 2;
    gint64 new_first = low < first ? low - spare : first, new_end = high >= end ? high + 1 + spare : end;
    gsize size = (gsize)(new_end - new_first);
    if (size == cache->size || size > PLACES_A_KEY * cache->n_keys + MIN(cache->n_rows, MOST_FREE_PLACES))
        return;
    guint32 *ids = rf_allocate_large(size * sizeof *ids);
    if (cache->size)
        memcpy(ids + (first - new_first), cache->ids, rf_id_cache_footprint(cache));
    rf_free_large(cache->ids, rf_id_cache_footprint(cache));
    cache->ids = ids;
    cache->first = new_first;
    cache->size = size;
}

/* Returns for how many cells it had a place. */
static guint keep(RfIdCache *cache, const RfColumn *cells, const guint32 *ids)
{
    if (!cache->size) {
        cache->type = cells->type;
        cache->detail = cells->detail;
    }
    if (cells->type != cache->type)
        return 0;
    gint64 low = G_MAXINT64, high = G_MININT64;
    for (guint row = 0; row < cells->length; row++) {
        if (is_plain(cache, cells, row)) {
            low = MIN(low, cells->values[row]);
            high = MAX(high, cells->values[row]);
        }
    }
    if (low <= high)
        extend(cache, low, high);
    guint n_kept = 0;
    for (guint row = 0; cache->size && row < cells->length; row++) {
        guint64 place = (guint64)(cells->values[row] - cache->first);
        if (place < cache->size && is_plain(cache, cells, row))
            cache->ids[place] = ids[row] + 1;
        else if (rf_state_is_empty(cells->states[row]))
            cache->of_empty = ids[row] + 1;
        else
            continue;
        n_kept++;
    }
    return n_kept;
}

void rf_id_cache_learn(RfIdCache *cache, const RfMisses *misses, guint n_new)
{
    cache->n_rows += misses->n_all;
    cache->n_keys += n_new;
    const RfColumn *cells = cells_of(misses->batch, misses->part);
    guint n_lost = misses->batch->n_rows - (cells ? keep(cache, cells, misses->ids) : 0);
    g_atomic_int_set(&cache->helps, n_lost + n_new < misses->n_all / 2);
}
