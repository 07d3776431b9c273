#pragma once

#include "aggregates/aggregate.h"
#include "algorithms/sorter.h"

/* Computes aggregates over rows that come group after group, holding only a few groups at a time. For each
 * group it adds a record to a sorter, as worker 0: no key, the group's sequence number, and as the payload
 * its label followed by its packed results. One thread uses it. */
typedef struct RfRuns RfRuns;

typedef struct {
    guint row; /* the group's first */
    guint64 sequence;
    RfText label; /* padded */
} RfRunStart;

/* All the arguments must outlive it. */
RfRuns *rf_runs_new(const RfAggregate *aggregates, guint count, RfSorter *results, RfAccount *account,
                    GCancellable *cancellable);
void rf_runs_free(RfRuns *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfRuns, rf_runs_free)

/* `starts` is an array of RfRunStart, in order. Rows before the first start go on with the group before. */
gboolean rf_runs_add(RfRuns *runs, RfBatch *arguments, const GArray *starts, GError **error);
/* After the last row: gives the groups that it still holds. */
gboolean rf_runs_flush(RfRuns *runs, GError **error);
