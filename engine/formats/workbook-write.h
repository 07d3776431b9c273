#pragma once

#include "base/replacement.h"
#include "formats/sheet-draft.h"

/* Writes a workbook of the drafts, an array of RfSheetDraft. */
gboolean rf_workbook_write(const GPtrArray *drafts, RfReplacement *file, GCancellable *cancellable,
                           GError **error);
