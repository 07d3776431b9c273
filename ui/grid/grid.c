#include "grid/grid-private.h"
#include "model/background.h"
#include "model/wording.h"

#define CHART_HEIGHT 38
#define LONG_LINE_NUMBER 10000000

enum {
    PROP_HADJUSTMENT = 1,
    PROP_VADJUSTMENT,
    PROP_HSCROLL_POLICY,
    PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE(RfGrid, rf_grid, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

static int edge(RfGrid *self, guint column)
{
    return g_array_index(self->edges, int, column);
}

static gint64 scrolled(RfGrid *self, GtkOrientation orientation)
{
    return (gint64)gtk_adjustment_get_value(self->adjustments[orientation]);
}

int rf_grid_column_x(RfGrid *self, guint column)
{
    return self->gutter + edge(self, column) - (int)scrolled(self, GTK_ORIENTATION_HORIZONTAL);
}

double rf_grid_row_y(RfGrid *self, guint64 row)
{
    return (double)(self->header_height + (gint64)row * self->row_height -
                    scrolled(self, GTK_ORIENTATION_VERTICAL));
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

static void describe_cursor(RfGrid *self)
{
    gtk_widget_set_visible(self->cursor, rf_grid_n_rows(self) > 0);
    if (!rf_grid_n_rows(self))
        return;
    RfState state;
    g_autofree char *text =
        rf_word_one_line(rf_table_cell(self->table, self->row, self->column, &state), 400);
    gboolean changed = self->changes && rf_changes_cell_is_changed(self->changes, self->row, self->column);
    g_autofree char *label = g_strdup_printf("%s, row %" G_GUINT64_FORMAT ": %s%s",
                                             rf_schema_field(self->table->schema, self->column)->name,
                                             self->row + 1, text, changed ? ", changed" : "");
    rf_widget_set_label(self->cursor, label);
}

/* GTK 4.8 can lose a request for a mere allocation when a neighbour is resized in the same frame. */
void rf_grid_redraw(RfGrid *self)
{
    gtk_widget_queue_resize(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "moved");
}

/* The first column from this one on that is not hidden, or -1. */
static gint64 find_shown(RfGrid *self, gint64 column, int direction)
{
    for (; column >= 0 && column < rf_grid_n_columns(self); column += direction)
        if (rf_grid_column_width(self, column))
            return column;
    return -1;
}

void rf_grid_keep_cursor(RfGrid *self, gint64 row, gint64 column, gboolean extend)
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
    describe_cursor(self);
    rf_grid_redraw(self);
}

static void scroll_to_column(RfGrid *self, guint column)
{
    GtkAdjustment *across = self->adjustments[GTK_ORIENTATION_HORIZONTAL];
    double page = gtk_adjustment_get_page_size(across);
    rf_grid_measure_columns(self, column, -1, (int)page);
    gtk_adjustment_set_upper(across, MAX(edge(self, rf_grid_n_columns(self)), page));
    gtk_adjustment_clamp_page(across, edge(self, column), edge(self, column + 1));
}

void rf_grid_move_cursor(RfGrid *self, gint64 row, gint64 column, gboolean extend)
{
    rf_grid_keep_cursor(self, row, column, extend);
    if (!rf_grid_n_columns(self))
        return;
    double top = (double)self->row * self->row_height;
    gtk_adjustment_clamp_page(self->adjustments[GTK_ORIENTATION_VERTICAL], top, top + self->row_height);
    scroll_to_column(self, self->column);
}

void rf_grid_set_table(RfGrid *self, RfTable *table)
{
    if (table == self->table)
        return;
    rf_unref(self->table);
    self->table = rf_ref(table);
    g_clear_pointer(&self->changes, rf_unref);
    g_free(self->measured);
    self->measured = table ? g_new0(guint8, rf_schema_length(table->schema) + 1) : NULL;
    self->resized = -1;
    self->lit_share = RF_SHARE_NONE;
    rf_profiles_set_table(self->profiles, table);
    measure_font(self);
    rf_grid_lay_columns_out(self);
    rf_grid_keep_cursor(self, (gint64)self->row, self->column, FALSE);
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
    describe_cursor(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void rf_grid_show_origins(RfGrid *self)
{
    self->shows_origins = TRUE;
    measure_font(self);
}

void rf_grid_show_last_column(RfGrid *self)
{
    if (rf_grid_n_columns(self))
        scroll_to_column(self, rf_grid_n_columns(self) - 1);
}

void rf_grid_rewind(RfGrid *self)
{
    rf_grid_keep_cursor(self, 0, 0, FALSE);
    gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_HORIZONTAL], 0);
    gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
}

/* This may move the view, but an allocation must not ask for another. */
static void configure(RfGrid *self, GtkOrientation orientation, double size, int page, int step)
{
    GtkAdjustment *adjustment = self->adjustments[orientation];
    page = MAX(page, 1);
    g_signal_handlers_block_by_func(adjustment, rf_grid_redraw, self);
    gtk_adjustment_configure(adjustment, gtk_adjustment_get_value(adjustment), 0, MAX(size, page), step,
                             page * 0.9, page);
    g_signal_handlers_unblock_by_func(adjustment, rf_grid_redraw, self);
}

static void rf_grid_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    RfGrid *self = RF_GRID(widget);
    rf_grid_measure_columns(self, rf_grid_column_at(self, self->gutter), 1, 2 * width);
    configure(self, GTK_ORIENTATION_HORIZONTAL, edge(self, rf_grid_n_columns(self)), width - self->gutter,
              40);
    configure(self, GTK_ORIENTATION_VERTICAL, (double)rf_grid_n_rows(self) * self->row_height,
              height - self->header_height, self->row_height);
    if (!rf_grid_n_rows(self))
        return;

    GtkAllocation cell = {rf_grid_column_x(self, self->column),
                          (int)CLAMP(rf_grid_row_y(self, self->row), -self->row_height, height),
                          edge(self, self->column + 1) - edge(self, self->column), self->row_height};
    gtk_widget_measure(self->cursor, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_size_allocate(self->cursor, &cell, -1);
}

static void set_adjustment(RfGrid *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
    GtkAdjustment **kept = &self->adjustments[orientation];
    if (*kept)
        g_signal_handlers_disconnect_by_data(*kept, self);
    g_clear_object(kept);
    *kept = g_object_ref_sink(adjustment ? adjustment : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(*kept, "value-changed", G_CALLBACK(rf_grid_redraw), self, G_CONNECT_SWAPPED);
}

static void rf_grid_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    if (id <= PROP_VADJUSTMENT)
        set_adjustment(RF_GRID(object), id - PROP_HADJUSTMENT, g_value_get_object(value));
}

static void rf_grid_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id <= PROP_VADJUSTMENT)
        g_value_set_object(value, RF_GRID(object)->adjustments[id - PROP_HADJUSTMENT]);
    else
        g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void rf_grid_dispose(GObject *object)
{
    rf_background_stop(&RF_GRID(object)->copying);
    g_clear_pointer(&RF_GRID(object)->cursor, gtk_widget_unparent);
    G_OBJECT_CLASS(rf_grid_parent_class)->dispose(object);
}

static void rf_grid_finalize(GObject *object)
{
    RfGrid *self = RF_GRID(object);
    g_clear_object(&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
    g_clear_object(&self->adjustments[GTK_ORIENTATION_VERTICAL]);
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
    object_class->set_property = rf_grid_set_property;
    object_class->get_property = rf_grid_get_property;
    object_class->dispose = rf_grid_dispose;
    object_class->finalize = rf_grid_finalize;
    widget_class->size_allocate = rf_grid_size_allocate;
    widget_class->snapshot = rf_grid_snapshot;

    g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
    g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
    g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
    g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
    gtk_widget_class_set_css_name(widget_class, "datagrid");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GRID);
    rf_grid_add_keys(widget_class);
    g_signal_new("filled", RF_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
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
    g_signal_connect_swapped(self->profiles, "arrived", G_CALLBACK(gtk_widget_queue_draw), self);
    self->resized = -1;
    self->cursor = g_object_new(ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_GRID_CELL, "focusable",
                                TRUE, "can-target", FALSE, "visible", FALSE, NULL);
    gtk_widget_add_css_class(self->cursor, "cursor");
    gtk_widget_set_parent(self->cursor, GTK_WIDGET(self));
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
    rf_widget_set_label(self, "Rows");
    measure_font(self);
    rf_grid_add_gestures(self);
}
