/* A small picture of a large flow, with a frame around what is in view. A click or a drag moves the view. */

#include "canvas/canvas-private.h"

#define LEAST_STEPS 12
#define MARGIN 6
#define MOST_SCALE 0.1f

/* From the flow to the map. Each direction has its own scale, as flows are far wider than they are tall. */
static cairo_matrix_t find_mapping(RfCanvas *self)
{
    const graphene_rect_t *all = &self->extent;
    float width = (float)gtk_widget_get_width(self->minimap);
    float height = (float)gtk_widget_get_height(self->minimap);
    float across = MIN((width - 2 * MARGIN) / all->size.width, MOST_SCALE);
    float down = MIN((height - 2 * MARGIN) / all->size.height, MOST_SCALE);
    graphene_point_t middle;
    graphene_rect_get_center(all, &middle);
    return (cairo_matrix_t){across, 0, 0, down, width / 2 - middle.x * across, height / 2 - middle.y * down};
}

/* Nothing is too small to be seen. */
static graphene_rect_t to_map(const cairo_matrix_t *mapping, graphene_rect_t area, float least)
{
    return GRAPHENE_RECT_INIT(
        area.origin.x * mapping->xx + mapping->x0, area.origin.y * mapping->yy + mapping->y0,
        MAX(area.size.width * mapping->xx, least), MAX(area.size.height * mapping->yy, least));
}

static cairo_surface_t *draw_outline(RfCanvas *self, int width, int height)
{
    RfFlow *flow = rf_session_flow(self->session);
    cairo_matrix_t mapping = find_mapping(self);
    int scale = gtk_widget_get_scale_factor(self->minimap);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width * scale, height * scale);
    cairo_surface_set_device_scale(surface, scale, scale);
    cairo_t *cr = cairo_create(surface);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        rf_canvas_draw_block(self, cr, step, to_map(&mapping, rf_canvas_step_bounds(self, step), 1.5f));
    }
    cairo_destroy(cr);
    return surface;
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer canvas)
{
    RfCanvas *self = canvas;
    if (!self->outline)
        self->outline = draw_outline(self, width, height);
    cairo_set_source_surface(cr, self->outline, 0, 0);
    cairo_paint(cr);

    cairo_matrix_t mapping = find_mapping(self);
    graphene_rect_t frame = to_map(&mapping, rf_canvas_visible(self), 4);
    graphene_rect_intersection(&frame, &GRAPHENE_RECT_INIT(1, 1, width - 2, height - 2), &frame);
    cairo_rectangle(cr, frame.origin.x, frame.origin.y, frame.size.width, frame.size.height);
    rf_canvas_use_color(self, cr, "accent_color", 0.12f);
    cairo_fill_preserve(cr);
    rf_canvas_use_color(self, cr, "accent_color", 1);
    cairo_set_line_width(cr, 1.5);
    cairo_stroke(cr);
}

static void on_dragged(GtkGestureDrag *gesture, double unused_x, double unused_y, RfCanvas *self)
{
    double x, y;
    cairo_matrix_t mapping = find_mapping(self);
    gtk_gesture_get_point(GTK_GESTURE(gesture),
                          gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(gesture)), &x, &y);
    x = CLAMP(x, 0, gtk_widget_get_width(self->minimap));
    y = CLAMP(y, 0, gtk_widget_get_height(self->minimap));
    rf_canvas_centre_on(self,
                        GRAPHENE_POINT_INIT((x - mapping.x0) / mapping.xx, (y - mapping.y0) / mapping.yy));
}

void rf_canvas_update_minimap(RfCanvas *self)
{
    graphene_size_t visible = rf_canvas_visible(self).size;
    gboolean fits = self->extent.size.width <= visible.width && self->extent.size.height <= visible.height;
    gtk_widget_set_visible(self->minimap,
                           !fits && rf_flow_n_steps(rf_session_flow(self->session)) >= LEAST_STEPS);
    if (!self->outline)
        gtk_widget_queue_draw(self->minimap);
}

void rf_canvas_init_minimap(RfCanvas *self)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_dragged), self);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_dragged), self);
    gtk_widget_add_controller(self->minimap, GTK_EVENT_CONTROLLER(drag));
    gtk_widget_set_cursor_from_name(self->minimap, "move");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->minimap), draw, self, NULL);
}
