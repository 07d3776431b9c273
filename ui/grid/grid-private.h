#pragma once

#include "grid/grid.h"

struct _RfGrid {
    RfScrolling parent_instance;
    GtkWidget *cursor;
    RfGrid *trial; /* or NULL */
    RfTable *table;
    RfChanges *changes;
    RfProfiles *profiles;
    GCancellable *copying;
    gboolean shows_origins;

    /* In pixels. */
    int row_height;
    int title_height;
    int header_height; /* with the chart */
    int gutter;        /* the width of the row numbers */
    int digit_width;
    GArray *edges;      /* of int: where each column starts, and where the last one ends */
    GHashTable *widths; /* column name to the width that it was dragged to */
    GHashTable *hidden; /* names; these columns have no width */
    guint8 *measured;   /* by column: its cells have had their say in its width */

    guint64 row;
    guint column;
    gboolean in_header; /* the cursor is above that row: on the column's name, or on `share` of its chart */
    RfShare share;
    guint64 anchor_row; /* the selection's other corner */
    guint anchor_column;
    gboolean with_names; /* all is selected, the header too */
    guint lit_column;
    RfShare lit_share; /* under the pointer */
    int resized;       /* the column whose edge is being dragged, or -1 */
    int resized_from;
};

#define RF_CELL_PADDING 8
#define RF_LEAST_WIDTH 48

static inline guint rf_grid_n_columns(RfGrid *grid)
{
    return grid->edges->len - 1;
}

static inline guint64 rf_grid_n_rows(RfGrid *grid)
{
    return grid->table && rf_grid_n_columns(grid) ? grid->table->n_rows : 0;
}

static inline int rf_grid_column_width(RfGrid *grid, guint column)
{
    return g_array_index(grid->edges, int, column + 1) - g_array_index(grid->edges, int, column);
}

static inline gboolean rf_grid_is_selected(RfGrid *grid, guint64 row, guint column)
{
    return row >= MIN(grid->row, grid->anchor_row) && row <= MAX(grid->row, grid->anchor_row) &&
           column >= MIN(grid->column, grid->anchor_column) &&
           column <= MAX(grid->column, grid->anchor_column);
}

/* NULL until it is known, and where there are no charts. */
static inline RfColumnProfile *rf_grid_profile(RfGrid *grid, guint column)
{
    return grid->shows_origins ? NULL : rf_profiles_get(grid->profiles, column);
}

/* These convert between the widget's coordinates and cells; the results may lie beyond the table. */
int rf_grid_column_x(RfGrid *self, guint column);
double rf_grid_row_y(RfGrid *self, guint64 row);
guint rf_grid_column_at(RfGrid *self, double x);
guint64 rf_grid_row_at(RfGrid *self, double y);

graphene_rect_t rf_grid_chart_area(RfGrid *self, guint column);

void rf_grid_lay_columns_out(RfGrid *self);
/* From `column` to the left (-1) or the right (1), as many as fill `room`. */
void rf_grid_measure_columns(RfGrid *self, guint column, int direction, int room);
void rf_grid_set_column_width(RfGrid *self, guint column, int width);

/* Holds it within the table, on a column that is shown. Unless `extend`, only that cell is selected. */
void rf_grid_keep_cursor(RfGrid *self, gint64 row, gint64 column, gboolean extend);
/* The same, and scrolls it into view. */
void rf_grid_move_cursor(RfGrid *self, gint64 row, gint64 column, gboolean extend);
/* Puts it on the column's name, or on a share of its chart. */
void rf_grid_enter_header(RfGrid *self, gint64 column, RfShare share);
/* One step of an arrow key, which may lead into the header and its charts. */
void rf_grid_step_cursor(RfGrid *self, int rows, int columns);
/* What it is on. There must be a column. */
RfSpot rf_grid_cursor_spot(RfGrid *self);
void rf_grid_describe_cursor(RfGrid *self);
void rf_grid_allocate_cursor(RfGrid *self);
void rf_grid_scroll_to_column(RfGrid *self, guint column);

void rf_grid_ask(RfGrid *self, RfSpot spot, gboolean take_focus);

void rf_grid_redraw(RfGrid *self);
void rf_grid_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);
void rf_grid_add_gestures(RfGrid *self);
void rf_grid_add_keys(GtkWidgetClass *widget_class);
