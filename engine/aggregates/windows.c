#include "aggregates/windows.h"

#include "aggregates/records.h"
#include "aggregates/runs.h"
#include "algorithms/key-table.h"
#include "base/parallel.h"
#include "table/plain-numbers.h"

#define MOST_LANES 4
/* Each lane's sorters take their share of the budget, so a small one allows only one lane. */
#define BUDGET_A_LANE ((gsize)256 << 20)

/* Some of the partitions, which one thread goes through. */
typedef struct {
    /* A payload is the length of the key's partition, and the packed arguments. */
    RfSorter *rows;
    RfSorter *totals; /* the packed aggregates of each partition */
    RfSpool *ordered; /* of Place */
} Lane;

struct RfWindows {
    RfWindowPlan plan;
    RfOperator *owner;
    RfPacking *argument_packing, *aggregate_packing, *result_packing;

    guint n_lanes;
    Lane lanes[MOST_LANES];
    RfSorter *results;
    RfCursor *cursor;
};

/* One row in window order. */
typedef struct {
    guint64 row;
    guint64 partition;     /* from 1 */
    gboolean new_peer;     /* it does not tie with the row before */
    const char *arguments; /* those of the window functions, packed */
} Place;

static const Place nowhere = {.arguments = rf_no_text};

static RfPacking *pack_arguments(const RfWindowPlan *plan, guint n_calls)
{
    g_autofree guint8 *packed = g_new0(guint8, rf_schema_length(plan->schema) + 1);
    rf_window_flag_arguments(plan, n_calls, packed);
    return rf_packing_new(plan->schema, packed, FALSE);
}

RfWindows *rf_windows_new(const RfWindowPlan *plan, RfOperator *owner)
{
    g_autoptr(RfSchema) results = rf_aggregates_schema(plan->calls, plan->n_calls);
    RfWindows *self = g_new(RfWindows, 1);
    *self = (RfWindows){
        *plan,
        owner,
        .argument_packing = pack_arguments(plan, plan->n_calls),
        .aggregate_packing = pack_arguments(plan, plan->n_aggregates),
        .result_packing = rf_packing_new(results, NULL, FALSE),
    };
    gsize affordable = rf_budget_limit(owner->account->budget) / BUDGET_A_LANE;
    self->n_lanes = plan->n_partition ? CLAMP(MIN(affordable, owner->n_workers), 1, MOST_LANES) : 1;
    for (guint i = 0; i < self->n_lanes; i++)
        self->lanes[i] =
            (Lane){rf_sorter_new(owner->account, owner->n_workers, owner->cancellable),
                   rf_sorter_new(owner->account, 1, owner->cancellable), rf_spool_new(owner->account)};
    self->results = rf_sorter_new(owner->account, self->n_lanes, owner->cancellable);
    return self;
}

static void clear_lane(Lane *lane)
{
    g_clear_pointer(&lane->rows, rf_sorter_free);
    g_clear_pointer(&lane->totals, rf_sorter_free);
    g_clear_pointer(&lane->ordered, rf_unref);
}

void rf_windows_free(RfWindows *self)
{
    rf_cursor_free(self->cursor);
    rf_sorter_free(self->results);
    for (guint i = 0; i < self->n_lanes; i++)
        clear_lane(&self->lanes[i]);
    rf_unref(self->result_packing);
    rf_unref(self->aggregate_packing);
    rf_unref(self->argument_packing);
    g_free(self);
}

gboolean rf_windows_add(RfWindows *self, guint worker, RfBatch *rows, guint64 first, GError **error)
{
    g_autoptr(RfColumn) partitions = rf_window_partition_keys(&self->plan, rows);
    g_autoptr(RfColumn) orders = rf_window_order_keys(&self->plan, rows);
    g_autoptr(RfColumn) arguments = rf_pack(self->argument_packing, rows);
    g_autofree guint64 *hashes = rf_keys_hash(partitions);
    g_autoptr(RfColumn) keys = rf_column_new(RF_TYPE_TEXT, rows->n_rows);
    g_autoptr(RfColumn) payloads = rf_column_new(RF_TYPE_TEXT, rows->n_rows);
    for (guint row = 0; row < rows->n_rows; row++) {
        RfText partition = partitions->texts[row], order = orders->texts[row], packed = arguments->texts[row];
        rf_text_put(rf_text_put(rf_arena_reserve(&keys->arena, partition.length + order.length), partition),
                    order);
        keys->texts[row] = rf_arena_keep(&keys->arena, partition.length + order.length);
        char *to = rf_arena_reserve(&payloads->arena, RF_LONGEST_VARINT + packed.length);
        payloads->texts[row] =
            rf_arena_keep(&payloads->arena, rf_text_put(rf_varint_put(to, partition.length), packed) - to);
    }
    g_autofree guint32 *chosen = g_new(guint32, rows->n_rows + 1);
    for (guint lane = 0; lane < self->n_lanes; lane++) {
        guint count = 0;
        for (guint row = 0; row < rows->n_rows; row++) {
            chosen[count] = row;
            count += (guint64)(guint32)hashes[row] * self->n_lanes >> 32 == lane;
        }
        if (!rf_sorter_add_rows(self->lanes[lane].rows, worker, keys, first, payloads, chosen, count, error))
            return FALSE;
    }
    return TRUE;
}

/* The first pass. */
typedef struct {
    Lane *lane;
    RfRuns *runs; /* NULL without aggregates */
    GArray *starts;
    RfBuffer last_partition, last_key;
    gboolean ranks;
    guint64 partition;
} Scan;

static gboolean scan_records(RfWindows *self, Scan *scan, RfRecords *records, GError **error)
{
    g_autoptr(RfColumn) places = rf_column_new(RF_TYPE_TEXT, records->count);
    g_array_set_size(scan->starts, 0);
    for (guint row = 0; row < records->count; row++) {
        const RfRecord *record = &records->records[row];
        RfText partition = {record->key.bytes, rf_varint_get(&records->payloads[row])};
        if (rf_key_begins(&scan->last_partition, partition)) {
            RfRunStart start = {row, ++scan->partition, RF_NO_TEXT};
            g_array_append_val(scan->starts, start);
        }
        RfText aggregated = rf_packed_prefix(records->payloads[row], self->aggregate_packing->n_cells);
        RfText rest = {aggregated.bytes + aggregated.length};
        rest.length = record->payload.bytes + record->payload.length - rest.bytes;
        guint64 marks = scan->partition << 1 | (scan->ranks && rf_key_begins(&scan->last_key, record->key));
        char *to = rf_arena_reserve(&places->arena, (gsize)2 * RF_LONGEST_VARINT + rest.length);
        char *end = rf_text_put(rf_varint_put(rf_varint_put(to, record->sequence), marks), rest);
        places->texts[row] = rf_arena_keep(&places->arena, end - to);
    }
    if (!rf_spool_add(scan->lane->ordered, places->texts, records->count, error))
        return FALSE;
    if (!scan->runs)
        return TRUE;
    g_autoptr(RfBatch) arguments =
        rf_unpack(self->aggregate_packing, records->payloads, records->count, records);
    return rf_runs_add(scan->runs, arguments, scan->starts, error);
}

static gboolean scan_all(RfWindows *self, Scan *scan, GError **error)
{
    g_autoptr(RfCursor) cursor = rf_sorter_finish(scan->lane->rows, error);
    if (!cursor)
        return FALSE;
    for (;;) {
        g_autoptr(RfRecords) records = rf_cursor_take(cursor, rf_batch_rows_for(self->plan.n_calls), error);
        if (!records || !records->count)
            return records != NULL;
        if (!scan_records(self, scan, records, error))
            return FALSE;
    }
}

static gboolean total_partitions(RfWindows *self, Lane *lane, GError **error)
{
    const RfWindowPlan *plan = &self->plan;
    g_autoptr(RfRuns) runs = plan->n_aggregates ? rf_runs_new(plan->calls, plan->n_aggregates, lane->totals,
                                                              self->owner->account, self->owner->cancellable)
                                                : NULL;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(RfRunStart));
    Scan scan = {lane, runs, starts, .ranks = rf_window_has_ranks(plan)};
    gboolean ok = scan_all(self, &scan, error);
    rf_buffer_clear(&scan.last_partition);
    rf_buffer_clear(&scan.last_key);
    g_clear_pointer(&lane->rows, rf_sorter_free);
    return ok && rf_spool_close(lane->ordered, error) && (!runs || rf_runs_flush(runs, error));
}

/* At the end, and on failure, gives `nowhere`. */
static inline Place next_place(RfSpoolReader *reader, GError **failure)
{
    RfText record;
    if (*failure || !rf_spool_reader_next(reader, &record, failure))
        return nowhere;
    guint64 row = rf_varint_get(&record.bytes);
    guint64 marks = rf_varint_get(&record.bytes);
    return (Place){row, marks >> 1, marks & 1, record.bytes};
}

/* One window function in the second pass. */
typedef struct {
    const RfAggregate *call;
    guint cell;           /* of its argument, in a place */
    RfSpoolReader reader; /* lag, lead */
    RfRunningSum running;
} Function;

typedef struct {
    guint64 n_rows; /* before this one, in all partitions */
    Place place;
    RfRanks ranks;
    RfBuffer results;
    GError *failure;
} Walk;

static RfText argument_of(const Function *function, const Place *place)
{
    const char *at = place->arguments + rf_packed_prefix(place->arguments, function->cell).length;
    return rf_packed_next(&at);
}

static inline void append_number(RfBuffer *results, RfNumber number)
{
    char *to = rf_buffer_reserve(results, RF_LONGEST_VARINT + RF_WRITTEN_MAX);
    gsize length = rf_number_write(number, to + 1);
    if (G_UNLIKELY(length << 2 >= 0x80))
        memmove(to + 2, to + 1, length);
    results->length = rf_varint_put(to, length << 2 | RF_VALID) + length - results->bytes;
}

static void append_neighbour(Walk *walk, Function *function)
{
    Place other = nowhere;
    if (function->call->kind == RF_CALL_LEAD || walk->n_rows >= function->call->offset)
        other = next_place(&function->reader, &walk->failure);
    if (other.partition == walk->place.partition)
        rf_buffer_append_text(&walk->results, argument_of(function, &other));
    else
        rf_buffer_append_varint(&walk->results, RF_MISSING);
}

static void append_running_sum(Walk *walk, Function *function)
{
    RfRunningSum *running = &function->running;
    if (walk->ranks.number == 1) {
        rf_sum_clear(&running->sum);
        *running = (RfRunningSum){0};
    }
    const char *cell = argument_of(function, &walk->place).bytes;
    guint64 head = rf_varint_get(&cell);
    RfNumber number;
    if ((head & 3) == RF_VALID) {
        RfText digits = {cell, head >> 2};
        if (!rf_plain_number_read(digits, '.', &number) &&
            (rf_number_read(digits, &number) & RF_NUMBER_ROUNDED))
            rf_sum_add_digits(&running->sum, digits);
        else
            rf_sum_add(&running->sum, number);
        running->begun = TRUE;
    }
    RfValue sum = rf_running_sum_get(running);
    if (sum.state == RF_VALID) {
        append_number(&walk->results, (RfNumber){sum.value, sum.detail});
    } else {
        rf_buffer_append_varint(&walk->results, sum.text.length << 2 | sum.state);
        rf_buffer_append_text(&walk->results, sum.text);
    }
}

static void append_result(Walk *walk, Function *function)
{
    RfCallKind kind = function->call->kind;
    if (kind == RF_CALL_LAG || kind == RF_CALL_LEAD)
        append_neighbour(walk, function);
    else if (kind == RF_CALL_RUNNING_SUM)
        append_running_sum(walk, function);
    else
        append_number(&walk->results, (RfNumber){rf_ranks_get(&walk->ranks, kind), 0});
}

static void clear_function(gpointer data)
{
    Function *function = data;
    rf_spool_reader_rewind(&function->reader);
    rf_sum_clear(&function->running.sum);
}

static GArray *start_functions(const RfWindows *self, const Lane *lane, GError **failure)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(Function));
    g_array_set_clear_func(functions, clear_function);
    for (guint i = self->plan.n_aggregates, cell = 0; i < self->plan.n_calls; i++) {
        Function function = {&self->plan.calls[i], cell, {.spool = lane->ordered}};
        cell += function.call->column != RF_NO_ARGUMENT;
        guint64 ahead = function.call->kind == RF_CALL_LEAD ? function.call->offset : 0;
        while (ahead && next_place(&function.reader, failure).partition)
            ahead--;
        g_array_append_val(functions, function);
    }
    return functions;
}

static gboolean walk_partitions(RfWindows *self, guint index, GError **error)
{
    const Lane *lane = &self->lanes[index];
    Walk walk = {0};
    g_autoptr(RfCursor) totals = rf_sorter_finish(lane->totals, &walk.failure);
    g_autoptr(GArray) functions = start_functions(self, lane, &walk.failure);
    g_auto(RfSpoolReader) reader = {.spool = lane->ordered};
    gsize totals_length = 0; /* they stay at the start of the results for a whole partition */
    for (guint64 partition = 0; (walk.place = next_place(&reader, &walk.failure)).partition; walk.n_rows++) {
        if (walk.place.partition != partition) {
            partition = walk.place.partition;
            walk.ranks = (RfRanks){0};
            walk.results.length = 0;
            const RfRecord *record = rf_cursor_next(totals, &walk.failure); /* none without aggregates */
            rf_buffer_append_text(&walk.results, record ? record->payload : RF_NO_TEXT);
            totals_length = walk.results.length;
        }
        rf_ranks_count(&walk.ranks, !walk.place.new_peer);
        walk.results.length = totals_length;
        for (guint i = 0; i < functions->len; i++)
            append_result(&walk, &g_array_index(functions, Function, i));
        RfRecord record = {RF_NO_TEXT, walk.place.row, rf_buffer_text(&walk.results)};
        if (!walk.failure && rf_sorter_add(self->results, index, &record, &walk.failure) &&
            walk.n_rows % 4096 == 0)
            g_cancellable_set_error_if_cancelled(self->owner->cancellable, &walk.failure);
    }
    rf_buffer_clear(&walk.results);
    return rf_succeeded(walk.failure, error);
}

static gboolean finish_lane(gpointer data, gsize index, GError **error)
{
    RfWindows *self = data;
    gboolean ok =
        total_partitions(self, &self->lanes[index], error) && walk_partitions(self, (guint)index, error);
    clear_lane(&self->lanes[index]);
    return ok;
}

gboolean rf_windows_close(RfWindows *self, GError **error)
{
    if (!rf_parallel_for(self->n_lanes, finish_lane, self, error))
        return FALSE;
    self->cursor = rf_sorter_finish(self->results, error);
    return self->cursor != NULL;
}

RfRecords *rf_windows_take(RfWindows *self, guint most, GError **error)
{
    return rf_cursor_take(self->cursor, most, error);
}

RfBatch *rf_windows_unpack(const RfWindows *self, RfRecords *records)
{
    return rf_unpack(self->result_packing, records->payloads, records->count, records);
}
