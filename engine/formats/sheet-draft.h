#pragma once

#include "table/batch.h"
#include "table/schema.h"

/* A prepared cell is one of these bytes, then its width, then a double or text that ends in a NUL. Below the
 * first, the byte is a number's decimal places. */
enum {
    RF_STYLE_GENERAL = 16,
    RF_STYLE_DATE,
    RF_STYLE_DATETIME,
    RF_STYLE_MILLISECONDS,
    RF_N_NUMBER_STYLES,
    RF_STYLE_BOOLEAN = RF_N_NUMBER_STYLES,
    RF_STYLE_TEXT,
    RF_STYLE_EMPTY,
};

/* A sheet to be, whose cells wait in an unnamed temporary file until all of its workbook's are there. */
typedef struct {
    char *name;
    RfSchema *schema;
    char *temp_dir;
    int fd;
    GArray *lengths; /* of gsize: the header's, then each lot of rows' */
    guint64 length, n_rows;
} RfSheetDraft;

/* Refuses a name or columns that Excel does not allow. */
gboolean rf_sheet_check(const char *name, const RfSchema *schema, GError **error);

/* For those that passed the check. */
RfSheetDraft *rf_sheet_draft_new(const char *name, RfSchema *schema, const char *temp_dir, GError **error);
void rf_sheet_draft_free(RfSheetDraft *draft);

/* Any thread may prepare rows; they are then added in order, by one thread at a time. */
GBytes *rf_sheet_draft_prepare(const RfSheetDraft *draft, RfBatch *batch, GError **error);
gboolean rf_sheet_draft_add(RfSheetDraft *draft, GBytes *rows, guint n_rows, GError **error);
