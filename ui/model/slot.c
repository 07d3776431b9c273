#include "model/slot.h"

#include "base/error.h"
#include "flow/json.h"
#include "model/translation.h"

#include <glib/gi18n.h>

const RfSetting rf_name_setting = {"name", RF_SETTING_TEXT, N_("Name"),
                                   N_("What the window calls this flow.")};
const RfSetting rf_parameters_setting = {"parameters", RF_SETTING_PARAMETERS, N_("Parameters"),
                                         N_("Values that formulas use as $name, and paths as ${name}.")};

gboolean rf_setting_kind_is_list(RfSettingKind kind)
{
    return kind == RF_SETTING_TEXTS || kind == RF_SETTING_COLUMNS ||
           (kind >= RF_SETTING_FORMULAS && kind != RF_SETTING_FLOW_PATH);
}

static JsonNode *get(const RfSettingSlot *slot)
{
    const char *name = slot->setting->name;
    return slot->step ? rf_step_get(slot->step, name) : rf_flow_get_setting(slot->flow, name);
}

static gboolean set(const RfSettingSlot *slot, JsonNode *value, GError **error)
{
    const char *name = slot->setting->name;
    return slot->step ? rf_flow_set(slot->flow, slot->step, name, value, error)
                      : rf_flow_set_setting(slot->flow, name, value, error);
}

char *rf_slot_dup_text(const RfSettingSlot *slot)
{
    if (slot->setting == &rf_name_setting)
        return g_strdup(rf_flow_name(slot->flow));
    JsonNode *value = get(slot);
    return value && !JSON_NODE_HOLDS_NULL(value) ? rf_json_written(value) : NULL;
}

gboolean rf_slot_is_null(const RfSettingSlot *slot)
{
    JsonNode *value = slot->setting->flags & RF_SETTING_NULLABLE ? get(slot) : NULL;
    return value && JSON_NODE_HOLDS_NULL(value);
}

static void free_value(gpointer entry)
{
    g_free((char *)((RfEntry *)entry)->value);
}

GArray *rf_slot_entries(const RfSettingSlot *slot)
{
    if (slot->setting->kind != RF_SETTING_PARAMETERS)
        return rf_step_get_entries(slot->step, slot->setting->name);

    GArray *entries = g_array_new(FALSE, FALSE, sizeof(RfEntry));
    g_array_set_clear_func(entries, free_value);
    JsonNode *given = slot->step ? get(slot) : NULL;
    JsonObject *parameters = !slot->step ? rf_flow_parameters(slot->flow)
                             : given     ? json_node_get_object(given)
                                         : NULL;
    g_autoptr(GList) names = parameters ? json_object_get_members(parameters) : NULL;
    for (GList *name = names; name; name = name->next) {
        RfEntry entry = {name->data, rf_json_written(json_object_get_member(parameters, name->data))};
        g_array_append_val(entries, entry);
    }
    return entries;
}

char *rf_slot_signature(const RfSettingSlot *slot)
{
    if (!rf_setting_kind_is_list(slot->setting->kind)) {
        g_autofree char *text = rf_slot_dup_text(slot);
        return text ? g_strconcat("=", text, NULL) : g_strdup(rf_slot_is_null(slot) ? "null" : "");
    }
    g_autoptr(GArray) entries = rf_slot_entries(slot);
    GString *signature = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        g_string_append_printf(signature, "%s\x1f%s\x1f%d", entry->name, entry->value ? entry->value : "",
                               entry->descending);
    }
    return g_string_free(signature, FALSE);
}

static JsonNode *read_integer(const char *text, GError **error)
{
    g_autofree char *digits = g_strstrip(g_strdup(text));
    gint64 number;
    if (g_ascii_string_to_signed(digits, 10, 0, G_MAXINT64, &number, NULL))
        return json_node_init_int(json_node_alloc(), number);
    rf_fail(error, RF_ERROR_FLOW, _("Type a whole number, such as 100."));
    return NULL;
}

static JsonNode *read_fraction(const char *text, GError **error)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    gboolean has_digits = end != text;
    end += strspn(end, " ");
    if (*end == '%') {
        number /= 100;
        end++;
    }
    /* Fifteen digits give back any decimal that was typed with no more. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (has_digits && !*end && number >= 0 && number <= 1)
        return rf_json_new_number(g_ascii_formatd(digits, sizeof digits, "%.15g", number));
    rf_fail(error, RF_ERROR_FLOW, _("Type a share from 0 to 1, such as 0.25 or 25%%."));
    return NULL;
}

static JsonNode *read_value(RfSettingKind kind, const char *text, GError **error)
{
    if (kind == RF_SETTING_INTEGER)
        return read_integer(text, error);
    if (kind == RF_SETTING_FRACTION)
        return read_fraction(text, error);
    if (kind == RF_SETTING_VALUE || kind == RF_SETTING_BOOLEAN)
        return rf_json_from_typed(text);
    return rf_json_new_text(text);
}

gboolean rf_slot_set_text(const RfSettingSlot *slot, const char *text, GError **error)
{
    if (slot->setting == &rf_name_setting) {
        rf_flow_set_name(slot->flow, text);
        return TRUE;
    }
    JsonNode *value = text ? read_value(slot->setting->kind, text, error) : NULL;
    return (value || !text) && set(slot, value, error);
}

gboolean rf_slot_set_null(const RfSettingSlot *slot, GError **error)
{
    return set(slot, json_node_new(JSON_NODE_NULL), error);
}

static const RfEntry *find_entry(GArray *entries, const char *name)
{
    for (guint i = 0; i < entries->len; i++)
        if (g_str_equal(g_array_index(entries, RfEntry, i).name, name))
            return &g_array_index(entries, RfEntry, i);
    return NULL;
}

/* A parameter that was not touched keeps its type: the text "12" does not become a number. */
static gboolean set_parameters(RfFlow *flow, GArray *entries, GError **error)
{
    g_autoptr(JsonObject) before = json_object_ref(rf_flow_parameters(flow));
    gboolean ok = TRUE;

    rf_flow_begin_edit(flow, NULL);
    for (guint i = 0; ok && i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        JsonNode *old = json_object_get_member(before, entry->name);
        g_autofree char *written = old ? rf_json_written(old) : NULL;
        if (g_strcmp0(written, entry->value) != 0)
            ok = rf_flow_set_parameter(flow, entry->name, rf_json_from_typed(entry->value), error);
    }
    g_autoptr(GList) names = json_object_get_members(before);
    for (GList *name = names; ok && name; name = name->next)
        if (!find_entry(entries, name->data))
            ok = rf_flow_set_parameter(flow, name->data, NULL, error);
    rf_flow_end_edit(flow);
    return ok;
}

gboolean rf_slot_set_entries(const RfSettingSlot *slot, GArray *entries, GError **error)
{
    RfSettingKind kind = slot->setting->kind;
    gboolean is_map = kind == RF_SETTING_NEW_NAMES || kind == RF_SETTING_TYPES ||
                      kind == RF_SETTING_REPLACEMENTS || kind == RF_SETTING_PARAMETERS;
    for (guint i = 0; is_map && i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        if (find_entry(entries, entry->name) != entry)
            return rf_fail(error, RF_ERROR_FLOW, _("“%s” is in the list twice."), entry->name);
    }
    if (slot->setting == &rf_parameters_setting)
        return set_parameters(slot->flow, entries, error);
    if (!entries->len)
        return set(slot, NULL, error);
    return set(slot, rf_setting_from_entries(slot->setting, (RfEntry *)entries->data, entries->len), error);
}

char *rf_setting_dup_placeholder(const RfSetting *setting)
{
    g_autoptr(JsonNode) fallback = setting->fallback ? json_from_string(setting->fallback, NULL) : NULL;
    if (fallback && JSON_NODE_HOLDS_VALUE(fallback))
        return rf_json_written(fallback);
    return g_strdup(rf_translated(setting->empty_label));
}
