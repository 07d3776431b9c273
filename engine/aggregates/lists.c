#include "aggregates/lists.h"

#include "algorithms/key-table.h"
#include "algorithms/keys.h"
#include "algorithms/sorter.h"
#include "base/buffer.h"
#include "base/error.h"

/* A record's key is its group, its aggregate's index in as few bytes as any index needs, and its cell's key
 * if that orders it. Its payload is the cell's text, after a Head unless the cell is of a text column. */
typedef struct __attribute__((packed)) {
    gint64 value;
    gint32 detail;
    guint8 state;
} Head;

struct RfLists {
    const RfAggregate *aggregates;
    guint prefix_length;
    RfSorter *sorter;
    RfCursor *cursor;
    const RfRecord *next; /* not reduced yet; NULL at the end */
    RfBuffer kept;
};

RfLists *rf_lists_new(const RfAggregate *aggregates, guint count, RfAccount *account, guint n_workers,
                      GCancellable *cancellable)
{
    RfLists *lists = g_new0(RfLists, 1);
    lists->aggregates = aggregates;
    lists->prefix_length = sizeof(guint32);
    for (guint last = count - 1; last; last >>= 8)
        lists->prefix_length++;
    lists->sorter = rf_sorter_new(account, n_workers, cancellable);
    return lists;
}

void rf_lists_free(RfLists *lists)
{
    g_clear_pointer(&lists->cursor, rf_cursor_free);
    rf_sorter_free(lists->sorter);
    rf_buffer_clear(&lists->kept);
    g_free(lists);
}

RfColumn *rf_lists_order(const RfAggregate *aggregate, RfBatch *arguments)
{
    RfCallKind kind = aggregate->kind;
    if (kind != RF_CALL_MEDIAN && kind != RF_CALL_COUNT_DISTINCT && kind != RF_CALL_MIN &&
        kind != RF_CALL_MAX)
        return NULL;
    RfKeyPart part = {aggregate->column, kind == RF_CALL_MAX ? RF_KEY_DESCENDING : 0};
    return rf_keys_encode(arguments, &part, 1);
}

/* Writes eight bytes, of which the first `prefix_length` count. */
static inline void put_prefix(const RfLists *lists, guint32 id, guint index, char *to)
{
    guint64 prefix = (guint64)id << 32 | (guint64)index << (64 - 8 * lists->prefix_length);
    prefix = GUINT64_TO_BE(prefix);
    memcpy(to, &prefix, sizeof prefix);
}

static inline gsize key_length(const RfLists *lists, const RfListed *listed, guint row)
{
    return lists->prefix_length + (listed->order ? listed->order->texts[row].length : 0);
}

static inline void put_key(const RfLists *lists, const RfListed *listed, guint row, char *to)
{
    put_prefix(lists, listed->ids[row], listed->index, to);
    if (listed->order)
        rf_text_put(to + lists->prefix_length, listed->order->texts[row]);
}

static RfText write_cell(const RfColumn *cells, guint row, RfBuffer *buffer)
{
    if (cells->type == RF_TYPE_TEXT)
        return cells->texts[row];
    RfValue value = rf_column_get(cells, row);
    buffer->length = 0;
    rf_buffer_append(buffer, &(Head){value.value, value.detail, value.state}, sizeof(Head));
    if (value.text.length)
        rf_buffer_append(buffer, value.text.bytes, value.text.length);
    return (RfText){buffer->bytes, buffer->length};
}

static RfValue read_cell(RfText payload, RfType type)
{
    if (type == RF_TYPE_TEXT)
        return rf_value_of_text(payload);
    Head head;
    memcpy(&head, payload.bytes, sizeof head);
    RfText text = {payload.bytes + sizeof head, payload.length - sizeof head};
    return (RfValue){type, head.state, head.value, head.detail, text};
}

gboolean rf_lists_add(RfLists *lists, guint worker, const RfListed *listed, GError **error)
{
    RfCallKind kind = lists->aggregates[listed->index].kind;
    g_auto(RfBuffer) key = {0};
    g_auto(RfBuffer) payload = {0};
    for (guint row = 0; row < listed->cells->length; row++) {
        if (!rf_aggregate_sees(kind, listed->cells->states[row]) ||
            (listed->skip && listed->skip[row] != RF_NO_KEY))
            continue;
        gsize length = key_length(lists, listed, row);
        put_key(lists, listed, row, rf_buffer_reserve(&key, length));
        guint64 number = listed->first_row + row;
        RfRecord record = {{key.bytes, length}, kind == RF_CALL_LAST ? ~number : number, RF_NO_TEXT};
        if (kind != RF_CALL_COUNT_DISTINCT)
            record.payload = write_cell(listed->cells, row, &payload);
        if (!rf_sorter_add(lists->sorter, worker, &record, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean advance(RfLists *lists, GError **error)
{
    GError *failure = NULL;
    lists->next = rf_cursor_next(lists->cursor, &failure);
    return rf_succeeded(failure, error);
}

gboolean rf_lists_close(RfLists *lists, GError **error)
{
    lists->cursor = rf_sorter_finish(lists->sorter, error);
    return lists->cursor && advance(lists, error);
}

/* One list on its way to a result. */
typedef struct {
    const RfAggregate *aggregate;
    guint64 count; /* median: of its cells. count_distinct: of the distinct cells so far */
    guint64 seen;
    RfSum middle;
    RfBuffer *kept;
} Reduction;

static RfText kept_text(const Reduction *reduction)
{
    return reduction->kept->length ? (RfText){reduction->kept->bytes, reduction->kept->length} : RF_NO_TEXT;
}

static void keep(Reduction *reduction, RfText text)
{
    reduction->kept->length = 0;
    rf_buffer_append(reduction->kept, text.bytes, text.length);
}

static gboolean reduce_record(Reduction *reduction, const RfRecord *record, GError **error)
{
    guint64 position = reduction->seen++;
    switch (reduction->aggregate->kind) {
    case RF_CALL_COUNT_DISTINCT:
        if (!rf_text_equal(record->key, kept_text(reduction))) {
            keep(reduction, record->key);
            reduction->count++;
        }
        break;
    case RF_CALL_MEDIAN:
        if (position == (reduction->count - 1) / 2 || position == reduction->count / 2) {
            RfValue value = read_cell(record->payload, RF_TYPE_NUMBER);
            rf_sum_add_value(&reduction->middle, &value);
            keep(reduction, record->payload);
        }
        break;
    case RF_CALL_STRING_AGG:
        if (position)
            rf_buffer_append(reduction->kept, reduction->aggregate->separator,
                             strlen(reduction->aggregate->separator));
        rf_buffer_append(reduction->kept, record->payload.bytes, record->payload.length);
        if (reduction->kept->length > RF_MAX_ROW_BYTES)
            return rf_fail(error, RF_ERROR_LIMIT,
                           "The values of one group make a row longer than the limit of %u MB",
                           RF_MAX_ROW_BYTES >> 20);
        break;
    default:
        if (!position)
            keep(reduction, record->payload);
    }
    return TRUE;
}

static RfValue finish_reduction(const Reduction *reduction)
{
    const RfAggregate *aggregate = reduction->aggregate;
    if (aggregate->kind == RF_CALL_COUNT_DISTINCT)
        return rf_value_of(RF_TYPE_NUMBER, (gint64)reduction->count, 0);
    if (!reduction->seen)
        return rf_value_empty(aggregate->type);
    if (aggregate->kind == RF_CALL_MEDIAN && reduction->count % 2 == 0) {
        RfNumber mean;
        return rf_aggregate_number(rf_sum_mean(&reduction->middle, 2, &mean), &mean);
    }
    return read_cell(kept_text(reduction), aggregate->type);
}

gboolean rf_lists_reduce(RfLists *lists, guint32 id, guint index, guint64 count, RfValue *result,
                         GError **error)
{
    char prefix[sizeof(guint64)];
    put_prefix(lists, id, index, prefix);
    Reduction reduction = {&lists->aggregates[index], count, .kept = &lists->kept};
    lists->kept.length = 0;
    gboolean ok = TRUE;
    while (ok && lists->next && memcmp(lists->next->key.bytes, prefix, lists->prefix_length) == 0)
        ok = reduce_record(&reduction, lists->next, error) && advance(lists, error);
    if (ok)
        *result = finish_reduction(&reduction);
    rf_sum_clear(&reduction.middle);
    return ok;
}
