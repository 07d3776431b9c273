#include "aggregates/ledger.h"

#include "aggregates/accumulators.h"
#include "aggregates/records.h"
#include "algorithms/id-cache.h"
#include "algorithms/key-table.h"
#include "algorithms/run.h"
#include "base/allocate.h"

/* A batch gets the results of all its rows at once, so those of one row are held to this many bytes. */
#define MOST_RESULT_BYTES 2048
#define NUMBER_BYTES 16
#define ROWS_AHEAD 16

/* A tally is this, then a part for each running sum and lag. */
typedef struct {
    RfRanks ranks;
    guint64 peers; /* which stretch of equal order keys its last row was in */
} Tally;

typedef struct {
    gsize offset; /* of its part */
    gsize slot;   /* a lag's part is a ring of packed cells, each in so many bytes */
} Part;

/* Shared, because results are views of it. */
typedef struct {
    RfShared shared;
    RfArena bytes;
    const char **rows; /* by partition: its packed aggregates */
} Totals;

struct RfLedger {
    RfWindowPlan plan;
    RfOperator *owner;
    gint gave_up;
    gsize held;

    RfKeyTable *table;
    RfIdCache cache;
    guint32 n_partitions;
    guint32 first_open; /* a row of an earlier partition could be out of order */
    RfBuffer last_order;
    RfAccumulators *accumulators;

    Part *parts; /* by call */
    gsize stride, result_bytes;
    char *tallies;
    guint64 peers;
    gboolean any_wide;
    Totals *totals;
    RfPacking *total_packing, *lag_packing;
};

struct RfSurvey {
    RfLedger *ledger;
    RfBatch *rows;
    RfColumn *orders;
    RfColumn *keys; /* NULL while the cache helps */
    guint64 *hashes;
    guint32 *ids;
    gsize *longest; /* by call */
    RfAddition *addition;
    gboolean applied;
};

static void clear_totals(gpointer data)
{
    Totals *totals = data;
    rf_arena_clear(&totals->bytes);
    g_free((gpointer)totals->rows);
}

RfLedger *rf_ledger_new(const RfWindowPlan *plan, RfOperator *owner)
{
    g_autofree guint8 *packed = g_new0(guint8, plan->n_calls);
    for (guint i = 0; i < plan->n_calls; i++) {
        const RfAggregate *call = &plan->calls[i];
        if (call->kind == RF_CALL_LEAD || (call->kind == RF_CALL_LAG && call->offset > G_MAXUINT16))
            return NULL;
        packed[i] = call->kind == RF_CALL_LAG;
    }
    g_autoptr(RfSchema) results = rf_aggregates_schema(plan->calls, plan->n_calls);
    g_autoptr(RfSchema) totals = rf_aggregates_schema(plan->calls, plan->n_aggregates);
    RfLedger *self = g_new(RfLedger, 1);
    *self = (RfLedger){*plan,
                       owner,
                       .table = rf_key_table_new(),
                       .parts = g_new0(Part, plan->n_calls),
                       .totals = rf_shared_new(sizeof(Totals), clear_totals),
                       .total_packing = rf_packing_new(totals, NULL, FALSE),
                       .lag_packing = rf_packing_new(results, packed, FALSE)};
    self->accumulators = rf_accumulators_new(plan->calls, plan->n_aggregates, owner->account,
                                             owner->n_workers, owner->cancellable);
    return self;
}

static inline char *tally_of(const RfLedger *self, gsize id)
{
    return self->tallies + id * self->stride;
}

void rf_ledger_free(RfLedger *self)
{
    for (guint i = 0; self->any_wide && i < self->plan.n_calls; i++) {
        for (guint32 id = 0; self->plan.calls[i].kind == RF_CALL_RUNNING_SUM && id < self->n_partitions; id++)
            rf_sum_clear(&((RfRunningSum *)(gpointer)(tally_of(self, id) + self->parts[i].offset))->sum);
    }
    rf_free_large(self->tallies, self->n_partitions * self->stride);
    g_clear_pointer(&self->accumulators, rf_accumulators_free);
    rf_key_table_free(self->table);
    rf_id_cache_clear(&self->cache);
    rf_buffer_clear(&self->last_order);
    rf_account_reserve(self->owner->account, &self->held, 0);
    rf_unref(self->lag_packing);
    rf_unref(self->total_packing);
    rf_unref(self->totals);
    g_free(self->parts);
    g_free(self);
}

gboolean rf_ledger_gave_up(const RfLedger *self)
{
    return g_atomic_int_get(&self->gave_up);
}

static gboolean give_up(RfLedger *self)
{
    g_atomic_int_set(&self->gave_up, TRUE);
    return TRUE;
}

static RfKeyPart first_part(const RfLedger *self)
{
    return g_array_index(self->plan.keys, RfKeyPart, 0);
}

static void encode_keys(RfSurvey *survey, RfBatch *rows)
{
    survey->keys = rf_window_partition_keys(&survey->ledger->plan, rows);
    survey->hashes = rf_keys_hash(survey->keys);
}

RfSurvey *rf_survey_new(RfLedger *self, guint worker, RfBatch *rows)
{
    const RfWindowPlan *plan = &self->plan;
    RfSurvey *survey = g_new(RfSurvey, 1);
    *survey = (RfSurvey){self, rf_ref(rows), .ids = g_new0(guint32, rows->n_rows),
                         .longest = g_new0(gsize, plan->n_calls),
                         .addition = rf_addition_new(self->accumulators, worker, rows)};
    if (plan->keys->len > plan->n_partition)
        survey->orders = rf_window_order_keys(plan, rows);
    if (rf_id_cache_helps(&self->cache))
        rf_batch_column(rows, first_part(self).column);
    else if (plan->n_partition)
        encode_keys(survey, rows);
    for (guint i = 0; i < plan->n_calls; i++) {
        if (plan->calls[i].kind != RF_CALL_LAG)
            continue;
        const RfText *texts = rf_batch_written(rows, plan->calls[i].column)->texts;
        gsize longest = 0;
        for (guint row = 0; row < rows->n_rows; row++)
            longest = MAX(longest, texts[row].length);
        survey->longest[i] = longest;
    }
    return survey;
}

void rf_survey_free(RfSurvey *survey)
{
    rf_addition_free(survey->addition);
    rf_unref(survey->keys);
    rf_unref(survey->orders);
    rf_unref(survey->rows);
    g_free(survey->longest);
    g_free(survey->hashes);
    g_free(survey->ids);
    g_free(survey);
}

static void lay_out(RfLedger *self, const gsize *longest)
{
    self->stride = self->plan.n_calls > self->plan.n_aggregates ? sizeof(Tally) : 0;
    self->result_bytes = 0;
    for (guint i = self->plan.n_aggregates; i < self->plan.n_calls; i++) {
        const RfAggregate *call = &self->plan.calls[i];
        Part *part = &self->parts[i];
        /* Within MOST_RESULT_BYTES, the head of a cell takes two bytes at most. */
        *part = (Part){self->stride, MAX(part->slot, longest[i] + 2)};
        if (call->kind == RF_CALL_LAG)
            self->stride += (call->offset * part->slot + 7) / 8 * 8;
        else if (call->kind == RF_CALL_RUNNING_SUM)
            self->stride += sizeof(RfRunningSum);
        self->result_bytes += call->kind == RF_CALL_LAG ? part->slot : NUMBER_BYTES;
    }
}

/* With `keys` (may be NULL) more, and for the second pass too. */
static gboolean has_room(RfLedger *self, const RfColumn *keys)
{
    gsize count = (gsize)self->n_partitions + (keys ? keys->length : 1);
    gsize bytes = rf_key_table_footprint(self->table, keys) + rf_id_cache_footprint(&self->cache) +
                  rf_accumulators_footprint(self->accumulators, count) + self->totals->bytes.size +
                  count * (self->stride + sizeof *self->totals->rows);
    return self->result_bytes <= MOST_RESULT_BYTES &&
           rf_aggregates_reserve(self->owner->account, &self->held, bytes);
}

static gboolean number_partitions(RfLedger *self, RfSurvey *survey)
{
    if (!self->plan.n_partition)
        return has_room(self, NULL);
    g_auto(RfMisses) misses =
        rf_id_cache_find(survey->keys ? NULL : &self->cache, survey->rows, first_part(self), survey->ids);
    if (!survey->keys)
        encode_keys(survey, misses.batch);
    if (!has_room(self, survey->keys))
        return FALSE;
    rf_key_table_add(self->table, survey->keys, survey->hashes, misses.ids);
    rf_misses_fill_in(&misses);
    if (self->plan.n_partition == 1)
        rf_id_cache_learn(&self->cache, &misses, rf_key_table_length(self->table) - self->n_partitions);
    return TRUE;
}

/* Wherever the order keys fall, all the partitions so far must be over. So the rows may be sorted by the
 * order alone, or by the partition first. */
static gboolean is_in_order(RfLedger *self, const RfColumn *orders, const guint32 *ids)
{
    RfText before = rf_buffer_text(&self->last_order);
    guint32 n_seen = self->n_partitions, first_open = self->first_open;
    for (guint row = 0; row < orders->length; row++) {
        if (rf_key_compare(orders->texts[row], before) < 0)
            first_open = n_seen;
        if (ids[row] < first_open)
            return FALSE;
        n_seen = MAX(n_seen, ids[row] + 1);
        before = orders->texts[row];
    }
    self->first_open = first_open;
    rf_key_begins(&self->last_order, before);
    return TRUE;
}

gboolean rf_survey_apply(RfSurvey *survey, GError **error)
{
    RfLedger *self = survey->ledger;
    if (rf_ledger_gave_up(self) || !survey->rows->n_rows)
        return TRUE;
    lay_out(self, survey->longest);
    if (!number_partitions(self, survey) ||
        (survey->orders && !is_in_order(self, survey->orders, survey->ids)))
        return give_up(self);
    self->n_partitions = MAX(rf_key_table_length(self->table), 1);
    survey->applied = TRUE;
    return rf_addition_apply(survey->addition, survey->ids, self->n_partitions, error);
}

gboolean rf_survey_end(RfSurvey *survey, GError **error)
{
    return !survey->applied || rf_addition_end(survey->addition, error);
}

static gboolean keep_totals(RfLedger *self, GError **error)
{
    RfPacking *packing = self->total_packing;
    gsize besides = self->result_bytes;
    if (!rf_accumulators_close(self->accumulators, self->n_partitions, error))
        return FALSE;
    self->totals->rows = g_new(const char *, self->n_partitions);
    for (guint32 id = 0, first = 0; id < self->n_partitions;) {
        g_autoptr(RfBatch) totals =
            rf_accumulators_claim(self->accumulators, rf_batch_rows_for(packing->n_cells), &first, error);
        if (!totals || g_cancellable_set_error_if_cancelled(self->owner->cancellable, error))
            return FALSE;
        rf_accumulators_finish(self->accumulators, first, totals);
        g_autoptr(RfColumn) packed = rf_pack(packing, totals);
        for (guint row = 0; row < packed->length; row++) {
            self->totals->rows[id++] = rf_arena_copy(&self->totals->bytes, packed->texts[row]).bytes;
            self->result_bytes = MAX(self->result_bytes, besides + packed->texts[row].length);
        }
        if (!has_room(self, NULL))
            return give_up(self);
    }
    return TRUE;
}

gboolean rf_ledger_close(RfLedger *self, GError **error)
{
    if (!rf_ledger_gave_up(self) && self->plan.n_aggregates && !keep_totals(self, error))
        return FALSE;
    g_clear_pointer(&self->accumulators, rf_accumulators_free);
    rf_buffer_clear(&self->last_order);
    if (!rf_ledger_gave_up(self))
        self->tallies = rf_allocate_large(self->n_partitions * self->stride);
    return TRUE;
}

static guint32 *find_partitions(const RfLedger *self, RfBatch *rows)
{
    guint32 *ids = g_new0(guint32, rows->n_rows);
    if (!self->plan.n_partition)
        return ids;
    g_auto(RfMisses) misses = rf_id_cache_find(&self->cache, rows, first_part(self), ids);
    g_autoptr(RfColumn) keys = rf_window_partition_keys(&self->plan, misses.batch);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    rf_key_table_find(self->table, keys, hashes, misses.ids);
    for (guint row = 0; row < keys->length; row++)
        g_assert(misses.ids[row] != RF_NO_KEY);
    rf_misses_fill_in(&misses);
    return ids;
}

/* One batch in the second pass. */
typedef struct {
    guint n_rows;
    const guint32 *ids;
    const RfColumn *orders; /* NULL without ranks */
    const RfColumn **arguments;
    RfColumn **numbers; /* by call; NULL for those that are packed */
    RfColumn *packed;
} Counting;

static inline char *put_cell(char *to, const RfColumn *written, guint row)
{
    RfText text = written->texts[row];
    return mempcpy(rf_varint_put(to, text.length << 2 | written->states[row]), text.bytes, text.length);
}

/* For the row after `n_before` others of its partition. */
static inline char *put_lag(char *to, guint64 offset, guint64 n_before, char *ring, gsize slot,
                            const RfColumn *written, guint row)
{
    if (!offset)
        return put_cell(to, written, row);
    char *cell = ring + (offset == 1 ? 0 : n_before % offset * slot);
    if (n_before < offset)
        *to++ = RF_PACKED_MISSING;
    else
        to = mempcpy(to, cell, rf_packed_prefix(cell, 1).length);
    put_cell(cell, written, row);
    return to;
}

static inline void add_to_sum(RfLedger *self, RfRunningSum *running, const RfColumn *numbers, RfColumn *sums,
                              guint row)
{
    if (numbers->states[row] == RF_VALID) {
        RfValue number = rf_column_get(numbers, row);
        rf_sum_add_value(&running->sum, &number);
        running->begun = TRUE;
        self->any_wide |= running->sum.wide != NULL;
    }
    RfValue sum = rf_running_sum_get(running);
    rf_column_set_view(sums, row, &sum);
}

static void count_rows(RfLedger *self, const Counting *batch)
{
    const RfWindowPlan *plan = &self->plan;
    char *to = rf_arena_reserve(&batch->packed->arena, batch->n_rows * self->result_bytes), *start = to;
    for (guint row = 0; row < batch->n_rows; row++) {
        guint32 later = batch->ids[MIN(row + ROWS_AHEAD, batch->n_rows - 1)];
        __builtin_prefetch(tally_of(self, later), 1);
        __builtin_prefetch(tally_of(self, later) + self->stride - 1, 1);
        char *bytes = tally_of(self, batch->ids[row]);
        Tally *tally = (Tally *)(gpointer)bytes;
        self->peers += batch->orders && rf_key_begins(&self->last_order, batch->orders->texts[row]);
        rf_ranks_count(&tally->ranks, tally->peers == self->peers);
        tally->peers = self->peers;

        batch->packed->texts[row].bytes = to;
        for (guint i = plan->n_aggregates; i < plan->n_calls; i++) {
            const RfAggregate *call = &plan->calls[i];
            char *part = bytes + self->parts[i].offset;
            if (call->kind == RF_CALL_LAG)
                to = put_lag(to, call->offset, tally->ranks.number - 1, part, self->parts[i].slot,
                             batch->arguments[i], row);
            else if (call->kind == RF_CALL_RUNNING_SUM)
                add_to_sum(self, (RfRunningSum *)(gpointer)part, batch->arguments[i], batch->numbers[i], row);
            else
                batch->numbers[i]->values[row] = rf_ranks_get(&tally->ranks, call->kind);
        }
    }
    rf_arena_keep(&batch->packed->arena, to - start);
}

/* The aggregates are left absent. */
static RfBatch *count_functions(RfLedger *self, RfTask *task, RfBatch *rows, const guint32 *ids)
{
    const RfWindowPlan *plan = &self->plan;
    g_autoptr(RfColumn) orders = rf_window_has_ranks(plan) ? rf_window_order_keys(plan, rows) : NULL;
    g_autoptr(RfColumn) packed = rf_column_new(RF_TYPE_TEXT, rows->n_rows);
    g_autofree const RfColumn **arguments = g_new0(const RfColumn *, plan->n_calls);
    g_autofree RfColumn **numbers = g_new0(RfColumn *, plan->n_calls);
    for (guint i = plan->n_aggregates; i < plan->n_calls; i++) {
        const RfAggregate *call = &plan->calls[i];
        if (call->kind == RF_CALL_LAG)
            arguments[i] = rf_batch_written(rows, call->column);
        else
            numbers[i] = rf_column_new(RF_TYPE_NUMBER, rows->n_rows);
        if (call->kind == RF_CALL_RUNNING_SUM)
            arguments[i] = rf_batch_column(rows, call->column);
    }

    rf_task_enter(task);
    count_rows(self, &(Counting){rows->n_rows, ids, orders, arguments, numbers, packed});
    rf_task_leave(task);

    g_autofree const char **starts = g_new(const char *, rows->n_rows);
    for (guint row = 0; row < rows->n_rows; row++)
        starts[row] = packed->texts[row].bytes;
    RfBatch *results = rf_unpack(self->lag_packing, starts, rows->n_rows, packed);
    for (guint i = 0; i < plan->n_calls; i++) {
        if (numbers[i])
            rf_batch_set(results, i, rf_column_seal(numbers[i]));
    }
    return results;
}

RfBatch *rf_ledger_count(RfLedger *self, RfTask *task, RfBatch *rows)
{
    g_autofree guint32 *ids = find_partitions(self, rows);
    RfBatch *results = self->stride ? count_functions(self, task, rows, ids)
                                    : rf_batch_new(rows->n_rows, self->plan.n_calls);
    if (!self->plan.n_aggregates)
        return results;
    g_autofree const char **packed = g_new(const char *, rows->n_rows);
    for (guint row = 0; row < rows->n_rows; row++)
        packed[row] = self->totals->rows[ids[row]];
    g_autoptr(RfBatch) totals = rf_unpack(self->total_packing, packed, rows->n_rows, self->totals);
    for (guint i = 0; i < self->plan.n_aggregates; i++)
        rf_batch_share(results, i, totals, i);
    return results;
}
