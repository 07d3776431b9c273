#include "canvas/canvas-private.h"

#include <math.h>

#define CLICK_DISTANCE 4
#define SNAP_DISTANCE 8
#define WHEEL_PIXELS 48
#define WHEEL_ZOOM 1.1

/* What is at a point of the view. */
typedef struct {
    gboolean is_control;
    RfStep *step;
    RfDotKind dot;
    RfStep *link_to;
    guint index; /* of the dot, or of the input that the link ends at */
} Hit;

static Hit hit_test(RfCanvas *self, graphene_point_t point)
{
    Hit hit = {0};
    GtkWidget *widget = gtk_widget_pick(GTK_WIDGET(self), point.x, point.y, GTK_PICK_INSENSITIVE);
    GtkWidget *card = widget ? gtk_widget_get_ancestor(widget, RF_TYPE_STEP_CARD) : NULL;
    if (card) {
        hit.step = rf_step_card_step(RF_STEP_CARD(card));
        hit.dot = rf_step_card_identify(widget, &hit.index);
    } else if (widget == GTK_WIDGET(self)) {
        hit.link_to = rf_canvas_link_at(self, rf_canvas_to_flow(self, point), &hit.index);
    } else {
        hit.is_control = TRUE;
    }
    return hit;
}

static void select_hit(RfCanvas *self, const Hit *hit)
{
    if (hit->link_to)
        rf_session_select_link(self->session, hit->link_to, hit->index);
    else
        rf_session_select(self->session, hit->step, hit->dot == RF_DOT_PORT ? hit->index : RF_PORT_MAIN);
    rf_canvas_focus_selection(self);
}

/* Pressing on one of several selected steps leaves them all selected, to be dragged or given to the menu. */
static void select_unless_among(RfCanvas *self, const Hit *hit)
{
    if (!hit->step || rf_session_steps(self->session)->len < 2 || !rf_canvas_is_selected(self, hit->step))
        select_hit(self, hit);
    rf_canvas_focus_selection(self);
}

static GPtrArray *list_selected(RfCanvas *self)
{
    GPtrArray *steps = g_ptr_array_new();
    if (!rf_session_link(self->session, NULL))
        g_ptr_array_extend(steps, (GPtrArray *)rf_session_steps(self->session), NULL, NULL);
    return steps;
}

static void toggle_selected(RfCanvas *self, RfStep *step)
{
    g_autoptr(GPtrArray) steps = list_selected(self);
    if (!g_ptr_array_remove(steps, step))
        g_ptr_array_add(steps, step);
    rf_session_select_steps(self->session, steps);
}

graphene_rect_t rf_canvas_band(const RfDrag *drag)
{
    graphene_rect_t band = {drag->start};
    graphene_rect_expand(&band, &drag->at, &band);
    return band;
}

static void select_band(RfCanvas *self, graphene_rect_t band)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        graphene_rect_t bounds = rf_canvas_step_bounds(self, rf_flow_step(flow, i));
        if (graphene_rect_intersection(&bounds, &band, NULL))
            g_ptr_array_add(steps, rf_flow_step(flow, i));
    }
    rf_session_select_steps(self->session, steps);
}

void rf_canvas_move_selection(RfCanvas *self, int dx, int dy)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autoptr(GPtrArray) steps = list_selected(self);
    rf_flow_begin_edit(flow, NULL);
    for (guint i = 0; i < steps->len; i++) {
        int x, y;
        rf_step_position(steps->pdata[i], &x, &y);
        rf_flow_move_step(flow, steps->pdata[i], x + dx, y + dy);
    }
    rf_flow_end_edit(flow);
}

static gboolean extends_selection(gpointer gesture)
{
    return (gtk_event_controller_get_current_event_state(gesture) & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) != 0;
}

void rf_canvas_end_drag(RfCanvas *self)
{
    self->drag = (RfDrag){RF_DRAG_NONE};
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
    gtk_widget_set_child_visible(self->toolbar, TRUE);
    rf_canvas_redraw(self);
}

static void on_drag_begin(GtkGesture *gesture, double x, double y, RfCanvas *self)
{
    Hit hit = hit_test(self, GRAPHENE_POINT_INIT(x, y));
    guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture));
    RfDrag *drag = &self->drag;
    if (hit.is_control || button == GDK_BUTTON_SECONDARY) {
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_DENIED);
    } else if (button == GDK_BUTTON_PRIMARY && extends_selection(gesture)) {
        *drag = (RfDrag){RF_DRAG_BAND, .start = rf_canvas_to_flow(self, GRAPHENE_POINT_INIT(x, y))};
    } else if (!hit.step || button == GDK_BUTTON_MIDDLE) {
        *drag = (RfDrag){RF_DRAG_VIEW, .start = self->offset};
    } else if (hit.dot == RF_DOT_NONE) {
        *drag =
            (RfDrag){RF_DRAG_STEP, .step = hit.step, .start = rf_canvas_step_bounds(self, hit.step).origin};
        select_unless_among(self, &hit);
    } else {
        guint port;
        RfStep *origin = hit.dot == RF_DOT_INPUT
                             ? rf_graph_origin(rf_session_flow(self->session), hit.step, hit.index, &port)
                             : NULL;
        if (origin)
            *drag = (RfDrag){RF_DRAG_FROM_PORT, FALSE, origin, port, hit.step, hit.index};
        else
            *drag = (RfDrag){hit.dot == RF_DOT_PORT ? RF_DRAG_FROM_PORT : RF_DRAG_FROM_INPUT, FALSE, hit.step,
                             hit.index};
    }
}

/* Lines the dragged step up with any other that it nearly is. */
static graphene_point_t snap(RfCanvas *self, graphene_point_t corner)
{
    RfFlow *flow = rf_session_flow(self->session);
    graphene_point_t snapped = GRAPHENE_POINT_INIT(roundf(corner.x), roundf(corner.y));
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        if (rf_canvas_is_selected(self, rf_flow_step(flow, i)))
            continue;
        graphene_point_t other = rf_canvas_step_bounds(self, rf_flow_step(flow, i)).origin;
        if (fabsf(other.x - corner.x) < SNAP_DISTANCE)
            snapped.x = other.x;
        if (fabsf(other.y - corner.y) < SNAP_DISTANCE)
            snapped.y = other.y;
    }
    return snapped;
}

static graphene_point_t drag_point(GtkGestureDrag *gesture, double dx, double dy)
{
    double x, y;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    return GRAPHENE_POINT_INIT(x + dx, y + dy);
}

static void on_drag_update(GtkGestureDrag *gesture, double dx, double dy, RfCanvas *self)
{
    RfDrag *drag = &self->drag;
    if (drag->kind == RF_DRAG_NONE || (!drag->moved && hypot(dx, dy) < CLICK_DISTANCE))
        return;
    drag->moved = TRUE;
    gtk_widget_set_child_visible(self->toolbar, FALSE);
    if (drag->kind == RF_DRAG_VIEW) {
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
        self->offset = GRAPHENE_POINT_INIT(round(drag->start.x + dx), round(drag->start.y + dy));
    } else if (drag->kind == RF_DRAG_STEP) {
        drag->at =
            snap(self, GRAPHENE_POINT_INIT(drag->start.x + dx / self->zoom, drag->start.y + dy / self->zoom));
    } else {
        drag->at = rf_canvas_to_flow(self, drag_point(gesture, dx, dy));
    }
    rf_canvas_redraw(self);
}

/* `place` gets the position that puts the new step's dot under the pointer. */
static void want_step(RfCanvas *self, RfPlace place, graphene_point_t point)
{
    graphene_point_t at = rf_canvas_to_flow(self, point);
    place.placed = TRUE;
    place.x = (int)at.x - (place.to ? RF_STEP_WIDTH : 0);
    place.y = (int)at.y - RF_STEP_HEIGHT / 2;
    g_signal_emit_by_name(self, "step-wanted", &place, &point);
}

/* A link dropped on the body of a step goes to its first free input, or else to its last. */
static guint choose_input(RfFlow *flow, const Hit *hit)
{
    if (hit->dot == RF_DOT_INPUT)
        return hit->index;
    guint input = 0;
    while (input + 1 < rf_step_n_sockets(hit->step) && rf_graph_origin(flow, hit->step, input, NULL))
        input++;
    return input;
}

static void drop_link(RfCanvas *self, const RfDrag *drag, const Hit *hit)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autoptr(GError) error = NULL;
    if (drag->kind == RF_DRAG_FROM_INPUT) {
        guint port = hit->dot == RF_DOT_PORT ? hit->index : RF_PORT_MAIN;
        if (rf_step_has_port(hit->step, port))
            rf_flow_link(flow, hit->step, port, drag->step, drag->index, &error);
    } else if (rf_step_n_sockets(hit->step)) {
        guint input = choose_input(flow, hit);
        if (hit->step == drag->lifted && (input == drag->lifted_input || hit->dot != RF_DOT_INPUT))
            return;
        rf_flow_begin_edit(flow, NULL);
        if (rf_flow_link(flow, drag->step, drag->index, hit->step, input, &error) && drag->lifted)
            rf_flow_unlink(flow, drag->lifted, drag->lifted_input);
        rf_flow_end_edit(flow);
        if (!error)
            rf_session_select(self->session, hit->step, RF_PORT_MAIN);
    }
    if (error)
        gtk_widget_activate_action(GTK_WIDGET(self), "win.tell", "s", error->message);
}

static void finish_drag(RfCanvas *self, const RfDrag *drag, const Hit *hit, graphene_point_t point)
{
    RfFlow *flow = rf_session_flow(self->session);
    if (drag->kind == RF_DRAG_STEP)
        rf_canvas_move_selection(self, (int)(drag->at.x - drag->start.x), (int)(drag->at.y - drag->start.y));
    else if (drag->kind == RF_DRAG_BAND)
        select_band(self, rf_canvas_band(drag));
    else if (drag->kind == RF_DRAG_VIEW || hit->is_control || hit->step == drag->step)
        return;
    else if (hit->step)
        drop_link(self, drag, hit);
    else if (drag->lifted)
        rf_flow_unlink(flow, drag->lifted, drag->lifted_input);
    else if (drag->kind == RF_DRAG_FROM_PORT)
        want_step(self, (RfPlace){.from = drag->step, .port = drag->index}, point);
    else
        want_step(self, (RfPlace){.to = drag->step, .input = drag->index}, point);
}

static void on_drag_end(GtkGestureDrag *gesture, double dx, double dy, RfCanvas *self)
{
    RfDrag drag = self->drag;
    if (drag.kind == RF_DRAG_NONE)
        return;
    graphene_point_t point = drag_point(gesture, dx, dy);
    Hit hit = hit_test(self, point);
    if (!drag.moved && drag.kind == RF_DRAG_BAND && hit.step)
        toggle_selected(self, hit.step);
    else if (!drag.moved && drag.kind != RF_DRAG_BAND && !hit.is_control)
        select_hit(self, &hit);
    rf_canvas_end_drag(self);
    if (drag.moved)
        finish_drag(self, &drag, &hit, point);
    if (drag.kind == RF_DRAG_BAND) {
        self->wants_reveal = FALSE;
        rf_canvas_focus_selection(self);
    }
}

static void on_released(GtkGestureSingle *gesture, int count, double x, double y, RfCanvas *self)
{
    Hit hit = hit_test(self, GRAPHENE_POINT_INIT(x, y));
    guint button = gtk_gesture_single_get_current_button(gesture);
    if (hit.is_control)
        return;
    if (button == GDK_BUTTON_PRIMARY && count == 2 && !hit.step && !hit.link_to)
        want_step(self, (RfPlace){NULL}, GRAPHENE_POINT_INIT(x, y));
    if (button == GDK_BUTTON_PRIMARY && count == 2 && hit.step && !extends_selection(gesture) &&
        rf_graph_is_subflow(hit.step))
        gtk_widget_activate_action(GTK_WIDGET(self), "win.open-subflow", NULL);
    if (button != GDK_BUTTON_SECONDARY)
        return;

    select_unless_among(self, &hit);
    self->wants_reveal = FALSE;
    GMenuModel *model = hit.step ? self->step_menu : hit.link_to ? self->link_menu : self->canvas_menu;
    gtk_popover_menu_set_menu_model(GTK_POPOVER_MENU(self->menu), model);
    gtk_popover_set_pointing_to(GTK_POPOVER(self->menu), &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(GTK_POPOVER(self->menu));
}

static void on_motion(RfCanvas *self, double x, double y)
{
    self->pointer = GRAPHENE_POINT_INIT(x, y);
}

static gboolean on_scroll(GtkEventControllerScroll *scroll, double dx, double dy, RfCanvas *self)
{
    GdkModifierType held = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
    double pixels = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_PIXELS : 1;
    if (held & GDK_CONTROL_MASK) {
        rf_canvas_set_zoom(self, self->zoom * pow(WHEEL_ZOOM, -dy * pixels / WHEEL_PIXELS), self->pointer);
    } else {
        self->offset.x -= (float)round(pixels * (held & GDK_SHIFT_MASK ? dy : dx));
        self->offset.y -= (float)round(pixels * (held & GDK_SHIFT_MASK ? dx : dy));
        rf_canvas_redraw(self);
    }
    return TRUE;
}

void rf_canvas_add_gestures(RfCanvas *self)
{
    GtkEventController *drag = g_object_new(GTK_TYPE_GESTURE_DRAG, "button", 0, NULL);
    GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    g_signal_connect_swapped(drag, "cancel", G_CALLBACK(rf_canvas_end_drag), self);
    g_signal_connect(click, "released", G_CALLBACK(on_released), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect(scroll, "scroll", G_CALLBACK(on_scroll), self);
    gtk_widget_add_controller(GTK_WIDGET(self), click);
    gtk_widget_add_controller(GTK_WIDGET(self), drag);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), scroll);
}
