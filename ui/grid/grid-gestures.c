#include "grid/grid-private.h"
#include "model/wording.h"

#include <math.h>

#define GRIP 5
#define LEAST_WIDTH 48
#define FAR (G_MAXINT / 2)

/* The column whose right edge is under the pointer, in the header, or -1. */
static int edge_at(RfGrid *self, double x, double y)
{
    guint column = rf_grid_column_at(self, x - GRIP);
    if (y >= self->header_height || column >= rf_grid_n_columns(self))
        return -1;
    return fabs(rf_grid_column_x(self, column + 1) - x) <= GRIP ? (int)column : -1;
}

static void on_drag_begin(RfGrid *self, double x, double y)
{
    self->resized = edge_at(self, x, y);
    if (self->resized >= 0) {
        self->resized_from =
            rf_grid_column_x(self, self->resized + 1) - rf_grid_column_x(self, self->resized);
    } else if (y >= self->header_height) {
        rf_grid_move_cursor(self, (gint64)rf_grid_row_at(self, y), rf_grid_column_at(self, x));
        gtk_widget_grab_focus(self->cursor);
    }
}

static void on_drag_update(RfGrid *self, double dx, double dy)
{
    if (self->resized >= 0)
        rf_grid_set_column_width(self, self->resized, MAX(self->resized_from + (int)dx, LEAST_WIDTH));
}

static void on_motion(RfGrid *self, double x, double y)
{
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), edge_at(self, x, y) >= 0 ? "col-resize" : NULL);
}

/* NULL where the cell says it all. */
static char *describe(RfGrid *self, int x, int y)
{
    guint column = rf_grid_column_at(self, x);
    guint64 row = rf_grid_row_at(self, y);
    if (x < self->gutter || column >= rf_grid_n_columns(self))
        return NULL;
    const RfField *field = rf_schema_field(self->table->schema, column);
    if (y < self->header_height)
        return g_strdup_printf("%s: %s", field->name, rf_type_name(field->type));
    if (row >= rf_grid_n_rows(self))
        return NULL;

    RfState state;
    g_autofree char *text = rf_word_one_line(rf_table_cell(self->table, row, column, &state), 1000);
    int room = rf_grid_column_x(self, column + 1) - rf_grid_column_x(self, column) - 2 * RF_CELL_PADDING;
    if (state == RF_MISMATCHED)
        return g_strdup_printf("“%s” is not a %s", text, rf_type_name(field->type));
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
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
    gtk_widget_add_controller(GTK_WIDGET(self), drag);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

static void move(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfGrid *self = RF_GRID(widget);
    int pages, rows, columns;
    g_variant_get(parameter, "(iii)", &pages, &rows, &columns);
    rows += pages * MAX((gtk_widget_get_height(widget) - self->header_height) / self->row_height, 1);
    rf_grid_move_cursor(self, (gint64)self->row + rows, (gint64)self->column + columns);
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfGrid *self = RF_GRID(widget);
    if (!rf_grid_n_rows(self))
        return;
    RfState state;
    RfText cell = rf_table_cell(self->table, self->row, self->column, &state);
    g_autofree char *text = g_utf8_make_valid(cell.bytes, (gssize)cell.length);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
}

void rf_grid_add_keys(GtkWidgetClass *widget_class)
{
    static const struct {
        guint key;
        GdkModifierType held;
        int pages, rows, columns;
    } moves[] = {
        {GDK_KEY_Up, 0, 0, -1, 0},
        {GDK_KEY_Down, 0, 0, 1, 0},
        {GDK_KEY_Left, 0, 0, 0, -1},
        {GDK_KEY_Right, 0, 0, 0, 1},
        {GDK_KEY_Page_Up, 0, -1, 0, 0},
        {GDK_KEY_Page_Down, 0, 1, 0, 0},
        {GDK_KEY_Home, 0, 0, 0, -FAR},
        {GDK_KEY_End, 0, 0, 0, FAR},
        {GDK_KEY_Up, GDK_CONTROL_MASK, 0, -FAR, 0},
        {GDK_KEY_Down, GDK_CONTROL_MASK, 0, FAR, 0},
        {GDK_KEY_Left, GDK_CONTROL_MASK, 0, 0, -FAR},
        {GDK_KEY_Right, GDK_CONTROL_MASK, 0, 0, FAR},
        {GDK_KEY_Home, GDK_CONTROL_MASK, 0, -FAR, -FAR},
        {GDK_KEY_End, GDK_CONTROL_MASK, 0, FAR, FAR},
    };
    gtk_widget_class_install_action(widget_class, "grid.move", "(iii)", move);
    gtk_widget_class_install_action(widget_class, "grid.copy", NULL, copy);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "grid.copy", NULL);
    for (guint i = 0; i < G_N_ELEMENTS(moves); i++)
        gtk_widget_class_add_binding_action(widget_class, moves[i].key, moves[i].held, "grid.move", "(iii)",
                                            moves[i].pages, moves[i].rows, moves[i].columns);
}
