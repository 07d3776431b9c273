#include "algorithms/run.h"

/* rf_cursor_take() stops once it has this much. */
#define MOST_TAKEN_BYTES (1U << 20)
#define RECORDS_BETWEEN_CHECKS 4096

/* A record's first two words, which settle most comparisons. */
typedef unsigned __int128 Rank;
#define EXHAUSTED (~(Rank)0)

typedef struct {
    RfSpoolReader reader;
    RfText stored;
    RfRecord record;
} Head;

/* A loser tree: run i is leaf n_runs + i, and each inner node has the run that lost there. */
struct RfCursor {
    guint n_runs;
    Head *heads;
    Rank *ranks;
    guint *losers;
    guint winner;
    guint64 n_read;
    RfAccount *account;
    gsize reserved;
    GCancellable *cancellable;
};

RfCursor *rf_cursor_new_for_runs(RfSpool *const *runs, guint n_runs, RfAccount *account, gsize bytes,
                                 GCancellable *cancellable)
{
    RfCursor *cursor = g_new0(RfCursor, 1);

    cursor->n_runs = n_runs;
    cursor->heads = g_new0(Head, n_runs);
    cursor->ranks = g_new0(Rank, n_runs);
    cursor->losers = g_new0(guint, n_runs);
    for (guint i = 0; i < n_runs; i++)
        cursor->heads[i].reader.spool = rf_ref(runs[i]);
    cursor->account = rf_ref(account);
    g_set_object(&cursor->cancellable, cancellable);
    rf_account_insist(account, &cursor->reserved, bytes);
    return cursor;
}

void rf_cursor_free(RfCursor *cursor)
{
    if (!cursor)
        return;
    for (guint i = 0; i < cursor->n_runs; i++) {
        rf_spool_reader_rewind(&cursor->heads[i].reader);
        rf_unref(cursor->heads[i].reader.spool);
    }
    rf_account_reserve(cursor->account, &cursor->reserved, 0);
    rf_unref(cursor->account);
    g_clear_object(&cursor->cancellable);
    g_free(cursor->heads);
    g_free(cursor->ranks);
    g_free(cursor->losers);
    g_free(cursor);
}

static inline gboolean advance(RfCursor *cursor, guint run, GError **error)
{
    Head *head = &cursor->heads[run];
    GError *failure = NULL;

    if (G_UNLIKELY(!rf_spool_reader_next(&head->reader, &head->stored, &failure))) {
        cursor->ranks[run] = EXHAUSTED;
        return rf_succeeded(failure, error);
    }
    /* The processor follows a few streams by itself, but not one for each run. */
    __builtin_prefetch(head->stored.bytes + head->stored.length + 64);
    __builtin_prefetch(head->stored.bytes + head->stored.length + 128);
    head->record = rf_record_get(head->stored);

    guint64 word = rf_key_word(head->record.key, 0);
    guint64 next =
        rf_word_ends_key(word) ? head->record.sequence : rf_key_word(head->record.key, RF_WORD_BYTES);
    cursor->ranks[run] = (Rank)word << 64 | next;
    return TRUE;
}

static gboolean wins_tie(const RfCursor *cursor, guint a, guint b)
{
    if (cursor->ranks[a] == EXHAUSTED)
        return FALSE;
    const RfRecord *first = &cursor->heads[a].record;
    const RfRecord *second = &cursor->heads[b].record;
    int order = rf_text_compare(first->key, second->key);
    return order ? order < 0 : first->sequence < second->sequence;
}

/* Leaves the loser at `node` and returns the winner, without a branch that could only guess which. */
static inline guint play(RfCursor *cursor, guint node, guint run)
{
    guint other = cursor->losers[node];
    guint beaten = cursor->ranks[other] < cursor->ranks[run];

    if (G_UNLIKELY(cursor->ranks[other] == cursor->ranks[run]))
        beaten = wins_tie(cursor, other, run);
    guint swap = (run ^ other) & -beaten;
    cursor->losers[node] = other ^ swap;
    return run ^ swap;
}

static gboolean start(RfCursor *cursor, GError **error)
{
    g_autofree guint *winners = g_new0(guint, (gsize)2 * cursor->n_runs);

    for (guint run = 0; run < cursor->n_runs; run++) {
        if (!advance(cursor, run, error))
            return FALSE;
        winners[cursor->n_runs + run] = run;
    }
    for (gsize node = cursor->n_runs - 1; node > 0; node--) {
        cursor->losers[node] = winners[2 * node];
        winners[node] = play(cursor, node, winners[2 * node + 1]);
    }
    cursor->winner = winners[1];
    return TRUE;
}

static inline const Head *next_head(RfCursor *cursor, GError **error)
{
    if (!cursor->n_runs || cursor->ranks[cursor->winner] == EXHAUSTED)
        return NULL;
    if (cursor->n_read % RECORDS_BETWEEN_CHECKS == 0 &&
        g_cancellable_set_error_if_cancelled(cursor->cancellable, error))
        return NULL;

    if (G_UNLIKELY(cursor->n_read++ == 0)) {
        if (!start(cursor, error))
            return NULL;
    } else {
        guint run = cursor->winner;
        if (!advance(cursor, run, error))
            return NULL;
        for (guint node = (cursor->n_runs + run) / 2; node > 0; node /= 2)
            run = play(cursor, node, run);
        cursor->winner = run;
    }
    return cursor->ranks[cursor->winner] == EXHAUSTED ? NULL : &cursor->heads[cursor->winner];
}

const RfRecord *rf_cursor_next(RfCursor *cursor, GError **error)
{
    const Head *head = next_head(cursor, error);
    return head ? &head->record : NULL;
}

static void clear_records(gpointer data)
{
    RfRecords *records = data;
    g_free(records->records);
    g_free((gpointer)records->payloads);
    rf_arena_clear(&records->memory);
}

RfRecords *rf_cursor_take(RfCursor *cursor, guint most, GError **error)
{
    g_autoptr(RfRecords) taken = rf_shared_new(sizeof *taken, clear_records);
    GError *failure = NULL;
    const Head *head;

    taken->records = g_new(RfRecord, most);
    taken->payloads = g_new(const char *, most);
    for (gsize bytes = 0;
         taken->count < most && bytes < MOST_TAKEN_BYTES && (head = next_head(cursor, &failure));
         bytes += head->stored.length) {
        const char *copy = rf_arena_copy(&taken->memory, head->stored).bytes;
        RfRecord *record = &taken->records[taken->count];

        *record = head->record;
        record->key.bytes = copy + (head->record.key.bytes - head->stored.bytes);
        record->payload.bytes = copy + (head->record.payload.bytes - head->stored.bytes);
        taken->payloads[taken->count++] = record->payload.bytes;
    }
    return rf_succeeded(failure, error) ? g_steal_pointer(&taken) : NULL;
}

gboolean rf_cursor_drain(RfCursor *cursor, RfSpool *run, GError **error)
{
    GError *failure = NULL;

    for (const Head *head; (head = next_head(cursor, &failure));)
        if (!rf_spool_add(run, &head->stored, 1, error))
            return FALSE;
    return rf_succeeded(failure, error);
}
