#pragma once

#include "algorithms/keys.h"

/* A short cut around a key table, for keys that differ only in one number or date. Such keys mostly lie close
 * together, so an array by value gives a known key's id without encoding, hashing or probing. It only repeats
 * what the table has said. Starts zeroed. One thread at a time learns; any number may find while none does.
 */
typedef struct {
    guint32 *ids; /* each plus one, by value from `first` on */
    gint64 first;
    gsize size;
    RfType type;
    gint32 detail; /* of all the cells in it */
    guint32 of_empty;
    guint64 n_rows, n_keys;
    gint helps;
} RfIdCache;

void rf_id_cache_clear(RfIdCache *cache);
/* Drops the ids, and goes on learning. */
void rf_id_cache_forget(RfIdCache *cache);

/* At most 16 bytes a key and 4 MiB. */
static inline gsize rf_id_cache_footprint(const RfIdCache *cache)
{
    return cache->size * sizeof *cache->ids;
}

/* Whether it knew most of the last rows, or would have. Any thread may ask at any time. */
static inline gboolean rf_id_cache_helps(const RfIdCache *cache)
{
    return g_atomic_int_get(&cache->helps);
}

/* The rows of a batch that the table must be asked about. */
typedef struct {
    RfBatch *batch;
    guint32 *ids;  /* for the table's answers */
    guint32 *rows; /* in the whole batch; NULL if these are all of them */
    guint32 *all_ids;
    guint n_all;
    RfKeyPart part;
} RfMisses;

/* Sets the `ids` that `cache` knows, by the cells of `part`. With a NULL cache, all rows are missed. */
RfMisses rf_id_cache_find(const RfIdCache *cache, RfBatch *batch, RfKeyPart part, guint32 *ids);
/* Puts the table's answers among the other ids. */
void rf_misses_fill_in(const RfMisses *misses);
/* Remembers the answers, of which `n_new` were new to the table and none is RF_NO_KEY. */
void rf_id_cache_learn(RfIdCache *cache, const RfMisses *misses, guint n_new);

void rf_misses_clear(RfMisses *misses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfMisses, rf_misses_clear)
