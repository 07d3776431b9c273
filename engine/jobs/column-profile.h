#pragma once

#include "table/table.h"

/* One bar of a histogram: a value, or the values from `low` up to but not including `high`. */
typedef struct {
    guint64 count;
    gboolean is_range;
    char *low;
    char *high; /* NULL for a single value, and for a range that reaches the end of the calendar */
} RfBar;

/* What is in one column of a table. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfType type;
    guint64 valid, mismatched, empty;
    /* The rest is about the valid cells. */
    guint64 distinct;
    char *least, *middle, *most; /* written forms; NULL for text. Of two middle values, the lower */
    double mean, deviation;      /* of numbers; the deviation is a sample's */
    GArray *bars;                /* of RfBar: in order or, for text, the commonest values */
    guint64 tallest;
} RfColumnProfile;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfColumnProfile, rf_unref)

/* Reads the whole column, so call it off the main thread. */
RfColumnProfile *rf_profile_column(RfTable *table, guint column);
