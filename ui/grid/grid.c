#include "grid/grid-private.h"
#include "model/background.h"
#include "model/wording.h"

#include <glib/gi18n.h>

#define CHART_HEIGHT 38
#define LONG_LINE_NUMBER 10000000

G_DEFINE_FINAL_TYPE(RfGrid, rf_grid, RF_TYPE_SCROLLING)

static int edge(RfGrid *self, guint column)
{
    return g_array_index(self->edges, int, column);
}

int rf_grid_column_x(RfGrid *self, guint column)
{
    return self->gutter + edge(self, column) - (int)rf_scrolling_offset(self, GTK_ORIENTATION_HORIZONTAL);
}

double rf_grid_row_y(RfGrid *self, guint64 row)
{
    return (double)(self->header_height + (gint64)row * self->row_height -
                    rf_scrolling_offset(self, GTK_ORIENTATION_VERTICAL));
}

guint rf_grid_column_at(RfGrid *self, double x)
{
    guint low = 0;
    guint high = rf_grid_n_columns(self);
    while (low < high) {
        guint middle = (low + high) / 2;
        if (rf_grid_column_x(self, middle + 1) <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint64 rf_grid_row_at(RfGrid *self, double y)
{
    return (guint64)(MAX(y - rf_grid_row_y(self, 0), 0) / self->row_height);
}

static void measure_font(RfGrid *self)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
    int height;
    pango_layout_get_pixel_size(layout, &self->digit_width, &height);
    self->row_height = height + 7;
    self->title_height = height + 10;
    self->header_height = self->title_height + (self->shows_origins ? 0 : CHART_HEIGHT);

    g_autofree char *last_row = rf_word_number(
        self->shows_origins ? LONG_LINE_NUMBER : MAX(self->table ? self->table->n_rows : 0, 100));
    self->gutter = (int)strlen(last_row) * self->digit_width + 2 * RF_CELL_PADDING;
}

graphene_rect_t rf_grid_chart_area(RfGrid *self, guint column)
{
    return GRAPHENE_RECT_INIT(rf_grid_column_x(self, column) + RF_CELL_PADDING, self->title_height,
                              rf_grid_column_width(self, column) - 2 * RF_CELL_PADDING, CHART_HEIGHT - 5);
}

/* GTK 4.8 can lose a request for a mere allocation when a neighbour is resized in the same frame. */
void rf_grid_redraw(RfGrid *self)
{
    gtk_widget_queue_resize(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "moved");
}

void rf_grid_scroll_to_column(RfGrid *self, guint column)
{
    GtkAdjustment *across = rf_scrolling_adjustment(self, GTK_ORIENTATION_HORIZONTAL);
    double page = gtk_adjustment_get_page_size(across);
    rf_grid_measure_columns(self, column, -1, (int)page);
    gtk_adjustment_set_upper(across, MAX(edge(self, rf_grid_n_columns(self)), page));
    gtk_adjustment_clamp_page(across, edge(self, column), edge(self, column + 1));
}

/* Columns left of the view keep their widths, or the view would shift with every edit. */
static guint8 *carry_measured(RfGrid *self, RfTable *table)
{
    guint8 *measured = g_new0(guint8, rf_schema_length(table->schema) + 1);
    guint end = MIN(rf_grid_column_at(self, self->gutter) + 1, rf_grid_n_columns(self));
    for (guint column = 0; self->table && column < end; column++) {
        int now = rf_schema_find_exact(table->schema, rf_schema_field(self->table->schema, column)->name);
        if (now >= 0)
            measured[now] = self->measured[column];
    }
    return measured;
}

void rf_grid_set_table(RfGrid *self, RfTable *table)
{
    if (table == self->table)
        return;
    gboolean same_shape = table && self->table && table->n_rows == self->table->n_rows &&
                          rf_schema_length(table->schema) == rf_grid_n_columns(self);
    guint8 *measured = table ? carry_measured(self, table) : NULL;
    rf_unref(self->table);
    self->table = rf_ref(table);
    g_clear_pointer(&self->changes, rf_unref);
    g_free(self->measured);
    self->measured = measured;
    self->resized = -1;
    self->lit_share = RF_SHARE_NONE;
    rf_profiles_set_table(self->profiles, table);
    measure_font(self);
    rf_grid_lay_columns_out(self);
    /* The same rows can arrive twice, the second time checked; that must not disturb a selection. */
    if (same_shape)
        rf_grid_describe_cursor(self);
    else
        rf_grid_keep_cursor(self, (gint64)self->row, self->column, FALSE);
    gtk_widget_queue_resize(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "filled");
}

RfTable *rf_grid_table(RfGrid *self)
{
    return self->table;
}

void rf_grid_set_changes(RfGrid *self, RfChanges *changes)
{
    rf_ref(changes);
    rf_unref(self->changes);
    self->changes = changes;
    rf_grid_describe_cursor(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Columns keep their places, so that only what the step changes looks different. */
static void imitate(RfGrid *trial, RfGrid *self)
{
    for (guint column = 0; column < rf_grid_n_columns(self); column++) {
        const char *name = rf_schema_field(self->table->schema, column)->name;
        if (!rf_grid_column_width(self, column))
            g_hash_table_add(trial->hidden, g_strdup(name));
        else if (self->measured[column])
            g_hash_table_insert(trial->widths, g_strdup(name),
                                GINT_TO_POINTER(rf_grid_column_width(self, column)));
    }
}

static void scroll_alike(RfGrid *trial, RfGrid *self, GtkOrientation orientation)
{
    double offset = (double)rf_scrolling_offset(self, orientation);
    gtk_adjustment_configure(rf_scrolling_adjustment(trial, orientation), offset, 0, offset, 0, 0, 0);
}

void rf_grid_show_trial(RfGrid *self, RfTable *table, RfChanges *changes)
{
    if (self->trial)
        gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->trial)));
    if (!table)
        return;
    RfGrid *trial = self->trial = g_object_new(RF_TYPE_GRID, "can-target", FALSE, "can-focus", FALSE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(trial), "trial");
    rf_widget_set_label(trial, _("Rows After the Step"));
    gtk_widget_set_parent(GTK_WIDGET(trial), GTK_WIDGET(self));
    imitate(trial, self);
    trial->row = self->row;
    trial->column = self->column;
    rf_grid_set_table(trial, table);
    rf_grid_set_changes(trial, changes);
    trial->gutter = MAX(trial->gutter, self->gutter);
    scroll_alike(trial, self, GTK_ORIENTATION_HORIZONTAL);
    if (table->n_rows == rf_grid_n_rows(self))
        scroll_alike(trial, self, GTK_ORIENTATION_VERTICAL);
}

guint rf_grid_column(RfGrid *self)
{
    return self->column;
}

void rf_grid_show_origins(RfGrid *self)
{
    self->shows_origins = TRUE;
    measure_font(self);
}

void rf_grid_show_last_column(RfGrid *self)
{
    if (rf_grid_n_columns(self))
        rf_grid_scroll_to_column(self, rf_grid_n_columns(self) - 1);
}

void rf_grid_rewind_rows(RfGrid *self)
{
    rf_grid_move_cursor(self, 0, self->column, FALSE);
    gtk_adjustment_set_value(rf_scrolling_adjustment(self, GTK_ORIENTATION_VERTICAL), 0);
}

void rf_grid_rewind(RfGrid *self)
{
    self->column = 0;
    rf_grid_rewind_rows(self);
    gtk_adjustment_set_value(rf_scrolling_adjustment(self, GTK_ORIENTATION_HORIZONTAL), 0);
}

static void rf_grid_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    RfGrid *self = RF_GRID(widget);
    rf_grid_measure_columns(self, rf_grid_column_at(self, self->gutter), 1, 2 * width);
    rf_scrolling_configure(self, GTK_ORIENTATION_HORIZONTAL, edge(self, rf_grid_n_columns(self)),
                           width - self->gutter, 40);
    rf_scrolling_configure(self, GTK_ORIENTATION_VERTICAL, (double)rf_grid_n_rows(self) * self->row_height,
                           height - self->header_height, self->row_height);
    rf_grid_allocate_cursor(self);
    if (self->trial) {
        gtk_widget_measure(GTK_WIDGET(self->trial), GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
        gtk_widget_allocate(GTK_WIDGET(self->trial), width, height, -1, NULL);
    }
}

static void rf_grid_scrolled(RfScrolling *scrolling)
{
    rf_grid_redraw(RF_GRID(scrolling));
}

static void on_profiled(RfGrid *self, guint column)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (self->in_header && column == self->column) {
        rf_grid_describe_cursor(self);
        gtk_widget_queue_resize(GTK_WIDGET(self));
    }
}

static void rf_grid_dispose(GObject *object)
{
    rf_background_stop(&RF_GRID(object)->copying);
    rf_grid_show_trial(RF_GRID(object), NULL, NULL);
    g_clear_pointer(&RF_GRID(object)->cursor, gtk_widget_unparent);
    G_OBJECT_CLASS(rf_grid_parent_class)->dispose(object);
}

static void rf_grid_finalize(GObject *object)
{
    RfGrid *self = RF_GRID(object);
    g_array_unref(self->edges);
    g_hash_table_unref(self->widths);
    g_hash_table_unref(self->hidden);
    g_free(self->measured);
    g_object_unref(self->profiles);
    rf_unref(self->changes);
    rf_unref(self->table);
    G_OBJECT_CLASS(rf_grid_parent_class)->finalize(object);
}

static void rf_grid_class_init(RfGridClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->dispose = rf_grid_dispose;
    object_class->finalize = rf_grid_finalize;
    RF_SCROLLING_CLASS(class)->scrolled = rf_grid_scrolled;
    widget_class->size_allocate = rf_grid_size_allocate;
    widget_class->snapshot = rf_grid_snapshot;

    gtk_widget_class_set_css_name(widget_class, "datagrid");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GRID);
    rf_grid_add_keys(widget_class);
    g_signal_new("filled", RF_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("shown", RF_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("moved", RF_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("asked", RF_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
                 G_TYPE_POINTER, G_TYPE_POINTER, G_TYPE_BOOLEAN);
}

static void rf_grid_init(RfGrid *self)
{
    self->edges = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(int)), 1);
    self->widths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->hidden = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->profiles = g_object_new(RF_TYPE_PROFILES, NULL);
    g_signal_connect_object(self->profiles, "arrived", G_CALLBACK(on_profiled), self, G_CONNECT_SWAPPED);

    self->resized = -1;
    self->cursor = g_object_new(ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_GRID_CELL, "focusable",
                                TRUE, "can-target", FALSE, "visible", FALSE, NULL);
    gtk_widget_add_css_class(self->cursor, "cursor");
    gtk_widget_set_parent(self->cursor, GTK_WIDGET(self));
    rf_widget_set_label(self, _("Rows"));
    measure_font(self);
    rf_grid_add_gestures(self);
}
