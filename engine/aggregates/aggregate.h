#pragma once

#include "base/budget.h"
#include "formula/decimal.h"
#include "formula/formula.h"

/* One aggregate or window function over one column of a batch of arguments. Counts, first, last and
 * string_agg see every cell that is not empty; the others see only the valid ones. */
typedef struct {
    RfCallKind kind;
    RfType type;           /* of the result */
    guint column;          /* of the argument, or RF_NO_ARGUMENT */
    const char *separator; /* string_agg; it outlives whatever is given this */
    guint64 offset;        /* lag, lead */
} RfAggregate;

#define RF_NO_ARGUMENT G_MAXUINT

/* Min, max, first and last: the result is one of the cells. */
static inline gboolean rf_aggregate_picks(RfCallKind kind)
{
    return kind == RF_CALL_MIN || kind == RF_CALL_MAX || kind == RF_CALL_FIRST || kind == RF_CALL_LAST;
}

static inline gboolean rf_aggregate_sees(RfCallKind kind, RfState state)
{
    gboolean any_cell = kind == RF_CALL_COUNT || kind == RF_CALL_COUNT_DISTINCT || kind == RF_CALL_FIRST ||
                        kind == RF_CALL_LAST;
    return state == RF_VALID || (any_cell && state == RF_MISMATCHED);
}

/* Adds a valid number, with all its digits. */
static inline void rf_sum_add_value(RfSum *sum, const RfValue *value)
{
    if (G_UNLIKELY(value->text.length))
        rf_sum_add_digits(sum, value->text);
    else
        rf_sum_add(sum, (RfNumber){value->value, value->detail});
}

/* The cell for a computed number. One that is beyond 1e308 (`fits` is FALSE) is mismatched, so that the fault
 * survives spilling, until the step makes a row error of it. */
RfValue rf_aggregate_number(gboolean fits, const RfNumber *number);

/* The columns of the results, one for each. */
RfSchema *rf_aggregates_schema(const RfAggregate *aggregates, guint count);

/* Raises the reservation `*held` to at least `bytes` for a table that can spill instead, or returns FALSE. A
 * small table always gets its room, and no table gets so much that the sorters it turns to have none. */
gboolean rf_aggregates_reserve(RfAccount *account, gsize *held, gsize bytes);
