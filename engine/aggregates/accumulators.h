#pragma once

#include "aggregates/aggregate.h"

#include <gio/gio.h>

/* Computes aggregates for groups that the caller numbers from 0. The caller reserves the memory that grows
 * with the groups; what grows with the rows is reserved here, and goes to a sorter when there is no room. */
typedef struct RfAccumulators RfAccumulators;

/* Copies `aggregates`. `n_workers` and `cancellable` are as for a sorter. */
RfAccumulators *rf_accumulators_new(const RfAggregate *aggregates, guint count, RfAccount *account,
                                    guint n_workers, GCancellable *cancellable);
void rf_accumulators_free(RfAccumulators *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfAccumulators, rf_accumulators_free)

/* What the caller reserves for `n_groups`. */
gsize rf_accumulators_footprint(const RfAccumulators *self, gsize n_groups);

/* A batch of arguments goes through three calls. Only the second takes its turn, in the order of the rows;
 * the others, which do most of the work, may run on many workers at once. */
typedef struct RfAddition RfAddition;

RfAddition *rf_addition_new(RfAccumulators *self, guint worker, RfBatch *arguments);
/* `ids` has each row's group, below `n_groups`, which never falls; it lasts until the addition ends. */
gboolean rf_addition_apply(RfAddition *addition, const guint32 *ids, guint32 n_groups, GError **error);
gboolean rf_addition_end(RfAddition *addition, GError **error);
void rf_addition_free(RfAddition *addition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfAddition, rf_addition_free)

/* After the last addition. Groups that got no rows have the results of no rows. */
gboolean rf_accumulators_close(RfAccumulators *self, guint32 n_groups, GError **error);

/* The results, a column for each aggregate, come in two calls. The first, one thread at a time, claims up to
 * `most` next groups (fewer if they are large, none at the end) and returns NULL on error. The second fills
 * in the rest of the batch, and may run on many workers at once. */
RfBatch *rf_accumulators_claim(RfAccumulators *self, guint most, guint32 *first, GError **error);
void rf_accumulators_finish(const RfAccumulators *self, guint32 first, RfBatch *results);
