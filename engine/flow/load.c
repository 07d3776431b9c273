#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/layout.h"
#include "flow/setting.h"

#include <math.h>
#include <stdio.h>

static gboolean check_version(JsonNode *root, GError **error)
{
    JsonNode *version = rf_json_member(root, "riffle");
    g_autofree char *written = rf_json_is_number(version) ? rf_json_written(version) : NULL;
    double number = written ? g_ascii_strtod(written, NULL) : 0;
    if (number > RF_FLOW_VERSION)
        return rf_fail(error, RF_ERROR_FLOW,
                       "The flow is from a newer Riffle: it has version %s, and this one reads %d", written,
                       RF_FLOW_VERSION);
    return number == RF_FLOW_VERSION ||
           rf_fail(error, RF_ERROR_FLOW, "This is not a flow file: it lacks \"riffle\": %d", RF_FLOW_VERSION);
}

static gboolean check_keys(JsonNode *root, GError **error)
{
    static const struct {
        const char *name;
        JsonNodeType type;
        const char *shape;
    } keys[] = {
        {"riffle", JSON_NODE_VALUE, "a number"},     {"id", JSON_NODE_VALUE, "a number or text"},
        {"name", JSON_NODE_VALUE, "text"},           {"parameters", JSON_NODE_OBJECT, "an object"},
        {"settings", JSON_NODE_OBJECT, "an object"}, {"steps", JSON_NODE_ARRAY, "a list"},
        {"layout", JSON_NODE_OBJECT, "an object"},   {"notes", JSON_NODE_ARRAY, "a list"},
    };
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        JsonNode *value = rf_json_member(root, keys[i].name);
        if (value && (json_node_get_node_type(value) != keys[i].type ||
                      (g_str_equal(keys[i].name, "name") && !rf_json_is_text(value))))
            return rf_fail(error, RF_ERROR_FLOW, "The flow's \"%s\" must be %s", keys[i].name, keys[i].shape);
        g_ptr_array_add(known, (gpointer)keys[i].name);
    }
    RF_JSON_FOR_MEMBERS (member, root) {
        if (!g_ptr_array_find_with_equal_func(known, member.name, g_str_equal, NULL))
            return rf_fail_unknown(error, "flow key", member.name, known);
    }
    return TRUE;
}

/* Takes over `header`, which is NULL if it was refused. */
static gboolean replace_header(RfFlow *flow, JsonNode *header)
{
    if (!header)
        return FALSE;
    json_node_unref(flow->header);
    flow->header = header;
    return TRUE;
}

static gboolean load_header(RfFlow *flow, JsonNode *root, GError **error)
{
    RF_JSON_FOR_MEMBERS (member, rf_json_member(root, "parameters")) {
        if (!rf_parameter_check(member.name, member.value, error))
            return FALSE;
    }
    if (!rf_notes_check(rf_json_member(root, "notes"), error))
        return FALSE;
    static const char *const kept[] = {"id", "name", "parameters", "notes"};
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++) {
        JsonNode *value = rf_json_member(root, kept[i]);
        if (!rf_json_is_empty(value))
            replace_header(flow, rf_json_with_member(flow->header, kept[i], value));
    }
    RF_JSON_FOR_MEMBERS (member, rf_json_member(root, "settings")) {
        if (!replace_header(flow, rf_flow_header_with_setting(flow, member.name, member.value, error)))
            return FALSE;
    }
    return TRUE;
}

static const RfStepType *find_type(RfFlow *flow, JsonNode *name, gboolean lenient, GError **error)
{
    if (!rf_json_is_text(name)) {
        rf_fail(error, RF_ERROR_FLOW, "It needs a \"type\", as text");
        return NULL;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const RfStepType *const *type = flow->types; *type; type++) {
        if (g_str_equal((*type)->name, json_node_get_string(name)))
            return *type;
        g_ptr_array_add(known, (gpointer)(*type)->name);
    }
    if (lenient)
        return rf_unknown_step_type(json_node_get_string(name));
    rf_fail_unknown(error, "step type", json_node_get_string(name), known);
    return NULL;
}

static gboolean load_step(RfFlow *flow, const char *id, JsonNode *node, gboolean lenient, GError **error)
{
    if (rf_flow_find(flow, id))
        return rf_fail(error, RF_ERROR_FLOW, "Another step has the same id");
    const RfStepType *type = find_type(flow, rf_json_member(node, "type"), lenient, error);
    if (!type)
        return FALSE;

    g_autoptr(RfStep) step = rf_step_new(rf_step_state_new(type, id));
    RF_JSON_FOR_MEMBERS (member, node) {
        if (g_strv_contains((const char *const[]){"id", "type", "from", NULL}, member.name))
            continue;
        if (lenient && !rf_step_type_find_setting(type, member.name)) {
            g_autoptr(JsonNode) before = step->state->unknown;
            step->state->unknown = rf_json_with_member(before, member.name, member.value);
        } else if (!rf_step_state_set(step->state, member.name, member.value, error)) {
            return FALSE;
        }
    }
    rf_flow_insert_step(flow, rf_flow_n_steps(flow), step);
    return TRUE;
}

static gboolean load_links(RfFlow *flow, RfStep *step, JsonNode *from, GError **error)
{
    if (rf_json_is_empty(from))
        return TRUE;
    JsonArray *list = JSON_NODE_HOLDS_ARRAY(from) ? json_node_get_array(from) : NULL;
    guint count = list ? json_array_get_length(list) : 1;
    const RfStepType *type = rf_step_type(step);
    if (count > type->n_inputs)
        return rf_fail(error, RF_ERROR_FLOW, "\"from\" names %u, but a %s step takes %u input%s", count,
                       type->name, type->n_inputs, type->n_inputs == 1 ? "" : "s");

    for (guint input = 0; input < count; input++) {
        JsonNode *each = list ? json_array_get_element(list, input) : from;
        if (JSON_NODE_HOLDS_NULL(each))
            continue;
        if (!rf_json_is_text(each))
            return rf_fail(error, RF_ERROR_FLOW,
                           "\"from\" must be \"step\", \"step.port\" or a list of them");
        const char *text = json_node_get_string(each);
        const char *port;
        RfStep *source = rf_flow_resolve(flow, text, &port);
        rf_step_state_link(step->state, input, source ? (RfLink){rf_step_id(source), port} : (RfLink){text});
    }
    return TRUE;
}

static gboolean fail_in_step(const char *id, GError **error)
{
    g_prefix_error(error, "Step “%s”: ", id);
    return FALSE;
}

static gboolean load_steps(RfFlow *flow, JsonNode *steps, gboolean lenient, GError **error)
{
    JsonArray *list = steps ? json_node_get_array(steps) : NULL;
    guint count = list ? json_array_get_length(list) : 0;
    if (count > RF_MAX_STEPS)
        return rf_fail(error, RF_ERROR_LIMIT, "The flow has %u steps, over the limit of 10,000", count);

    for (guint i = 0; i < count; i++) {
        JsonNode *node = json_array_get_element(list, i);
        JsonNode *id = rf_json_member(node, "id");
        if (!rf_json_is_text(id) || rf_json_is_empty(id))
            return rf_fail(error, RF_ERROR_FLOW, "Step number %u needs an \"id\", as text", i + 1);
        if (!load_step(flow, json_node_get_string(id), node, lenient, error))
            return fail_in_step(json_node_get_string(id), error);
    }
    for (guint i = 0; i < count; i++) {
        RfStep *step = rf_flow_step(flow, i);
        if (!load_links(flow, step, rf_json_member(json_array_get_element(list, i), "from"), error))
            return fail_in_step(rf_step_id(step), error);
    }
    return TRUE;
}

static gboolean read_coordinate(JsonNode *position, guint index, int *coordinate)
{
    if (!JSON_NODE_HOLDS_ARRAY(position) || json_array_get_length(json_node_get_array(position)) != 2)
        return FALSE;
    JsonNode *number = json_array_get_element(json_node_get_array(position), index);
    if (!rf_json_is_number(number))
        return FALSE;
    g_autofree char *written = rf_json_written(number);
    *coordinate =
        (int)round(fmax(-RF_FARTHEST_POSITION, fmin(g_ascii_strtod(written, NULL), RF_FARTHEST_POSITION)));
    return TRUE;
}

/* Steps without a position are arranged below those that have one. */
static gboolean load_layout(RfFlow *flow, JsonNode *layout, GError **error)
{
    /* A subflow step is as tall as its ports make it. */
    rf_flow_read_subflow_ports(flow, TRUE);
    int free_from = 0;
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStepState *state = rf_flow_step(flow, i)->state;
        JsonNode *position = rf_json_member(layout, state->id);
        if (!position)
            continue;
        if (!read_coordinate(position, 0, &state->x) || !read_coordinate(position, 1, &state->y))
            return rf_fail(error, RF_ERROR_FLOW, "The position of “%s” in \"layout\" must be [x, y]",
                           state->id);
        free_from = MAX(free_from, state->y + rf_step_height(rf_flow_step(flow, i)) + RF_STEP_HEIGHT);
    }

    g_autofree RfPoint *points = rf_flow_lay_out(flow);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStepState *state = rf_flow_step(flow, i)->state;
        if (!rf_json_member(layout, state->id)) {
            state->x = points[i].x;
            state->y = points[i].y + free_from;
        }
    }
    return TRUE;
}

static RfFlow *parse(const char *json, gsize length, const char *path, const RfStepType *const *types,
                     gboolean lenient, GError **error)
{
    g_autoptr(RfFlow) flow = rf_flow_new(types);
    g_autoptr(JsonNode) root = NULL;
    if (path)
        rf_flow_set_path(flow, path);
    if (length > RF_MAX_FLOW_BYTES)
        rf_fail(error, RF_ERROR_LIMIT, "The file is over the limit of %u MB for a flow",
                RF_MAX_FLOW_BYTES >> 20);
    else
        root = rf_json_parse_flow(json, length, error);

    if (!root || !check_version(root, error) || !check_keys(root, error) || !load_header(flow, root, error) ||
        !load_steps(flow, rf_json_member(root, "steps"), lenient, error) ||
        !load_layout(flow, rf_json_member(root, "layout"), error)) {
        g_autofree char *shown = path ? g_utf8_make_valid(path, -1) : NULL;
        if (shown)
            g_prefix_error(error, "%s: ", shown);
        return NULL;
    }
    return g_steal_pointer(&flow);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static RfFlow *load(const char *path, const RfStepType *const *types, gboolean lenient, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    g_autoptr(GString) json = g_string_new(NULL);
    char block[BUFSIZ];
    /* Little past the limit is read of a large file that was opened by mistake. */
    while (file && !feof(file) && !ferror(file) && json->len <= RF_MAX_FLOW_BYTES)
        g_string_append_len(json, block, (gssize)fread(block, 1, sizeof block, file));
    if (!file || ferror(file)) {
        rf_fail_errno(error, "read", path);
        return NULL;
    }
    return parse(json->str, json->len, path, types, lenient, error);
}

RfFlow *rf_flow_parse(const char *json, gsize length, const char *path, const RfStepType *const *types,
                      GError **error)
{
    return parse(json, length, path, types, FALSE, error);
}

RfFlow *rf_flow_load(const char *path, const RfStepType *const *types, GError **error)
{
    return load(path, types, FALSE, error);
}

RfFlow *rf_flow_parse_leniently(const char *json, gsize length, const char *path,
                                const RfStepType *const *types, GError **error)
{
    return parse(json, length, path, types, TRUE, error);
}

RfFlow *rf_flow_load_leniently(const char *path, const RfStepType *const *types, GError **error)
{
    return load(path, types, TRUE, error);
}
