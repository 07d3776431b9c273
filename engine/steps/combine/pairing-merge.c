#include "steps/combine/pairing-private.h"

/* In `by_key`, a key's right rows come before its left rows. Rows with an empty key are under keys that the
 * other side never has: left ones under their own, and right ones under the zero-length key. */
#define LEFT_ROW (G_GUINT64_CONSTANT(1) << 63)

/* In `results`, the key is the left row's position and the sequence number the right row's. The payload is an
 * Outcome, the left row if there is one, and the right row if there is one. */
#define POSITION_BYTES 7
#define AFTER_LEFT_ROWS ((G_GUINT64_CONSTANT(1) << 8 * POSITION_BYTES) - 1)

typedef enum {
    PAIRED,
    DISAGREEING,
    LEFT_ONLY,
    RIGHT_ONLY,
} Outcome;

/* One key's right rows go to a spool past this. */
#define MOST_HELD ((gsize)256 << 10)

typedef struct {
    RfPairing *pairing;
    RfTask *task;
    guint64 n_results;
    RfBuffer scratch;

    /* The current key. Each of its right rows is kept after its position. */
    RfBuffer key;
    RfBuffer held; /* each after its length */
    RfSpool *overflow;
    RfBuffer picked;
    gboolean has_right;
    gboolean has_left;
    gboolean disagree;
    gboolean several_right;

    /* For inspection. */
    guint64 n_matched, n_repeats;
    RfBuffer right_keys; /* the first, each after its length */
} Merge;

static void merge_clear(Merge *merge)
{
    rf_buffer_clear(&merge->scratch);
    rf_buffer_clear(&merge->key);
    rf_buffer_clear(&merge->held);
    rf_buffer_clear(&merge->picked);
    rf_buffer_clear(&merge->right_keys);
    rf_unref(merge->overflow);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merge, merge_clear)

static inline RfText text_of(const RfBuffer *buffer)
{
    return (RfText){buffer->bytes, buffer->length};
}

static inline void append_with_length(RfBuffer *buffer, RfText text)
{
    char *to = rf_buffer_reserve(buffer, 16 + text.length);
    buffer->length += rf_text_put(rf_varint_put(to, text.length), text) - to;
}

static inline RfText read_with_length(const RfBuffer *buffer, gsize *offset)
{
    RfText text = {buffer->bytes + *offset};
    text.length = rf_varint_get(&text.bytes);
    *offset = text.bytes + text.length - buffer->bytes;
    return text;
}

gboolean rf_pairing_merge_add_right(RfPairing *self, guint worker, const RfText *key, guint64 position,
                                    RfText row, GError **error)
{
    if (!key && !self->wants_right_only)
        return TRUE;
    return rf_sorter_add(self->by_key, worker, &(RfRecord){key ? *key : RF_NO_TEXT, position, row}, error);
}

gboolean rf_pairing_merge_push(RfPairing *self, RfTask *task, RfBatch *left, GError **error)
{
    guint64 first = rf_number_rows(task, left, &self->n_rows[RF_LEFT]);
    g_autoptr(RfColumn) keys = rf_keys_encode_array(left, self->keys[RF_LEFT]);
    g_autoptr(RfColumn) packed = rf_pack(self->packings[RF_LEFT], left);

    return rf_sorter_add_rows(self->by_key, rf_task_worker(task), keys, LEFT_ROW + first, packed, NULL,
                              left->n_rows, error);
}

/* `left` is NULL for RIGHT_ONLY. */
static gboolean add_result(Merge *merge, Outcome outcome, const RfRecord *left, guint64 right_position,
                           RfText right, GError **error)
{
    guint64 position = left ? left->sequence - LEFT_ROW : AFTER_LEFT_ROWS;
    guint64 key = GUINT64_TO_BE(position << 8 | outcome);
    RfText left_row = left ? left->payload : RF_NO_TEXT;
    char *start = rf_buffer_reserve(&merge->scratch, sizeof key + left_row.length + right.length);
    char *payload = start + POSITION_BYTES;

    memcpy(start, &key, sizeof key);
    char *end = rf_text_put(rf_text_put(start + sizeof key, left_row), right);
    RfRecord record = {{start, POSITION_BYTES}, right_position, {payload, end - payload}};
    return rf_sorter_add(merge->pairing->results, 0, &record, error) &&
           (++merge->n_results % 4096 != 0 || rf_task_check(merge->task, error));
}

static gboolean add_held_result(Merge *merge, const RfRecord *left, RfText held, GError **error)
{
    const char *row = held.bytes;
    guint64 position = rf_varint_get(&row);
    return add_result(merge, left ? PAIRED : RIGHT_ONLY, left, position,
                      (RfText){row, held.bytes + held.length - row}, error);
}

/* Pairs `left` with each right row of the key or, if it is NULL, gives those as unmatched. */
static gboolean add_all_results(Merge *merge, const RfRecord *left, GError **error)
{
    for (gsize offset = 0; offset < merge->held.length;) {
        if (!add_held_result(merge, left, read_with_length(&merge->held, &offset), error))
            return FALSE;
    }
    if (!merge->overflow)
        return TRUE;

    g_auto(RfSpoolReader) reader = {.spool = merge->overflow};
    GError *failure = NULL;
    for (RfText held; rf_spool_reader_next(&reader, &held, &failure);)
        if (!add_held_result(merge, left, held, error))
            return FALSE;
    return rf_succeeded(failure, error);
}

static gboolean hold(Merge *merge, const RfRecord *right, GError **error)
{
    char *start = rf_buffer_reserve(&merge->scratch, 16 + right->payload.length);
    RfText held = {start, rf_text_put(rf_varint_put(start, right->sequence), right->payload) - start};

    if (merge->held.length < MOST_HELD) {
        append_with_length(&merge->held, held);
        return TRUE;
    }
    if (!merge->overflow)
        merge->overflow = rf_spool_new(merge->pairing->op.account);
    return rf_spool_add(merge->overflow, &held, 1, error);
}

static gboolean meet_right(Merge *merge, const RfRecord *right, GError **error)
{
    RfPick pick = merge->pairing->rule.pick;

    if (pick == RF_PICK_LAST || (pick != RF_PICK_ALL && !merge->has_right)) {
        merge->picked.length = 0;
        rf_buffer_append(&merge->picked, right->payload.bytes, right->payload.length);
    } else if (pick == RF_PICK_AGREED && !rf_partners_agree(text_of(&merge->picked), right->payload)) {
        merge->disagree = TRUE;
    }
    if (!merge->has_right && right->key.length && merge->right_keys.length < MOST_HELD)
        append_with_length(&merge->right_keys, right->key);
    merge->several_right = merge->has_right;
    merge->has_right = TRUE;
    return (pick != RF_PICK_ALL && !merge->pairing->wants_right_only) || hold(merge, right, error);
}

static gboolean end_right_rows(Merge *merge, GError **error)
{
    return !merge->overflow || rf_spool_close(merge->overflow, error);
}

static gboolean meet_left(Merge *merge, const RfRecord *left, GError **error)
{
    RfPairing *pairing = merge->pairing;

    merge->n_matched += merge->has_right;
    merge->n_repeats += merge->has_left && merge->several_right && pairing->rule.pick == RF_PICK_ALL;
    if (!merge->has_right)
        rf_near_misses_add_unmatched(pairing->near_misses, left->key);
    if (!merge->has_left && !end_right_rows(merge, error))
        return FALSE;
    merge->has_left = TRUE;

    if (!merge->has_right)
        return (!pairing->rule.left_only && !pairing->op.needed[RF_PORT_LEFT_ONLY]) ||
               add_result(merge, LEFT_ONLY, left, 0, RF_NO_TEXT, error);
    if (!pairing->rule.pairs)
        return TRUE;
    if (pairing->rule.pick == RF_PICK_ALL)
        return add_all_results(merge, left, error);
    return add_result(merge, merge->disagree ? DISAGREEING : PAIRED, left, 0, text_of(&merge->picked), error);
}

static gboolean end_key(Merge *merge, GError **error)
{
    if (!merge->has_left && merge->pairing->wants_right_only &&
        (!end_right_rows(merge, error) || !add_all_results(merge, NULL, error)))
        return FALSE;
    merge->held.length = 0;
    g_clear_pointer(&merge->overflow, rf_unref);
    merge->has_right = merge->has_left = merge->disagree = merge->several_right = FALSE;
    return TRUE;
}

static void measure(const Merge *merge)
{
    RfPairing *pairing = merge->pairing;
    pairing->n_matched = merge->n_matched;
    rf_pairing_measure_repeats(pairing, merge->task, merge->n_repeats, NULL, 0);
    for (gsize offset = 0; pairing->near_misses && offset < merge->right_keys.length;)
        rf_near_misses_compare(pairing->near_misses, merge->task,
                               read_with_length(&merge->right_keys, &offset));
}

static gboolean merge_sides(RfPairing *self, RfTask *task, GError **error)
{
    g_autoptr(RfSorter) by_key = g_steal_pointer(&self->by_key);
    g_autoptr(RfCursor) cursor = rf_sorter_finish(by_key, error);
    if (!cursor)
        return FALSE;

    g_auto(Merge) merge = {self, task};
    GError *failure = NULL;

    for (const RfRecord *record; (record = rf_cursor_next(cursor, &failure));) {
        if (rf_key_begins(&merge.key, record->key) && !end_key(&merge, error))
            return FALSE;
        if (!(record->sequence & LEFT_ROW ? meet_left : meet_right)(&merge, record, error))
            return FALSE;
    }
    measure(&merge);
    return rf_succeeded(failure, error) && end_key(&merge, error);
}

gboolean rf_pairing_merge_finish(RfPairing *self, RfTask *task, GError **error)
{
    if (!merge_sides(self, task, error))
        return FALSE;
    self->cursor = rf_sorter_finish(self->results, error);
    return self->cursor != NULL;
}

static inline Outcome outcome_of(const RfRecords *results, guint index)
{
    return (guint8)results->records[index].payload.bytes[0];
}

static gboolean emit_left_rows(RfPairing *self, RfTask *task, RfRecords *results, guint count, GError **error)
{
    g_autoptr(RfBatch) left = rf_unpack(self->packings[RF_LEFT], results->payloads, count, results);
    g_auto(RfPairs) pairs = rf_pairs_new(count);

    for (guint i = 0; i < count; i++) {
        const char *partners[] = {
            [PAIRED] = results->payloads[i], [DISAGREEING] = rf_disagreement, [LEFT_ONLY] = NULL};
        rf_pairs_add(&pairs, i, partners[outcome_of(results, i)]);
    }
    return rf_pairing_emit(self, task, left, &pairs, results, error);
}

RfProduce rf_pairing_merge_produce(RfPairing *self, RfTask *task, GError **error)
{
    rf_task_enter(task);
    g_autoptr(RfRecords) results = rf_cursor_take(self->cursor, rf_pairing_batch_rows(self), error);
    rf_task_leave(task);
    if (!results)
        return RF_PRODUCE_FAILED;

    guint n_left = 0;
    for (guint i = 0; i < results->count; i++) {
        n_left += outcome_of(results, i) != RIGHT_ONLY;
        results->payloads[i]++;
    }
    if (n_left && !emit_left_rows(self, task, results, n_left, error))
        return RF_PRODUCE_FAILED;
    rf_pairing_emit_right_only(self, task, results->payloads + n_left, results->count - n_left, results);
    return results->count ? RF_PRODUCE_MORE : RF_PRODUCE_DONE;
}
