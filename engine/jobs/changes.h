#pragma once

#include "jobs/preview.h"

/* What the step of a preview did to its first input, at the port that is shown. Shared: rf_ref(), rf_unref().
 */
typedef struct {
    RfShared shared;
    guint64 rows_added;   /* that come from no row of the input, or from one that gave a row already */
    guint64 rows_removed; /* of the input, that gave none */
    guint64 cells_changed;
    guint columns_added;
    guint columns_removed;
    gboolean rows_known; /* or else, as for totals, only the columns are compared */

    /* Private. */
    guint n_columns;
    guint8 *added;
    guint8 **changed;
} RfChanges;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfChanges, rf_unref)

/* NULL for a source, where a sample stands in for the step, or on cancellation. It runs the step again, so
 * call it off the main thread. */
RfChanges *rf_find_changes(const RfPreview *preview, GCancellable *cancellable);

gboolean rf_changes_column_is_added(const RfChanges *changes, guint column);
gboolean rf_changes_cell_is_changed(const RfChanges *changes, guint64 row, guint column);
