#include "algorithms/run.h"

/* rf_cursor_take() stops once it has this much. */
#define MOST_TAKEN_BYTES (1U << 20)
#define RECORDS_BETWEEN_CHECKS 4096

/* A run with the first two words of its next record, which settle most comparisons. */
typedef struct {
    guint64 word;
    guint64 second;
    guint64 run;
} Player;

typedef unsigned __int128 Rank;
#define EXHAUSTED G_MAXUINT64

typedef struct {
    RfSpoolReader reader;
    RfText stored;
    RfRecord record;
} Head;

/* A loser tree: run i is leaf n_runs + i, and each inner node has the run that lost there. */
struct RfCursor {
    guint n_runs;
    Head *heads;
    Player *losers;
    guint winner;
    gboolean ended;
    guint64 n_read;
    RfAccount *account;
    gsize reserved;
    GCancellable *cancellable;
};

RfCursor *rf_cursor_new_for_runs(RfSpool *const *runs, guint n_runs, gboolean consumes, RfAccount *account,
                                 gsize bytes, GCancellable *cancellable)
{
    RfCursor *cursor = g_new0(RfCursor, 1);

    cursor->n_runs = n_runs;
    cursor->heads = g_new0(Head, n_runs);
    cursor->losers = g_new0(Player, n_runs);
    cursor->ended = n_runs == 0;
    for (guint i = 0; i < n_runs; i++)
        cursor->heads[i].reader = (RfSpoolReader){.spool = rf_ref(runs[i]), .consumes = consumes};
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
    g_free(cursor->losers);
    g_free(cursor);
}

static inline Player advance(RfCursor *cursor, guint run, GError **failure)
{
    Head *head = &cursor->heads[run];

    if (G_UNLIKELY(!rf_spool_reader_next(&head->reader, &head->stored, failure)))
        return (Player){EXHAUSTED, 0, run};
    /* The processor follows a few streams by itself, but not one for each run. */
    __builtin_prefetch(head->stored.bytes + head->stored.length + 64);
    __builtin_prefetch(head->stored.bytes + head->stored.length + 128);
    head->record = rf_record_get(head->stored);

    guint64 word = rf_key_word(head->record.key, 0);
    return (Player){word, rf_second_word(&head->record, word), run};
}

static gboolean wins_tie(const RfCursor *cursor, guint a, guint b)
{
    const RfRecord *first = &cursor->heads[a].record;
    const RfRecord *second = &cursor->heads[b].record;
    int order = rf_text_compare(first->key, second->key);
    return order ? order < 0 : first->sequence < second->sequence;
}

static inline void swap_where(guint64 mask, guint64 *a, guint64 *b)
{
    guint64 difference = (*a ^ *b) & mask;
    *a ^= difference;
    *b ^= difference;
}

/* Leaves the loser at `node` and returns the winner, without a branch that could only guess which. */
G_ALWAYS_INLINE static inline Player play(RfCursor *cursor, gsize node, Player player)
{
    Player other = cursor->losers[node];
    guint64 beaten = ((Rank)other.word << 64 | other.second) < ((Rank)player.word << 64 | player.second);

    if (G_UNLIKELY(((other.word ^ player.word) | (other.second ^ player.second)) == 0))
        beaten = player.word != EXHAUSTED && wins_tie(cursor, other.run, player.run);
    swap_where(-beaten, &player.word, &other.word);
    swap_where(-beaten, &player.second, &other.second);
    swap_where(-beaten, &player.run, &other.run);
    cursor->losers[node] = other;
    return player;
}

static Player play_all(RfCursor *cursor, GError **failure)
{
    g_autofree Player *winners = g_new0(Player, (gsize)2 * cursor->n_runs);

    for (guint run = 0; run < cursor->n_runs && !*failure; run++)
        winners[cursor->n_runs + run] = advance(cursor, run, failure);
    for (gsize node = cursor->n_runs - 1; node > 0 && !*failure; node--) {
        cursor->losers[node] = winners[2 * node];
        winners[node] = play(cursor, node, winners[2 * node + 1]);
    }
    return winners[1];
}

static inline const Head *next_head(RfCursor *cursor, GError **error)
{
    GError *failure = NULL;
    Player winner;

    if (cursor->ended)
        return NULL;
    if (cursor->n_read % RECORDS_BETWEEN_CHECKS == 0 &&
        g_cancellable_set_error_if_cancelled(cursor->cancellable, error))
        return NULL;

    if (G_UNLIKELY(cursor->n_read++ == 0)) {
        winner = play_all(cursor, &failure);
    } else {
        winner = advance(cursor, cursor->winner, &failure);
        for (gsize node = (cursor->n_runs + winner.run) / 2; node > 0; node /= 2)
            winner = play(cursor, node, winner);
    }
    cursor->winner = winner.run;
    cursor->ended = !rf_succeeded(failure, error) || winner.word == EXHAUSTED;
    return cursor->ended ? NULL : &cursor->heads[winner.run];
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
