#pragma once

#include "jobs/preview.h"
#include "plan/record.h"

/* A lenient run on the full data that writes nothing, and only counts the rows that go by at some ports. */
typedef struct {
    RfSource source;
    _Atomic guint64 n_rows;
    GHashTable *found; /* if a line is looked for: the name of each file that has it, to its rows here */
    _Atomic gboolean has_origins; /* some of its rows have one */
    gboolean complete;            /* afterwards: all its rows were seen */
    guint64 line;                 /* set by rf_dry_run() */
} RfTally;

/* Of `request`, `flow` (frozen), `edited`, `assignments` and `trusted` count. */
RfLinks *rf_links_for_dry_run(const RfPreviewRequest *request, GCancellable *cancellable, GError **error);

/* Runs all that the tallies need. `line` is 0 to look for none. `record` starts zeroed, and gets an entry for
 * each of the steps that `links` had. */
void rf_dry_run(RfLinks *links, GArray *tallies, guint64 line, RfRunRecord *record);

/* An array of RfTally. */
GArray *rf_tallies_new(void);
