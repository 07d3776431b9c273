#include "aggregates/accumulators.h"

#include "aggregates/distinct.h"
#include "aggregates/medians.h"
#include "aggregates/strands.h"
#include "base/error.h"

/* Rows are numbered from here, which leaves smaller numbers for the cells that move to the lists. */
#define FIRST_ROW ((guint64)1 << 32)
#define RESULT_BYTES (1 << 20)
/* Finding medians in memory cannot be cancelled. With so many numbers it takes under a second. */
#define MOST_FOR_MEDIANS ((gsize)1 << 24)
/* Within this, no result of strands is too long a row. */
#define MOST_FOR_STRANDS ((gsize)RF_MAX_ROW_BYTES)

struct RfAccumulators {
    RfAggregate *aggregates;
    guint n_aggregates;
    RfAccount *account;
    guint n_workers;
    GCancellable *cancellable;

    RfStates *states;
    RfLists *lists;         /* NULL until an aggregate needs it */
    RfMedians **medians;    /* by aggregate; NULL but for a median that has not moved to the lists */
    RfDistinct **distincts; /* by aggregate; NULL but for a count_distinct */
    RfStrands **strands;    /* by aggregate; NULL but for a string_agg that has not moved to the lists */
    gsize n_for_medians, medians_held, strands_held;
    guint64 next_row;
    guint32 n_groups, n_claimed;

    /* Once picked text outgrows its room, the picks go to the lists too. */
    gsize text_held;
    gboolean picks_listed;
};

struct RfAddition {
    RfAccumulators *accumulators;
    guint worker;
    RfBatch *arguments;
    RfListed *parts; /* by aggregate; `ids` is set in those that go to the lists */
};

static gboolean needs_all_cells(RfCallKind kind)
{
    return kind == RF_CALL_MEDIAN || kind == RF_CALL_COUNT_DISTINCT || kind == RF_CALL_STRING_AGG;
}

static gboolean is_listed(const RfAccumulators *self, guint index)
{
    RfCallKind kind = self->aggregates[index].kind;
    return (needs_all_cells(kind) && !self->medians[index] && !self->strands[index]) ||
           (self->picks_listed && rf_aggregate_picks(kind));
}

static void ensure_lists(RfAccumulators *self)
{
    if (!self->lists)
        self->lists = rf_lists_new(self->aggregates, self->n_aggregates, self->account, self->n_workers,
                                   self->cancellable);
}

RfAccumulators *rf_accumulators_new(const RfAggregate *aggregates, guint count, RfAccount *account,
                                    guint n_workers, GCancellable *cancellable)
{
    RfAccumulators *self = g_new0(RfAccumulators, 1);
    self->aggregates = g_memdup2(aggregates, count * sizeof *aggregates);
    self->n_aggregates = count;
    self->account = rf_ref(account);
    self->n_workers = n_workers;
    g_set_object(&self->cancellable, cancellable);
    self->states = rf_states_new(self->aggregates, count);
    self->next_row = FIRST_ROW;
    self->medians = g_new0(RfMedians *, count);
    self->strands = g_new0(RfStrands *, count);
    self->distincts = g_new0(RfDistinct *, count);
    for (guint i = 0; i < count; i++) {
        if (aggregates[i].kind == RF_CALL_COUNT_DISTINCT)
            self->distincts[i] = rf_distinct_new(&self->aggregates[i], account);
        if (aggregates[i].kind == RF_CALL_MEDIAN)
            self->medians[i] = rf_medians_new();
        else if (aggregates[i].kind == RF_CALL_STRING_AGG)
            self->strands[i] = rf_strands_new(aggregates[i].separator);
        else if (needs_all_cells(aggregates[i].kind))
            ensure_lists(self);
    }
    return self;
}

static void drop_distincts(RfAccumulators *self)
{
    for (guint i = 0; i < self->n_aggregates; i++)
        g_clear_pointer(&self->distincts[i], rf_distinct_free);
}

static void drop_strands(RfAccumulators *self)
{
    for (guint i = 0; i < self->n_aggregates; i++)
        g_clear_pointer(&self->strands[i], rf_strands_free);
    rf_account_reserve(self->account, &self->strands_held, 0);
}

void rf_accumulators_free(RfAccumulators *self)
{
    drop_strands(self);
    g_free(self->strands);
    drop_distincts(self);
    g_free(self->distincts);
    for (guint i = 0; i < self->n_aggregates; i++)
        g_clear_pointer(&self->medians[i], rf_medians_free);
    g_free(self->medians);
    rf_account_reserve(self->account, &self->medians_held, 0);
    g_clear_pointer(&self->lists, rf_lists_free);
    rf_states_free(self->states);
    rf_account_reserve(self->account, &self->text_held, 0);
    rf_unref(self->account);
    g_clear_object(&self->cancellable);
    g_free(self->aggregates);
    g_free(self);
}

gsize rf_accumulators_footprint(const RfAccumulators *self, gsize n_groups)
{
    return rf_states_footprint(self->states, n_groups);
}

RfAddition *rf_addition_new(RfAccumulators *self, guint worker, RfBatch *arguments)
{
    RfAddition *addition = g_new(RfAddition, 1);
    *addition = (RfAddition){self, worker, rf_ref(arguments), g_new0(RfListed, self->n_aggregates)};
    for (guint i = 0; i < self->n_aggregates; i++) {
        const RfAggregate *aggregate = &self->aggregates[i];
        RfListed *part = &addition->parts[i];
        part->index = i;
        if (aggregate->column != RF_NO_ARGUMENT)
            part->cells = rf_batch_column(arguments, aggregate->column);
        if (self->distincts[i] && rf_distinct_wants_order(self->distincts[i]))
            part->order = rf_lists_order(aggregate, arguments);
    }
    return addition;
}

void rf_addition_free(RfAddition *addition)
{
    for (guint i = 0; i < addition->accumulators->n_aggregates; i++) {
        rf_unref(addition->parts[i].order);
        g_free((gpointer)addition->parts[i].skip);
    }
    g_free(addition->parts);
    rf_unref(addition->arguments);
    g_free(addition);
}

static gboolean list_picked(RfAccumulators *self, guint worker, guint index, guint32 first, guint count,
                            GError **error)
{
    RfAggregate aggregate = {self->aggregates[index].kind};
    g_autoptr(RfBatch) picked = rf_batch_new(count, 1);
    rf_batch_set(picked, 0, rf_states_finish(self->states, index, first, count));
    g_autoptr(RfColumn) order = rf_lists_order(&aggregate, picked);
    g_autofree guint32 *ids = g_new(guint32, count);
    for (guint row = 0; row < count; row++)
        ids[row] = first + row;
    return rf_lists_add(self->lists, worker, &(RfListed){index, rf_batch_column(picked, 0), order, ids},
                        error);
}

/* As many groups as have about RESULT_BYTES of text. */
static guint groups_at_once(const RfAccumulators *self, guint most)
{
    gsize group_bytes =
        (rf_states_text_footprint(self->states) + self->strands_held) / MAX(self->n_groups, 1);
    return MIN(most, RESULT_BYTES / (group_bytes + 1) + 1);
}

static gboolean move_picks_to_lists(RfAccumulators *self, guint worker, GError **error)
{
    ensure_lists(self);
    guint step = groups_at_once(self, rf_batch_rows_for(1));
    for (guint i = 0; i < self->n_aggregates; i++) {
        for (gsize first = 0; rf_aggregate_picks(self->aggregates[i].kind) && first < self->n_groups;
             first += step) {
            if (!list_picked(self, worker, i, first, MIN(step, self->n_groups - first), error))
                return FALSE;
        }
    }
    self->picks_listed = TRUE;
    rf_states_drop_text(self->states);
    rf_account_reserve(self->account, &self->text_held, 0);
    return TRUE;
}

static gboolean move_medians_to_lists(RfAccumulators *self, guint worker, GError **error)
{
    ensure_lists(self);
    for (guint i = 0; i < self->n_aggregates; i++) {
        if (self->medians[i] &&
            !rf_medians_hand_over(self->medians[i], self->lists, i, worker, self->cancellable, error))
            return FALSE;
        g_clear_pointer(&self->medians[i], rf_medians_free);
    }
    rf_account_reserve(self->account, &self->medians_held, 0);
    return TRUE;
}

/* Whether the medians that are in memory can all take the addition. */
static gboolean make_room_for_medians(RfAccumulators *self, const RfAddition *addition)
{
    gsize before = self->n_for_medians;
    for (guint i = 0; i < self->n_aggregates; i++) {
        if (self->medians[i] && addition->parts[i].cells->texts)
            return FALSE;
        self->n_for_medians += self->medians[i] ? addition->arguments->n_rows : 0;
    }
    return self->n_for_medians == before ||
           (self->n_for_medians <= MOST_FOR_MEDIANS &&
            rf_aggregates_reserve(self->account, &self->medians_held, self->n_for_medians * RF_MEDIAN_BYTES));
}

/* Moves the strands to the lists, unless they can all take the addition. */
static gboolean make_room_for_strands(RfAccumulators *self, const RfAddition *addition, GError **error)
{
    gsize bytes = 0;
    for (guint i = 0; i < self->n_aggregates; i++)
        bytes += self->strands[i]
                     ? rf_strands_footprint(self->strands[i], self->n_groups, addition->parts[i].cells)
                     : 0;
    if (bytes <= MOST_FOR_STRANDS && rf_aggregates_reserve(self->account, &self->strands_held, bytes))
        return TRUE;
    ensure_lists(self);
    for (guint i = 0; i < self->n_aggregates; i++)
        if (self->strands[i] &&
            !rf_strands_hand_over(self->strands[i], self->lists, i, addition->worker, error))
            return FALSE;
    drop_strands(self);
    return TRUE;
}

gboolean rf_addition_apply(RfAddition *addition, const guint32 *ids, guint32 n_groups, GError **error)
{
    RfAccumulators *self = addition->accumulators;
    guint n_rows = addition->arguments->n_rows;
    self->n_groups = n_groups;
    rf_states_grow(self->states, n_groups);
    if (!make_room_for_medians(self, addition) && !move_medians_to_lists(self, addition->worker, error))
        return FALSE;
    if (!make_room_for_strands(self, addition, error))
        return FALSE;
    for (guint i = 0; i < self->n_aggregates; i++) {
        RfListed *part = &addition->parts[i];
        RfCallKind kind = self->aggregates[i].kind;
        if (self->medians[i])
            rf_medians_add(self->medians[i], part->cells, ids);
        if (self->strands[i])
            rf_strands_add(self->strands[i], part->cells, ids);
        gboolean listed = is_listed(self, i);
        part->ids = listed ? ids : NULL;
        part->first_row = self->next_row;
        if (kind == RF_CALL_COUNT_DISTINCT)
            rf_distinct_count(self->distincts[i], addition->arguments, part, n_groups, self->states);
        else if (!listed || kind == RF_CALL_MEDIAN)
            rf_states_update(self->states, i, part->cells, ids, n_rows);
    }
    self->next_row += n_rows;
    return rf_aggregates_reserve(self->account, &self->text_held, rf_states_text_footprint(self->states)) ||
           move_picks_to_lists(self, addition->worker, error);
}

gboolean rf_addition_end(RfAddition *addition, GError **error)
{
    RfAccumulators *self = addition->accumulators;
    for (guint i = 0; i < self->n_aggregates; i++) {
        RfListed *part = &addition->parts[i];
        if (!part->ids)
            continue;
        if (!part->order)
            part->order = rf_lists_order(&self->aggregates[i], addition->arguments);
        if (!rf_lists_add(self->lists, addition->worker, part, error))
            return FALSE;
    }
    return TRUE;
}

gboolean rf_accumulators_close(RfAccumulators *self, guint32 n_groups, GError **error)
{
    self->n_groups = n_groups;
    rf_states_grow(self->states, n_groups);
    drop_distincts(self);
    for (guint i = 0; i < self->n_aggregates; i++) {
        if (self->medians[i])
            rf_medians_close(self->medians[i], n_groups);
        if (self->strands[i])
            rf_strands_close(self->strands[i], n_groups);
    }
    return !self->lists || rf_lists_close(self->lists, error);
}

/* Sets one row of the listed aggregates' `columns`, and adds the length of its text to `bytes`. */
static gboolean reduce_group(RfAccumulators *self, guint32 id, GPtrArray *columns, guint row, gsize *bytes,
                             GError **error)
{
    for (guint i = 0; i < self->n_aggregates; i++) {
        if (!is_listed(self, i))
            continue;
        gboolean counts = needs_all_cells(self->aggregates[i].kind);
        RfValue value;
        if (!rf_lists_reduce(self->lists, id, i, counts ? *rf_states_count(self->states, i, id) : 0, &value,
                             error))
            return FALSE;
        rf_column_set(columns->pdata[i], row, &value);
        *bytes += value.text.length;
    }
    return TRUE;
}

static RfBatch *reduce_lists(RfAccumulators *self, guint32 first, guint most, GError **error)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new_full(self->n_aggregates, rf_unref);
    for (guint i = 0; i < self->n_aggregates; i++)
        g_ptr_array_add(columns, is_listed(self, i) ? rf_column_new(self->aggregates[i].type, most) : NULL);
    guint count = 0;
    for (gsize bytes = 0; count < most && bytes < RESULT_BYTES; count++) {
        if (!reduce_group(self, first + count, columns, count, &bytes, error))
            return NULL;
    }
    RfBatch *results = rf_batch_new(count, self->n_aggregates);
    for (guint i = 0; i < self->n_aggregates; i++) {
        RfColumn *column = columns->pdata[i];
        if (!column)
            continue;
        column->length = count;
        rf_batch_set(results, i, rf_ref(rf_column_seal(column)));
    }
    return results;
}

RfBatch *rf_accumulators_claim(RfAccumulators *self, guint most, guint32 *first, GError **error)
{
    guint count = groups_at_once(self, MIN(most, self->n_groups - self->n_claimed));
    *first = self->n_claimed;
    RfBatch *results =
        self->lists ? reduce_lists(self, *first, count, error) : rf_batch_new(count, self->n_aggregates);
    if (results)
        self->n_claimed += results->n_rows;
    return results;
}

void rf_accumulators_finish(const RfAccumulators *self, guint32 first, RfBatch *results)
{
    for (guint i = 0; i < self->n_aggregates; i++) {
        if (self->medians[i])
            rf_batch_set(results, i, rf_medians_finish(self->medians[i], first, results->n_rows));
        else if (self->strands[i])
            rf_batch_set(results, i, rf_strands_finish(self->strands[i], first, results->n_rows));
        else if (!is_listed(self, i))
            rf_batch_set(results, i, rf_states_finish(self->states, i, first, results->n_rows));
    }
}
