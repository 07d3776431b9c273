#pragma once

#include "formats/excel-cell.h"
#include "formats/grid.h"
#include "formats/package.h"

/* Reading an .xlsx workbook. One thread at a time. */

typedef struct {
    char *name;
    char *part; /* NULL for a chart, or anything else without cells */
    gboolean hidden;
} RfSheet;

typedef struct {
    RfPackage *package;
    GPtrArray *sheets; /* of RfSheet */
    char *styles_part; /* these two may be NULL */
    char *strings_part;
    gboolean from_1904;
    gboolean uncalculated; /* its maker left the formulas to whoever opens it */
} RfWorkbook;

RfWorkbook *rf_workbook_open(RfInput *input, GError **error);
void rf_workbook_free(RfWorkbook *workbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfWorkbook, rf_workbook_free)

/* An RfShows for each cell style. */
GByteArray *rf_workbook_read_styles(RfWorkbook *workbook, GError **error);

/* What the names of one sheet have in common, in any case. */
char *rf_sheet_key(const char *name);

/* The cells of a sheet that have something in them, as a stream of rows. */
typedef struct RfSheetReader RfSheetReader;

/* `name` is for messages; it and the workbook must outlive the reader. */
RfSheetReader *rf_sheet_reader_new(RfWorkbook *workbook, const RfSheet *sheet, RfRange range,
                                   const char *name, GCancellable *cancellable, GError **error);
void rf_sheet_reader_free(RfSheetReader *reader);

/* The next rows that are not blank, perhaps none. Their cells have the sheet's own columns, in order. */
RfGrid *rf_sheet_reader_next(RfSheetReader *reader, GError **error);
gboolean rf_sheet_reader_has_ended(const RfSheetReader *reader);
double rf_sheet_reader_progress(const RfSheetReader *reader);
/* Of RfRange: the merged cells. A sheet lists them last, so there are none before its end. */
const GArray *rf_sheet_reader_merges(const RfSheetReader *reader);
/* How many formulas so far have a 0 that may only stand in for their value. */
guint64 rf_sheet_reader_doubtful_zeros(const RfSheetReader *reader);
