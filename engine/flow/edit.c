#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/setting.h"

gboolean rf_link_equal(RfLink a, RfLink b)
{
    return g_strcmp0(a.step, b.step) == 0 && g_strcmp0(a.port, b.port) == 0;
}

void rf_flow_set_link(RfFlow *flow, RfStep *step, guint input, RfLink link)
{
    if (rf_link_equal(rf_step_input(step, input), link))
        return;
    RfStepState *state = rf_step_state_copy(step->state);
    rf_step_state_link(state, input, link);
    rf_history_change_step(flow, step, state, RF_CHANGE_ROWS);
}

typedef struct {
    RfStep *step;
    guint input;
    RfLink link; /* for the caller: what it is to become */
} Reader;

/* The inputs that are linked from `from`. A step's last comes first, as unlinking may renumber those after.
 */
static GArray *find_readers(RfFlow *flow, RfStep *from)
{
    GArray *readers = g_array_new(FALSE, FALSE, sizeof(Reader));
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        Reader reader = {rf_flow_step(flow, i)};
        for (reader.input = rf_step_n_inputs(reader.step); reader.input-- > 0;) {
            if (g_strcmp0(rf_step_input(reader.step, reader.input).step, rf_step_id(from)) == 0)
                g_array_append_val(readers, reader);
        }
    }
    return readers;
}

/* Not one that a broken link names either, or the new step would be linked unasked. */
char *rf_flow_fresh_id(RfFlow *flow, const char *stem)
{
    g_autoptr(GHashTable) missing = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        for (guint input = 0; input < rf_step_n_inputs(step); input++) {
            const char *id = rf_step_input(step, input).step;
            if (id && !rf_flow_find(flow, id))
                g_hash_table_add(missing, (gpointer)id);
        }
    }

    char *id = g_strdup(stem);
    for (guint number = 2; rf_flow_find(flow, id) || g_hash_table_contains(missing, id); number++) {
        g_free(id);
        id = g_strdup_printf("%s-%u", stem, number);
    }
    return id;
}

RfStep *rf_flow_add_step(RfFlow *flow, const RfStepType *type, int x, int y)
{
    g_autofree char *id = rf_flow_fresh_id(flow, type->name);
    RfStepState *state = rf_step_state_new(type, id);
    state->x = x;
    state->y = y;
    for (const RfSetting *setting = type->settings; setting && setting->name; setting++) {
        if (setting->initial && !rf_step_state_set(state, setting->name, rf_setting_initial(setting), NULL))
            g_assert_not_reached();
    }
    RfStep *step = rf_step_new(state);
    rf_history_add_step(flow, step);
    g_object_unref(step);
    return rf_flow_find(flow, id);
}

void rf_flow_remove_step(RfFlow *flow, RfStep *step)
{
    g_autoptr(RfStepState) removed = rf_ref(step->state);
    RfLink bridge = rf_step_input(step, 0);
    if (g_strcmp0(bridge.step, removed->id) == 0)
        bridge = (RfLink){0};

    rf_flow_begin_edit(flow, NULL);
    g_autoptr(GArray) readers = find_readers(flow, step);
    for (guint i = 0; i < readers->len; i++) {
        const Reader *reader = &g_array_index(readers, Reader, i);
        rf_flow_set_link(flow, reader->step, reader->input,
                         rf_step_input(reader->step, reader->input).port ? (RfLink){0} : bridge);
    }
    rf_history_remove_step(flow, step);
    rf_flow_end_edit(flow);
}

void rf_flow_move_step(RfFlow *flow, RfStep *step, int x, int y)
{
    if (step->state->x == x && step->state->y == y)
        return;
    RfStepState *state = rf_step_state_copy(step->state);
    state->x = x;
    state->y = y;
    rf_history_change_step(flow, step, state, RF_CHANGE_LOOKS);
}

void rf_flow_arrange(RfFlow *flow)
{
    g_autofree RfPoint *points = rf_flow_lay_out(flow);
    rf_flow_begin_edit(flow, NULL);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        rf_flow_move_step(flow, rf_flow_step(flow, i), points[i].x, points[i].y);
    rf_flow_end_edit(flow);
}

/* What a port of `before` is in `after`, or -1. Unless only its name changed, it is looked for by name. */
static int follow_port(RfStep *before, RfStep *after, guint port)
{
    int by_name = rf_step_find_port(after, rf_step_port_name(before, port));
    if (port < RF_PORT_EXTRA || rf_step_n_ports(before) != rf_step_n_ports(after))
        return by_name;
    guint n_renamed = 0;
    for (guint each = RF_PORT_EXTRA; each < rf_step_n_ports(before); each++)
        n_renamed += !g_str_equal(rf_step_port_name(before, each), rf_step_port_name(after, each));
    if (n_renamed <= 1)
        return (int)port;
    return by_name < 0 && rf_step_find_port(before, rf_step_port_name(after, port)) < 0 ? (int)port : by_name;
}

/* Says in each reader what its link becomes when `before` turns into `after`. */
static gboolean follow_links(RfStep *before, RfStep *after, GArray *readers, GError **error)
{
    for (guint i = readers->len; i-- > 0;) {
        Reader *reader = &g_array_index(readers, Reader, i);
        int port = rf_step_find_port(before, rf_step_input(reader->step, reader->input).port);
        if (port <= RF_PORT_MAIN) {
            g_array_remove_index(readers, i);
            continue;
        }
        port = follow_port(before, after, port);
        if (port < 0)
            continue;
        reader->link = (RfLink){rf_step_id(after), rf_step_port_name(after, port)};
        if (rf_step_find_port(after, reader->link.port) != port)
            return rf_fail(error, RF_ERROR_FLOW, "The step already has a port called “%s”",
                           reader->link.port);
    }
    return TRUE;
}

/* Takes over `value`, which others may still hold parts of. */
static JsonNode *adopt(JsonNode *value)
{
    g_autoptr(JsonNode) given = value;
    return given ? rf_json_seal_copy(given, NULL) : NULL;
}

gboolean rf_flow_set(RfFlow *flow, RfStep *step, const char *name, JsonNode *value, GError **error)
{
    g_autoptr(JsonNode) sealed = adopt(value);
    g_autoptr(RfStep) after = rf_step_new(rf_step_state_copy(step->state));
    if (!rf_step_state_set(after->state, name, sealed, error))
        return FALSE;
    if (rf_json_equal(rf_step_get(step, name), rf_step_get(after, name)))
        return TRUE;

    g_autoptr(GArray) readers = find_readers(flow, step);
    after->subflow_ports = g_strdupv(step->subflow_ports);
    if (!follow_links(step, after, readers, error))
        return FALSE;

    /* These are in no fingerprint, but they do change what a preview or a run does. */
    gboolean cosmetic = (rf_step_type_find_setting(rf_step_type(step), name)->flags & RF_SETTING_COSMETIC) &&
                        !g_strv_contains((const char *const[]){"mode", "persist", "max_age", NULL}, name);
    rf_flow_begin_edit(flow, NULL);
    rf_history_change_step(flow, step, rf_ref(after->state), cosmetic ? RF_CHANGE_LOOKS : RF_CHANGE_ROWS);
    for (guint i = 0; i < readers->len; i++) {
        const Reader *reader = &g_array_index(readers, Reader, i);
        rf_flow_set_link(flow, reader->step, reader->input, reader->link);
    }
    rf_flow_end_edit(flow);
    return TRUE;
}

static gboolean depends_on(RfFlow *flow, RfStep *step, RfStep *earlier)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, step);
    for (guint i = 0; i < reached->len; i++) {
        RfStep *each = reached->pdata[i];
        if (each == earlier)
            return TRUE;
        for (guint input = 0; input < rf_step_n_inputs(each); input++) {
            RfStep *from = rf_flow_find(flow, rf_step_input(each, input).step);
            if (from && g_hash_table_add(seen, from))
                g_ptr_array_add(reached, from);
        }
    }
    return FALSE;
}

gboolean rf_flow_link(RfFlow *flow, RfStep *from, guint port, RfStep *to, guint input, GError **error)
{
    if (!rf_step_has_port(from, port))
        return rf_fail(error, RF_ERROR_FLOW, "“%s” has no such rows to pass on", rf_step_title(from));
    if (input >= rf_step_type(to)->n_inputs)
        return rf_fail(error, RF_ERROR_FLOW, "“%s” takes no such input", rf_step_title(to));
    if (depends_on(flow, from, to))
        return rf_fail(error, RF_ERROR_FLOW,
                       "That link would make a cycle: a step cannot read its own result");

    RfLink link = {rf_step_id(from), rf_step_port_name(from, port)};
    g_autofree char *text = rf_link_to_text(link);
    const char *port_name;
    if (rf_flow_resolve(flow, text, &port_name) != from || rf_step_find_port(from, port_name) != (int)port)
        return rf_fail(error, RF_ERROR_FLOW, "“%s” is also the name of another step or port", text);
    rf_flow_set_link(flow, to, input, link);
    return TRUE;
}

void rf_flow_unlink(RfFlow *flow, RfStep *step, guint input)
{
    rf_flow_set_link(flow, step, input, (RfLink){0});
}

/* Takes over `header`, which is NULL if it was refused. */
static gboolean set_header(RfFlow *flow, JsonNode *header, RfChange change)
{
    g_autoptr(JsonNode) given = header;
    if (given && !rf_json_equal(given, flow->header))
        rf_history_change_header(flow, json_node_ref(given), change);
    return given != NULL;
}

void rf_flow_set_name(RfFlow *flow, const char *name)
{
    g_autoptr(JsonNode) text = name && *name ? rf_json_new_text(name) : NULL;
    set_header(flow, rf_json_with_member(flow->header, "name", text), RF_CHANGE_LOOKS);
}

gboolean rf_flow_set_parameter(RfFlow *flow, const char *name, JsonNode *value, GError **error)
{
    g_autoptr(JsonNode) sealed = adopt(value);
    return set_header(flow, rf_flow_header_with_parameter(flow, name, sealed, error), RF_CHANGE_ROWS);
}

gboolean rf_flow_set_setting(RfFlow *flow, const char *name, JsonNode *value, GError **error)
{
    g_autoptr(JsonNode) sealed = adopt(value);
    return set_header(flow, rf_flow_header_with_setting(flow, name, sealed, error), RF_CHANGE_ROWS);
}
