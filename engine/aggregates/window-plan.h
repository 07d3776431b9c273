#pragma once

#include "aggregates/aggregate.h"
#include "algorithms/keys.h"

/* What the two ways to compute a window, ledger.h and windows.h, have in common. */
typedef struct {
    RfSchema *schema;   /* of the rows */
    const GArray *keys; /* of RfKeyPart: those of the partition, then those of the order */
    guint n_partition;  /* how many of them are the partition's */
    /* The aggregates and then the window functions. Each has an argument column of its own, if it has an
     * argument, and those rise from one to the next. */
    const RfAggregate *calls;
    guint n_aggregates, n_calls;
} RfWindowPlan;

static inline RfColumn *rf_window_partition_keys(const RfWindowPlan *plan, RfBatch *rows)
{
    return rf_keys_encode(rows, (const RfKeyPart *)(gconstpointer)plan->keys->data, plan->n_partition);
}

static inline RfColumn *rf_window_order_keys(const RfWindowPlan *plan, RfBatch *rows)
{
    guint count = plan->keys->len - plan->n_partition;
    return rf_keys_encode(rows, count ? &g_array_index(plan->keys, RfKeyPart, plan->n_partition) : NULL,
                          count);
}

/* Flags the arguments of the first `n_calls`. */
static inline void rf_window_flag_arguments(const RfWindowPlan *plan, guint n_calls, guint8 *flags)
{
    for (guint i = 0; i < n_calls; i++) {
        if (plan->calls[i].column != RF_NO_ARGUMENT)
            flags[plan->calls[i].column] = TRUE;
    }
}

/* Only ranks need to know which rows tie. */
static inline gboolean rf_window_has_ranks(const RfWindowPlan *plan)
{
    for (guint i = plan->n_aggregates; i < plan->n_calls; i++) {
        if (plan->calls[i].kind == RF_CALL_RANK || plan->calls[i].kind == RF_CALL_DENSE_RANK)
            return TRUE;
    }
    return FALSE;
}

/* These two start zeroed, for each partition. */
typedef struct {
    guint64 number, rank, dense_rank;
} RfRanks;

typedef struct {
    RfSum sum;
    gboolean begun;
} RfRunningSum;

static inline void rf_ranks_count(RfRanks *ranks, gboolean ties)
{
    ranks->number++;
    ranks->rank = ties ? ranks->rank : ranks->number;
    ranks->dense_rank += !ties;
}

static inline gint64 rf_ranks_get(const RfRanks *ranks, RfCallKind kind)
{
    return (gint64)(kind == RF_CALL_RANK         ? ranks->rank
                    : kind == RF_CALL_DENSE_RANK ? ranks->dense_rank
                                                 : ranks->number);
}

static inline RfValue rf_running_sum_get(const RfRunningSum *running)
{
    if (!running->begun)
        return rf_value_empty(RF_TYPE_NUMBER);
    const RfSum *sum = &running->sum;
    if (G_LIKELY(!sum->wide && sum->coefficient == (gint64)sum->coefficient &&
                 rf_coefficient_fits((gint64)sum->coefficient) && (guint)sum->scale <= RF_NUMBER_MAX_SCALE))
        return rf_value_of(RF_TYPE_NUMBER, (gint64)sum->coefficient, sum->scale);
    RfNumber number;
    return rf_aggregate_number(rf_sum_total(sum, &number), &number);
}
