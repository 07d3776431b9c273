#include "aggregates/runs.h"

#include "aggregates/accumulators.h"
#include "aggregates/records.h"

#define HELD_BYTES (1 << 20)

struct RfRuns {
    const RfAggregate *aggregates;
    guint n_aggregates;
    RfSorter *results;
    RfAccount *account;
    GCancellable *cancellable;
    RfPacking *packing;

    /* The groups that are held. */
    RfAccumulators *accumulators;
    guint32 n_groups;
    RfBuffer heads; /* for each: its sequence number, its label's length, and its label */
};

static void start_afresh(RfRuns *runs)
{
    g_clear_pointer(&runs->accumulators, rf_accumulators_free);
    runs->accumulators =
        rf_accumulators_new(runs->aggregates, runs->n_aggregates, runs->account, 1, runs->cancellable);
    runs->n_groups = 0;
    runs->heads.length = 0;
}

RfRuns *rf_runs_new(const RfAggregate *aggregates, guint count, RfSorter *results, RfAccount *account,
                    GCancellable *cancellable)
{
    g_autoptr(RfSchema) schema = rf_aggregates_schema(aggregates, count);
    RfRuns *runs = g_new(RfRuns, 1);
    *runs = (RfRuns){aggregates, count, results, account, cancellable, rf_packing_new(schema, NULL, FALSE)};
    start_afresh(runs);
    return runs;
}

void rf_runs_free(RfRuns *runs)
{
    rf_accumulators_free(runs->accumulators);
    rf_buffer_clear(&runs->heads);
    rf_unref(runs->packing);
    g_free(runs);
}

/* Adds a record for each row of `results`, whose heads start at `*head`. */
static gboolean give_results(RfRuns *runs, RfBatch *results, const char **head, GError **error)
{
    g_autoptr(RfColumn) packed = rf_pack(runs->packing, results);
    g_auto(RfBuffer) payload = {0};
    for (guint row = 0; row < results->n_rows; row++) {
        guint64 sequence = rf_varint_get(head);
        gsize length = rf_varint_get(head);
        payload.length = 0;
        rf_buffer_append_text(&payload, (RfText){*head, length});
        rf_buffer_append_text(&payload, packed->texts[row]);
        *head += length;
        if (!rf_sorter_add(runs->results, 0, &(RfRecord){RF_NO_TEXT, sequence, rf_buffer_text(&payload)},
                           error))
            return FALSE;
    }
    return TRUE;
}

gboolean rf_runs_flush(RfRuns *runs, GError **error)
{
    if (!rf_accumulators_close(runs->accumulators, runs->n_groups, error))
        return FALSE;
    const char *head = runs->heads.bytes;
    for (guint32 first = 0; first < runs->n_groups;) {
        g_autoptr(RfBatch) results =
            rf_accumulators_claim(runs->accumulators, rf_batch_rows_for(runs->n_aggregates), &first, error);
        if (!results)
            return FALSE;
        rf_accumulators_finish(runs->accumulators, first, results);
        if (!give_results(runs, results, &head, error))
            return FALSE;
        first += results->n_rows;
    }
    return TRUE;
}

static gboolean accumulate(RfRuns *runs, RfBatch *arguments, const guint32 *ids, guint first, guint count,
                           GError **error)
{
    if (!count)
        return TRUE;
    g_autoptr(RfBatch) rows = rf_batch_slice(arguments, first, count);
    g_autoptr(RfAddition) addition = rf_addition_new(runs->accumulators, 0, rows);
    return rf_addition_apply(addition, ids + first, runs->n_groups, error) &&
           rf_addition_end(addition, error);
}

static gboolean holds_enough(const RfRuns *runs)
{
    return runs->heads.length + rf_accumulators_footprint(runs->accumulators, runs->n_groups) >= HELD_BYTES ||
           runs->n_groups >= 16 * rf_batch_rows_for(1);
}

gboolean rf_runs_add(RfRuns *runs, RfBatch *arguments, const GArray *starts, GError **error)
{
    g_autofree guint32 *ids = g_new(guint32, arguments->n_rows);
    guint row = 0, done = 0;
    for (guint i = 0; i < starts->len; i++) {
        const RfRunStart *start = &g_array_index(starts, RfRunStart, i);
        while (row < start->row)
            ids[row++] = runs->n_groups - 1;
        if (i == 0 && holds_enough(runs)) {
            if (!accumulate(runs, arguments, ids, 0, row, error) || !rf_runs_flush(runs, error))
                return FALSE;
            start_afresh(runs);
            done = row;
        }
        runs->n_groups++;
        rf_buffer_append_varint(&runs->heads, start->sequence);
        rf_buffer_append_varint(&runs->heads, start->label.length);
        rf_buffer_append_text(&runs->heads, start->label);
    }
    while (row < arguments->n_rows)
        ids[row++] = runs->n_groups - 1;
    return accumulate(runs, arguments, ids, done, row - done, error);
}
