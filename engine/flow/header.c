/* What a flow has besides its steps: parameters and settings. */
#include "base/size.h"
#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/setting.h"

const RfSetting *rf_flow_settings(void)
{
    static const RfChoice outputs[] = {
        {"separate", "Each on its own"},
        {"together", "All or none"},
        {NULL},
    };
    static const RfChoice backends[] = {
        {"local", "This computer"},
        {"spark", "Apache Spark"},
        {NULL},
    };
    static const RfSetting settings[] = {
        {.name = "backend",
         .kind = RF_SETTING_CHOICE,
         .label = "Run on",
         .help = "Where runs do their work. Previews are always computed on this computer.",
         .fallback = "\"local\"",
         .choices = backends},
        {.name = "spark_profile",
         .kind = RF_SETTING_TEXT,
         .label = "Spark profile",
         .help = "The cluster that runs on Spark go to, unless an output names its own.",
         .flags = RF_SETTING_SPARK_PROFILE,
         .empty_label = "Spark on this computer"},
        {.name = "max_workers",
         .kind = RF_SETTING_INTEGER,
         .label = "Workers",
         .help = "How many processors a run may keep busy.",
         .empty_label = "All processors"},
        {.name = "max_memory",
         .kind = RF_SETTING_TEXT,
         .label = "Memory",
         .help = "How much a run may hold before it turns to temporary files: a size such as 512M, at least "
                 "100M, or a share of this computer's memory.",
         .fallback = "\"25%\""},
        {.name = "temp_dir",
         .kind = RF_SETTING_TEXT,
         .label = "Temporary folder",
         .help = "Where the data goes that does not fit in memory.",
         .empty_label = "The system's"},
        {.name = "sample_size",
         .kind = RF_SETTING_TEXT,
         .label = "Preview size",
         .help = "How much of each file previews read. A run always reads all of it.",
         .fallback = "\"10M\""},
        {.name = "outputs",
         .kind = RF_SETTING_CHOICE,
         .label = "Write outputs",
         .help = "Whether the other outputs are still written when one of them fails.",
         .fallback = "\"separate\"",
         .choices = outputs},
        {NULL},
    };
    return settings;
}

JsonNode *rf_flow_get_setting(RfFlow *flow, const char *name)
{
    const RfSetting *setting = rf_setting_find(rf_flow_settings(), name);
    g_assert(setting);
    JsonNode *value = rf_json_member(rf_json_member(flow->header, "settings"), name);
    return value ? value : rf_setting_default(setting);
}

gboolean rf_memory_limit_parse(const char *text, guint64 *bytes, GError **error)
{
    if (!rf_size_parse(text, bytes, error))
        return FALSE;
    /* A flow that opens on one computer must open on a smaller one. */
    if (strchr(text, '%'))
        *bytes = MAX(*bytes, RF_LEAST_MEMORY);
    return *bytes >= RF_LEAST_MEMORY ||
           rf_fail(error, RF_ERROR_FLOW, "%s is less than the 100 MB that a run needs", text);
}

static gboolean check_range(const char *name, JsonNode *value, GError **error)
{
    guint64 bytes;
    if (g_str_equal(name, "max_memory"))
        return rf_memory_limit_parse(json_node_get_string(value), &bytes, error);
    if (g_str_equal(name, "sample_size"))
        return rf_size_parse(json_node_get_string(value), &bytes, error) &&
               (bytes > 0 || rf_fail(error, RF_ERROR_FLOW, "It must be more than 0"));
    if (g_str_equal(name, "max_workers") &&
        (json_node_get_int(value) < 1 || json_node_get_int(value) > RF_MAX_WORKERS))
        return rf_fail(error, RF_ERROR_FLOW, "It must be from 1 to %d", RF_MAX_WORKERS);
    return TRUE;
}

static JsonNode *header_with(RfFlow *flow, const char *group, const char *name, JsonNode *value)
{
    g_autoptr(JsonNode) members = rf_json_with_member(rf_json_member(flow->header, group), name, value);
    gboolean needless = rf_json_is_empty(members) && g_str_equal(group, "settings");
    return rf_json_with_member(flow->header, group, needless ? NULL : members);
}

JsonNode *rf_flow_header_with_setting(RfFlow *flow, const char *name, JsonNode *value, GError **error)
{
    const RfSetting *setting = rf_setting_find(rf_flow_settings(), name);
    if (!setting) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        rf_settings_add_names(rf_flow_settings(), known);
        rf_fail_unknown(error, "flow setting", name, known);
        return NULL;
    }
    if (value && !rf_setting_check(setting, value, error))
        return NULL;
    if (value && !check_range(name, value, error)) {
        rf_setting_prefix_error(setting, error);
        return NULL;
    }
    return header_with(flow, "settings", name, rf_setting_unless_default(setting, value));
}

gboolean rf_parameter_check(const char *name, JsonNode *value, GError **error)
{
    gboolean fits = *name && g_utf8_validate(name, -1, NULL);
    for (const char *at = name; fits && *at; at = g_utf8_next_char(at))
        fits = *at == '_' || g_unichar_isalnum(g_utf8_get_char(at)) || g_unichar_ismark(g_utf8_get_char(at));
    if (!fits)
        return rf_fail(error, RF_ERROR_FLOW, "“%s” cannot name a parameter: use letters, digits and _", name);
    return JSON_NODE_HOLDS_VALUE(value) ||
           rf_fail(error, RF_ERROR_FLOW, "The parameter “%s” must be text, a number, true or false", name);
}

JsonNode *rf_flow_header_with_parameter(RfFlow *flow, const char *name, JsonNode *value, GError **error)
{
    if (value && !rf_parameter_check(name, value, error))
        return NULL;
    return header_with(flow, "parameters", name, value);
}

GHashTable *rf_flow_spell_parameters(RfFlow *flow)
{
    GHashTable *spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    RF_JSON_FOR_MEMBERS (member, rf_json_member(flow->header, "parameters"))
        g_hash_table_insert(spellings, g_strdup(member.name), rf_json_written(member.value));
    return spellings;
}
