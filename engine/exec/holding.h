#pragma once

#include "exec/operator.h"
#include "table/packed.h"
#include "table/spool.h"

/* Rows kept, in the budget, for an executor that runs later. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfSchema *schema; /* these are set once all the rows are in */
    RfPacking *packing;
    RfSpool *spool;
    RfOperator *keeper; /* instead of those two: an operator that `replays` them */
} RfHeldRows;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfHeldRows, rf_unref)

RfHeldRows *rf_held_rows_new(void);

/* An operator that puts in `rows` all the columns of a port of `from`, which may learn them as it runs. */
RfOperator *rf_holder_new(RfHeldRows *rows, RfOperator *from, guint port);
/* A source of the rows. */
RfOperator *rf_replay_new(RfHeldRows *rows);
