/* A layered layout: each step goes right of all its inputs, and level with its first one where there is room.
 */
#include "flow/layout.h"

#include "flow/flow-private.h"

#include <stdlib.h>

#define LAYER_WIDTH (RF_STEP_WIDTH + 70)
#define ROW_HEIGHT (RF_STEP_HEIGHT + 48)
/* For the words under a step. */
#define ROOM_BELOW 31

guint rf_step_n_sockets(RfStep *step)
{
    return rf_step_n_inputs(step) + (rf_step_type(step)->n_inputs == RF_ANY_INPUTS);
}

/* How many named ports come before `end`. */
static int count_lines(RfStep *step, guint end)
{
    int lines = 0;
    for (guint port = RF_PORT_MAIN + 1; port < end; port++)
        lines += rf_step_has_port(step, port);
    return lines;
}

int rf_step_height(RfStep *step)
{
    int lines = count_lines(step, rf_step_n_ports(step));
    return RF_STEP_HEIGHT + RF_PORT_PITCH * MAX(lines, (int)rf_step_n_sockets(step) - 2);
}

int rf_step_input_level(RfStep *step, guint input)
{
    return RF_STEP_HEIGHT / 2 + (rf_step_n_sockets(step) > 1 ? (int)input * RF_PORT_PITCH - 8 : 0);
}

int rf_step_port_level(RfStep *step, guint port)
{
    return port == RF_PORT_MAIN ? RF_STEP_HEIGHT / 2
                                : RF_STEP_HEIGHT + 3 + RF_PORT_PITCH * count_lines(step, port);
}

typedef struct {
    guint index;
    int layer;
    int wanted_y; /* G_MAXINT where any will do */
    int port;     /* that it follows */
} Place;

static int compare_places(const void *left, const void *right)
{
    const Place *a = left;
    const Place *b = right;
    if (a->layer != b->layer)
        return a->layer < b->layer ? -1 : 1;
    if (a->wanted_y != b->wanted_y)
        return a->wanted_y < b->wanted_y ? -1 : 1;
    if (a->port != b->port)
        return a->port < b->port ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Steps go as far left as their inputs allow, and then as far right as their readers do, which keeps the
 * short branch of a join next to it. */
static void choose_layers(RfFlow *flow, GHashTable *indexes, Place *places)
{
    guint count = rf_flow_n_steps(flow);
    g_autofree guint *order = rf_flow_order(flow, NULL);
    for (guint i = 0; i < count; i++) {
        RfStep *step = rf_flow_step(flow, order[i]);
        Place *place = &places[order[i]];
        place->index = order[i];
        for (guint input = 0; input < rf_step_n_inputs(step); input++) {
            int from = rf_flow_input_index(indexes, step, input);
            if (from >= 0)
                place->layer = MAX(place->layer, places[from].layer + 1);
        }
    }

    g_autofree int *first_reader = g_new0(int, count + 1); /* its layer; 0 for none */
    for (guint i = count; i-- > 0;) {
        RfStep *step = rf_flow_step(flow, order[i]);
        Place *place = &places[order[i]];
        place->layer = MAX(place->layer, first_reader[order[i]] - 1);
        for (guint input = 0; input < rf_step_n_inputs(step); input++) {
            int from = rf_flow_input_index(indexes, step, input);
            if (from >= 0 && (!first_reader[from] || place->layer < first_reader[from]))
                first_reader[from] = place->layer;
        }
    }
}

static void follow_first_input(RfFlow *flow, GHashTable *indexes, const RfPoint *points, Place *place)
{
    RfStep *step = rf_flow_step(flow, place->index);
    int from = rf_flow_input_index(indexes, step, 0);
    place->wanted_y = from < 0 ? G_MAXINT : points[from].y;
    if (from >= 0)
        place->port = rf_step_find_port(rf_flow_step(flow, from), rf_step_input(step, 0).port);
}

RfPoint *rf_flow_lay_out(RfFlow *flow)
{
    guint count = rf_flow_n_steps(flow);
    g_autoptr(GHashTable) indexes = rf_flow_index_steps(flow);
    g_autofree Place *places = g_new0(Place, count + 1);
    choose_layers(flow, indexes, places);
    qsort(places, count, sizeof *places, compare_places);

    RfPoint *points = g_new0(RfPoint, count + 1);
    for (guint first = 0, end = 0; first < count; first = end) {
        for (; end < count && places[end].layer == places[first].layer; end++)
            follow_first_input(flow, indexes, points, &places[end]);
        qsort(places + first, end - first, sizeof *places, compare_places);

        int y = 0;
        for (const Place *place = places + first; place < places + end; place++) {
            if (place->wanted_y != G_MAXINT)
                y = MAX(y, place->wanted_y);
            points[place->index] = (RfPoint){place->layer * LAYER_WIDTH, y};
            y += MAX(ROW_HEIGHT, rf_step_height(rf_flow_step(flow, place->index)) + ROOM_BELOW);
        }
    }
    return points;
}
