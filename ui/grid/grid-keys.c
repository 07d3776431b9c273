#include "grid/grid-private.h"
#include "model/background.h"
#include "model/table-part.h"

#define FAR (G_MAXINT / 2)
#define WIDTH_STEP 24

static void move(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfGrid *self = RF_GRID(widget);
    int pages, rows, columns;
    gboolean extend;
    g_variant_get(parameter, "(iiib)", &pages, &rows, &columns, &extend);
    if (!extend && rf_grid_n_columns(self) && ABS(rows + columns) == 1) {
        rf_grid_step_cursor(self, rows, columns);
        return;
    }
    rows += pages * MAX((gtk_widget_get_height(widget) - self->header_height) / self->row_height, 1);
    rf_grid_move_cursor(self, (gint64)self->row + rows, (gint64)self->column + columns, extend);
}

static void select_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfGrid *self = RF_GRID(widget);
    rf_grid_move_cursor(self, 0, 0, FALSE);
    self->anchor_row = MAX(rf_grid_n_rows(self), 1) - 1;
    self->anchor_column = MAX(rf_grid_n_columns(self), 1) - 1;
    self->with_names = TRUE;
}

static void on_copied(gpointer owner, gpointer text, const GError *error)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(owner), text);
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfGrid *self = RF_GRID(widget);
    if (!rf_grid_n_columns(self))
        return;
    gboolean on_name = rf_grid_cursor_spot(self).kind != RF_SPOT_CELL;
    guint column = MIN(self->column, self->anchor_column);
    RfTablePart *part = rf_table_part_new(self->table, column);
    part->row = self->with_names || on_name ? -1 : (gint64)MIN(self->row, self->anchor_row);
    part->end_row = on_name ? 0 : (gint64)MAX(self->row, self->anchor_row) + 1;
    while (++column <= MAX(self->column, self->anchor_column))
        if (rf_grid_column_width(self, column))
            g_array_append_val(part->columns, column);
    rf_background_start(&self->copying, rf_table_part_to_text, part, g_free, on_copied, self);
}

static void ask(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfGrid *self = RF_GRID(widget);
    if (rf_grid_n_columns(self))
        rf_grid_ask(self, rf_grid_cursor_spot(self), TRUE);
}

static void resize(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfGrid *self = RF_GRID(widget);
    if (rf_grid_n_columns(self))
        rf_grid_set_column_width(
            self, self->column,
            MAX(rf_grid_column_width(self, self->column) + g_variant_get_int32(parameter), RF_LEAST_WIDTH));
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
    gtk_widget_class_install_action(widget_class, "grid.move", "(iiib)", move);
    gtk_widget_class_install_action(widget_class, "grid.select-all", NULL, select_all);
    gtk_widget_class_install_action(widget_class, "grid.copy", NULL, copy);
    gtk_widget_class_install_action(widget_class, "grid.ask", NULL, ask);
    gtk_widget_class_install_action(widget_class, "grid.resize", "i", resize);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_a, GDK_CONTROL_MASK, "grid.select-all", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "grid.copy", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, 0, "grid.ask", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_KP_Enter, 0, "grid.ask", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Menu, 0, "grid.ask", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "grid.ask", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Left, GDK_ALT_MASK, "grid.resize", "i",
                                        -WIDTH_STEP);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Right, GDK_ALT_MASK, "grid.resize", "i",
                                        WIDTH_STEP);
    for (guint i = 0; i < G_N_ELEMENTS(moves); i++)
        for (gboolean extend = FALSE; extend <= TRUE; extend++)
            gtk_widget_class_add_binding_action(
                widget_class, moves[i].key, moves[i].held | (extend ? GDK_SHIFT_MASK : 0), "grid.move",
                "(iiib)", moves[i].pages, moves[i].rows, moves[i].columns, extend);
}
