#include "canvas/canvas-private.h"

#include <math.h>

#define LEAST_ZOOM 0.2
#define LEAST_READABLE_ZOOM 0.7
#define MOST_ZOOM 2.0
#define SIDE_MARGIN 28.0f
#define TOOLBAR_ROOM 58.0f
#define DOT_PITCH 20

G_DEFINE_FINAL_TYPE(RfCanvas, rf_canvas, GTK_TYPE_WIDGET)

graphene_point_t rf_canvas_to_flow(RfCanvas *self, graphene_point_t point)
{
    return GRAPHENE_POINT_INIT((point.x - self->offset.x) / self->zoom,
                               (point.y - self->offset.y) / self->zoom);
}

static graphene_point_t to_view(RfCanvas *self, graphene_point_t point)
{
    return GRAPHENE_POINT_INIT(point.x * self->zoom + self->offset.x, point.y * self->zoom + self->offset.y);
}

gboolean rf_canvas_is_selected(RfCanvas *self, RfStep *step)
{
    return !rf_session_link(self->session, NULL) &&
           g_ptr_array_find((GPtrArray *)rf_session_steps(self->session), step, NULL);
}

graphene_rect_t rf_canvas_step_bounds(RfCanvas *self, RfStep *step)
{
    int x, y;
    rf_step_position(step, &x, &y);
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(x, y, RF_STEP_WIDTH, rf_step_height(step));
    if (self->drag.kind == RF_DRAG_STEP && self->drag.moved && rf_canvas_is_selected(self, step))
        graphene_rect_offset(&bounds, self->drag.at.x - self->drag.start.x,
                             self->drag.at.y - self->drag.start.y);
    return bounds;
}

graphene_point_t rf_canvas_dot(RfCanvas *self, RfStep *step, RfDotKind kind, guint index)
{
    graphene_point_t corner = rf_canvas_step_bounds(self, step).origin;
    graphene_point_t dot = rf_step_card_dot(g_hash_table_lookup(self->cards, step), kind, index);
    return GRAPHENE_POINT_INIT(corner.x + dot.x, corner.y + dot.y);
}

void rf_canvas_redraw(RfCanvas *self)
{
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void keep_zoom(RfCanvas *self, double zoom)
{
    self->zoom = CLAMP(zoom, LEAST_ZOOM, MOST_ZOOM);
    g_autofree char *percent = g_strdup_printf("%.0f%%", self->zoom * 100);
    gtk_button_set_label(self->zoom_button, percent);
}

void rf_canvas_set_zoom(RfCanvas *self, double zoom, graphene_point_t fixed)
{
    graphene_point_t place = rf_canvas_to_flow(self, fixed);
    keep_zoom(self, zoom);
    self->offset =
        GRAPHENE_POINT_INIT(roundf(fixed.x - place.x * self->zoom), roundf(fixed.y - place.y * self->zoom));
    rf_canvas_redraw(self);
}

static graphene_size_t view_size(RfCanvas *self)
{
    return GRAPHENE_SIZE_INIT(gtk_widget_get_width(GTK_WIDGET(self)),
                              gtk_widget_get_height(GTK_WIDGET(self)));
}

void rf_canvas_zoom(RfCanvas *self, double factor)
{
    graphene_size_t view = view_size(self);
    rf_canvas_set_zoom(self, factor > 0 ? self->zoom * factor : 1,
                       GRAPHENE_POINT_INIT(view.width / 2, view.height / 2));
}

static void fit(RfCanvas *self, double least_zoom)
{
    RfFlow *flow = rf_session_flow(self->session);
    graphene_size_t view = view_size(self);
    graphene_rect_t all = GRAPHENE_RECT_INIT(0, 0, RF_STEP_WIDTH, RF_STEP_HEIGHT);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        graphene_rect_t bounds = rf_canvas_step_bounds(self, rf_flow_step(flow, i));
        graphene_rect_union(i ? &all : &bounds, &bounds, &all);
    }
    double zoom = MIN((view.width - 2 * SIDE_MARGIN) / all.size.width,
                      (view.height - 2 * TOOLBAR_ROOM) / all.size.height);
    keep_zoom(self, CLAMP(floor(zoom * 20) / 20, least_zoom, 1));
    float top = MAX(TOOLBAR_ROOM, (view.height - all.size.height * self->zoom) * 0.4);
    self->offset = GRAPHENE_POINT_INIT(roundf(SIDE_MARGIN - all.origin.x * self->zoom),
                                       roundf(top - all.origin.y * self->zoom));
    rf_canvas_redraw(self);
}

static gboolean fit_once_sized(GtkWidget *widget, GdkFrameClock *clock, gpointer readable)
{
    if (!gtk_widget_get_width(widget))
        return G_SOURCE_CONTINUE;
    RF_CANVAS(widget)->wants_reveal = TRUE;
    fit(RF_CANVAS(widget), readable ? LEAST_READABLE_ZOOM : LEAST_ZOOM);
    return G_SOURCE_REMOVE;
}

void rf_canvas_fit(RfCanvas *self, gboolean readable)
{
    gtk_widget_add_tick_callback(GTK_WIDGET(self), fit_once_sized, GINT_TO_POINTER(readable), NULL);
}

/* How far to shift what spans `start` to `end` so that it lies between the margins. */
static float shift_into(float start, float end, float margin, float size)
{
    return roundf(start < margin ? margin - start : MIN(0, size - margin - end));
}

static void reveal(RfCanvas *self, RfStep *step)
{
    graphene_rect_t bounds = rf_canvas_step_bounds(self, step);
    graphene_point_t corner = to_view(self, bounds.origin);
    graphene_size_t view = view_size(self);
    self->offset.x +=
        shift_into(corner.x, corner.x + bounds.size.width * self->zoom, SIDE_MARGIN, view.width);
    self->offset.y +=
        shift_into(corner.y, corner.y + bounds.size.height * self->zoom, TOOLBAR_ROOM, view.height);
}

/* Puts the middle of the widget's lower edge, or its lower left corner, at `point`. */
static void place_above(GtkWidget *widget, graphene_point_t point, gboolean centred)
{
    GtkRequisition size;
    gtk_widget_get_preferred_size(widget, NULL, &size);
    GtkAllocation allocation = {(int)point.x - (centred ? size.width / 2 : 0), (int)point.y - size.height,
                                size.width, size.height};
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
    point = to_view(self, point);

    /* It is wider than a step, and stays whole while that is in view. */
    GtkRequisition size;
    gtk_widget_get_preferred_size(self->toolbar, NULL, &size);
    float half = (float)size.width / 2 + 4;
    float width = view_size(self).width;
    if (point.x > 0 && point.x < width)
        point.x = CLAMP(point.x, half, width - half);
    place_above(self->toolbar, GRAPHENE_POINT_INIT(point.x, point.y - 9), TRUE);
}

static void allocate(GtkWidget *widget, int width, int height, int baseline)
{
    RfCanvas *self = RF_CANVAS(widget);
    RfStep *selected = rf_session_step(self->session);
    if (selected && self->wants_reveal)
        reveal(self, selected);
    self->wants_reveal = FALSE;

    GHashTableIter iter;
    gpointer step, card;
    g_hash_table_iter_init(&iter, self->cards);
    while (g_hash_table_iter_next(&iter, &step, &card)) {
        graphene_rect_t bounds = rf_canvas_step_bounds(self, step);
        graphene_point_t corner = to_view(self, bounds.origin);
        GskTransform *transform =
            gsk_transform_translate(NULL, &GRAPHENE_POINT_INIT(roundf(corner.x), roundf(corner.y)));
        gtk_widget_measure(card, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
        gtk_widget_allocate(card, (int)bounds.size.width, (int)bounds.size.height, -1,
                            gsk_transform_scale(transform, (float)self->zoom, (float)self->zoom));
    }
    if (selected && gtk_widget_should_layout(self->toolbar))
        place_toolbar(self, selected);
    place_above(self->controls, GRAPHENE_POINT_INIT(12, height - 12), FALSE);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least, int *natural,
                    int *least_baseline, int *natural_baseline)
{
    *least = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? 360 : 160;
}

static void draw_paper(RfCanvas *self, GtkSnapshot *snapshot, const graphene_rect_t *view)
{
    GdkRGBA color;
    float pitch = roundf(DOT_PITCH * (self->zoom < 0.6 ? 2 : 1) * self->zoom);
    graphene_rect_t tile =
        GRAPHENE_RECT_INIT(fmodf(self->offset.x, pitch), fmodf(self->offset.y, pitch), pitch, pitch);
    rf_widget_theme_color(self, "window_fg_color", &color);
    color.alpha = 0.11f;
    gtk_snapshot_push_repeat(snapshot, view, &tile);
    gtk_snapshot_append_color(snapshot, &color,
                              &GRAPHENE_RECT_INIT(tile.origin.x, tile.origin.y, 1.5f, 1.5f));
    gtk_snapshot_pop(snapshot);
}

static void draw_band(RfCanvas *self, GtkSnapshot *snapshot)
{
    graphene_rect_t band = rf_canvas_band(&self->drag);
    graphene_rect_scale(&band, (float)self->zoom, (float)self->zoom, &band);
    graphene_rect_offset(&band, self->offset.x, self->offset.y);
    GdkRGBA color;
    rf_widget_theme_color(self, "accent_color", &color);
    gtk_snapshot_append_border(snapshot, &(GskRoundedRect){band}, (float[]){1, 1, 1, 1},
                               (GdkRGBA[]){color, color, color, color});
    color.alpha = 0.15f;
    gtk_snapshot_append_color(snapshot, &color, &band);
}

static void rf_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    RfCanvas *self = RF_CANVAS(widget);
    graphene_rect_t view = {.size = view_size(self)};
    draw_paper(self, snapshot, &view);

    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &view);
    cairo_rectangle(cr, 0, 0, view.size.width, view.size.height);
    cairo_clip(cr);
    cairo_translate(cr, self->offset.x, self->offset.y);
    cairo_scale(cr, self->zoom, self->zoom);
    rf_canvas_draw_links(self, cr);
    cairo_destroy(cr);

    graphene_rect_inset(&view, -DOT_PITCH, -DOT_PITCH);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        graphene_rect_t bounds;
        if (!GTK_IS_NATIVE(child) && gtk_widget_compute_bounds(child, widget, &bounds) &&
            graphene_rect_intersection(&bounds, &view, NULL))
            gtk_widget_snapshot_child(widget, child, snapshot);
    }
    if (self->drag.kind == RF_DRAG_BAND && self->drag.moved)
        draw_band(self, snapshot);
}

void rf_canvas_focus_selection(RfCanvas *self)
{
    GtkWidget *card = g_hash_table_lookup(self->cards, rf_session_step(self->session));
    if (!card || !gtk_widget_grab_focus(card))
        gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void on_selected(RfCanvas *self)
{
    RfStep *selected = rf_session_step(self->session);
    gboolean is_link = rf_session_link(self->session, NULL) != NULL;
    GHashTableIter iter;
    gpointer step, card;
    g_hash_table_iter_init(&iter, self->cards);
    while (g_hash_table_iter_next(&iter, &step, &card))
        rf_step_card_set_selected(card, rf_canvas_is_selected(self, step));

    gtk_widget_set_visible(self->toolbar, selected != NULL);
    gboolean is_alone = !is_link && rf_session_steps(self->session)->len == 1;
    gboolean is_output = is_alone && rf_step_type(selected)->flags & RF_STEP_OUTPUT;
    gtk_widget_set_visible(self->open_button, is_alone && rf_graph_is_subflow(selected));
    gtk_widget_set_visible(self->sample_button, is_alone);
    gtk_widget_set_visible(self->persist_button, is_alone && !is_output);
    gtk_widget_set_visible(self->build_button, is_output);
    gtk_widget_set_visible(self->extract_button, !is_link && !is_alone);
    gtk_widget_set_visible(self->next_button, is_alone && rf_step_has_port(selected, RF_PORT_MAIN));
    gtk_widget_set_visible(self->insert_button, is_link);
    /* What is under the pointer must stay there. */
    self->wants_reveal = self->drag.kind == RF_DRAG_NONE && !is_link;
    rf_canvas_redraw(self);
}

static gboolean is_gone(gpointer step, gpointer card, gpointer data)
{
    RfCanvas *self = data;
    if (rf_flow_find(rf_session_flow(self->session), rf_step_id(step)) == step)
        return FALSE;
    if (gtk_widget_has_focus(card))
        gtk_widget_grab_focus(GTK_WIDGET(self));
    return TRUE;
}

static void on_edited(RfCanvas *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    rf_canvas_end_drag(self);
    g_hash_table_foreach_remove(self->cards, is_gone, self);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        RfStepCard *card = g_hash_table_lookup(self->cards, step);
        if (!card) {
            card = rf_step_card_new(step);
            gtk_widget_insert_before(GTK_WIDGET(card), GTK_WIDGET(self), self->toolbar);
            g_hash_table_insert(self->cards, step, card);
        }
        rf_step_card_update(card);
    }
    rf_canvas_mark_steps(self);
}

void rf_canvas_set_session(RfCanvas *self, RfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "edited", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "selected", G_CALLBACK(on_selected), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(rf_issues_of(session), "changed", G_CALLBACK(rf_canvas_mark_steps), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(rf_checker_of(session), "changed", G_CALLBACK(rf_canvas_redraw), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "counted", G_CALLBACK(rf_canvas_mark_steps), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "running", G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

graphene_point_t rf_canvas_free_place(RfCanvas *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    graphene_rect_t wanted = {rf_canvas_to_flow(self, self->pointer), {RF_STEP_WIDTH, RF_STEP_HEIGHT}};
    graphene_rect_t all = {0};
    gboolean is_free = gtk_widget_contains(GTK_WIDGET(self), self->pointer.x, self->pointer.y);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        graphene_rect_t bounds = rf_canvas_step_bounds(self, rf_flow_step(flow, i));
        graphene_rect_union(i ? &all : &bounds, &bounds, &all);
        /* What is pasted may reach any way to the right. */
        bounds.size.width += bounds.origin.x > wanted.origin.x ? bounds.origin.x - wanted.origin.x : 0;
        bounds.origin.x = MIN(bounds.origin.x, wanted.origin.x);
        is_free &= !graphene_rect_intersection(&bounds, &wanted, NULL);
    }
    return is_free ? wanted.origin
                   : GRAPHENE_POINT_INIT(all.origin.x, all.origin.y + all.size.height + TOOLBAR_ROOM);
}

GtkWidget *rf_canvas_toolbar(RfCanvas *self)
{
    return self->toolbar;
}

static void rf_canvas_dispose(GObject *object)
{
    RfCanvas *self = RF_CANVAS(object);
    g_clear_pointer(&self->cards, g_hash_table_unref);
    g_clear_object(&self->session);
    gtk_widget_dispose_template(GTK_WIDGET(self), RF_TYPE_CANVAS);
    G_OBJECT_CLASS(rf_canvas_parent_class)->dispose(object);
}

static void rf_canvas_class_init(RfCanvasClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_canvas_dispose;
    widget_class->snapshot = rf_canvas_snapshot;
    g_signal_new("step-wanted", RF_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                 G_TYPE_POINTER, G_TYPE_POINTER);

    rf_canvas_add_keys(widget_class);
    gtk_widget_class_set_css_name(widget_class, "canvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/canvas.ui");
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, toolbar);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, open_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, sample_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, persist_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, build_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, extract_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, next_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, insert_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, controls);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, zoom_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, menu);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, step_menu);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, link_menu);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, canvas_menu);
}

static void rf_canvas_init(RfCanvas *self)
{
    gtk_widget_set_layout_manager(GTK_WIDGET(self), gtk_custom_layout_new(NULL, measure, allocate));
    gtk_widget_init_template(GTK_WIDGET(self));
    self->cards = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)gtk_widget_unparent);
    self->zoom = 1;
    self->offset = GRAPHENE_POINT_INIT(SIDE_MARGIN, 2 * TOOLBAR_ROOM);
    rf_canvas_add_gestures(self);
}
