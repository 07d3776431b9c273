#include "canvas/canvas-private.h"

#include <math.h>

#define DOT_PITCH 20
/* How far a card's dots, badge and words reach past it. */
#define OVERHANG 60

void rf_canvas_use_color(RfCanvas *self, cairo_t *cr, const char *name, float alpha)
{
    GdkRGBA color;
    rf_widget_theme_color(self, name, &color);
    color.alpha = rf_legible_alpha(alpha);
    gdk_cairo_set_source_rgba(cr, &color);
}

cairo_t *rf_canvas_begin_drawing(RfCanvas *self, GtkSnapshot *snapshot, graphene_rect_t area)
{
    graphene_rect_t shown = rf_canvas_to_view(self, area);
    graphene_rect_inset(&shown, -2, -2);
    if (!graphene_rect_intersection(&shown, &(graphene_rect_t){.size = self->size}, &shown))
        return NULL;
    graphene_rect_round_extents(&shown, &shown);
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &shown);
    cairo_rectangle(cr, shown.origin.x, shown.origin.y, shown.size.width, shown.size.height);
    cairo_clip(cr);
    cairo_translate(cr, self->offset.x, self->offset.y);
    cairo_scale(cr, self->zoom, self->zoom);
    return cr;
}

static void draw_paper(RfCanvas *self, GtkSnapshot *snapshot)
{
    GdkRGBA color;
    float pitch = roundf(DOT_PITCH * (self->zoom < 0.6 ? 2 : 1) * self->zoom);
    if (self->zoom < RF_LEAST_DETAILED_ZOOM)
        return;
    graphene_rect_t tile =
        GRAPHENE_RECT_INIT(fmodf(self->offset.x, pitch), fmodf(self->offset.y, pitch), pitch, pitch);
    rf_widget_theme_color(self, "window_fg_color", &color);
    color.alpha = 0.11f;
    gtk_snapshot_push_repeat(snapshot, &(graphene_rect_t){.size = self->size}, &tile);
    gtk_snapshot_append_color(snapshot, &color,
                              &GRAPHENE_RECT_INIT(tile.origin.x, tile.origin.y, 1.5f, 1.5f));
    gtk_snapshot_pop(snapshot);
}

void rf_canvas_draw_block(RfCanvas *self, cairo_t *cr, RfStep *step, graphene_rect_t bounds)
{
    g_autofree char *color = rf_step_color_name(rf_step_type(step));
    rf_canvas_use_color(self, cr, rf_canvas_is_selected(self, step) ? "window_fg_color" : color, 0.85f);
    cairo_rectangle(cr, bounds.origin.x, bounds.origin.y, bounds.size.width, bounds.size.height);
    cairo_fill(cr);
}

static void draw_blocks(RfCanvas *self, GtkSnapshot *snapshot, RfLayer layer)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    graphene_rect_t visible = rf_canvas_visible(self);
    graphene_rect_t all = {0};
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        if (rf_canvas_step_layer(self, step) != layer || g_hash_table_contains(self->cards, step))
            continue;
        graphene_rect_t bounds = rf_canvas_step_bounds(self, step);
        if (!graphene_rect_intersection(&bounds, &visible, NULL))
            continue;
        graphene_rect_union(steps->len ? &all : &bounds, &bounds, &all);
        g_ptr_array_add(steps, step);
    }
    cairo_t *cr = steps->len ? rf_canvas_begin_drawing(self, snapshot, all) : NULL;
    for (guint i = 0; cr && i < steps->len; i++)
        rf_canvas_draw_block(self, cr, steps->pdata[i], rf_canvas_step_bounds(self, steps->pdata[i]));
    cairo_destroy(cr);
}

static void draw_layer(RfCanvas *self, GtkSnapshot *snapshot, RfLayer layer)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const RfDrag *drag = &self->drag;
    graphene_rect_t near = rf_canvas_visible(self);
    graphene_rect_inset(&near, -OVERHANG, -OVERHANG);
    if (layer == RF_LAYER_STILL)
        draw_paper(self, snapshot);
    for (guint i = 0; i < self->notes->len; i++)
        if ((drag->kind == RF_DRAG_NOTE && drag->moved && drag->index == i) == (layer == RF_LAYER_MOVING))
            gtk_widget_snapshot_child(widget, self->notes->pdata[i], snapshot);
    rf_canvas_draw_links(self, snapshot, layer);
    if (self->zoom < RF_LEAST_DETAILED_ZOOM)
        draw_blocks(self, snapshot, layer);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        RfStep *step = RF_IS_STEP_CARD(child) ? rf_step_card_step(RF_STEP_CARD(child)) : NULL;
        if (!step || rf_canvas_step_layer(self, step) != layer)
            continue;
        graphene_rect_t bounds = rf_canvas_step_bounds(self, step);
        if (graphene_rect_intersection(&bounds, &near, NULL))
            gtk_widget_snapshot_child(widget, child, snapshot);
    }
}

/* As one picture, since a renderer would go through every card's nodes in each frame. */
static GskRenderNode *flatten_still_layer(RfCanvas *self)
{
    float scale = (float)gtk_widget_get_scale_factor(GTK_WIDGET(self));
    graphene_rect_t view = {.size = self->size};
    GtkSnapshot *snapshot = gtk_snapshot_new();
    GdkRGBA ground;
    rf_widget_theme_color(self, "window_bg_color", &ground);
    gtk_snapshot_scale(snapshot, scale, scale);
    gtk_snapshot_append_color(snapshot, &ground, &view);
    draw_layer(self, snapshot, RF_LAYER_STILL);
    g_autoptr(GskRenderNode) layer = gtk_snapshot_free_to_node(snapshot);
    g_autoptr(GdkTexture) picture = gsk_renderer_render_texture(
        gtk_native_get_renderer(gtk_widget_get_native(GTK_WIDGET(self))), layer,
        &GRAPHENE_RECT_INIT(0, 0, view.size.width * scale, view.size.height * scale));
    return gsk_texture_node_new(picture, &view);
}

static void draw_band(RfCanvas *self, GtkSnapshot *snapshot)
{
    graphene_rect_t band = rf_canvas_to_view(self, rf_canvas_band(&self->drag));
    GdkRGBA color;
    rf_widget_theme_color(self, "accent_color", &color);
    gtk_snapshot_append_border(snapshot, &(GskRoundedRect){band}, (float[]){1, 1, 1, 1},
                               (GdkRGBA[]){color, color, color, color});
    color.alpha = 0.15f;
    gtk_snapshot_append_color(snapshot, &color, &band);
}

void rf_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    RfCanvas *self = RF_CANVAS(widget);
    if (self->drag.moved && self->drag.kind != RF_DRAG_VIEW) {
        if (!self->still)
            self->still = flatten_still_layer(self);
        gtk_snapshot_append_node(snapshot, self->still);
        draw_layer(self, snapshot, RF_LAYER_MOVING);
        if (self->drag.kind == RF_DRAG_BAND)
            draw_band(self, snapshot);
    } else {
        draw_layer(self, snapshot, RF_LAYER_STILL);
    }
    gtk_widget_snapshot_child(widget, self->toolbar, snapshot);
    gtk_widget_snapshot_child(widget, self->controls, snapshot);
    gtk_widget_snapshot_child(widget, self->minimap, snapshot);
}
