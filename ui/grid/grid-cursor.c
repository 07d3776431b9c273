/* The cursor, which is on a cell, a column's name or a part of its chart. */

#include "grid/chart.h"
#include "grid/grid-private.h"
#include "model/wording.h"

#include <glib/gi18n.h>

RfSpot rf_grid_cursor_spot(RfGrid *self)
{
    RfSpot spot = {RF_SPOT_CELL, self->table, self->column, self->row};
    if (!self->in_header && rf_grid_n_rows(self))
        return spot;
    spot.profile = rf_grid_profile(self, self->column);
    spot.share = spot.profile && self->share < rf_share_end(spot.profile) ? self->share : RF_SHARE_NONE;
    spot.kind = spot.share ? RF_SPOT_SHARE : RF_SPOT_HEADER;
    return spot;
}

static char *word_cell(RfGrid *self)
{
    RfState state;
    const char *name = rf_schema_field(self->table->schema, self->column)->name;
    g_autofree char *row = rf_word_number(self->row + 1);
    g_autofree char *text =
        rf_word_one_line(rf_table_cell(self->table, self->row, self->column, &state), 400);
    gboolean changed = self->changes && rf_changes_cell_is_changed(self->changes, self->row, self->column);
    gboolean added = self->changes && rf_changes_column_is_added(self->changes, self->column);
    return g_strdup_printf(state == RF_MISMATCHED ? _("%s, row %s: %s, mismatched")
                           : changed              ? _("%s, row %s: %s, changed")
                           : added                ? _("%s, row %s: %s, added")
                                                  : _("%s, row %s: %s"),
                           name, row, text);
}

void rf_grid_describe_cursor(RfGrid *self)
{
    gtk_widget_set_visible(self->cursor, rf_grid_n_columns(self) > 0);
    if (!rf_grid_n_columns(self))
        return;
    RfSpot spot = rf_grid_cursor_spot(self);
    g_autofree char *label = spot.kind == RF_SPOT_CELL ? word_cell(self) : rf_word_spot(&spot);
    rf_widget_set_label(self->cursor, label);
}

void rf_grid_allocate_cursor(RfGrid *self)
{
    if (!rf_grid_n_columns(self))
        return;
    RfSpot spot = rf_grid_cursor_spot(self);
    GtkAllocation place = {rf_grid_column_x(self, self->column), 0, rf_grid_column_width(self, self->column),
                           self->title_height};
    if (spot.kind == RF_SPOT_CELL) {
        place.y = (int)CLAMP(rf_grid_row_y(self, self->row), -self->row_height,
                             gtk_widget_get_height(GTK_WIDGET(self)));
        place.height = self->row_height;
    } else if (spot.kind == RF_SPOT_SHARE) {
        graphene_rect_t part =
            rf_chart_place(spot.profile, rf_grid_chart_area(self, self->column), spot.share);
        graphene_rect_inset(&part, -2, -3);
        place = (GtkAllocation){(int)part.origin.x, (int)part.origin.y, (int)part.size.width,
                                (int)part.size.height};
    }
    gtk_widget_measure(self->cursor, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_size_allocate(self->cursor, &place, -1);
}

/* The first column from this one on that is not hidden, or -1. */
static gint64 find_shown(RfGrid *self, gint64 column, int direction)
{
    for (; column >= 0 && column < rf_grid_n_columns(self); column += direction)
        if (rf_grid_column_width(self, column))
            return column;
    return -1;
}

static void place_cursor(RfGrid *self, gint64 row, gint64 column, gboolean extend)
{
    int direction = column < self->column ? -1 : 1;
    column = MAX(MIN(column, (gint64)rf_grid_n_columns(self) - 1), 0);
    gint64 shown = find_shown(self, column, direction);
    self->column = shown >= 0 ? shown : MAX(find_shown(self, column, -direction), 0);
    self->row = MAX(MIN(row, (gint64)rf_grid_n_rows(self) - 1), 0);
    self->with_names = FALSE;
    if (!extend) {
        self->anchor_row = self->row;
        self->anchor_column = self->column;
    }
    rf_grid_describe_cursor(self);
    rf_grid_redraw(self);
}

void rf_grid_keep_cursor(RfGrid *self, gint64 row, gint64 column, gboolean extend)
{
    self->in_header = FALSE;
    self->share = RF_SHARE_NONE;
    place_cursor(self, row, column, extend);
}

void rf_grid_move_cursor(RfGrid *self, gint64 row, gint64 column, gboolean extend)
{
    rf_grid_keep_cursor(self, row, column, extend);
    if (!rf_grid_n_columns(self))
        return;
    double top = (double)self->row * self->row_height;
    gtk_adjustment_clamp_page(rf_scrolling_adjustment(self, GTK_ORIENTATION_VERTICAL), top,
                              top + self->row_height);
    rf_grid_scroll_to_column(self, self->column);
}

void rf_grid_enter_header(RfGrid *self, gint64 column, RfShare share)
{
    self->in_header = TRUE;
    self->share = share;
    place_cursor(self, (gint64)rf_grid_row_at(self, self->header_height), column, FALSE);
}

/* From the top down: the name, the chart, the rows. */
void rf_grid_step_cursor(RfGrid *self, int rows, int columns)
{
    RfSpot spot = rf_grid_cursor_spot(self);
    const RfColumnProfile *profile = rf_grid_profile(self, self->column);
    RfShare first = profile ? rf_share_beside(profile, RF_SHARE_NONE, 1) : RF_SHARE_NONE;
    if (spot.kind == RF_SPOT_CELL && (self->row || rows >= 0))
        rf_grid_move_cursor(self, (gint64)self->row + rows, (gint64)self->column + columns, FALSE);
    else if (spot.kind == RF_SPOT_CELL || (spot.kind == RF_SPOT_HEADER && rows > 0 && first))
        rf_grid_enter_header(self, self->column, first);
    else if (rows > 0)
        rf_grid_move_cursor(self, (gint64)self->row, self->column, FALSE);
    else if (spot.kind == RF_SPOT_SHARE && columns)
        rf_grid_enter_header(self, self->column, rf_share_beside(profile, spot.share, columns));
    else
        rf_grid_enter_header(self, (gint64)self->column + columns, RF_SHARE_NONE);
    rf_grid_scroll_to_column(self, self->column);
}
