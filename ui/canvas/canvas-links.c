#include "canvas/canvas-private.h"
#include "model/insight.h"
#include "model/wording.h"

#include <math.h>

#define HIT_DISTANCE 9
#define PILL_HEIGHT 18.0

typedef struct {
    graphene_point_t start, end;
} Curve;

typedef struct {
    RfStep *from, *to;
    guint port, input;
    Curve curve;
} Link;

static float reach(Curve curve)
{
    return rf_graph_link_reach(curve.end.x - curve.start.x);
}

static graphene_point_t curve_at(Curve curve, float t)
{
    float u = 1 - t;
    float near_start = u * u * (u + 3 * t);
    return GRAPHENE_POINT_INIT(near_start * curve.start.x + (1 - near_start) * curve.end.x +
                                   3 * u * t * (u - t) * reach(curve),
                               near_start * curve.start.y + (1 - near_start) * curve.end.y);
}

static graphene_rect_t curve_bounds(Curve curve)
{
    graphene_rect_t bounds = {curve.start};
    graphene_rect_expand(&bounds, &curve.end, &bounds);
    graphene_rect_inset(&bounds, -reach(curve), -PILL_HEIGHT);
    return bounds;
}

static Curve trace_link(RfCanvas *self, const Link *link)
{
    return (Curve){rf_canvas_dot(self, link->from, RF_DOT_PORT, link->port),
                   rf_canvas_dot(self, link->to, RF_DOT_INPUT, link->input)};
}

static gboolean find_link(RfCanvas *self, RfStep *to, guint input, Link *link)
{
    *link = (Link){.to = to, .input = input};
    link->from = rf_graph_shown_origin(rf_session_flow(self->session), to, input, &link->port);
    return link->from != NULL;
}

static gboolean is_dragged(RfCanvas *self, const Link *link)
{
    return self->drag.moved && self->drag.link_to == link->to && self->drag.link_input == link->input;
}

/* A quick test that spares most links of a large flow the finding of their dots. */
static gboolean is_beside(RfStep *from, RfStep *to, const graphene_rect_t *area)
{
    int from_x, to_x;
    rf_step_position(from, &from_x, NULL);
    rf_step_position(to, &to_x, NULL);
    float margin = RF_STEP_WIDTH + rf_graph_link_reach(G_MAXFLOAT);
    return (float)MAX(from_x, to_x) + margin < area->origin.x ||
           (float)MIN(from_x, to_x) - margin > area->origin.x + area->size.width;
}

/* The links of a layer that may pass through `area`. */
static GArray *list_links(RfCanvas *self, const graphene_rect_t *area, RfLayer layer)
{
    RfFlow *flow = rf_session_flow(self->session);
    GArray *links = g_array_new(FALSE, FALSE, sizeof(Link));
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *to = rf_flow_step(flow, i);
        for (guint input = 0; input < rf_step_n_inputs(to); input++) {
            Link link;
            if (!find_link(self, to, input, &link) ||
                (layer == RF_LAYER_STILL && is_beside(link.from, to, area)) ||
                (self->drag.kind == RF_DRAG_FROM_PORT && is_dragged(self, &link)) ||
                layer != MAX(rf_canvas_step_layer(self, link.from), rf_canvas_step_layer(self, to)))
                continue;
            link.curve = trace_link(self, &link);
            graphene_rect_t bounds = curve_bounds(link.curve);
            if (graphene_rect_intersection(&bounds, area, NULL))
                g_array_append_val(links, link);
        }
    }
    return links;
}

RfStep *rf_canvas_link_at(RfCanvas *self, graphene_point_t point, guint *input)
{
    g_autoptr(GArray) links = list_links(self, &(graphene_rect_t){point, {1, 1}}, RF_LAYER_STILL);
    RfStep *nearest = NULL;
    float least = HIT_DISTANCE / (float)MIN(self->zoom, 1);
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        float length = graphene_point_distance(&link->curve.start, &link->curve.end, NULL, NULL);
        int samples = (int)CLAMP(length / 3, 50, 2000);
        for (int sample = 0; sample <= samples; sample++) {
            graphene_point_t on_curve = curve_at(link->curve, (float)sample / (float)samples);
            float distance = graphene_point_distance(&on_curve, &point, NULL, NULL);
            if (distance < least) {
                least = distance;
                nearest = link->to;
                *input = link->input;
            }
        }
    }
    return nearest;
}

graphene_point_t rf_canvas_link_middle(RfCanvas *self, RfStep *to, guint input)
{
    Link link;
    return find_link(self, to, input, &link) ? curve_at(trace_link(self, &link), 0.5f)
                                             : rf_canvas_dot(self, to, RF_DOT_INPUT, input);
}

static void draw_curve(RfCanvas *self, cairo_t *cr, Curve curve, gboolean chosen)
{
    rf_canvas_use_color(self, cr, chosen ? "accent_color" : "window_fg_color", chosen ? 1 : 0.4f);
    cairo_set_line_width(cr, MAX(chosen ? 3 : 2, 1 / self->zoom));
    cairo_move_to(cr, curve.start.x, curve.start.y);
    cairo_curve_to(cr, curve.start.x + reach(curve), curve.start.y, curve.end.x - reach(curve), curve.end.y,
                   curve.end.x, curve.end.y);
    cairo_stroke(cr);
}

typedef enum {
    NOT_COUNTED,
    IN_SAMPLE,
    IN_WHOLE_PREVIEW,
    BY_CHECK,
    BY_RUN,
} Counted;

static void draw_count(RfCanvas *self, cairo_t *cr, PangoLayout *layout, graphene_point_t middle,
                       guint64 rows, Counted counted)
{
    static const double dashes[] = {3, 2};
    gboolean of_run = counted == BY_RUN;
    const char *color = of_run ? "accent_color" : counted == BY_CHECK ? "success_color" : "window_fg_color";
    gboolean plain = counted < BY_CHECK;
    g_autofree char *text = counted == BY_CHECK ? rf_word_number(rows) : rf_word_short_number(rows);
    int width, height;
    pango_layout_set_text(layout, text, -1);
    pango_layout_get_pixel_size(layout, &width, &height);

    double half = MAX(width, 16) / 2.0;
    cairo_new_sub_path(cr);
    cairo_arc(cr, middle.x - half, middle.y, PILL_HEIGHT / 2, G_PI / 2, 3 * G_PI / 2);
    cairo_arc(cr, middle.x + half, middle.y, PILL_HEIGHT / 2, -G_PI / 2, G_PI / 2);
    cairo_close_path(cr);
    rf_canvas_use_color(self, cr, "window_bg_color", 1);
    cairo_fill_preserve(cr);
    rf_canvas_use_color(self, cr, color, counted == IN_SAMPLE ? 0.5f : plain ? 0.2f : 0.7f);
    cairo_set_line_width(cr, 1);
    cairo_set_dash(cr, dashes, counted == IN_SAMPLE ? G_N_ELEMENTS(dashes) : 0, 0);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);

    rf_canvas_use_color(self, cr, color, plain ? 0.7f : 1);
    cairo_move_to(cr, round(middle.x - width / 2.0), round(middle.y - height / 2.0));
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
}

static Counted count_rows(RfCanvas *self, const Link *link, guint64 *rows)
{
    RfPreview *overview = rf_session_overview(self->session);
    if (!rf_graph_origin(rf_session_flow(self->session), link->to, link->input, NULL))
        return NOT_COUNTED;
    g_autofree char *id = rf_session_dup_id(self->session, link->from);
    RfChecker *checker = rf_checker_of(self->session);
    if (rf_session_run_count(self->session, link->from, link->port, rows))
        return BY_RUN;
    if (rf_checker_count(checker, link->from, link->port, rows))
        return BY_CHECK;
    if (!overview || !rf_preview_count(overview, id, link->port, rows))
        return NOT_COUNTED;
    return rf_checker_is_whole(checker) ? IN_WHOLE_PREVIEW : IN_SAMPLE;
}

static void draw_counts(RfCanvas *self, cairo_t *cr, GArray *links)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_size_new_absolute(11 * PANGO_SCALE));
    pango_layout_set_attributes(layout, attributes);
    graphene_rect_t near = rf_canvas_visible(self);
    graphene_rect_inset(&near, -3 * PILL_HEIGHT, -PILL_HEIGHT);
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        guint64 rows;
        graphene_point_t middle = curve_at(link->curve, 0.5f);
        Counted counted =
            graphene_rect_contains_point(&near, &middle) ? count_rows(self, link, &rows) : NOT_COUNTED;
        if (counted)
            draw_count(self, cr, layout, middle, rows, counted);
    }
}

static void draw_loose_link(RfCanvas *self, GtkSnapshot *snapshot)
{
    const RfDrag *drag = &self->drag;
    Curve curve = drag->kind == RF_DRAG_FROM_PORT
                      ? (Curve){rf_canvas_dot(self, drag->step, RF_DOT_PORT, drag->index), drag->at}
                      : (Curve){drag->at, rf_canvas_dot(self, drag->step, RF_DOT_INPUT, drag->index)};
    cairo_t *cr = rf_canvas_begin_drawing(self, snapshot, curve_bounds(curve));
    if (cr)
        draw_curve(self, cr, curve, TRUE);
    cairo_destroy(cr);
}

void rf_canvas_draw_links(RfCanvas *self, GtkSnapshot *snapshot, RfLayer layer)
{
    if (layer == RF_LAYER_MOVING &&
        (self->drag.kind == RF_DRAG_FROM_PORT || self->drag.kind == RF_DRAG_FROM_INPUT))
        draw_loose_link(self, snapshot);

    graphene_rect_t area = rf_canvas_visible(self);
    g_autoptr(GArray) links = list_links(self, &area, layer);
    /* No more than their own area is painted again when they move. */
    for (guint i = 0; i < links->len; i++) {
        graphene_rect_t bounds = curve_bounds(g_array_index(links, Link, i).curve);
        graphene_rect_union(i ? &area : &bounds, &bounds, &area);
    }
    cairo_t *cr = links->len ? rf_canvas_begin_drawing(self, snapshot, area) : NULL;
    if (!cr)
        return;
    guint chosen_input;
    RfStep *chosen = rf_session_link(self->session, &chosen_input);
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        gboolean lit = rf_session_lit(self->session, link->from) && rf_session_lit(self->session, link->to);
        draw_curve(self, cr, link->curve,
                   lit || is_dragged(self, link) || (link->to == chosen && link->input == chosen_input));
    }
    if (self->zoom >= RF_LEAST_DETAILED_ZOOM)
        draw_counts(self, cr, links);
    cairo_destroy(cr);
}
