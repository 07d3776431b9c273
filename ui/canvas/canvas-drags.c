/* What a drag does as it goes on, and when it is let go. */

#include "canvas/canvas-private.h"

#include <math.h>

#define SNAP_DISTANCE 8

graphene_rect_t rf_canvas_band(const RfDrag *drag)
{
    graphene_rect_t band = {drag->pressed};
    graphene_rect_expand(&band, &drag->at, &band);
    return band;
}

void rf_canvas_end_drag(RfCanvas *self)
{
    self->drag = (RfDrag){RF_DRAG_NONE};
    g_clear_pointer(&self->still, gsk_render_node_unref);
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
    gtk_widget_set_child_visible(self->toolbar, TRUE);
    rf_canvas_redraw(self);
}

/* Lines the dragged step up with any other in view that it nearly is. */
static graphene_point_t snap(RfCanvas *self, graphene_point_t corner)
{
    graphene_point_t snapped = corner;
    GHashTableIter iter;
    gpointer step;
    g_hash_table_iter_init(&iter, self->cards);
    while (g_hash_table_iter_next(&iter, &step, NULL)) {
        int x, y;
        rf_step_position(step, &x, &y);
        if (rf_canvas_is_selected(self, step))
            continue;
        if (fabsf((float)x - corner.x) < SNAP_DISTANCE)
            snapped.x = (float)x;
        if (fabsf((float)y - corner.y) < SNAP_DISTANCE)
            snapped.y = (float)y;
    }
    return snapped;
}

/* A step that is linked to nothing goes into the link that it is dropped on. */
static void aim_at_link(RfCanvas *self, graphene_point_t pointer)
{
    RfDrag *drag = &self->drag;
    RfStep *before = drag->link_to;
    guint before_input = drag->link_input;
    drag->link_to = drag->can_insert ? rf_canvas_link_at(self, pointer, &drag->link_input) : NULL;
    if (drag->link_to != before || drag->link_input != before_input)
        g_clear_pointer(&self->still, gsk_render_node_unref);
}

void rf_canvas_follow_drag(RfCanvas *self, graphene_point_t point)
{
    RfDrag *drag = &self->drag;
    graphene_point_t pointer = rf_canvas_to_flow(self, point);
    graphene_point_t corner = GRAPHENE_POINT_INIT(roundf(drag->start.x + pointer.x - drag->pressed.x),
                                                  roundf(drag->start.y + pointer.y - drag->pressed.y));
    drag->moved = TRUE;
    gtk_widget_set_child_visible(self->toolbar, FALSE);
    if (drag->kind == RF_DRAG_VIEW) {
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
        rf_canvas_scroll_to(self, GRAPHENE_POINT_INIT(point.x - drag->pressed.x * self->zoom,
                                                      point.y - drag->pressed.y * self->zoom));
    } else if (drag->kind == RF_DRAG_STEP) {
        drag->at = snap(self, corner);
        aim_at_link(self, pointer);
    } else {
        drag->at = drag->kind == RF_DRAG_NOTE ? corner : pointer;
    }
    rf_canvas_redraw(self);
}

void rf_canvas_want_step(RfCanvas *self, RfPlace place, graphene_point_t point)
{
    graphene_point_t at = rf_canvas_to_flow(self, point);
    place.placed = TRUE;
    place.x = (int)at.x - (place.to ? RF_STEP_WIDTH : 0);
    place.y = (int)at.y - RF_STEP_HEIGHT / 2;
    g_signal_emit_by_name(self, "step-wanted", &place, &point);
}

/* A link dropped on the body of a step goes to its first free input, or else to its last. */
static guint choose_input(RfFlow *flow, const RfHit *hit)
{
    if (hit->dot == RF_DOT_INPUT)
        return hit->index;
    guint input = 0;
    while (input + 1 < rf_step_n_sockets(hit->step) && rf_graph_origin(flow, hit->step, input, NULL))
        input++;
    return input;
}

static void drop_link(RfCanvas *self, const RfDrag *drag, const RfHit *hit)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autoptr(GError) error = NULL;
    if (drag->kind == RF_DRAG_FROM_INPUT) {
        guint port = hit->dot == RF_DOT_PORT ? hit->index : RF_PORT_MAIN;
        if (rf_step_has_port(hit->step, port))
            rf_flow_link(flow, hit->step, port, drag->step, drag->index, &error);
    } else if (rf_step_n_sockets(hit->step)) {
        guint input = choose_input(flow, hit);
        if (hit->step == drag->link_to && (input == drag->link_input || hit->dot != RF_DOT_INPUT))
            return;
        rf_flow_begin_edit(flow, NULL);
        if (rf_flow_link(flow, drag->step, drag->index, hit->step, input, &error) && drag->link_to)
            rf_flow_unlink(flow, drag->link_to, drag->link_input);
        rf_flow_end_edit(flow);
        if (!error)
            rf_session_select(self->session, hit->step, RF_PORT_MAIN);
    }
    if (error)
        gtk_widget_activate_action(GTK_WIDGET(self), "win.tell", "s", error->message);
}

static void select_band(RfCanvas *self, const RfDrag *drag)
{
    RfFlow *flow = rf_session_flow(self->session);
    graphene_rect_t band = rf_canvas_band(drag);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        graphene_rect_t bounds = rf_canvas_step_bounds(self, step);
        if (graphene_rect_intersection(&bounds, &band, NULL) ||
            (drag->extends && rf_canvas_is_selected(self, step)))
            g_ptr_array_add(steps, step);
    }
    rf_session_select_steps(self->session, steps);
}

void rf_canvas_finish_drag(RfCanvas *self, const RfDrag *drag, const RfHit *hit, graphene_point_t point)
{
    RfFlow *flow = rf_session_flow(self->session);
    int dx = (int)(drag->at.x - drag->start.x);
    int dy = (int)(drag->at.y - drag->start.y);
    if (drag->kind == RF_DRAG_STEP && drag->link_to)
        rf_graph_insert(flow, drag->step, drag->link_to, drag->link_input);
    else if (drag->kind == RF_DRAG_STEP)
        rf_canvas_move_selection(self, dx, dy);
    else if (drag->kind == RF_DRAG_NOTE)
        rf_canvas_move_note(self, drag->index, dx, dy);
    else if (drag->kind == RF_DRAG_BAND)
        select_band(self, drag);
    else if (drag->kind == RF_DRAG_VIEW || hit->is_control || hit->step == drag->step)
        return;
    else if (hit->step)
        drop_link(self, drag, hit);
    else if (drag->link_to)
        rf_flow_unlink(flow, drag->link_to, drag->link_input);
    else if (drag->kind == RF_DRAG_FROM_PORT)
        rf_canvas_want_step(self, (RfPlace){.from = drag->step, .port = drag->index}, point);
    else
        rf_canvas_want_step(self, (RfPlace){.to = drag->step, .input = drag->index}, point);
}
