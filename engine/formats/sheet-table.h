#pragma once

#include "formats/totals.h"
#include "formats/workbook.h"

/* The table in a sheet: where it lies, its columns, and its rows. One thread at a time. */

typedef struct {
    RfInput *input;
    const char *sheet; /* exactly as the workbook has it */
    const char *name;  /* for messages */
    RfRange range;
    RfTableOptions options;
    guint64 detected_bytes; /* of cells' text, which decide the columns and their types */
    GCancellable *cancellable;
} RfSheetChoice;

/* Starts zeroed. */
typedef struct {
    RfSchema *schema; /* without columns if the sheet is empty */
    RfGridRules *rules;
    RfConventions conventions;
    GPtrArray *names; /* as in the header */
    guint left;       /* the sheet's column that is the table's first */
    int *columns;     /* the table's column, or -1, for each of a sheet's */
    guint64 skip_rows;
    guint titles, header_rows;
    guint64 last_header_line; /* the rows are those below it */
} RfSheetLayout;

void rf_sheet_layout_clear(RfSheetLayout *layout);

/* Follows a table's rows for those that are not data. Starts as {layout}. */
typedef struct {
    const RfSheetLayout *layout;
    RfTotals *all, *section;
    gboolean after_subtotal;
    guint64 not_data_rows; /* subtotals and repeated headers */
    char *example;
} RfSheetWatch;

void rf_sheet_watch_clear(RfSheetWatch *watch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfSheetWatch, rf_sheet_watch_clear)
void rf_sheet_watch_add(RfSheetWatch *watch, RfGridRows rows);
/* Whether the row is labelled as a total, and equals the sums of the rows so far. */
gboolean rf_sheet_watch_is_total(RfSheetWatch *watch, const RfGrid *grid, guint row);

/* Sets `width` cells to a row's from the column `left`. */
void rf_sheet_row_texts(const RfGrid *grid, guint row, guint left, guint width, RfText *cells);

/* The rows that are read and not yet handed out. */
typedef struct {
    RfWorkbook *workbook;
    RfSheetReader *reader;
    GArray *queue; /* of RfGridRows, each with rows and a reference */
    guint64 n_queued;
    guint64 bytes; /* of all the cells that were read */
    guint64 skip_footer;
    gboolean drops_total;

    RfSheetWatch watch;
    guint64 last_line;
    guint64 blank_rows, footer_rows, totals_rows; /* skipped so far */
} RfSheetTable;

/* Fills in a `layout` that is still zeroed. `*whole` then says whether the table has all its rows yet; if
 * not, open another to read them. */
RfSheetTable *rf_sheet_table_open(const RfSheetChoice *choice, RfSheetLayout *layout, gboolean *whole,
                                  GError **error);
void rf_sheet_table_free(RfSheetTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSheetTable, rf_sheet_table_free)

/* Sets `rows` to the next ones, with a reference to their grid; to none at the end. */
gboolean rf_sheet_table_next(RfSheetTable *table, RfGridRows *rows, GError **error);

/* For sheet-layout.c. Queues one more grid; drops the first `count` rows; finds the layout. */
gboolean rf_sheet_table_pull(RfSheetTable *table, GError **error);
void rf_sheet_table_drop(RfSheetTable *table, guint64 count);
gboolean rf_sheet_layout_find(RfSheetLayout *layout, RfSheetTable *table, const RfSheetChoice *choice,
                              gboolean *whole, GError **error);
