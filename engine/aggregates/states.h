#pragma once

#include "aggregates/aggregate.h"

/* What each group has accumulated so far, as one flat row of fixed size for each group: counts, sums and
 * picked cells. Of median and count_distinct it has only a count, and of string_agg nothing. */
typedef struct RfStates RfStates;

/* `aggregates` must outlive it. */
RfStates *rf_states_new(const RfAggregate *aggregates, guint count);
void rf_states_free(RfStates *states);

/* The memory for `n_groups` groups, without the text of picked cells; and that text. */
gsize rf_states_footprint(const RfStates *states, gsize n_groups);
gsize rf_states_text_footprint(const RfStates *states);

void rf_states_grow(RfStates *states, guint32 n_groups);
/* Adds each cell of `argument` (NULL for count(*)) to its group's state of aggregate `index`. */
void rf_states_update(RfStates *states, guint index, const RfColumn *argument, const guint32 *ids,
                      guint count);

/* The count that is kept for a count, a median or a count_distinct. */
guint64 *rf_states_count(RfStates *states, guint index, guint32 id);

/* The results of some groups, as a sealed column. Any number of threads may ask while none updates. */
RfColumn *rf_states_finish(const RfStates *states, guint index, guint32 first, guint count);

/* Lets go of the text of picked cells. Their aggregates must not be updated or finished afterwards. */
void rf_states_drop_text(RfStates *states);
