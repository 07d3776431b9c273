#include "grid/chart.h"
#include "grid/grid-private.h"
#include "jobs/trace.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>
#include <math.h>

#define GRIP 5
#define TYPE_CHARACTERS 4

/* The column whose right edge is under the pointer, in the header, or -1. */
static int edge_at(RfGrid *self, double x, double y)
{
    guint column = rf_grid_column_at(self, x - GRIP);
    if (y >= self->header_height || column >= rf_grid_n_columns(self))
        return -1;
    return fabs(rf_grid_column_x(self, column + 1) - x) <= GRIP ? (int)column : -1;
}

/* Its table is NULL if there is nothing. */
static RfSpot spot_at(RfGrid *self, double x, double y)
{
    RfSpot spot = {RF_SPOT_CELL, self->table, rf_grid_column_at(self, x), rf_grid_row_at(self, y)};
    if (x < self->gutter || spot.column >= rf_grid_n_columns(self))
        return (RfSpot){0};
    if (y >= self->header_height)
        return spot.row < rf_grid_n_rows(self) ? spot : (RfSpot){0};

    spot.profile = rf_grid_profile(self, spot.column);
    if (spot.profile)
        spot.share = rf_chart_share_at(spot.profile, rf_grid_chart_area(self, spot.column), x, y);
    gboolean at_type =
        y < self->title_height &&
        x >= rf_grid_column_x(self, spot.column + 1) - RF_CELL_PADDING - TYPE_CHARACTERS * self->digit_width;
    spot.kind = spot.share ? RF_SPOT_SHARE : at_type ? RF_SPOT_TYPE : RF_SPOT_HEADER;
    return spot;
}

/* Above the header, the offers hide neither the rows that they change nor the place of the next click. */
void rf_grid_ask(RfGrid *self, RfSpot spot, gboolean take_focus)
{
    int left = MAX(rf_grid_column_x(self, spot.column), self->gutter);
    int right = MIN(rf_grid_column_x(self, spot.column + 1), gtk_widget_get_width(GTK_WIDGET(self)));
    graphene_rect_t place = GRAPHENE_RECT_INIT(left, 0, MAX(right - left, 1), self->header_height);
    spot.profile = rf_grid_profile(self, spot.column);
    g_signal_emit_by_name(self, "asked", &spot, &place, take_focus);
}

static gboolean is_extending(gpointer gesture)
{
    return (gtk_event_controller_get_current_event_state(gesture) & GDK_SHIFT_MASK) != 0;
}

static gboolean is_primary(gpointer gesture)
{
    return gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_PRIMARY;
}

static void on_drag_begin(RfGrid *self, double x, double y, GtkGestureDrag *drag)
{
    guint64 row = rf_grid_row_at(self, y);
    guint column = rf_grid_column_at(self, x);
    self->resized = is_primary(drag) ? edge_at(self, x, y) : -1;
    if (self->resized >= 0) {
        self->resized_from = rf_grid_column_width(self, self->resized);
    } else if (y >= self->header_height) {
        if (is_primary(drag) || !rf_grid_is_selected(self, row, column))
            rf_grid_move_cursor(self, (gint64)row, x < self->gutter ? 0 : column, is_extending(drag));
        if (x < self->gutter && rf_grid_n_rows(self))
            self->anchor_column = rf_grid_n_columns(self) - 1;
        gtk_widget_grab_focus(self->cursor);
    }
}

static void on_drag_update(RfGrid *self, double dx, double dy, GtkGestureDrag *drag)
{
    double x, y;
    gtk_gesture_drag_get_start_point(drag, &x, &y);
    if (self->resized >= 0)
        rf_grid_set_column_width(self, self->resized, MAX(self->resized_from + (int)dx, RF_LEAST_WIDTH));
    else if (y >= self->header_height && is_primary(drag) && hypot(dx, dy) > GRIP)
        rf_grid_move_cursor(self, (gint64)rf_grid_row_at(self, y + dy),
                            x < self->gutter ? 0 : rf_grid_column_at(self, x + dx), TRUE);
}

static void on_drag_end(RfGrid *self, double dx, double dy, GtkGestureDrag *drag)
{
    double x, y;
    gtk_gesture_drag_get_start_point(drag, &x, &y);
    RfSpot spot = spot_at(self, is_primary(drag) ? x : MAX(x, self->gutter), y);
    if (!spot.table || self->resized >= 0 || hypot(dx, dy) > GRIP || is_extending(drag))
        return;
    if (spot.kind != RF_SPOT_CELL) {
        rf_grid_enter_header(self, spot.column, spot.share);
        gtk_widget_grab_focus(self->cursor);
    }
    rf_grid_ask(self, spot, spot.kind == RF_SPOT_SHARE);
}

static void point_at(RfGrid *self, RfSpot spot)
{
    if (spot.share == self->lit_share && (!spot.share || spot.column == self->lit_column))
        return;
    self->lit_share = spot.share;
    self->lit_column = spot.column;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(RfGrid *self, double x, double y)
{
    RfSpot spot = spot_at(self, x, y);
    gboolean offers = spot.table && spot.kind != RF_SPOT_CELL && !self->shows_origins;
    point_at(self, spot);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), edge_at(self, x, y) >= 0 ? "col-resize"
                                                      : offers                 ? "pointer"
                                                                               : NULL);
}

static void on_leave(RfGrid *self)
{
    point_at(self, (RfSpot){0});
}

static char *describe_header(RfGrid *self, const RfSpot *spot)
{
    if (spot->kind == RF_SPOT_SHARE)
        return rf_word_share(spot->profile, spot->share);
    g_autofree char *title = rf_word_spot(spot);
    g_autofree char *quality = spot->profile ? rf_word_quality(spot->profile) : NULL;
    return g_strjoin("\n", title,
                     spot->kind == RF_SPOT_TYPE && quality ? _("Click to change the type") : quality, NULL);
}

/* NULL where the cell says it all. */
static char *describe(RfGrid *self, int x, int y)
{
    RfSpot spot = spot_at(self, MAX(x, self->gutter), y);
    if (!spot.table)
        return NULL;
    if (x < self->gutter) {
        gint64 origin = spot.kind == RF_SPOT_CELL ? rf_table_origin(self->table, spot.row) : 0;
        g_autofree char *line = origin ? rf_origin_describe(origin) : NULL;
        return g_strdup(rf_translated(line));
    }
    if (spot.kind != RF_SPOT_CELL)
        return describe_header(self, &spot);

    RfState state;
    g_autofree char *text = rf_word_one_line(rf_table_cell(self->table, spot.row, spot.column, &state), 1000);
    int room = rf_grid_column_width(self, spot.column) - 2 * RF_CELL_PADDING;
    if (state == RF_MISMATCHED)
        return g_strdup_printf(_("“%s” does not fit the column’s type (%s)"), text,
                               rf_word_type(rf_schema_field(self->table->schema, spot.column)->type));
    return g_utf8_strlen(text, -1) * self->digit_width > room ? g_steal_pointer(&text) : NULL;
}

static gboolean on_query_tooltip(RfGrid *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
    g_autofree char *text = keyboard ? NULL : describe(self, x, y);
    gtk_tooltip_set_text(tooltip, text);
    return text != NULL;
}

void rf_grid_add_gestures(RfGrid *self)
{
    GtkEventController *drag = GTK_EVENT_CONTROLLER(gtk_gesture_drag_new());
    GtkEventController *motion = gtk_event_controller_motion_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
    gtk_widget_add_controller(GTK_WIDGET(self), drag);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}
