#include "grid/chart.h"
#include "grid/grid-private.h"
#include "jobs/trace.h"
#include "model/wording.h"

#include <glib/gi18n.h>

/* More than any column can show. */
#define MOST_BYTES 600

typedef struct {
    RfGrid *grid;
    GtkSnapshot *snapshot;
    PangoLayout *plain, *bold, *small;
    GdkRGBA text, dim, line, faint_line, error, error_ground, added, changed, selected;
    float width, height;
    guint first_column, end_column;
    guint64 first_row, end_row;
} Painter;

static PangoLayout *new_layout(GtkWidget *widget, const char *attributes)
{
    PangoLayout *layout = gtk_widget_create_pango_layout(widget, NULL);
    g_autoptr(PangoAttrList) list = pango_attr_list_from_string(attributes);
    pango_attr_list_insert(list, pango_attr_font_features_new("tnum"));
    pango_layout_set_attributes(layout, list);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_auto_dir(layout, FALSE);
    return layout;
}

static GdkRGBA with_alpha(GdkRGBA color, float alpha)
{
    color.alpha = alpha;
    return color;
}

static GdkRGBA theme_tint(GtkWidget *widget, const char *name, float alpha)
{
    GdkRGBA color;
    rf_widget_theme_color(widget, name, &color);
    return with_alpha(color, alpha);
}

static void fill(Painter *painter, const GdkRGBA *color, graphene_rect_t area)
{
    gtk_snapshot_append_color(painter->snapshot, color, &area);
}

/* A tint with a solid edge, which shows even where the tint is too faint to see. */
static void mark(Painter *painter, const GdkRGBA *tint, graphene_rect_t area)
{
    GdkRGBA solid = with_alpha(*tint, 1);
    fill(painter, tint, area);
    area.size.width = 2;
    fill(painter, &solid, area);
}

/* Returns the width of the text. */
static int write_in(Painter *painter, PangoLayout *layout, const char *text, const GdkRGBA *color,
                    graphene_rect_t cell, PangoAlignment alignment)
{
    int width, height;
    pango_layout_set_text(layout, text, -1);
    pango_layout_set_width(layout, MAX((int)cell.size.width - 2 * RF_CELL_PADDING, 1) * PANGO_SCALE);
    pango_layout_set_alignment(layout, alignment);
    pango_layout_get_pixel_size(layout, &width, &height);

    int top = ((int)cell.size.height - height) / 2;
    gtk_snapshot_save(painter->snapshot);
    gtk_snapshot_translate(painter->snapshot,
                           &GRAPHENE_POINT_INIT(cell.origin.x + RF_CELL_PADDING, cell.origin.y + top));
    gtk_snapshot_append_layout(painter->snapshot, layout, color);
    gtk_snapshot_restore(painter->snapshot);
    return width;
}

static graphene_rect_t column_area(RfGrid *grid, guint column, double y, int height)
{
    int x = rf_grid_column_x(grid, column);
    return GRAPHENE_RECT_INIT(x, y, rf_grid_column_x(grid, column + 1) - x, height);
}

static void draw_cells(Painter *painter, guint column)
{
    RfGrid *grid = painter->grid;
    gboolean is_number = rf_schema_field(grid->table->schema, column)->type == RF_TYPE_NUMBER;
    gboolean marks_selection =
        !grid->in_header && (grid->row || grid->column || grid->anchor_row || grid->anchor_column);
    for (guint64 row = painter->first_row; row < painter->end_row; row++) {
        RfState state;
        RfText cell = rf_table_cell(grid->table, row, column, &state);
        graphene_rect_t area = column_area(grid, column, rf_grid_row_y(grid, row), grid->row_height);
        if (grid->changes && rf_changes_cell_is_changed(grid->changes, row, column))
            mark(painter, &painter->changed, area);
        if (marks_selection && rf_grid_is_selected(grid, row, column))
            fill(painter, &painter->selected, area);
        if (rf_state_is_empty(state))
            continue;
        g_autofree char *text = rf_word_one_line(cell, MOST_BYTES);
        if (state == RF_MISMATCHED)
            mark(painter, &painter->error_ground, area);
        write_in(painter, painter->plain, text, state == RF_MISMATCHED ? &painter->error : &painter->text,
                 area, is_number ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
    }
}

static void draw_header(Painter *painter, guint column)
{
    RfGrid *grid = painter->grid;
    const RfField *field = rf_schema_field(grid->table->schema, column);
    g_autofree char *name = rf_word_one_line(rf_text(field->name), MOST_BYTES);
    graphene_rect_t area = column_area(grid, column, 0, grid->title_height);
    float bottom = (float)MIN(rf_grid_row_y(grid, painter->end_row), painter->height);
    const RfColumnProfile *profile = rf_grid_profile(grid, column);
    if (grid->changes && rf_changes_column_is_added(grid->changes, column))
        mark(painter, &painter->added, column_area(grid, column, 0, (int)bottom));
    if (profile)
        rf_chart_draw(GTK_WIDGET(grid), painter->snapshot, profile, rf_grid_chart_area(grid, column),
                      column == grid->lit_column ? grid->lit_share : RF_SHARE_NONE);
    fill(painter, &painter->line, GRAPHENE_RECT_INIT(area.origin.x + area.size.width - 1, 0, 1, bottom));
    int taken = write_in(painter, painter->small, rf_word_type_mark(field->type), &painter->dim, area,
                         PANGO_ALIGN_RIGHT);
    area.size.width -= (float)taken + 4;
    write_in(painter, painter->bold, name, &painter->text, area, PANGO_ALIGN_LEFT);
}

static void draw_rows(Painter *painter)
{
    RfGrid *grid = painter->grid;
    float right = MIN((float)rf_grid_column_x(grid, painter->end_column), painter->width);
    for (guint64 row = painter->first_row; row < painter->end_row; row++) {
        double y = rf_grid_row_y(grid, row);
        gint64 origin = grid->shows_origins ? rf_table_origin(grid->table, row) : 0;
        g_autofree char *number = rf_word_number(origin ? (guint64)(origin & RF_ORIGIN_LINE_MASK) : row + 1);
        fill(painter, &painter->faint_line, GRAPHENE_RECT_INIT(0, y + grid->row_height - 1, right, 1));
        write_in(painter, painter->small, number, &painter->dim,
                 GRAPHENE_RECT_INIT(0, y, grid->gutter, grid->row_height), PANGO_ALIGN_RIGHT);
    }
}

static void clip_from(Painter *painter, int x, int y)
{
    gtk_snapshot_push_clip(painter->snapshot, &GRAPHENE_RECT_INIT(x, y, painter->width, painter->height));
}

/* The keyboard has no tooltips, so the share that it is on is named under the chart. */
static void name_share(Painter *painter, const RfSpot *spot)
{
    RfGrid *grid = painter->grid;
    GdkRGBA ground = theme_tint(GTK_WIDGET(grid), "accent_bg_color", 1);
    GdkRGBA ink = theme_tint(GTK_WIDGET(grid), "accent_fg_color", 1);
    g_autofree char *text = rf_word_share(spot->profile, spot->share);
    graphene_rect_t area = column_area(grid, spot->column, grid->header_height, grid->row_height);
    int width;
    pango_layout_set_text(painter->plain, text, -1);
    pango_layout_set_width(painter->plain, -1);
    pango_layout_get_pixel_size(painter->plain, &width, NULL);
    area.size.width = (float)(width + 2 * RF_CELL_PADDING + 2);
    area.origin.x = MIN(area.origin.x, painter->width - area.size.width);
    fill(painter, &ground, area);
    write_in(painter, painter->plain, text, &ink, area, PANGO_ALIGN_LEFT);
}

static void draw_cursor(Painter *painter)
{
    RfGrid *grid = painter->grid;
    RfSpot spot = rf_grid_cursor_spot(grid);
    clip_from(painter, grid->gutter, spot.kind == RF_SPOT_CELL ? grid->header_height : 0);
    gtk_widget_snapshot_child(GTK_WIDGET(grid), grid->cursor, painter->snapshot);
    if (spot.kind == RF_SPOT_SHARE && gtk_widget_is_focus(grid->cursor))
        name_share(painter, &spot);
    gtk_snapshot_pop(painter->snapshot);
}

static void paint(Painter *painter)
{
    RfGrid *grid = painter->grid;
    float bottom = (float)MIN(rf_grid_row_y(grid, painter->end_row), painter->height);
    fill(painter, &painter->line, GRAPHENE_RECT_INIT(0, grid->header_height - 1, painter->width, 1));
    fill(painter, &painter->line, GRAPHENE_RECT_INIT(grid->gutter - 1, 0, 1, bottom));

    if (grid->shows_origins && rf_grid_n_rows(grid) && rf_table_origin(grid->table, 0))
        write_in(painter, painter->small, _("line"), &painter->dim,
                 GRAPHENE_RECT_INIT(0, 0, grid->gutter, grid->title_height), PANGO_ALIGN_RIGHT);

    clip_from(painter, 0, grid->header_height);
    draw_rows(painter);
    gtk_snapshot_pop(painter->snapshot);

    clip_from(painter, grid->gutter, 0);
    for (guint column = painter->first_column; column < painter->end_column; column++)
        if (rf_grid_column_width(grid, column))
            draw_header(painter, column);
    gtk_snapshot_pop(painter->snapshot);

    clip_from(painter, grid->gutter, grid->header_height);
    for (guint column = painter->first_column; column < painter->end_column; column++)
        if (rf_grid_column_width(grid, column))
            draw_cells(painter, column);
    gtk_snapshot_pop(painter->snapshot);
    draw_cursor(painter);
}

void rf_grid_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    RfGrid *grid = RF_GRID(widget);
    if (grid->trial)
        gtk_widget_snapshot_child(widget, GTK_WIDGET(grid->trial), snapshot);
    if (grid->trial || !rf_grid_n_columns(grid))
        return;

    g_autoptr(PangoLayout) plain = new_layout(widget, "");
    g_autoptr(PangoLayout) bold = new_layout(widget, "0 -1 weight bold");
    g_autoptr(PangoLayout) small = new_layout(widget, "0 -1 scale 0.85");
    Painter painter = {grid, snapshot, plain, bold, small};
    rf_widget_theme_color(widget, "view_fg_color", &painter.text);
    rf_widget_theme_color(widget, "error_color", &painter.error);
    painter.text.alpha = rf_legible_alpha(painter.text.alpha);
    painter.dim = with_alpha(painter.text, rf_legible_alpha(0.6f));
    painter.line = with_alpha(painter.text, rf_legible_alpha(0.17f));
    painter.faint_line = with_alpha(painter.text, rf_legible_alpha(0.08f));
    painter.error_ground = with_alpha(painter.error, 0.14f);
    painter.added = theme_tint(widget, "success_bg_color", 0.14f);
    painter.changed = theme_tint(widget, "warning_bg_color", 0.3f);
    painter.selected = theme_tint(widget, "accent_bg_color", rf_legible_alpha(0.18f));
    rf_profiles_drop_requests(grid->profiles);

    painter.width = (float)gtk_widget_get_width(widget);
    painter.height = (float)gtk_widget_get_height(widget);
    painter.first_column = rf_grid_column_at(grid, grid->gutter);
    painter.end_column = MIN(rf_grid_column_at(grid, painter.width) + 1, rf_grid_n_columns(grid));
    painter.first_row = rf_grid_row_at(grid, grid->header_height);
    painter.end_row = MIN(rf_grid_row_at(grid, painter.height) + 1, rf_grid_n_rows(grid));
    paint(&painter);
}
