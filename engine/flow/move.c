/* Keeps a flow's paths leading to the same files when it goes to another folder. */
#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/paths.h"
#include "flow/setting.h"
#include "formats/database-url.h"

/* A flow's move from one folder to another, both spelled as in a setting. */
typedef struct {
    const char *from;
    const char *to;
    gboolean first;         /* it had no folder of its own, so an absolute path was no choice of the user's */
    GHashTable *parameters; /* name to text */
} Move;

/* NULL if the path is to stay as it is. */
static JsonNode *move_path(const Move *move, JsonNode *value)
{
    if (rf_json_is_empty(value))
        return NULL;
    const char *path = json_node_get_string(value);
    g_autofree char *expanded = rf_path_expand(path, move->parameters, NULL);
    if (g_strcmp0(expanded, "-") == 0 || rf_path_is_uri(expanded))
        return NULL;
    if (g_path_is_absolute(path) ? !move->first : expanded && g_path_is_absolute(expanded))
        return NULL;
    g_autofree char *absolute = rf_path_resolve(move->from, path);
    g_autofree char *moved = rf_path_relative(move->to, absolute);
    return rf_json_new_text(moved);
}

static JsonNode *move_url(const Move *move, JsonNode *value)
{
    const char *file = rf_json_is_text(value) ? rf_url_sqlite_path(json_node_get_string(value)) : NULL;
    g_autoptr(JsonNode) path = file ? rf_json_new_text(file) : NULL;
    g_autoptr(JsonNode) moved = move_path(move, path);
    g_autofree char *url = moved ? g_strconcat(RF_SQLITE_SCHEME, json_node_get_string(moved), NULL) : NULL;
    return url ? rf_json_new_text(url) : NULL;
}

static void move_state(RfStepState **state, gpointer move)
{
    for (const RfSetting *setting = (*state)->type->settings; setting && setting->name; setting++) {
        JsonNode *value = rf_json_member((*state)->settings, setting->name);
        g_autoptr(JsonNode) moved = rf_setting_is_path(setting)            ? move_path(move, value)
                                    : setting->flags & RF_SETTING_DATABASE ? move_url(move, value)
                                                                           : NULL;
        if (moved) {
            g_autoptr(RfStepState) old = *state;
            *state = rf_step_state_copy(old);
            rf_step_state_set(*state, setting->name, moved, NULL);
        }
    }
}

static void move_header(JsonNode **header, gpointer move)
{
    JsonNode *settings = rf_json_member(*header, "settings");
    g_autoptr(JsonNode) moved = move_path(move, rf_json_member(settings, "temp_dir"));
    if (moved) {
        g_autoptr(JsonNode) old = *header;
        g_autoptr(JsonNode) new_settings = rf_json_with_member(settings, "temp_dir", moved);
        *header = rf_json_with_member(old, "settings", new_settings);
    }
}

void rf_flow_move_paths(RfFlow *flow, const char *path)
{
    g_autofree char *folder = rf_path_folder(path);
    if (flow->path && g_str_equal(folder, flow->folder))
        return;

    g_autofree char *from = rf_path_escape(flow->folder);
    g_autofree char *to = rf_path_escape(folder);
    g_autoptr(GHashTable) parameters = rf_flow_spell_parameters(flow);
    Move move = {from, to, !flow->path, parameters};
    move_header(&flow->header, &move);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        move_state(&rf_flow_step(flow, i)->state, &move);
    rf_history_visit(flow, move_state, move_header, &move);
}
