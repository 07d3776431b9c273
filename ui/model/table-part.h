#pragma once

#include "table/table.h"

#include <gio/gio.h>

/* Some of a table's cells, for work in the background. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfTable *table;
    gint64 row; /* the first; -1 stands for the columns' names */
    gint64 end_row;
    GArray *columns; /* of guint */
    char *text;      /* to look for */
} RfTablePart;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfTablePart, rf_unref)

/* With one column so far, and no rows. */
RfTablePart *rf_table_part_new(RfTable *table, guint column);

static inline guint rf_table_part_column(const RfTablePart *part)
{
    return g_array_index(part->columns, guint, 0);
}

/* These are RfWorks. */

/* Whole values between tabs, quoted as spreadsheets expect. A single cell is its bare text. */
gpointer rf_table_part_to_text(gpointer part, GCancellable *cancellable, GError **error);
/* The first name or cell that has `text` in it, whatever the case and accents, as a new part; or NULL. It
 * reads row by row from the part's first cell, whose column may be one past the last, and wraps around. */
gpointer rf_table_part_find(gpointer part, GCancellable *cancellable, GError **error);
