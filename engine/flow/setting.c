#include "flow/setting.h"

#include "flow/json.h"
#include "table/number.h"

const RfSetting *rf_setting_find(const RfSetting *settings, const char *name)
{
    for (const RfSetting *setting = settings; setting && setting->name; setting++) {
        if (g_str_equal(setting->name, name))
            return setting;
    }
    return NULL;
}

void rf_settings_add_names(const RfSetting *settings, GPtrArray *names)
{
    for (const RfSetting *setting = settings; setting && setting->name; setting++)
        g_ptr_array_add(names, (gpointer)setting->name);
}

gboolean rf_setting_is_path(const RfSetting *setting)
{
    return setting->kind == RF_SETTING_SOURCE_PATH || setting->kind == RF_SETTING_OUTPUT_PATH ||
           setting->kind == RF_SETTING_FLOW_PATH;
}

static JsonNode *parse_declared(const char *json)
{
    static GMutex lock;
    static GHashTable *parsed;
    if (!json)
        return NULL;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!parsed)
        parsed = g_hash_table_new(g_str_hash, g_str_equal);
    JsonNode *node = g_hash_table_lookup(parsed, json);
    if (!node) {
        node = rf_json_parse(json, strlen(json), NULL);
        g_assert(node);
        g_hash_table_insert(parsed, (gpointer)json, node);
    }
    return node;
}

JsonNode *rf_setting_default(const RfSetting *setting)
{
    return parse_declared(setting->fallback);
}

JsonNode *rf_setting_initial(const RfSetting *setting)
{
    return parse_declared(setting->initial);
}

JsonNode *rf_setting_unless_default(const RfSetting *setting, JsonNode *value)
{
    if ((setting->flags & RF_SETTING_COSMETIC) && rf_json_is_empty(value))
        return NULL;
    return rf_json_equal(value, rf_setting_default(setting)) ? NULL : value;
}

char *rf_setting_describe(const RfSetting *setting)
{
    return g_strdup_printf("“%s” (%s)", setting->label, setting->name);
}

gboolean rf_setting_prefix_error(const RfSetting *setting, GError **error)
{
    g_autofree char *name = rf_setting_describe(setting);
    g_prefix_error(error, "%s: ", name);
    return FALSE;
}

static char *describe_choices(const RfChoice *choices)
{
    GString *list = g_string_new(NULL);
    for (const RfChoice *choice = choices; choice->value; choice++) {
        if (choice != choices)
            g_string_append(list, choice[1].value ? ", " : " or ");
        g_string_append_printf(list, "\"%s\"", choice->value);
    }
    return g_string_free(list, FALSE);
}

char *rf_setting_describe_values(const RfSetting *setting)
{
    static const char *const shapes[] = {
        [RF_SETTING_TEXT] = "text",
        [RF_SETTING_LONG_TEXT] = "text",
        [RF_SETTING_TEXTS] = "a list of texts",
        [RF_SETTING_VALUE] = "text, a number, true or false",
        [RF_SETTING_BOOLEAN] = "true or false",
        [RF_SETTING_INTEGER] = "a whole number, 0 or more",
        [RF_SETTING_FRACTION] = "a number from 0 to 1",
        [RF_SETTING_SOURCE_PATH] = "a file's path",
        [RF_SETTING_OUTPUT_PATH] = "a file's path",
        [RF_SETTING_FLOW_PATH] = "a flow file's path",
        [RF_SETTING_PARAMETERS] = "{\"parameter\": text, a number, true or false, …}",
        [RF_SETTING_COLUMN] = "a column's name",
        [RF_SETTING_COLUMNS] = "a list of column names",
        [RF_SETTING_FORMULA] = "a formula, as text",
        [RF_SETTING_FORMULAS] = "a list of {\"name\": text, \"expr\": formula}",
        [RF_SETTING_ROUTES] = "a list of {\"name\": text, \"where\": formula}",
        [RF_SETTING_NEW_NAMES] = "{\"column\": \"new name\", …}",
        [RF_SETTING_TYPES] =
            "{\"column\": type, …}, with \"text\", \"number\", \"boolean\", \"date\" or \"datetime\"",
        [RF_SETTING_REPLACEMENTS] = "{\"value\": \"new value\", …}",
        [RF_SETTING_SORT_KEYS] = "a list of column names or of {\"column\": name, \"descending\": true}",
        [RF_SETTING_JOIN_KEYS] = "a list of column names or of {\"left\": name, \"right\": name}",
    };
    return setting->kind == RF_SETTING_CHOICE ? describe_choices(setting->choices)
                                              : g_strdup(shapes[setting->kind]);
}

/* How the entries of a list are spelled. */
typedef struct {
    gboolean plain;   /* an entry may be just a name */
    const char *name; /* the keys of one that is an object; NULL if none may be */
    const char *value;
} ListShape;

static const ListShape *list_shape(RfSettingKind kind)
{
    static const ListShape shapes[] = {
        [RF_SETTING_TEXTS] = {TRUE},
        [RF_SETTING_COLUMNS] = {TRUE},
        [RF_SETTING_FORMULAS] = {FALSE, "name", "expr"},
        [RF_SETTING_ROUTES] = {FALSE, "name", "where"},
        [RF_SETTING_SORT_KEYS] = {TRUE, "column", "descending"},
        [RF_SETTING_JOIN_KEYS] = {TRUE, "left", "right"},
    };
    gboolean is_list = kind < G_N_ELEMENTS(shapes) && (shapes[kind].plain || shapes[kind].name);
    return is_list ? &shapes[kind] : NULL;
}

static gboolean is_map(RfSettingKind kind)
{
    return kind == RF_SETTING_NEW_NAMES || kind == RF_SETTING_TYPES || kind == RF_SETTING_REPLACEMENTS ||
           kind == RF_SETTING_PARAMETERS;
}

static gboolean entry_fits(RfSettingKind kind, JsonNode *entry)
{
    const ListShape *shape = list_shape(kind);
    if (rf_json_is_text(entry))
        return shape->plain;
    if (!shape->name || !rf_json_is_text(rf_json_member(entry, shape->name)))
        return FALSE;

    JsonNode *value = rf_json_member(entry, shape->value);
    if (json_object_get_size(json_node_get_object(entry)) != (value ? 2 : 1))
        return FALSE;
    return kind == RF_SETTING_SORT_KEYS ? !value || rf_json_is_boolean(value) : rf_json_is_text(value);
}

static gboolean is_fraction(JsonNode *value)
{
    g_autofree char *written = rf_json_is_number(value) ? rf_json_written(value) : NULL;
    RfNumber number;
    return written && rf_number_read(rf_text(written), &number) && number.coefficient >= 0 &&
           rf_number_compare(number, (RfNumber){1, 0}) <= 0;
}

static gboolean is_choice(const RfSetting *setting, JsonNode *value)
{
    for (const RfChoice *choice = setting->choices; rf_json_is_text(value) && choice->value; choice++) {
        if (g_str_equal(choice->value, json_node_get_string(value)))
            return TRUE;
    }
    return FALSE;
}

static gboolean scalar_fits(const RfSetting *setting, JsonNode *value)
{
    switch (setting->kind) {
    case RF_SETTING_VALUE:
    case RF_SETTING_PARAMETERS:
        return JSON_NODE_HOLDS_VALUE(value);
    case RF_SETTING_BOOLEAN:
        return rf_json_is_boolean(value);
    case RF_SETTING_INTEGER:
        return rf_json_is_integer(value) && json_node_get_int(value) >= 0;
    case RF_SETTING_FRACTION:
        return is_fraction(value);
    case RF_SETTING_CHOICE:
        return is_choice(setting, value);
    case RF_SETTING_TYPES:
        return rf_json_is_text(value) && rf_type_from_name(json_node_get_string(value), &(RfType){0});
    default:
        return rf_json_is_text(value);
    }
}

/* The part of `value` that does not fit, or NULL. */
static JsonNode *find_misfit(const RfSetting *setting, JsonNode *value)
{
    if (JSON_NODE_HOLDS_NULL(value))
        return setting->flags & RF_SETTING_NULLABLE ? NULL : value;

    if (is_map(setting->kind)) {
        if (!JSON_NODE_HOLDS_OBJECT(value))
            return value;
        RF_JSON_FOR_MEMBERS (member, value) {
            if (!scalar_fits(setting, member.value))
                return member.value;
        }
        return NULL;
    }

    if (!list_shape(setting->kind))
        return scalar_fits(setting, value) ? NULL : value;
    if (!JSON_NODE_HOLDS_ARRAY(value))
        return value;
    JsonArray *list = json_node_get_array(value);
    for (guint i = 0; i < json_array_get_length(list); i++) {
        if (!entry_fits(setting->kind, json_array_get_element(list, i)))
            return json_array_get_element(list, i);
    }
    return NULL;
}

gboolean rf_setting_check(const RfSetting *setting, JsonNode *value, GError **error)
{
    JsonNode *misfit = find_misfit(setting, value);
    if (!misfit)
        return TRUE;
    g_autofree char *name = rf_setting_describe(setting);
    g_autofree char *shape = rf_setting_describe_values(setting);
    /* It may hold a password. */
    if (setting->flags & RF_SETTING_DATABASE)
        return rf_fail(error, RF_ERROR_FLOW, "%s must be %s", name, shape);
    g_autofree char *given = rf_json_to_line(misfit);
    g_autofree char *start = g_utf8_substring(given, 0, MIN(g_utf8_strlen(given, -1), 80));
    return rf_fail(error, RF_ERROR_FLOW, "%s must be %s, not %s%s", name, shape, start,
                   g_str_equal(start, given) ? "" : "…");
}

static RfEntry read_entry(RfSettingKind kind, JsonNode *node)
{
    if (rf_json_is_text(node)) {
        const char *name = json_node_get_string(node);
        return (RfEntry){name, kind == RF_SETTING_JOIN_KEYS ? name : NULL};
    }
    const ListShape *shape = list_shape(kind);
    JsonNode *value = rf_json_member(node, shape->value);
    return (RfEntry){json_node_get_string(rf_json_member(node, shape->name)),
                     rf_json_is_text(value) ? json_node_get_string(value) : NULL,
                     rf_json_is_boolean(value) && json_node_get_boolean(value)};
}

GArray *rf_setting_entries(const RfSetting *setting, JsonNode *value)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(RfEntry));
    if (rf_json_is_empty(value))
        return entries;

    if (is_map(setting->kind)) {
        RF_JSON_FOR_MEMBERS (member, value) {
            RfEntry entry = {member.name,
                             rf_json_is_text(member.value) ? json_node_get_string(member.value) : NULL};
            g_array_append_val(entries, entry);
        }
    } else if (list_shape(setting->kind)) {
        JsonArray *list = json_node_get_array(value);
        for (guint i = 0; i < json_array_get_length(list); i++) {
            RfEntry entry = read_entry(setting->kind, json_array_get_element(list, i));
            g_array_append_val(entries, entry);
        }
    } else {
        RfEntry entry = {json_node_get_string(value)};
        g_array_append_val(entries, entry);
    }
    return entries;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static JsonNode *write_entry(RfSettingKind kind, const RfEntry *entry)
{
    const ListShape *shape = list_shape(kind);
    const char *name = or_empty(entry->name);
    if (!shape->name || (kind == RF_SETTING_SORT_KEYS && !entry->descending) ||
        (kind == RF_SETTING_JOIN_KEYS && (!entry->value || g_str_equal(name, entry->value))))
        return rf_json_new_text(name);

    JsonObject *object = json_object_new();
    json_object_set_string_member(object, shape->name, name);
    if (kind == RF_SETTING_SORT_KEYS)
        json_object_set_boolean_member(object, shape->value, TRUE);
    else
        json_object_set_string_member(object, shape->value, or_empty(entry->value));
    return rf_json_seal_object(object);
}

JsonNode *rf_setting_from_entries(const RfSetting *setting, const RfEntry *entries, guint count)
{
    if (is_map(setting->kind)) {
        JsonObject *map = json_object_new();
        for (guint i = 0; i < count; i++)
            json_object_set_string_member(map, or_empty(entries[i].name), or_empty(entries[i].value));
        return rf_json_seal_object(map);
    }
    g_assert(list_shape(setting->kind));
    JsonArray *list = json_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        json_array_add_element(list, write_entry(setting->kind, &entries[i]));
    return rf_json_seal_array(list);
}

gboolean rf_fail_unknown(GError **error, const char *what, const char *name, const GPtrArray *known)
{
    g_autofree char *quoted = rf_text_quote(rf_text(name));
    const char *nearest = rf_nearest_name(name, (const char *const *)known->pdata, known->len);
    if (nearest)
        return rf_fail(error, RF_ERROR_FLOW, "There is no %s %s. Did you mean “%s”?", what, quoted, nearest);
    return rf_fail(error, RF_ERROR_FLOW, "There is no %s %s", what, quoted);
}

gpointer rf_find_parameter(GHashTable *parameters, const char *name, GError **error)
{
    gpointer found = g_hash_table_lookup(parameters, name);
    if (!found) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(parameters), (GCompareFunc)g_strcmp0);
        for (GList *each = names; each; each = each->next)
            g_ptr_array_add(known, each->data);
        rf_fail_unknown(error, "parameter", name, known);
    }
    return found;
}
