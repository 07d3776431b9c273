#include "algorithms/run.h"

/* A stable radix sort, from the most significant bit in which a range's words differ. A range whose words are
 * all equal goes on with its keys' next word, and at last with the sequence numbers. */

#define MOST_FOR_INSERTION 24
#define MOST_RADIX_BITS 11
#define BY_SEQUENCE G_MAXUINT32
#define PREFETCH_DISTANCE 8
#define GATHER 64

typedef struct {
    guint64 word;
    guint64 second; /* saves going back to the record for most ties */
    guint32 offset;
    guint32 length;
} Item;

G_STATIC_ASSERT(2 * sizeof(Item) == RF_RUN_SCRATCH);

typedef struct {
    guint32 first;
    guint32 count;
    guint32 depth; /* where in the keys the words are from, or BY_SEQUENCE */
} Range;

typedef struct {
    const char *records;
    Item *items;
    Item *spare;
    gboolean in_sequence; /* the records came in the order of their numbers, which a stable sort keeps */
    GArray *pending;      /* of Range; not the call stack, which long keys would overflow */
} Sorting;

static inline RfText stored_at(const Sorting *sorting, const Item *item)
{
    return (RfText){sorting->records + item->offset, item->length};
}

static void sort_by_insertion(Sorting *sorting, Range range);

static void break_tie(Sorting *sorting, Range range)
{
    Item *items = sorting->items + range.first;
    gboolean keys_equal = rf_word_ends_key(items[0].word);

    if (range.depth == BY_SEQUENCE || (keys_equal && sorting->in_sequence))
        return;
    gboolean first_word = range.depth == 0;
    range.depth = keys_equal ? BY_SEQUENCE : range.depth + RF_WORD_BYTES;
    for (guint i = 0; i < range.count; i++) {
        if (first_word) {
            items[i].word = items[i].second;
            continue;
        }
        if (i + PREFETCH_DISTANCE < range.count)
            __builtin_prefetch(sorting->records + items[i + PREFETCH_DISTANCE].offset);
        RfRecord record = rf_record_get(stored_at(sorting, &items[i]));
        items[i].word = keys_equal ? record.sequence : rf_key_word(record.key, range.depth);
    }
    if (first_word && range.count <= MOST_FOR_INSERTION)
        sort_by_insertion(sorting, range);
    else
        g_array_append_val(sorting->pending, range);
}

static void sort_by_insertion(Sorting *sorting, Range range)
{
    Item *items = sorting->items + range.first;

    for (guint i = 1; i < range.count; i++) {
        Item item = items[i];
        guint at = i;
        for (; at > 0 && items[at - 1].word > item.word; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
    for (guint start = 0, end = 1; start < range.count; start = end++) {
        while (end < range.count && items[end].word == items[start].word)
            end++;
        if (end - start > 1)
            break_tie(sorting, (Range){range.first + start, end - start, range.depth});
    }
}

static void sort_by_radix(Sorting *sorting, Range range)
{
    Item *items = sorting->items + range.first;
    guint64 differing = 0;

    for (guint i = 1; i < range.count; i++)
        differing |= items[i].word ^ items[0].word;
    if (!differing) {
        break_tie(sorting, range);
        return;
    }

    guint n_bits = MIN(g_bit_storage(range.count), MOST_RADIX_BITS);
    guint shift = MAX(64U - __builtin_clzll(differing), n_bits) - n_bits;
    guint mask = (1U << n_bits) - 1;
    guint32 places[1 << MOST_RADIX_BITS];

    memset(places, 0, (mask + 1) * sizeof *places);
    for (guint i = 0; i < range.count; i++)
        places[items[i].word >> shift & mask]++;
    for (guint digit = 0, start = 0; digit <= mask; digit++) {
        guint count = places[digit];
        places[digit] = start;
        start += count;
    }
    for (guint i = 0; i < range.count; i++)
        sorting->spare[places[items[i].word >> shift & mask]++] = items[i];
    memcpy(items, sorting->spare, range.count * sizeof *items);

    /* Small buckets that lie side by side are in order among themselves, so one insertion sort does them. */
    guint small = 0;
    for (guint digit = 0, start = 0; digit <= mask; start = places[digit++]) {
        Range bucket = {range.first + start, places[digit] - start, range.depth};
        if (bucket.count > MOST_FOR_INSERTION) {
            sort_by_insertion(sorting, (Range){range.first + small, start - small, range.depth});
            g_array_append_val(sorting->pending, bucket);
            small = places[digit];
        }
    }
    sort_by_insertion(sorting, (Range){range.first + small, range.count - small, range.depth});
}

static void list_items(Sorting *sorting, guint count)
{
    const char *at = sorting->records;
    guint64 previous = 0;

    sorting->in_sequence = TRUE;
    for (guint i = 0; i < count; i++) {
        gsize length = rf_varint_get(&at);
        RfRecord record = rf_record_get((RfText){at, length});
        __builtin_prefetch(at + 1024);
        guint64 word = rf_key_word(record.key, 0);
        sorting->items[i] = (Item){word, rf_second_word(&record, word), at - sorting->records, length};
        sorting->in_sequence &= record.sequence >= previous;
        previous = record.sequence;
        at += length;
    }
}

gboolean rf_run_write(const char *records, guint count, gpointer scratch, RfSpool *run, GError **error)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Range));
    Sorting sorting = {records, scratch, (Item *)scratch + count, .pending = pending};
    Range range = {0, count, 0};

    list_items(&sorting, count);
    g_array_append_val(pending, range);
    while (pending->len) {
        range = g_array_index(pending, Range, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        if (range.count <= MOST_FOR_INSERTION)
            sort_by_insertion(&sorting, range);
        else
            sort_by_radix(&sorting, range);
    }

    for (guint first = 0; first < count; first += GATHER) {
        RfText gathered[GATHER];
        guint n_gathered = MIN(GATHER, count - first);
        for (guint i = 0; i < n_gathered; i++) {
            gathered[i] = stored_at(&sorting, &sorting.items[first + i]);
            __builtin_prefetch(gathered[i].bytes);
            __builtin_prefetch(gathered[i].bytes + gathered[i].length / 2);
            __builtin_prefetch(gathered[i].bytes + gathered[i].length);
        }
        if (!rf_spool_add(run, gathered, n_gathered, error))
            return FALSE;
    }
    return TRUE;
}
