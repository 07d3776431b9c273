#pragma once

#include "grid/grid.h"

struct _RfGrid {
    GtkWidget parent_instance;
    GtkWidget *cursor;
    GtkAdjustment *adjustments[2]; /* by GtkOrientation */
    RfTable *table;

    /* In pixels. */
    int row_height;
    int header_height;
    int gutter; /* the width of the row numbers */
    int digit_width;
    GArray *edges;      /* of int: where each column starts, and where the last one ends */
    GHashTable *widths; /* column name to the width that it was dragged to */

    guint64 row;
    guint column;
    int resized; /* the column whose edge is being dragged, or -1 */
    int resized_from;
};

#define RF_CELL_PADDING 8

static inline guint rf_grid_n_columns(RfGrid *grid)
{
    return grid->edges->len - 1;
}

static inline guint64 rf_grid_n_rows(RfGrid *grid)
{
    return grid->table && rf_grid_n_columns(grid) ? grid->table->n_rows : 0;
}

/* These convert between the widget's coordinates and cells; the results may lie beyond the table. */
int rf_grid_column_x(RfGrid *self, guint column);
double rf_grid_row_y(RfGrid *self, guint64 row);
guint rf_grid_column_at(RfGrid *self, double x);
guint64 rf_grid_row_at(RfGrid *self, double y);

void rf_grid_set_column_width(RfGrid *self, guint column, int width);
/* Holds it within the table, and scrolls it into view. */
void rf_grid_move_cursor(RfGrid *self, gint64 row, gint64 column);

void rf_grid_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);
void rf_grid_add_gestures(RfGrid *self);
void rf_grid_add_keys(GtkWidgetClass *widget_class);
