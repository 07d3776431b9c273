#pragma once

#include "aggregates/lists.h"

/* The numbers of one median, while they fit in memory, where the middle is found without sorting. */
typedef struct RfMedians RfMedians;

/* What the caller reserves for each cell. */
#define RF_MEDIAN_BYTES 36

RfMedians *rf_medians_new(void);
void rf_medians_free(RfMedians *self);

/* Adds the valid cells, which keep no text, to their groups. */
void rf_medians_add(RfMedians *self, const RfColumn *cells, const guint32 *ids);
/* Gives all the numbers to the lists of aggregate `index`, as rows numbered below 2^32. */
gboolean rf_medians_hand_over(const RfMedians *self, RfLists *lists, guint index, guint worker,
                              GCancellable *cancellable, GError **error);

void rf_medians_close(RfMedians *self, guint32 n_groups);
/* A sealed column. Any number of threads may ask, each for other groups. */
RfColumn *rf_medians_finish(const RfMedians *self, guint32 first, guint count);
