#pragma once

#include "jobs/preview.h"

/* Which row of a step's inputs each of its rows came from, in a preview. The step is run again on the same
 * rows, with their positions in place of their origins, so no step has to know of tracing. These take as long
 * as the step did: call them off the main thread. */

#define RF_NO_INPUT G_MAXUINT32

typedef struct {
    guint32 input; /* RF_NO_INPUT for a row that is no single row's: a total, or a script's */
    guint32 row;
} RfParent;

/* The rows that a step of the preview's links was given; NULL if the preview does not have them. */
RfTable *rf_rows_given(const RfPreview *preview, guint step, guint input);

/* An RfParent for each row at `source`; NULL if that cannot be told, as for a source or a sampled step. */
GArray *rf_find_parents(const RfPreview *preview, RfSource source, GCancellable *cancellable);

/* Of guint32: the rows of a join's second input that match some of `rows` of its first. NULL as above. */
GArray *rf_find_matches(const RfPreview *preview, guint step, const GArray *rows, GCancellable *cancellable);

/* A table of those rows (of guint32, ascending). */
RfTable *rf_table_take(RfTable *table, const GArray *rows);
