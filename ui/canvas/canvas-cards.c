/* The widgets on the canvas and their places. A large flow has cards only for the steps near the view, so
 * that a frame costs the same however many there are. */

#include "canvas/canvas-private.h"

#include <math.h>

/* Up to so many steps all have cards, for a screen reader to list. */
#define MOST_IN_SMALL_FLOW 40
#define VIEW_MARGIN 60
#define CORNER_MARGIN 12

RfLayer rf_canvas_step_layer(RfCanvas *self, RfStep *step)
{
    gboolean moves = self->drag.kind == RF_DRAG_STEP && self->drag.moved && rf_canvas_is_selected(self, step);
    return moves ? RF_LAYER_MOVING : RF_LAYER_STILL;
}

graphene_rect_t rf_canvas_step_bounds(RfCanvas *self, RfStep *step)
{
    int x, y;
    rf_step_position(step, &x, &y);
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(x, y, RF_STEP_WIDTH, rf_step_height(step));
    if (rf_canvas_step_layer(self, step) == RF_LAYER_MOVING)
        graphene_rect_offset(&bounds, self->drag.at.x - self->drag.start.x,
                             self->drag.at.y - self->drag.start.y);
    return bounds;
}

graphene_point_t rf_canvas_dot(RfCanvas *self, RfStep *step, RfDotKind kind, guint index)
{
    graphene_point_t corner = rf_canvas_step_bounds(self, step).origin;
    graphene_point_t dot = rf_step_dot(step, kind, index);
    return GRAPHENE_POINT_INIT(corner.x + dot.x, corner.y + dot.y);
}

static gboolean needs_card(RfCanvas *self, RfStep *step)
{
    if (rf_flow_n_steps(rf_session_flow(self->session)) <= MOST_IN_SMALL_FLOW ||
        step == rf_session_step(self->session))
        return TRUE;
    if (self->zoom < RF_LEAST_DETAILED_ZOOM)
        return FALSE;
    graphene_rect_t near = rf_canvas_visible(self);
    graphene_rect_t bounds = rf_canvas_step_bounds(self, step);
    graphene_rect_inset(&near, -VIEW_MARGIN, -VIEW_MARGIN);
    return graphene_rect_intersection(&bounds, &near, NULL);
}

static gboolean is_needless(gpointer step, gpointer card, gpointer data)
{
    RfCanvas *self = data;
    if (rf_flow_find(rf_session_flow(self->session), rf_step_id(step)) == step && needs_card(self, step))
        return FALSE;
    if (gtk_widget_is_focus(card))
        gtk_widget_grab_focus(GTK_WIDGET(self));
    g_hash_table_remove(self->current, step);
    return TRUE;
}

void rf_canvas_update_cards(RfCanvas *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_hash_table_foreach_remove(self->cards, is_needless, self);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        RfStepCard *card = g_hash_table_lookup(self->cards, step);
        if (!card && needs_card(self, step)) {
            GtkWidget *topmost = g_hash_table_lookup(self->cards, rf_session_step(self->session));
            card = rf_step_card_new(step);
            gtk_widget_insert_before(GTK_WIDGET(card), GTK_WIDGET(self), topmost ? topmost : self->toolbar);
            g_hash_table_insert(self->cards, step, card);
        }
        if (card && g_hash_table_add(self->current, step)) {
            rf_step_card_update(card);
            rf_step_card_set_selected(card, rf_canvas_is_selected(self, step));
            rf_canvas_mark_step(self, card);
        }
    }
}

static void place_in_flow(RfCanvas *self, GtkWidget *widget, graphene_rect_t bounds)
{
    graphene_point_t corner = rf_canvas_to_view(self, bounds).origin;
    GskTransform *transform =
        gsk_transform_translate(NULL, &GRAPHENE_POINT_INIT(roundf(corner.x), roundf(corner.y)));
    gtk_widget_measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_allocate(widget, (int)bounds.size.width, (int)bounds.size.height, -1,
                        gsk_transform_scale(transform, (float)self->zoom, (float)self->zoom));
}

/* Puts the widget's lower edge at `point`, with that `share` of its width to the left. */
static void place_above(GtkWidget *widget, graphene_point_t point, float share)
{
    GtkRequisition size;
    gtk_widget_get_preferred_size(widget, NULL, &size);
    GtkAllocation allocation = {(int)(point.x - share * (float)size.width), (int)point.y - size.height,
                                size.width, size.height};
    if (gtk_widget_should_layout(widget))
        gtk_widget_size_allocate(widget, &allocation, -1);
}

static void place_toolbar(RfCanvas *self, RfStep *step)
{
    guint input;
    RfStep *to = rf_session_link(self->session, &input);
    graphene_point_t point =
        to ? rf_canvas_link_middle(self, to, input) : rf_canvas_step_bounds(self, step).origin;
    point.x += to ? 0 : RF_STEP_WIDTH / 2;
    point.y -= to ? 8 : 0;
    point = rf_canvas_to_view(self, (graphene_rect_t){point}).origin;

    /* It is wider than a step, and stays whole while that is in view. */
    GtkRequisition size;
    gtk_widget_get_preferred_size(self->toolbar, NULL, &size);
    float half = (float)size.width / 2 + 4;
    if (point.x > 0 && point.x < self->size.width)
        point.x = CLAMP(point.x, half, self->size.width - half);
    place_above(self->toolbar, GRAPHENE_POINT_INIT(point.x, point.y - 9), 0.5f);
}

void rf_canvas_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    RfCanvas *self = RF_CANVAS(widget);
    graphene_size_t size = GRAPHENE_SIZE_INIT(width, height);
    if (!graphene_size_equal(&size, &self->size)) {
        self->size = size;
        rf_canvas_scroll_to(self, self->offset);
    }

    GHashTableIter iter;
    gpointer step, card;
    g_hash_table_iter_init(&iter, self->cards);
    while (g_hash_table_iter_next(&iter, &step, &card))
        place_in_flow(self, card, rf_canvas_step_bounds(self, step));
    for (guint i = 0; i < self->notes->len; i++)
        place_in_flow(self, self->notes->pdata[i], rf_canvas_note_bounds(self, i));
    if (rf_session_step(self->session))
        place_toolbar(self, rf_session_step(self->session));
    place_above(self->controls, GRAPHENE_POINT_INIT(CORNER_MARGIN, height - CORNER_MARGIN), 0);
    place_above(self->minimap, GRAPHENE_POINT_INIT(width - CORNER_MARGIN, height - CORNER_MARGIN), 1);
}
