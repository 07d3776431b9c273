#pragma once

#include "aggregates/states.h"

#include <gio/gio.h>

/* The cells of aggregates that need them all, or have no room to keep one: a sorter that gives them back by
 * group, by aggregate, and then in the order in which that aggregate can reduce them one at a time. */
typedef struct RfLists RfLists;

/* `aggregates` must outlive it. */
RfLists *rf_lists_new(const RfAggregate *aggregates, guint count, RfAccount *account, guint n_workers,
                      GCancellable *cancellable);
void rf_lists_free(RfLists *lists);

/* The keys by which an aggregate orders its cells; NULL if it takes them in the order of the rows. */
RfColumn *rf_lists_order(const RfAggregate *aggregate, RfBatch *arguments);

/* Some cells for aggregate `index`. */
typedef struct {
    guint index;
    RfColumn *cells;
    RfColumn *order;     /* from rf_lists_order() */
    const guint32 *ids;  /* the group of each */
    guint64 first_row;   /* the number of the first; the others follow it */
    const guint32 *skip; /* may be NULL; else cells are added only where this is RF_NO_KEY */
} RfListed;

/* Different workers may add at the same time. */
gboolean rf_lists_add(RfLists *lists, guint worker, const RfListed *listed, GError **error);
gboolean rf_lists_close(RfLists *lists, GError **error);

/* Reduces the next list, which is that of group `id` and aggregate `index` if they have one. `count` is what
 * their state holds. The result lasts until the next call. */
gboolean rf_lists_reduce(RfLists *lists, guint32 id, guint index, guint64 count, RfValue *result,
                         GError **error);
