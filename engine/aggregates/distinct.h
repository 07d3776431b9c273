#pragma once

#include "aggregates/lists.h"
#include "base/budget.h"

/* Which groups have had which cells, for one count_distinct. Once it has no more room, the cells that it does
 * not know are left for the lists. */
typedef struct RfDistinct RfDistinct;

/* `aggregate` and `account` must outlive it. */
RfDistinct *rf_distinct_new(const RfAggregate *aggregate, RfAccount *account);
void rf_distinct_free(RfDistinct *self);

/* Whether the next cells will need their `order`, which is best made before the turn. For any thread. */
gboolean rf_distinct_wants_order(const RfDistinct *self);

/* Counts the cells that are new to their group in `states`. Then either clears the `ids` of `part`, or sets
 * its `skip`. */
void rf_distinct_count(RfDistinct *self, RfBatch *arguments, RfListed *part, guint32 n_groups,
                       RfStates *states);
