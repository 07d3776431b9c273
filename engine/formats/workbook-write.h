#pragma once

#include "base/replacement.h"
#include "table/batch.h"
#include "table/schema.h"

#include <gio/gio.h>

/* A sheet to be, whose cells wait in an unnamed temporary file until all of its workbook's are there. */
typedef struct RfSheetDraft RfSheetDraft;

/* Refuses a name or columns that Excel does not allow. */
gboolean rf_sheet_check(const char *name, const RfSchema *schema, GError **error);

/* For those that passed the check. */
RfSheetDraft *rf_sheet_draft_new(const char *name, RfSchema *schema, const char *temp_dir, GError **error);
void rf_sheet_draft_free(RfSheetDraft *draft);

/* Any thread may prepare rows; they are then added in order, by one thread at a time. */
GBytes *rf_sheet_draft_prepare(const RfSheetDraft *draft, RfBatch *batch, GError **error);
gboolean rf_sheet_draft_add(RfSheetDraft *draft, GBytes *rows, guint n_rows, GError **error);

/* Writes a workbook of the drafts, an array of RfSheetDraft. */
gboolean rf_workbook_write(const GPtrArray *drafts, RfReplacement *file, GCancellable *cancellable,
                           GError **error);
