#pragma once

#include "formats/table-options.h"
#include "table/schema.h"

/* Where a table starts among the first rows of a file or a sheet, and what its columns are called. */

/* Cells that are empty are zero-length; a blank row may have none. They need not be padded. */
typedef struct {
    const RfText *cells;
    guint n_cells;
    /* Its first cell was quoted, which keeps a first name such as "# of items" from being a remark. */
    gboolean quoted;
} RfTextRow;

/* How many rows that are not blank rf_outline_find() wants to see, beyond those of a given header. */
#define RF_OUTLINE_ROWS 200

/* The indexes are of the rows that were looked at. */
typedef struct {
    guint first;           /* the table's first row; the number of rows if they are all blank */
    guint data;            /* the row after the header */
    guint titles;          /* how many rows above `first` are not blank */
    guint header_rows;     /* 0 if there is no header */
    gboolean plain_header; /* it is all text, above numbers or dates */
    GPtrArray *names;      /* of char *, for each column: as in the header, or "" */
} RfOutline;

/* `rows` start after those that a given skip_rows leaves out; titles are then not looked for. */
void rf_outline_find(RfOutline *outline, const RfTextRow *rows, guint n_rows, const RfTableOptions *options);
void rf_outline_clear(RfOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfOutline, rf_outline_clear)

/* Text columns with the first `count` names: repeated ones become a and a_2, and a blank one column_3. */
RfSchema *rf_outline_schema(const RfOutline *outline, guint count);
