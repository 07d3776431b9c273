#include "algorithms/id-cache.h"
#include "algorithms/key-table.h"
#include "base/allocate.h"
#include "steps/combine/pairing-private.h"

#include <stdatomic.h>

#define PREFETCH_DISTANCE 24

typedef struct Row Row;
struct __attribute__((packed)) Row {
    Row *next;   /* of the same key */
    guint32 key; /* RF_NO_KEY if it is empty */
    guint32 length;
    char bytes[];
};

/* The rows of one key. An empty key has none. */
typedef struct {
    Row *first;
    Row *last;
    gboolean disagree;
    atomic_bool matched;
} Chain;

/* Apart from the index because emitted batches refer to it. */
typedef struct {
    RfShared shared;
    RfArena arena;
} Store;

struct RfPairingIndex {
    RfAccount *account;
    gsize reserved;
    Store *store;
    RfKeyTable *keys;
    RfIdCache cache; /* empty unless the key has one part */
    Chain *chains;   /* by key */
    gsize n_chains, chains_capacity;
    GPtrArray *rows; /* in the order of the input */
    gboolean has_keyless;
    guint n_produced;
};

static void clear_store(gpointer store)
{
    rf_arena_clear(&((Store *)store)->arena);
}

RfPairingIndex *rf_pairing_index_new(RfAccount *account)
{
    RfPairingIndex *index = g_new0(RfPairingIndex, 1);

    index->account = rf_ref(account);
    index->store = rf_shared_new(sizeof(Store), clear_store);
    index->keys = rf_key_table_new();
    index->rows = g_ptr_array_new();
    return index;
}

void rf_pairing_index_free(RfPairingIndex *index)
{
    if (!index)
        return;
    rf_unref(index->store);
    rf_key_table_free(index->keys);
    rf_id_cache_clear(&index->cache);
    rf_free_large(index->chains, index->chains_capacity * sizeof(Chain));
    g_ptr_array_unref(index->rows);
    rf_account_reserve(index->account, &index->reserved, 0);
    rf_unref(index->account);
    g_free(index);
}

static inline RfText row_text(const Row *row)
{
    return (RfText){row->bytes, row->length};
}

static inline Chain *chain_of(const RfPairingIndex *index, guint32 key)
{
    return &index->chains[key];
}

void rf_pairing_index_reset(RfPairingIndex *index)
{
    rf_account_reserve(index->account, &index->reserved, 0);
    for (guint32 key = 0; key < index->n_chains; key++)
        atomic_store_explicit(&chain_of(index, key)->matched, FALSE, memory_order_relaxed);
}

static gboolean make_room(RfPairingIndex *index, const RfColumn *keys, const RfColumn *packed)
{
    gsize n_rows = (gsize)index->rows->len + keys->length;
    gsize n_chains = index->n_chains + keys->length;
    /* An array that grows is in two places for a moment. */
    gsize bytes = rf_key_table_footprint(index->keys, keys) + rf_id_cache_footprint(&index->cache) +
                  index->store->arena.size + 2 * (n_rows * sizeof(Row *) + n_chains * sizeof(Chain));

    for (guint row = 0; row < packed->length; row++)
        bytes += sizeof(Row) + packed->texts[row].length;
    return n_rows < G_MAXINT && rf_account_reserve(index->account, &index->reserved, bytes);
}

gboolean rf_pairing_index_add(RfPairing *self, RfBatch *right, const RfColumn *keys, const guint64 *hashes,
                              const RfColumn *packed)
{
    RfPairingIndex *index = self->index;
    RfArena *arena = &index->store->arena;
    if (!make_room(index, keys, packed))
        return FALSE;

    g_autofree guint32 *ids = g_new(guint32, keys->length);
    rf_key_table_add(index->keys, keys, hashes, ids);
    if (self->keys[RF_RIGHT]->len == 1) {
        g_auto(RfMisses) all =
            rf_id_cache_find(NULL, right, g_array_index(self->keys[RF_RIGHT], RfKeyPart, 0), ids);
        rf_id_cache_learn(&index->cache, &all, (guint)(rf_key_table_length(index->keys) - index->n_chains));
    }
    index->n_chains = rf_key_table_length(index->keys);
    if (index->n_chains > index->chains_capacity) {
        index->chains = rf_reallocate_large(index->chains, index->chains_capacity * sizeof(Chain),
                                            2 * index->n_chains * sizeof(Chain));
        index->chains_capacity = 2 * index->n_chains;
    }

    for (guint i = 0; i < keys->length; i++) {
        RfText text = packed->texts[i];
        Row *row = (Row *)rf_arena_reserve(arena, sizeof(Row) + text.length);

        *row = (Row){NULL, keys->states[i] == RF_MISSING ? RF_NO_KEY : ids[i], text.length};
        rf_arena_keep(arena, rf_text_put(row->bytes, text) - (char *)row);
        g_ptr_array_add(index->rows, row);
        index->has_keyless |= row->key == RF_NO_KEY;
        if (row->key == RF_NO_KEY)
            continue;

        Chain *chain = chain_of(index, row->key);
        if (chain->first)
            chain->last->next = row;
        else
            chain->first = row;
        chain->last = row;
        if (self->rule.pick == RF_PICK_AGREED && !rf_partners_agree(row_text(chain->first), text))
            chain->disagree = TRUE;
    }
    return TRUE;
}

gboolean rf_pairing_index_hand_over(RfPairing *self, guint worker, GError **error)
{
    const RfPairingIndex *index = self->index;

    for (guint i = 0; i < index->rows->len; i++) {
        const Row *row = index->rows->pdata[i];
        RfText text = row_text(row);
        RfText key = row->key == RF_NO_KEY ? RF_NO_TEXT : rf_key_table_key(index->keys, row->key);
        if (self->product ? !rf_spool_add(self->product, &text, 1, error)
                          : !rf_pairing_merge_add_right(self, worker, row->key == RF_NO_KEY ? NULL : &key, i,
                                                        text, error))
            return FALSE;
    }
    return TRUE;
}

/* Whether an earlier left row had matched it. */
static inline gboolean mark_matched(Chain *chain)
{
    return atomic_load_explicit(&chain->matched, memory_order_relaxed) ||
           atomic_exchange_explicit(&chain->matched, TRUE, memory_order_relaxed);
}

/* Each left row's key in the index, or RF_NO_KEY. */
static guint32 *find_keys(RfPairing *self, RfBatch *left)
{
    const GArray *parts = self->keys[RF_LEFT];
    guint32 *ids = g_new(guint32, left->n_rows);
    g_auto(RfMisses) misses = rf_id_cache_find(
        &self->index->cache, left, parts->len ? g_array_index(parts, RfKeyPart, 0) : (RfKeyPart){0}, ids);
    g_autoptr(RfColumn) keys = rf_keys_encode_array(misses.batch, parts);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    rf_key_table_find(self->index->keys, keys, hashes, misses.ids);
    rf_misses_fill_in(&misses);
    for (guint i = 0; i < keys->length; i++) {
        if (misses.ids[i] != RF_NO_KEY || keys->states[i] == RF_MISSING)
            continue;
        if (!rf_near_misses_has_room(self->near_misses))
            break;
        rf_near_misses_add_unmatched(self->near_misses, keys->texts[i]);
    }
    return ids;
}

void rf_pairing_index_find_near_misses(RfPairing *self, RfTask *task)
{
    const RfPairingIndex *index = self->index;
    guint64 most = rf_near_misses_allowance(self->near_misses, self->n_left_rows + index->rows->len);
    for (guint32 key = 0; key < MIN(most, index->n_chains); key++)
        if (chain_of(index, key)->first)
            rf_near_misses_compare(self->near_misses, task, rf_key_table_key(index->keys, key));
}

/* Each left row's first partner, as in RfPairs. A loop of its own lets the cache misses overlap. */
static const char **find_partners(RfPairing *self, RfTask *task, RfBatch *left)
{
    g_autofree guint32 *ids = find_keys(self, left);
    const char **partners = g_new0(const char *, left->n_rows);

    guint n_matched = 0, n_repeats = 0, first_repeat = 0;
    gboolean takes_all = self->rule.pick == RF_PICK_ALL;

    /* With a row for each key, a key's id is its row's number, and the chains need not be fetched. */
    const RfPairingIndex *index = self->index;
    gboolean direct = index->n_chains == index->rows->len && !index->has_keyless && !self->wants_right_only;
    for (guint i = 0; direct && i < left->n_rows; i++) {
        partners[i] = ids[i] == RF_NO_KEY ? NULL : ((const Row *)index->rows->pdata[ids[i]])->bytes;
        n_matched += ids[i] != RF_NO_KEY;
    }
    for (guint i = 0; !direct && i < left->n_rows; i++) {
        if (i + PREFETCH_DISTANCE < left->n_rows && ids[i + PREFETCH_DISTANCE] != RF_NO_KEY)
            __builtin_prefetch(chain_of(self->index, ids[i + PREFETCH_DISTANCE]));
        if (ids[i] == RF_NO_KEY)
            continue;
        Chain *chain = chain_of(self->index, ids[i]);
        const Row *row = self->rule.pick == RF_PICK_LAST ? chain->last : chain->first;
        if (!row)
            continue;
        partners[i] = chain->disagree ? rf_disagreement : row->bytes;
        n_matched++;
        gboolean several = takes_all && row != chain->last;
        if ((several || self->wants_right_only) && mark_matched(chain) && several && !n_repeats++)
            first_repeat = i;
    }
    self->n_matched += n_matched;
    rf_pairing_measure_repeats(self, task, n_repeats, left, first_repeat);
    return partners;
}

/* NULL if `partner` stands for no row. */
static inline const Row *row_of(const char *partner)
{
    return partner && partner != rf_disagreement ? (const Row *)(partner - sizeof(Row)) : NULL;
}

gboolean rf_pairing_index_push(RfPairing *self, RfTask *task, RfBatch *left, GError **error)
{
    const RfPairingIndex *index = self->index;
    g_autofree const char **partners = find_partners(self, task, left);
    g_auto(RfPairs) pairs = rf_pairs_new(MAX(left->n_rows, rf_pairing_batch_rows(self)));
    gboolean multiplies = self->rule.pick == RF_PICK_ALL && index->n_chains < index->rows->len;
    gsize left_bytes = multiplies ? rf_pairing_row_bytes(self, left) : 0;

    for (guint i = 0; i < left->n_rows; i++) {
        const char *partner = partners[i];
        const Row *ahead =
            i + PREFETCH_DISTANCE < left->n_rows ? row_of(partners[i + PREFETCH_DISTANCE]) : NULL;
        if (ahead) {
            __builtin_prefetch(ahead);
            __builtin_prefetch((const char *)ahead + 64);
        }
        do {
            if (rf_pairs_are_full(&pairs) && !rf_pairing_emit(self, task, left, &pairs, index->store, error))
                return FALSE;
            const Row *row = row_of(partner);
            rf_pairs_add(&pairs, i, partner);
            pairs.bytes += left_bytes + (row ? row->length : 0);
            partner = multiplies && row && row->next ? row->next->bytes : NULL;
        } while (partner);
    }
    return rf_pairing_emit(self, task, left, &pairs, index->store, error);
}

RfProduce rf_pairing_index_produce(RfPairing *self, RfTask *task)
{
    RfPairingIndex *index = self->index;
    guint most = rf_pairing_batch_rows(self);
    g_autofree const char **unmatched = g_new(const char *, most);
    guint count = 0;

    rf_task_enter(task);
    while (count < most && index->n_produced < index->rows->len) {
        const Row *row = index->rows->pdata[index->n_produced++];
        if (row->key == RF_NO_KEY || !chain_of(index, row->key)->matched)
            unmatched[count++] = row->bytes;
    }
    rf_task_leave(task);

    rf_pairing_emit_right_only(self, task, unmatched, count, index->store);
    return count == most ? RF_PRODUCE_MORE : RF_PRODUCE_DONE;
}
