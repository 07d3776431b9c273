#pragma once

#include "algorithms/keys.h"
#include "exec/operator.h"

/* Finds, among a bounded sample of unmatched left keys, those that would match but for case, spaces or
 * leading zeros. Keys are encoded. */
typedef struct RfNearMisses RfNearMisses;

/* For the left side's keys, which must outlive it. NULL if none of them is compared as text. */
RfNearMisses *rf_near_misses_new(const RfSchema *schema, const GArray *parts);
void rf_near_misses_free(RfNearMisses *misses);

/* These two are for any thread, and accept NULL. */
gboolean rf_near_misses_has_room(const RfNearMisses *misses);
void rf_near_misses_add_unmatched(RfNearMisses *misses, RfText key);

/* How many right keys are worth comparing after a join of so many rows; 0 for NULL. */
guint64 rf_near_misses_allowance(const RfNearMisses *misses, guint64 n_rows);
/* Once all the unmatched keys are there. */
void rf_near_misses_compare(RfNearMisses *misses, RfTask *task, RfText right_key);
