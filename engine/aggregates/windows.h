#pragma once

#include "aggregates/window-plan.h"
#include "algorithms/sorter.h"
#include "exec/operator.h"

/* Computes aggregates and window functions for each row, holding no partition in memory.
 *
 * The arguments are sorted by partition and order. One pass over them totals each partition and copies them
 * to a spool; a second walks that with one more reader for each lag and lead; and a last sort puts the
 * results back in the order of the rows. The partitions are shared out among a few threads. */
typedef struct RfWindows RfWindows;

/* What the plan points to outlives the result, and so does `owner`, which has been started. */
RfWindows *rf_windows_new(const RfWindowPlan *plan, RfOperator *owner);
void rf_windows_free(RfWindows *self);

/* Adds rows that are numbered from `first`. Different workers may add at the same time. */
gboolean rf_windows_add(RfWindows *self, guint worker, RfBatch *rows, guint64 first, GError **error);
gboolean rf_windows_close(RfWindows *self, GError **error);

/* The records of up to `most` next rows, one thread at a time; NULL on error. From them any thread can make
 * a batch with a column for each call. */
RfRecords *rf_windows_take(RfWindows *self, guint most, GError **error);
RfBatch *rf_windows_unpack(const RfWindows *self, RfRecords *records);
