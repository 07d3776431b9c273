#pragma once

#include "formats/outline.h"
#include "table/column.h"

/* Rows that are not data: totals, subtotals and a repeated header. */

/* Whether the cell says Total, Grand total, North Total, Subtotal, Summe or the like. */
gboolean rf_is_total_label(RfText text);
/* Whether one of the row's first values does. */
gboolean rf_row_has_total_label(RfTextRow row);
/* Whether the row has the header's `names` (of char *) again. */
gboolean rf_row_repeats_header(RfTextRow row, const GPtrArray *names);

/* The sums of a table's columns, to compare a labelled row with. */
typedef struct RfTotals RfTotals;

RfTotals *rf_totals_new(guint n_columns);
void rf_totals_free(RfTotals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfTotals, rf_totals_free)

/* Both pass over anything but valid numbers. */
void rf_totals_add(RfTotals *totals, guint column, const RfColumn *values);
void rf_totals_add_value(RfTotals *totals, guint column, const RfValue *value);

typedef enum {
    RF_TOTALS_DIFFER,
    RF_TOTALS_PARTLY, /* some numbers of the row are sums: it is kept, but is likely not data */
    RF_TOTALS_EQUAL,  /* all of them are */
} RfTotalsMatch;

/* `row` has a value for each column. */
RfTotalsMatch rf_totals_match(RfTotals *totals, const RfValue *row);
