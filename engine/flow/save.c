#include "base/replacement.h"
#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/revisions.h"
#include "flow/setting.h"

static void put(JsonObject *object, const char *name, JsonNode *value)
{
    if (value)
        json_object_set_member(object, name, json_node_ref(value));
}

/* In the order of their declarations, whichever was set first. */
static void put_settings(JsonObject *object, const RfSetting *settings, JsonNode *values)
{
    for (const RfSetting *setting = settings; setting && setting->name; setting++) {
        if (!json_object_has_member(object, setting->name))
            put(object, setting->name, rf_json_member(values, setting->name));
    }
}

static void put_links(JsonObject *object, RfStep *step)
{
    g_autoptr(JsonArray) list = json_array_new();
    gboolean linked = FALSE;
    for (guint input = 0; input < rf_step_n_inputs(step); input++) {
        RfLink link = rf_step_input(step, input);
        g_autofree char *text = link.step ? rf_link_to_text(link) : NULL;
        json_array_add_string_element(list, text);
        linked |= text != NULL;
    }
    if (linked && rf_step_type(step)->n_inputs == 1)
        json_object_set_string_member(object, "from", json_array_get_string_element(list, 0));
    else if (linked)
        json_object_set_array_member(object, "from", g_steal_pointer(&list));
}

static JsonObject *step_to_json(RfStep *step)
{
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "id", rf_step_id(step));
    json_object_set_string_member(object, "type", rf_step_type(step)->name);
    put_links(object, step);
    put_settings(object, rf_step_type(step)->settings, step->state->settings);
    put_settings(object, rf_step_common_settings(), step->state->settings);
    RF_JSON_FOR_MEMBERS (member, step->state->unknown)
        put(object, member.name, member.value);
    return object;
}

char *rf_flow_to_json(RfFlow *flow)
{
    JsonObject *root = json_object_new();
    json_object_set_int_member(root, "riffle", RF_FLOW_VERSION);
    put(root, "id", rf_json_member(flow->header, "id"));
    put(root, "name", rf_json_member(flow->header, "name"));
    if (json_object_get_size(rf_flow_parameters(flow)) > 0)
        put(root, "parameters", rf_json_member(flow->header, "parameters"));
    if (rf_json_member(flow->header, "settings")) {
        JsonObject *settings = json_object_new();
        put_settings(settings, rf_flow_settings(), rf_json_member(flow->header, "settings"));
        json_object_set_object_member(root, "settings", settings);
    }

    JsonArray *steps = json_array_new();
    JsonObject *layout = json_object_new();
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        json_array_add_object_element(steps, step_to_json(step));
        JsonArray *position = json_array_sized_new(2);
        json_array_add_int_element(position, step->state->x);
        json_array_add_int_element(position, step->state->y);
        json_object_set_array_member(layout, rf_step_id(step), position);
    }
    json_object_set_array_member(root, "steps", steps);
    put(root, "notes", rf_json_member(flow->header, "notes"));
    json_object_set_object_member(root, "layout", layout);

    g_autoptr(JsonNode) node = rf_json_seal_object(root);
    return rf_json_to_text(node);
}

void rf_flow_mark_saved(RfFlow *flow, const char *path, guint64 revision)
{
    rf_flow_move_paths(flow, path);
    rf_flow_set_path(flow, path);
    rf_history_mark_saved(flow, revision);
    rf_flow_emit_changed(flow, RF_CHANGE_LOOKS);
}

gboolean rf_flow_save(RfFlow *flow, const char *path, GError **error)
{
    /* A copy moves first, so that a failure leaves the flow as it was. */
    g_autoptr(RfFlow) copy = rf_flow_freeze(flow);
    rf_flow_move_paths(copy, path);
    g_autofree char *json = rf_flow_to_json(copy);
    if (rf_flow_n_steps(flow) > RF_MAX_STEPS || strlen(json) > RF_MAX_FLOW_BYTES)
        return rf_fail(error, RF_ERROR_LIMIT,
                       "A flow of over 10,000 steps or %u MB could not be opened again",
                       RF_MAX_FLOW_BYTES >> 20);
    if (!rf_replace_file(path, json, strlen(json), error))
        return FALSE;
    rf_flow_mark_saved(flow, path, rf_flow_revision(flow));
    return TRUE;
}
