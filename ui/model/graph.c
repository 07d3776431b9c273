#include "model/graph.h"

#include "flow/excerpt.h"
#include "flow/json.h"
#include "flow/notes.h"
#include "model/translation.h"
#include "steps/data-files.h"
#include "steps/registry.h"

#include <glib/gi18n.h>

#define MARGIN 24
#define COLUMN_PITCH (RF_STEP_WIDTH + 90)
#define ROW_PITCH (RF_STEP_HEIGHT + 58)

RfStep *rf_graph_origin(RfFlow *flow, RfStep *to, guint input, guint *port)
{
    if (input >= rf_step_n_inputs(to))
        return NULL;
    RfLink link = rf_step_input(to, input);
    RfStep *from = link.step ? rf_flow_find(flow, link.step) : NULL;
    int found = from ? rf_step_find_port(from, link.port) : -1;
    if (found < 0)
        return NULL;
    if (port)
        *port = found;
    return from;
}

RfStep *rf_graph_shown_origin(RfFlow *flow, RfStep *to, guint input, guint *port)
{
    RfStep *from = rf_graph_origin(flow, to, input, port);
    if (!from)
        *port = RF_PORT_MAIN;
    return from ? from : rf_flow_find(flow, rf_step_input(to, input).step);
}

float rf_graph_link_reach(float across)
{
    return CLAMP(ABS(across) * 0.55f, 40, 160);
}

gboolean rf_graph_is_empty(RfFlow *flow)
{
    return !rf_flow_n_steps(flow) && !rf_flow_n_notes(flow);
}

GPtrArray *rf_graph_list_steps(RfFlow *flow)
{
    GPtrArray *steps = g_ptr_array_new();
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        g_ptr_array_add(steps, rf_flow_step(flow, i));
    return steps;
}

GHashTable *rf_graph_followed(RfFlow *flow)
{
    GHashTable *followed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        for (guint input = 0; input < rf_step_n_inputs(step); input++) {
            RfLink link = rf_step_input(step, input);
            if (link.step)
                g_hash_table_add(followed, (gpointer)link.step);
        }
    }
    return followed;
}

char *rf_graph_input_label(RfStep *step, guint input)
{
    const RfStepType *type = rf_step_type(step);
    if (type->n_inputs == RF_ANY_INPUTS)
        return g_strdup_printf(_("Input %u"), input + 1);
    return g_strdup(type->input_labels ? rf_translated(type->input_labels[input]) : _("Input"));
}

GHashTable *rf_graph_downstream(RfFlow *flow, RfStep *step)
{
    GHashTable *reached = g_hash_table_new(NULL, NULL);
    for (gboolean grew = g_hash_table_add(reached, step); grew;) {
        grew = FALSE;
        for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
            RfStep *other = rf_flow_step(flow, i);
            for (guint input = 0; input < rf_step_n_inputs(other); input++)
                if (g_hash_table_contains(reached, rf_graph_origin(flow, other, input, NULL)))
                    grew |= g_hash_table_add(reached, other);
        }
    }
    return reached;
}

const RfStepType *rf_graph_step_type(const char *name)
{
    const RfStepType *const *type = rf_step_types();
    while (!g_str_equal((*type)->name, name))
        type++;
    return *type;
}

const RfSetting *rf_graph_find_setting(const RfStepType *type, RfSettingKind kind)
{
    for (const RfSetting *setting = type->settings; setting && setting->name; setting++)
        if (setting->kind == kind)
            return setting;
    return NULL;
}

RfPlace rf_graph_place_after(RfStep *step, guint port)
{
    port = port < rf_step_n_ports(step) ? port : RF_PORT_MAIN;
    return (RfPlace){rf_step_has_port(step, port) ? step : NULL, port};
}

gboolean rf_graph_fits(const RfStepType *type, const RfPlace *place)
{
    return !(place->from && type->n_inputs == 0) && !(place->to && (type->flags & RF_STEP_OUTPUT));
}

static char *path_of(RfFlow *flow, RfStep *step, RfSettingKind kind)
{
    const RfSetting *setting = rf_graph_find_setting(rf_step_type(step), kind);
    const char *path = setting ? rf_step_get_text(step, setting->name) : NULL;
    return path && *path ? g_canonicalize_filename(path, rf_flow_folder(flow)) : NULL;
}

char *rf_graph_first_source(RfFlow *flow)
{
    char *path = NULL;
    for (guint i = 0; !path && i < rf_flow_n_steps(flow); i++)
        path = path_of(flow, rf_flow_step(flow, i), RF_SETTING_SOURCE_PATH);
    return path;
}

char *rf_graph_stem(const char *path)
{
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

static gboolean is_taken(RfFlow *flow, const char *path)
{
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        g_autofree char *written = path_of(flow, rf_flow_step(flow, i), RF_SETTING_OUTPUT_PATH);
        if (g_strcmp0(written, path) == 0)
            return TRUE;
    }
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Never a file that exists: a run would replace it without the user having chosen it. */
static char *suggest_output(RfFlow *flow, const char *ending)
{
    g_autofree char *source = rf_graph_first_source(flow);
    g_autofree char *stem = rf_graph_stem(source ? source : "flow");
    g_autofree char *folder =
        source && !rf_flow_path(flow) ? g_path_get_dirname(source) : g_strdup(rf_flow_folder(flow));
    for (guint number = 1;; number++) {
        g_autofree char *name = number == 1 ? g_strdup_printf("%s-result%s", stem, ending)
                                            : g_strdup_printf("%s-result-%u%s", stem, number, ending);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_taken(flow, path))
            return g_steal_pointer(&path);
    }
}

static void set_path(RfFlow *flow, RfStep *step, RfSettingKind kind, const char *path)
{
    const RfSetting *setting = rf_graph_find_setting(rf_step_type(step), kind);
    if (!setting || !path)
        return;
    g_autofree char *spelled = rf_flow_relative_path(flow, path);
    rf_flow_set(flow, step, setting->name, json_node_init_string(json_node_alloc(), spelled), NULL);
}

static gboolean is_covered(RfFlow *flow, int x, int y, int height)
{
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        int other_x, other_y;
        rf_step_position(rf_flow_step(flow, i), &other_x, &other_y);
        if (ABS(other_x - x) < RF_STEP_WIDTH + MARGIN &&
            y < other_y + rf_step_height(rf_flow_step(flow, i)) + MARGIN && other_y < y + height + MARGIN)
            return TRUE;
    }
    return FALSE;
}

/* Moves whatever is at or beyond `x` one column to the right. */
static void open_column(RfFlow *flow, int x)
{
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        int step_x, step_y;
        rf_step_position(step, &step_x, &step_y);
        if (step_x >= x)
            rf_flow_move_step(flow, step, step_x + COLUMN_PITCH, step_y);
    }
}

static void make_room(RfFlow *flow, const RfPlace *place, int *x, int *y)
{
    *x = place->x;
    *y = place->y;
    if (place->from && place->to) {
        rf_step_position(place->to, x, y);
        open_column(flow, *x);
    } else if (!place->placed && (place->from || place->to)) {
        rf_step_position(place->from ? place->from : place->to, x, y);
        *x += place->from ? COLUMN_PITCH : -COLUMN_PITCH;
    } else if (!place->placed && rf_flow_n_steps(flow)) {
        rf_step_position(rf_flow_step(flow, 0), x, y);
    }
    while (is_covered(flow, *x, *y, RF_STEP_HEIGHT + 2 * RF_PORT_PITCH))
        *y += ROW_PITCH;
}

static void choose_output(RfFlow *flow, RfStep *step)
{
    const RfStepType *type = rf_step_type(step);
    g_autofree char *output = rf_graph_find_setting(type, RF_SETTING_OUTPUT_PATH)
                                  ? suggest_output(flow, rf_ending_for_writer(type))
                                  : NULL;
    set_path(flow, step, RF_SETTING_OUTPUT_PATH, output);
}

/* A step that is linked to nothing cannot close a cycle. */
static void link_in(RfFlow *flow, RfStep *step, const RfPlace *place)
{
    if (place->from)
        rf_flow_link(flow, place->from, place->port, step, 0, NULL);
    if (place->to)
        rf_flow_link(flow, step, RF_PORT_MAIN, place->to, place->input, NULL);
}

RfStep *rf_graph_add(RfFlow *flow, const RfStepType *type, const RfPlace *place, const char *path)
{
    int x, y;
    rf_flow_begin_edit(flow, NULL);
    make_room(flow, place, &x, &y);
    RfStep *step = rf_flow_add_step(flow, type, x, y);
    set_path(flow, step, RF_SETTING_SOURCE_PATH, path);
    choose_output(flow, step);
    link_in(flow, step, place);
    rf_flow_end_edit(flow);
    return step;
}

gboolean rf_graph_can_insert(RfFlow *flow, RfStep *step)
{
    for (guint input = 0; input < rf_step_n_inputs(step); input++)
        if (rf_step_input(step, input).step)
            return FALSE;
    g_autoptr(GHashTable) followed = rf_graph_followed(flow);
    return rf_step_n_sockets(step) && rf_step_has_port(step, RF_PORT_MAIN) &&
           !g_hash_table_contains(followed, rf_step_id(step));
}

void rf_graph_insert(RfFlow *flow, RfStep *step, RfStep *to, guint input)
{
    RfPlace place = {.to = to, .input = input};
    place.from = rf_graph_origin(flow, to, input, &place.port);
    if (!place.from)
        return;
    int x, y;
    rf_flow_begin_edit(flow, NULL);
    rf_step_position(to, &x, &y);
    open_column(flow, x);
    rf_flow_move_step(flow, step, x, y);
    link_in(flow, step, &place);
    rf_flow_end_edit(flow);
}

RfStep *rf_graph_add_table(RfFlow *flow, const RfPlace *place, const char *rows, gboolean cells)
{
    rf_flow_begin_edit(flow, NULL);
    RfStep *step = rf_graph_add(flow, rf_graph_step_type("table"), place, NULL);
    rf_flow_set(flow, step, "csv", rf_json_new_text(rows), NULL);
    rf_flow_set(flow, step, "delimiter", cells ? rf_json_new_text("\t") : NULL, NULL);
    rf_flow_end_edit(flow);
    return step;
}

/* By way of a copy, which keeps even the settings that this version does not know. */
RfStep *rf_graph_duplicate(RfFlow *flow, RfStep *step)
{
    RfPlace place = {.placed = TRUE};
    rf_step_position(step, &place.x, &place.y);
    make_room(flow, &place, &place.x, &place.y);
    g_autoptr(GPtrArray) original = g_ptr_array_new();
    g_ptr_array_add(original, step);
    g_autofree char *text = rf_flow_copy(flow, original);

    rf_flow_begin_edit(flow, NULL);
    g_autoptr(GPtrArray) copies = rf_flow_paste(flow, text, place.x, place.y, NULL);
    RfStep *copy = copies ? copies->pdata[0] : NULL;
    if (copy)
        choose_output(flow, copy);
    for (guint input = 0; copy && input < rf_step_n_inputs(step); input++) {
        guint port;
        RfStep *from = rf_graph_origin(flow, step, input, &port);
        if (from)
            rf_flow_link(flow, from, port, copy, MIN(input, rf_step_n_inputs(copy)), NULL);
    }
    rf_flow_end_edit(flow);
    return copy;
}

gboolean rf_graph_is_source(RfStep *step)
{
    return !rf_step_type(step)->n_inputs && !(rf_step_type(step)->flags & RF_STEP_TRANSPARENT);
}

gboolean rf_graph_is_subflow(RfStep *step)
{
    return rf_graph_find_setting(rf_step_type(step), RF_SETTING_FLOW_PATH) != NULL;
}

gboolean rf_graph_is_tied_to_folder(RfStep *step)
{
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++)
        if (setting->flags & RF_SETTING_COMMAND)
            return TRUE;
    return rf_step_unknown_setting(step) != NULL;
}
