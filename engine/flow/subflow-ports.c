/* A subflow step's ports are the output steps of its flow's file. */
#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/paths.h"

#include <glib/gstdio.h>

static const char *flow_setting(RfStep *step)
{
    const RfSetting *first = rf_step_type(step)->settings;
    return first && first->name && first->kind == RF_SETTING_FLOW_PATH ? first->name : NULL;
}

char *rf_flow_subflow_path(RfFlow *flow, RfStep *step)
{
    const char *setting = flow_setting(step) ? rf_step_get_text(step, flow_setting(step)) : NULL;
    if (!setting || !*setting)
        return NULL;
    g_autoptr(GHashTable) parameters = rf_flow_spell_parameters(flow);
    g_autofree char *expanded = rf_path_expand(setting, parameters, NULL);
    return expanded ? rf_path_resolve(flow->folder, expanded) : NULL;
}

static JsonNode *read_json(const char *path)
{
    GStatBuf status;
    g_autofree char *text = NULL;
    gsize length = 0;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > RF_MAX_FLOW_BYTES ||
        !g_file_get_contents(path, &text, &length, NULL))
        return NULL;
    return rf_json_parse(text, length, NULL);
}

/* All but the first, which is the main port. */
static GStrv read_ports(const char *path)
{
    g_autoptr(JsonNode) root = path ? read_json(path) : NULL;
    JsonNode *steps = rf_json_member(root, "steps");
    g_autoptr(GStrvBuilder) ports = g_strv_builder_new();
    guint count = 0;
    for (guint i = 0; i < rf_json_length(steps); i++) {
        const char *id = rf_json_get_text(rf_json_element(steps, i), "id");
        if (id && g_strcmp0(rf_json_get_text(rf_json_element(steps, i), "type"), "output") == 0 && count++)
            g_strv_builder_add(ports, id);
    }
    return g_strv_builder_end(ports);
}

gboolean rf_flow_read_subflow_ports(RfFlow *flow, gboolean all)
{
    gboolean changed = FALSE;
    g_autoptr(GHashTable) read = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        g_autofree char *path = rf_flow_subflow_path(flow, step);
        if (g_strcmp0(path, step->subflow_path) == 0 && !(all && path))
            continue;
        GStrv known = path ? g_hash_table_lookup(read, path) : NULL;
        g_auto(GStrv) before = step->subflow_ports;
        step->subflow_ports = known ? g_strdupv(known) : read_ports(path);
        changed |=
            !before || !g_strv_equal((const char *const *)before, (const char *const *)step->subflow_ports);
        g_free(step->subflow_path);
        step->subflow_path = g_steal_pointer(&path);
        if (step->subflow_path && !known)
            g_hash_table_insert(read, step->subflow_path, step->subflow_ports);
    }
    return changed;
}

void rf_flow_reread_subflows(RfFlow *flow)
{
    if (rf_flow_read_subflow_ports(flow, TRUE))
        rf_flow_emit_changed(flow, RF_CHANGE_ROWS | RF_CHANGE_LOOKS);
}
