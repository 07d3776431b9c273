/* Which drag a press begins, and what clicks and the wheel do. */

#include "canvas/canvas-private.h"
#include "canvas/note-card.h"

#include <math.h>

#define CLICK_DISTANCE 4
#define WHEEL_PIXELS 48
#define WHEEL_ZOOM 1.1

/* For the steps that have no cards. */
static RfStep *step_at(RfCanvas *self, graphene_point_t point)
{
    RfFlow *flow = rf_session_flow(self->session);
    for (guint i = rf_flow_n_steps(flow); i-- > 0;) {
        graphene_rect_t bounds = rf_canvas_step_bounds(self, rf_flow_step(flow, i));
        if (graphene_rect_contains_point(&bounds, &point))
            return rf_flow_step(flow, i);
    }
    return NULL;
}

static RfHit hit_test(RfCanvas *self, graphene_point_t point)
{
    RfHit hit = {0};
    GtkWidget *widget = gtk_widget_pick(GTK_WIDGET(self), point.x, point.y, GTK_PICK_INSENSITIVE);
    GtkWidget *card = widget ? gtk_widget_get_ancestor(widget, RF_TYPE_STEP_CARD) : NULL;
    GtkWidget *note = widget ? gtk_widget_get_ancestor(widget, RF_TYPE_NOTE_CARD) : NULL;
    if (card) {
        hit.step = rf_step_card_step(RF_STEP_CARD(card));
        hit.dot = rf_step_card_identify(widget, &hit.index);
    } else if (note) {
        hit.is_note = g_ptr_array_find(self->notes, note, &hit.index);
    } else if (widget == GTK_WIDGET(self)) {
        hit.step = step_at(self, rf_canvas_to_flow(self, point));
        hit.link_to = hit.step ? NULL : rf_canvas_link_at(self, rf_canvas_to_flow(self, point), &hit.index);
    } else {
        hit.is_control = TRUE;
    }
    return hit;
}

static void select_hit(RfCanvas *self, const RfHit *hit)
{
    if (hit->link_to)
        rf_session_select_link(self->session, hit->link_to, hit->index);
    else
        rf_session_select(self->session, hit->step, hit->dot == RF_DOT_PORT ? hit->index : RF_PORT_MAIN);
    if (hit->is_note) {
        self->note = hit->index;
        gtk_widget_grab_focus(self->notes->pdata[hit->index]);
    } else {
        rf_canvas_focus_selection(self);
    }
}

/* Pressing on one of several selected steps leaves them all selected, to be dragged or given to the menu. */
static void select_unless_among(RfCanvas *self, const RfHit *hit)
{
    if (g_hash_table_size(self->selected) > 1 && rf_canvas_is_selected(self, hit->step))
        rf_canvas_focus_selection(self);
    else
        select_hit(self, hit);
}

static void toggle_selected(RfCanvas *self, RfStep *step)
{
    g_autoptr(GPtrArray) steps = rf_canvas_list_selected(self);
    if (!g_ptr_array_remove(steps, step))
        g_ptr_array_add(steps, step);
    rf_session_select_steps(self->session, steps);
}

static gboolean extends_selection(gpointer gesture)
{
    return (gtk_event_controller_get_current_event_state(gesture) & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) != 0;
}

static gboolean is_touch(gpointer gesture)
{
    return gtk_gesture_single_get_current_sequence(gesture) != NULL;
}

/* The canvas is given the events that its popovers do not use. */
static gboolean is_in_popover(RfCanvas *self, gpointer controller)
{
    GdkEvent *event = gtk_event_controller_get_current_event(controller);
    return event &&
           gdk_event_get_surface(event) != gtk_native_get_surface(gtk_widget_get_native(GTK_WIDGET(self)));
}

static RfDrag choose_drag(RfCanvas *self, GtkGesture *gesture, const RfHit *hit)
{
    gboolean on_ground = !hit->step && !hit->is_note;
    if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) != GDK_BUTTON_PRIMARY ||
        (on_ground && is_touch(gesture)))
        return (RfDrag){RF_DRAG_VIEW};
    if (on_ground || extends_selection(gesture))
        return (RfDrag){RF_DRAG_BAND, .extends = extends_selection(gesture)};
    if (hit->is_note)
        return (RfDrag){RF_DRAG_NOTE, .index = hit->index,
                        .start = rf_canvas_note_bounds(self, hit->index).origin};
    if (hit->dot == RF_DOT_NONE)
        return (RfDrag){RF_DRAG_STEP, .step = hit->step,
                        .start = rf_canvas_step_bounds(self, hit->step).origin};
    if (hit->dot == RF_DOT_PORT)
        return (RfDrag){RF_DRAG_FROM_PORT, .step = hit->step, .index = hit->index};
    guint port;
    RfStep *origin = rf_graph_origin(rf_session_flow(self->session), hit->step, hit->index, &port);
    return origin ? (RfDrag){RF_DRAG_FROM_PORT, FALSE, origin, port, hit->step, hit->index}
                  : (RfDrag){RF_DRAG_FROM_INPUT, .step = hit->step, .index = hit->index};
}

static void on_drag_begin(GtkGesture *gesture, double x, double y, RfCanvas *self)
{
    RfHit hit = hit_test(self, GRAPHENE_POINT_INIT(x, y));
    /* Not denied: a button keeps its release from a denied gesture, which then misses the next press. */
    if (hit.is_control || is_in_popover(self, gesture))
        return;
    self->drag = choose_drag(self, gesture, &hit);
    self->drag.pressed = rf_canvas_to_flow(self, GRAPHENE_POINT_INIT(x, y));
    if (self->drag.kind == RF_DRAG_STEP || self->drag.kind == RF_DRAG_NOTE)
        select_unless_among(self, &hit);
    self->drag.can_insert = self->drag.kind == RF_DRAG_STEP && g_hash_table_size(self->selected) == 1 &&
                            rf_graph_can_insert(rf_session_flow(self->session), hit.step);
}

static graphene_point_t drag_point(GtkGestureDrag *gesture, double dx, double dy)
{
    double x, y;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    return GRAPHENE_POINT_INIT(x + dx, y + dy);
}

static void on_drag_update(GtkGestureDrag *gesture, double dx, double dy, RfCanvas *self)
{
    if (self->drag.kind != RF_DRAG_NONE && (self->drag.moved || hypot(dx, dy) >= CLICK_DISTANCE))
        rf_canvas_follow_drag(self, drag_point(gesture, dx, dy));
}

static void on_drag_end(GtkGestureDrag *gesture, double dx, double dy, RfCanvas *self)
{
    RfDrag drag = self->drag;
    if (drag.kind == RF_DRAG_NONE)
        return;
    graphene_point_t point = drag_point(gesture, dx, dy);
    RfHit hit = hit_test(self, point);
    gboolean is_click = !drag.moved && !hit.is_control && (drag.kind != RF_DRAG_VIEW || is_touch(gesture));
    if (is_click && drag.extends && hit.step)
        toggle_selected(self, hit.step);
    else if (is_click && !drag.extends)
        select_hit(self, &hit);
    rf_canvas_end_drag(self);
    if (drag.moved)
        rf_canvas_finish_drag(self, &drag, &hit, point);
    if (drag.kind == RF_DRAG_BAND) {
        self->wants_reveal = FALSE;
        rf_canvas_focus_selection(self);
    }
}

static void on_released(GtkGestureSingle *gesture, int count, double x, double y, RfCanvas *self)
{
    graphene_point_t point = GRAPHENE_POINT_INIT(x, y);
    RfHit hit = hit_test(self, point);
    guint button = gtk_gesture_single_get_current_button(gesture);
    if (hit.is_control || is_in_popover(self, gesture))
        return;
    if (button == GDK_BUTTON_SECONDARY) {
        select_unless_among(self, &hit);
        rf_canvas_show_menu(self, hit.is_note, point);
    } else if (button != GDK_BUTTON_PRIMARY || count != 2 || extends_selection(gesture)) {
        return;
    } else if (hit.is_note) {
        gtk_widget_activate_action(GTK_WIDGET(self), "canvas.edit-note", NULL);
    } else if (hit.step && rf_graph_is_subflow(hit.step)) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.open-subflow", NULL);
    } else if (!hit.step && !hit.link_to) {
        rf_canvas_want_step(self, (RfPlace){NULL}, point);
    }
}

/* A menu acts where it was opened. */
static void on_motion(RfCanvas *self, double x, double y)
{
    if (!gtk_widget_get_visible(self->menu))
        self->pointer = GRAPHENE_POINT_INIT(x, y);
}

static gboolean on_scroll(GtkEventControllerScroll *scroll, double dx, double dy, RfCanvas *self)
{
    GdkModifierType held = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
    double pixels = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_PIXELS : 1;
    if (is_in_popover(self, scroll))
        return FALSE;
    if (held & GDK_CONTROL_MASK) {
        rf_canvas_set_zoom(self, self->zoom * pow(WHEEL_ZOOM, -dy * pixels / WHEEL_PIXELS), self->pointer);
    } else {
        gboolean sideways = (held & GDK_SHIFT_MASK) != 0;
        rf_canvas_scroll_to(self, GRAPHENE_POINT_INIT(self->offset.x - pixels * (sideways ? dy : dx),
                                                      self->offset.y - pixels * (sideways ? dx : dy)));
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
