#include "flow/fingerprint.h"

#include "flow/json.h"
#include "flow/mentions.h"
#include "flow/setting.h"
#include "formats/database-url.h"

#include <xxhash.h>

/* With its length first, so that no two lists of parts read alike. */
static void add(GString *parts, const char *part)
{
    if (part)
        g_string_append_printf(parts, "%" G_GSIZE_FORMAT ":%s", strlen(part), part);
    else
        g_string_append_c(parts, '-');
}

/* It may count a name inside quotes, or the start of a longer one, which only costs a recomputation. */
static void add_parameters(GString *parts, const char *formulas, RfEnvironment *environment)
{
    if (!strchr(formulas, '$'))
        return;
    g_autofree char *folded = g_utf8_casefold(formulas, -1);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(environment->parameters), (GCompareFunc)g_strcmp0);
    for (GList *each = names; each; each = each->next) {
        g_autofree char *mention = g_strconcat("$", each->data, NULL);
        g_autofree char *folded_mention = g_utf8_casefold(mention, -1);
        if (!strstr(folded, folded_mention))
            continue;
        const RfValue *value = g_hash_table_lookup(environment->parameters, each->data);
        add(parts, mention);
        add(parts, rf_type_name(value->type));
        add(parts, g_hash_table_lookup(environment->spellings, each->data));
    }
}

char *rf_setting_resolve(RfStep *step, const RfSetting *setting, RfEnvironment *environment)
{
    JsonNode *value = rf_step_get(step, setting->name);
    if (setting->flags & RF_SETTING_DATABASE) {
        g_autofree char *url = rf_environment_url(environment, step, setting->name, NULL);
        return rf_url_without_password(url ? url : json_node_get_string(value));
    }
    char *path =
        rf_setting_is_path(setting) ? rf_environment_path(environment, step, setting->name, NULL) : NULL;
    return path ? path : rf_json_to_line(value);
}

/* A script runs in the flow's folder, and the key=value folders above that add no columns to a source. */
static gboolean depends_on_folder(const RfSetting *setting, const char *folder)
{
    return (setting->flags & (RF_SETTING_COMMAND | RF_SETTING_PYTHON)) ||
           (setting->kind == RF_SETTING_SOURCE_PATH && strchr(folder, '='));
}

static void add_settings(GString *parts, RfStep *step, const RfSetting *settings, RfEnvironment *environment)
{
    for (const RfSetting *setting = settings; setting && setting->name; setting++) {
        JsonNode *value = setting->flags & RF_SETTING_COSMETIC ? NULL : rf_step_get(step, setting->name);
        if (!value)
            continue;
        g_autofree char *text = rf_setting_resolve(step, setting, environment);
        add(parts, setting->name);
        add(parts, text);
        if (depends_on_folder(setting, rf_flow_folder(environment->flow)))
            add(parts, rf_flow_folder(environment->flow));
        if (setting->kind == RF_SETTING_FORMULA || setting->kind == RF_SETTING_FORMULAS ||
            setting->kind == RF_SETTING_ROUTES || (setting->flags & RF_SETTING_SQL))
            add_parameters(parts, text, environment);
        /* SQL knows its inputs by their ids. */
        for (guint input = 0; (setting->flags & RF_SETTING_SQL) && input < rf_step_n_inputs(step); input++)
            add(parts, rf_step_input(step, input).step);
    }
}

char *rf_hash_text(const char *text)
{
    XXH128_hash_t hash = XXH3_128bits(text, strlen(text));
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64, hash.low64);
}

char *rf_step_fingerprint(RfStep *step, RfEnvironment *environment, const char *const *inputs)
{
    const RfStepType *type = rf_step_type(step);
    if ((type->flags & RF_STEP_TRANSPARENT) && inputs[0])
        return g_strdup(inputs[0]);

    g_autoptr(GString) parts = g_string_new(NULL);
    add(parts, type->name);
    add_settings(parts, step, type->settings, environment);
    add_settings(parts, step, rf_step_common_settings(), environment);
    for (; *inputs; inputs++)
        add(parts, *inputs);
    return rf_hash_text(parts->str);
}

char *rf_port_fingerprint(const char *step, guint port)
{
    g_autofree char *both = g_strdup_printf("%s.%u", step, port);
    return port == RF_PORT_MAIN ? g_strdup(step) : rf_hash_text(both);
}

gboolean rf_step_uses_clock(RfStep *step)
{
    g_autoptr(GPtrArray) formulas = rf_step_formulas(step);
    for (guint i = 0; i < formulas->len; i++)
        if (rf_formula_text_uses_clock(formulas->pdata[i]))
            return TRUE;
    return FALSE;
}
