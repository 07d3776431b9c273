#pragma once

#include "table/table.h"

/* How a value differs from the one that it may be merged into. */
typedef enum {
    RF_LIKENESS_NONE,
    RF_LIKENESS_CASE,
    RF_LIKENESS_PUNCTUATION, /* spaces and accents too */
    RF_LIKENESS_SPELLING,    /* one letter added, dropped, changed or swapped with the next */
} RfLikeness;

typedef struct {
    const char *text;
    guint64 count;
    RfLikeness likeness;
    const char *target; /* the commonest value of its group; NULL for that one itself */
} RfGroupedValue;

/* A column's values, and the merges that suggest themselves. Values with different numbers in them are never
 * alike. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    /* Of RfGroupedValue: the groups, each with its commonest value first, and then the other values. */
    GArray *values;
    GStringChunk *texts; /* private */
} RfValueGroups;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfValueGroups, rf_unref)

/* Takes time in proportion to the column's text. Call it off the main thread. */
RfValueGroups *rf_group_values(RfTable *table, guint column);
