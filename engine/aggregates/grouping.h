#pragma once

#include "aggregates/aggregate.h"
#include "algorithms/keys.h"
#include "exec/operator.h"

/* Puts rows into groups by their keys, and gives one row for each group in order of first appearance.
 *
 * One key table numbers the groups, with the chunks taking turns, so nothing is ever merged. Once that has
 * no more room, rows of its groups go on as before, and all others go to a sorter by key. Those groups all
 * come later than the table's, and are totalled one after another at the end. */
typedef struct RfGrouping RfGrouping;

typedef struct {
    RfSchema *schema; /* of the rows */
    guint n_kept;     /* a group keeps this many first columns of its first row */
    const RfKeyPart *parts;
    guint n_parts; /* with none there is always one group, and it keeps no columns */
    const RfAggregate *aggregates;
    guint n_aggregates;
    guint n_families; /* may be 0; see rf_intake_new() */
} RfGroupingPlan;

/* Copies the plan. `owner` has been started, and outlives the grouping. */
RfGrouping *rf_grouping_new(const RfGroupingPlan *plan, RfOperator *owner);
void rf_grouping_free(RfGrouping *self);

/* The columns of the groups: the kept ones, then one for each aggregate. The grouping keeps the reference. */
RfSchema *rf_grouping_schema(const RfGrouping *self);

/* Adds rows, taking the task's turn. Without a task, the caller runs alone. */
gboolean rf_grouping_push(RfGrouping *self, RfTask *task, RfBatch *rows, GError **error);

/* The same in three calls, for a step with more to do in its turn. Only the second needs the turn. */
typedef struct RfIntake RfIntake;

/* `family` is 0, unless the plan has several. All the rows of one family differ only in their last part. */
RfIntake *rf_intake_new(RfGrouping *self, guint worker, RfBatch *rows, guint family);
gboolean rf_intake_apply(RfIntake *intake, GError **error);
gboolean rf_intake_end(RfIntake *intake, GError **error);
/* Once applied: some of the rows, among them all that start a group; NULL if there are none. */
RfBatch *rf_intake_fresh(const RfIntake *intake);
void rf_intake_free(RfIntake *intake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfIntake, rf_intake_free)

/* After the last row. */
gboolean rf_grouping_close(RfGrouping *self, GError **error);

/* Up to `most` next groups, taking the task's turn if there is a task; none at the end, and NULL on error. */
RfBatch *rf_grouping_next(RfGrouping *self, RfTask *task, guint most, GError **error);
