#pragma once

#include "base/buffer.h"
#include "formats/type-votes.h"
#include "table/batch.h"
#include "table/row-errors.h"

/* Rows from a format whose cells have types of their own and may be left out: a sheet, or JSON. */

typedef enum {
    /* The first kinds are the RfTypes. Text may turn out to spell another type; the others are as written. */
    RF_CELL_ODD = RF_N_TYPES, /* fits no type but text: #DIV/0!, a time of day, a JSON array */
    RF_CELL_UNCALCULATED,     /* a formula that was saved without its value; it has no text */
} RfCellKind;

typedef struct {
    guint32 start, length; /* in the grid's text */
    guint32 column : 24;
    guint32 kind : 8;
} RfGridCell;

typedef struct {
    guint32 first, end; /* of its cells */
    guint64 line;
} RfGridRow;

/* Its maker fills it; from then on it is immutable. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfBuffer text;
    RfGridCell *cells;
    guint n_cells, capacity;
    GArray *rows; /* of RfGridRow */
} RfGrid;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfGrid, rf_unref)

RfGrid *rf_grid_new(void);
void rf_grid_grow(RfGrid *grid);

/* Adds a cell whose text is in the grid's already. */
static inline void rf_grid_add(RfGrid *grid, guint column, guint kind, gsize start, gsize length)
{
    if (G_UNLIKELY(grid->n_cells == grid->capacity))
        rf_grid_grow(grid);
    grid->cells[grid->n_cells++] = (RfGridCell){(guint32)start, (guint32)length, column, kind};
}

/* Makes a row of the cells that were added since the last one. */
void rf_grid_end_row(RfGrid *grid, guint64 line);

static inline const RfGridRow *rf_grid_row(const RfGrid *grid, guint row)
{
    return &g_array_index(grid->rows, RfGridRow, row);
}

static inline RfText rf_grid_text(const RfGrid *grid, const RfGridCell *cell)
{
    return (RfText){grid->text.bytes + cell->start, cell->length};
}

/* How a grid's cells become those of a table. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    GStrv empty_values; /* may be NULL */
    guint n_columns;
    RfRule rules[];
} RfGridRules;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfGridRules, rf_unref)

/* Chooses the types of the columns of `schema`, and their rules, from a vote for each. */
RfGridRules *rf_grid_rules_new(RfSchema *schema, const RfTypeVotes *votes, const RfTableOptions *options,
                               RfConventions *conventions);
void rf_grid_vote(const RfGrid *grid, const RfGridCell *cell, const char *const *empty_values,
                  RfTypeVotes *votes);
RfValue rf_grid_value(const RfGrid *grid, const RfGridCell *cell, const RfGridRules *rules, guint column,
                      RfArena *arena);

/* Some rows of a grid. */
typedef struct {
    RfGrid *grid;
    guint first, count;
} RfGridRows;

/* `columns` has the table's column, or -1, for each of the grid's. A row that has two cells for one column
 * keeps the last, and `repeats` (may be NULL; one for each row) then gets 1 + that column. */
RfBatch *rf_grid_batch(RfGridRows rows, const int *columns, RfGridRules *rules, const char *name,
                       guint *repeats);
/* A column of such a batch as the text that the file has. */
RfColumn *rf_grid_batch_texts(RfBatch *batch, guint column);
