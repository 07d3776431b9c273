#pragma once

#include "aggregates/lists.h"

/* The texts of one string_agg, while they fit in memory, where they are put by group without sorting. */
typedef struct RfStrands RfStrands;

/* `separator` must outlive it. */
RfStrands *rf_strands_new(const char *separator);
void rf_strands_free(RfStrands *self);

/* The memory that it takes with so many groups and these cells more. The caller keeps that below 4 GB, and no
 * result is longer. */
gsize rf_strands_footprint(const RfStrands *self, guint32 n_groups, const RfColumn *cells);
/* Adds the texts that are not empty to their groups. */
void rf_strands_add(RfStrands *self, const RfColumn *cells, const guint32 *ids);
/* Gives all the texts to the lists of aggregate `index`, as rows numbered below 2^32. */
gboolean rf_strands_hand_over(const RfStrands *self, RfLists *lists, guint index, guint worker,
                              GError **error);

void rf_strands_close(RfStrands *self, guint32 n_groups);
/* A sealed column. Any number of threads may ask. */
RfColumn *rf_strands_finish(const RfStrands *self, guint32 first, guint count);
