#include "algorithms/key-table.h"

#include "base/allocate.h"
#include "base/cancel.h"
#include "base/vector.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MOST_INLINE 15
#define LONG_KEY 0xff
#define LEAST_CAPACITY 256
/* Past this the footprint is more than any budget gives, well before ids or slot numbers overflow. */
#define MOST_KEYS (1U << 30)
/* Tables of more keys than this outgrow the processor's nearer caches. */
#define PREFETCH_FROM 8192
#define AT_ONCE 128
#define SLOTS_BETWEEN_CHECKS (1U << 19)

/* A short key is its bytes, zeros, and its length in the last byte, so that two words compare it. */
typedef union {
    guint64 words[2];
    char bytes[16];
    struct {
        const char *bytes;
        guint32 length;
    } outside;
} Entry;

/* A slot is 0, or the top half of a key's hash above its id plus one. The hash's top bits are also the
 * slot's home, so growing needs no keys and walks both arrays in order. */
struct RfKeyTable {
    guint64 *slots;
    gsize n_slots; /* twice `capacity`, unless the job is cancelled */
    Entry *entries;
    gsize capacity;
    guint shift;
    guint32 length;
    RfArena long_keys;
};

static gsize slots_size(gsize capacity)
{
    return 2 * capacity * sizeof(guint64);
}

static gsize entries_size(gsize capacity)
{
    return capacity ? capacity * sizeof(Entry) + RF_PADDING : 0;
}

static gboolean double_slots(RfKeyTable *table, gboolean may_give_up)
{
    gsize n_slots = 2 * MAX(table->n_slots, LEAST_CAPACITY), mask = n_slots - 1;
    guint64 *slots = rf_allocate_large(n_slots * sizeof *slots);
    guint shift = __builtin_clzll(mask);

    for (gsize i = 0; i < table->n_slots; i++) {
        if (G_UNLIKELY((i + 1) % SLOTS_BETWEEN_CHECKS == 0) && may_give_up && rf_thread_is_cancelled()) {
            rf_free_large(slots, n_slots * sizeof *slots);
            return FALSE;
        }
        if (!table->slots[i])
            continue;
        gsize at = table->slots[i] >> shift;
        while (slots[at])
            at = (at + 1) & mask;
        slots[at] = table->slots[i];
    }
    rf_free_large(table->slots, table->n_slots * sizeof *slots);
    table->slots = slots;
    table->n_slots = n_slots;
    table->shift = shift;
    return TRUE;
}

/* Doubling a large table takes seconds. A cancelled job lets it get fuller instead, for its last batches. */
static void grow(RfKeyTable *table)
{
    gsize fuller = table->capacity + table->n_slots / 8;
    gsize capacity = double_slots(table, fuller < table->n_slots) ? table->n_slots / 2 : fuller;
    table->entries =
        rf_reallocate_large(table->entries, entries_size(table->capacity), entries_size(capacity));
    table->capacity = capacity;
}

RfKeyTable *rf_key_table_new(void)
{
    RfKeyTable *table = g_new0(RfKeyTable, 1);
    grow(table);
    return table;
}

void rf_key_table_free(RfKeyTable *table)
{
    if (!table)
        return;
    rf_free_large(table->slots, table->n_slots * sizeof *table->slots);
    rf_free_large(table->entries, entries_size(table->capacity));
    rf_arena_clear(&table->long_keys);
    g_free(table);
}

static inline Entry short_entry(RfText key)
{
    static const guint8 ramp[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                    255, 255, 255, 255, 255, 255, 255, 255};
    guint64 words[2], masks[2];

    memcpy(words, key.bytes, sizeof words);
    memcpy(masks, ramp + 16 - key.length, sizeof masks);
    return (Entry){{words[0] & masks[0], (words[1] & masks[1]) | GUINT64_TO_BE(key.length)}};
}

static inline gboolean is_long(const Entry *entry)
{
    return (guint8)entry->bytes[MOST_INLINE] == LONG_KEY;
}

guint64 *rf_keys_hash(const RfColumn *keys)
{
    guint64 *hashes = g_new(guint64, keys->length);

    for (guint row = 0; row < keys->length; row++) {
        RfText key = keys->texts[row];
        if (key.length <= MOST_INLINE) {
            /* At one length for all short keys, the hash has no branch to mispredict. */
            Entry entry = short_entry(key);
            hashes[row] = XXH3_64bits(&entry, sizeof entry);
        } else {
            hashes[row] = XXH3_64bits(key.bytes, key.length);
        }
    }
    return hashes;
}

/* Of 16 bytes or more. Unlike memcmp(), it reads no line of the cache beyond those that were fetched. */
static inline gboolean same_bytes(const char *a, const char *b, gsize length)
{
    gsize last = length - sizeof(RfVector);
    RfVector same = rf_vector_load(a + last) == rf_vector_load(b + last);
    for (gsize at = 0; at < last; at += sizeof(RfVector))
        same &= rf_vector_load(a + at) == rf_vector_load(b + at);
    return rf_vector_bits(same) == 0xffff;
}

static inline gboolean holds(const Entry *entry, RfText key)
{
    if (key.length > MOST_INLINE)
        return is_long(entry) && entry->outside.length == key.length &&
               same_bytes(entry->outside.bytes, key.bytes, key.length);
    Entry wanted = short_entry(key);
    return ((entry->words[0] ^ wanted.words[0]) | (entry->words[1] ^ wanted.words[1])) == 0;
}

/* The slot that has the key, or else the free one where it belongs. */
static inline guint64 *probe(const RfKeyTable *table, RfText key, guint64 hash)
{
    for (gsize at = hash >> table->shift;; at = (at + 1) & (table->n_slots - 1)) {
        guint64 slot = table->slots[at];
        if (!slot || ((slot ^ hash) >> 32 == 0 && holds(&table->entries[(guint32)slot - 1], key)))
            return &table->slots[at];
    }
}

/* In a large table each step of a lookup misses the cache. So this takes the first steps for many keys at
 * once: it sets `ids` to the first key with the same hash, or RF_NO_KEY, and fetches what confirms that. */
static void guess_ids(const RfKeyTable *table, const guint64 *hashes, guint count, guint32 *restrict ids)
{
    const RfKeyTable own = *table; /* which no store below can change */
    for (guint row = 0; row < count; row++)
        __builtin_prefetch(&own.slots[hashes[row] >> own.shift]);
    for (guint row = 0; row < count; row++) {
        gsize at = hashes[row] >> own.shift;
        at = (at + (((own.slots[at] ^ hashes[row]) >> 32 != 0) & (own.slots[at] != 0))) & (own.n_slots - 1);
        while (((own.slots[at] ^ hashes[row]) >> 32 != 0) & (own.slots[at] != 0))
            at = (at + 1) & (own.n_slots - 1);
        ids[row] = (guint32)own.slots[at] - 1;
        __builtin_prefetch(&own.entries[ids[row] + (ids[row] == RF_NO_KEY)]);
    }
    for (guint row = 0; own.long_keys.size && row < count; row++) {
        const Entry *entry = &own.entries[ids[row] + (ids[row] == RF_NO_KEY)];
        if (is_long(entry)) {
            __builtin_prefetch(entry->outside.bytes);
            __builtin_prefetch(entry->outside.bytes + entry->outside.length - 1);
        }
    }
}

static guint32 insert(RfKeyTable *table, guint64 *slot, RfText key, guint64 hash)
{
    if (G_UNLIKELY(table->length == table->capacity)) {
        grow(table);
        slot = probe(table, key, hash);
    }
    Entry *entry = &table->entries[table->length];
    if (key.length <= MOST_INLINE) {
        *entry = short_entry(key);
    } else {
        entry->outside.bytes = rf_arena_copy(&table->long_keys, key).bytes;
        entry->outside.length = key.length;
        entry->bytes[MOST_INLINE] = (char)LONG_KEY;
    }
    *slot = (hash & ~(guint64)G_MAXUINT32) | (table->length + 1);
    return table->length++;
}

void rf_key_table_add(RfKeyTable *table, const RfColumn *keys, const guint64 *hashes, guint32 *restrict ids)
{
    const RfText *texts = keys->texts;

    for (guint row = 0, n_rows = keys->length; row < n_rows;) {
        guint end = MIN(row + AT_ONCE, n_rows);
        gboolean guessed = table->length >= PREFETCH_FROM;
        if (guessed)
            guess_ids(table, hashes + row, end - row, ids + row);
        for (; row < end; row++) {
            if (guessed && ids[row] != RF_NO_KEY && holds(&table->entries[ids[row]], texts[row]))
                continue;
            guint64 *slot = probe(table, texts[row], hashes[row]);
            ids[row] = *slot ? (guint32)*slot - 1 : insert(table, slot, texts[row], hashes[row]);
        }
    }
}

void rf_key_table_find(const RfKeyTable *table, const RfColumn *keys, const guint64 *hashes,
                       guint32 *restrict ids)
{
    const RfText *texts = keys->texts;

    G_STATIC_ASSERT(RF_NO_KEY == (guint32)0 - 1);
    for (guint row = 0, n_rows = keys->length; row < n_rows;) {
        guint end = MIN(row + AT_ONCE, n_rows);
        gboolean guessed = table->length >= PREFETCH_FROM;
        if (guessed)
            guess_ids(table, hashes + row, end - row, ids + row);
        for (; row < end; row++)
            if (!guessed || (ids[row] != RF_NO_KEY && !holds(&table->entries[ids[row]], texts[row])))
                ids[row] = (guint32)*probe(table, texts[row], hashes[row]) - 1;
    }
}

guint32 rf_key_table_length(const RfKeyTable *table)
{
    return table->length;
}

RfText rf_key_table_key(const RfKeyTable *table, guint32 id)
{
    const Entry *entry = &table->entries[id];
    if (is_long(entry))
        return (RfText){entry->outside.bytes, entry->outside.length};
    return (RfText){entry->bytes, (guint8)entry->bytes[MOST_INLINE]};
}

gsize rf_key_table_footprint(const RfKeyTable *table, const RfColumn *keys)
{
    guint n_new = keys ? keys->length : 0;
    gsize length = (gsize)table->length + n_new;
    gsize capacity = table->n_slots / 2;
    gsize bytes = table->long_keys.size;

    if (length > MOST_KEYS)
        return G_MAXSIZE / 4;
    while (capacity < length)
        capacity *= 2;
    for (guint row = 0; row < n_new; row++)
        bytes += keys->texts[row].length;
    /* The old slots are gone before the entries grow by as much. */
    return bytes + slots_size(capacity) + entries_size(capacity);
}
