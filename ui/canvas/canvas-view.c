/* Which part of the flow is in view. */

#include "canvas/canvas-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_ZOOM 0.005
#define LEAST_READABLE_ZOOM 0.7
#define MOST_ZOOM 2.0
#define SIDE_MARGIN 28.0f
#define TOOLBAR_ROOM 58.0f

graphene_point_t rf_canvas_to_flow(RfCanvas *self, graphene_point_t point)
{
    return GRAPHENE_POINT_INIT((point.x - self->offset.x) / self->zoom,
                               (point.y - self->offset.y) / self->zoom);
}

graphene_rect_t rf_canvas_to_view(RfCanvas *self, graphene_rect_t area)
{
    graphene_rect_scale(&area, (float)self->zoom, (float)self->zoom, &area);
    graphene_rect_offset(&area, self->offset.x, self->offset.y);
    return area;
}

graphene_rect_t rf_canvas_visible(RfCanvas *self)
{
    return (graphene_rect_t){
        rf_canvas_to_flow(self, GRAPHENE_POINT_INIT(0, 0)),
        GRAPHENE_SIZE_INIT(self->size.width / self->zoom, self->size.height / self->zoom)};
}

void rf_canvas_scroll_to(RfCanvas *self, graphene_point_t offset)
{
    self->offset = GRAPHENE_POINT_INIT(roundf(offset.x), roundf(offset.y));
    g_clear_pointer(&self->still, gsk_render_node_unref);
    gtk_widget_queue_draw(self->minimap);
    rf_canvas_redraw(self);
}

/* Puts a point of the flow at a point of the view. */
static void pin(RfCanvas *self, double zoom, graphene_point_t place, graphene_point_t fixed)
{
    self->zoom = CLAMP(zoom, LEAST_ZOOM, MOST_ZOOM);
    /* Translators: the canvas's zoom. */
    g_autofree char *percent = g_strdup_printf(_("%.0f%%"), MAX(self->zoom * 100, 1));
    if (g_strcmp0(percent, gtk_button_get_label(self->zoom_button)) != 0)
        gtk_button_set_label(self->zoom_button, percent);
    rf_canvas_scroll_to(self,
                        GRAPHENE_POINT_INIT(fixed.x - place.x * self->zoom, fixed.y - place.y * self->zoom));
}

void rf_canvas_set_zoom(RfCanvas *self, double zoom, graphene_point_t fixed)
{
    pin(self, zoom, rf_canvas_to_flow(self, fixed), fixed);
}

static graphene_point_t view_middle(RfCanvas *self)
{
    return GRAPHENE_POINT_INIT(self->size.width / 2, self->size.height / 2);
}

void rf_canvas_zoom(RfCanvas *self, double factor)
{
    rf_canvas_set_zoom(self, factor > 0 ? self->zoom * factor : 1, view_middle(self));
}

void rf_canvas_centre_on(RfCanvas *self, graphene_point_t point)
{
    pin(self, self->zoom, point, view_middle(self));
}

void rf_canvas_go_to(RfCanvas *self, RfStep *step)
{
    graphene_rect_t bounds = rf_canvas_step_bounds(self, step);
    graphene_point_t middle;
    graphene_rect_get_center(&bounds, &middle);
    pin(self, self->zoom < LEAST_READABLE_ZOOM ? 1 : self->zoom, middle, view_middle(self));
    rf_session_select(self->session, step, RF_PORT_MAIN);
    rf_canvas_focus_selection(self);
}

void rf_canvas_measure_extent(RfCanvas *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    guint n_steps = rf_flow_n_steps(flow);
    self->extent = GRAPHENE_RECT_INIT(0, 0, RF_STEP_WIDTH, RF_STEP_HEIGHT);
    for (guint i = 0; i < n_steps + self->notes->len; i++) {
        graphene_rect_t bounds = i < n_steps ? rf_canvas_step_bounds(self, rf_flow_step(flow, i))
                                             : rf_canvas_note_bounds(self, i - n_steps);
        graphene_rect_union(i ? &self->extent : &bounds, &bounds, &self->extent);
    }
}

static void fit(RfCanvas *self, double least_zoom)
{
    rf_canvas_measure_extent(self);
    graphene_rect_t all = self->extent;
    double zoom = MIN((self->size.width - 2 * SIDE_MARGIN) / all.size.width,
                      (self->size.height - 2 * TOOLBAR_ROOM) / all.size.height);
    zoom = CLAMP(zoom > RF_LEAST_DETAILED_ZOOM ? floor(zoom * 20) / 20 : zoom, least_zoom, 1);
    float top = MAX(TOOLBAR_ROOM, (self->size.height - all.size.height * zoom) * 0.4);
    pin(self, zoom, all.origin, GRAPHENE_POINT_INIT(SIDE_MARGIN, top));
}

void rf_canvas_fit(RfCanvas *self, gboolean readable)
{
    self->fits_down_to = readable ? LEAST_READABLE_ZOOM : LEAST_ZOOM;
    self->wants_reveal = readable;
    rf_canvas_redraw(self);
}

/* How far to shift what spans `start` to `end` so that it lies between the margins. */
static float shift_into(float start, float end, float margin, float size)
{
    return start < margin ? margin - start : MIN(0, MAX(size - margin - end, margin - start));
}

void rf_canvas_reveal(RfCanvas *self, graphene_rect_t area)
{
    graphene_rect_t shown = rf_canvas_to_view(self, area);
    float dx = shift_into(shown.origin.x, shown.origin.x + shown.size.width, SIDE_MARGIN, self->size.width);
    float dy =
        shift_into(shown.origin.y, shown.origin.y + shown.size.height, TOOLBAR_ROOM, self->size.height);
    rf_canvas_scroll_to(self, GRAPHENE_POINT_INIT(self->offset.x + dx, self->offset.y + dy));
}

/* However much has happened since the last frame, the cards change once. */
static gboolean prepare_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    RfCanvas *self = RF_CANVAS(widget);
    RfStep *selected = rf_session_step(self->session);
    if (self->size.width > 0) {
        if (self->fits_down_to > 0)
            fit(self, self->fits_down_to);
        if (selected && self->wants_reveal)
            rf_canvas_reveal(self, rf_canvas_step_bounds(self, selected));
        self->fits_down_to = 0;
        self->wants_reveal = FALSE;
    }
    if (!self->still) {
        rf_canvas_update_cards(self);
        rf_canvas_update_minimap(self);
    }
    gtk_widget_queue_allocate(widget);
    gtk_widget_queue_draw(widget);
    self->tick = 0;
    return G_SOURCE_REMOVE;
}

void rf_canvas_redraw(RfCanvas *self)
{
    if (!self->tick && self->session)
        self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), prepare_frame, NULL, NULL);
}

graphene_point_t rf_canvas_free_place(RfCanvas *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    guint n_steps = rf_flow_n_steps(flow);
    graphene_point_t wanted = rf_canvas_to_flow(self, self->pointer);
    /* What is pasted may reach any way to the right. */
    graphene_rect_t reach = {wanted, {(float)G_MAXINT, RF_STEP_HEIGHT}};
    gboolean is_free = gtk_widget_contains(GTK_WIDGET(self), self->pointer.x, self->pointer.y);
    if (rf_graph_is_empty(flow))
        return GRAPHENE_POINT_INIT(0, 0);
    for (guint i = 0; is_free && i < n_steps + self->notes->len; i++) {
        graphene_rect_t bounds = i < n_steps ? rf_canvas_step_bounds(self, rf_flow_step(flow, i))
                                             : rf_canvas_note_bounds(self, i - n_steps);
        is_free = !graphene_rect_intersection(&bounds, &reach, NULL);
    }
    const graphene_rect_t *all = &self->extent;
    return is_free ? wanted
                   : GRAPHENE_POINT_INIT(all->origin.x, all->origin.y + all->size.height + TOOLBAR_ROOM);
}

RfPlace rf_canvas_place_at(RfCanvas *self, graphene_point_t point)
{
    graphene_point_t at = rf_canvas_to_flow(self, point);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || !gtk_widget_contains(GTK_WIDGET(self), point.x, point.y))
        return (RfPlace){NULL};
    return (RfPlace){.placed = TRUE, .x = (int)at.x - RF_STEP_WIDTH / 2, .y = (int)at.y - RF_STEP_HEIGHT / 2};
}
