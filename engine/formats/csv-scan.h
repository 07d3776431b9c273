#pragma once

#include "formats/csv-private.h"

/* Where the fields of some lines end. */
typedef struct {
    /* The caller's. Of guint32: for each line break in quotes, the number of its row, from 1. */
    GArray *breaks;
    gint32 *ends; /* -1, and then the position of the separator after each field. Free with g_free() */
    gsize n_ends, capacity;
    guint n_rows;
    gboolean has_quotes, has_doubled_quotes, has_returns;
} RfCsvScan;

/* Scans the rows that start before `boundary`, which is within the window, and returns how many bytes they
 * take; or 0 if their quotes are irregular, or the window ends first. */
gsize rf_csv_scan(RfCsvScan *found, const RfCsvWindow *window, gsize boundary, RfCsvDialect dialect,
                  gboolean portable);
