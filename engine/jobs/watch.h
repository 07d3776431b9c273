#pragma once

#include "jobs/preview.h"
#include "plan/record.h"

/* A lenient run on the full data that writes nothing, and only watches the rows go by at some ports. */
typedef struct {
    RfSource source;
    _Atomic guint64 n_rows;
    _Atomic guint64 n_found;     /* with the origin that is looked for */
    _Atomic gboolean has_origins; /* some of its rows have one */
    gboolean complete;           /* afterwards: all its rows were seen */
    gint64 origin;               /* set by rf_watch() */
} RfWatch;

/* Of `request`, `flow` (frozen), `edited`, `assignments` and `trusted` count. */
RfLinks *rf_links_for_watching(const RfPreviewRequest *request, GCancellable *cancellable, GError **error);

/* Runs all that the watches need. `origin` is 0 to look for no row, and a bare line number for that line of any
 * file. `record` starts zeroed, and gets an entry for each of the steps that `links` had. */
void rf_watch(RfLinks *links, RfWatch *watches, guint count, gint64 origin, RfRunRecord *record);
