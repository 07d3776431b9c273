#include "flow/json.h"
#include "flow/setting.h"
#include "flow/step-private.h"

G_DEFINE_FINAL_TYPE(RfStep, rf_step, G_TYPE_OBJECT)

static void rf_step_finalize(GObject *object)
{
    RfStep *step = RF_STEP(object);
    rf_unref(step->state);
    g_free(step->subflow_path);
    g_strfreev(step->subflow_ports);
    G_OBJECT_CLASS(rf_step_parent_class)->finalize(object);
}

static void rf_step_class_init(RfStepClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_step_finalize;
}

static void rf_step_init(RfStep *step)
{
}

RfStep *rf_step_new(RfStepState *state)
{
    RfStep *step = g_object_new(RF_TYPE_STEP, NULL);
    step->state = state;
    return step;
}

const char *rf_step_id(RfStep *step)
{
    return step->state->id;
}

const RfStepType *rf_step_type(RfStep *step)
{
    return step->state->type;
}

const char *rf_step_unknown_setting(RfStep *step)
{
    RF_JSON_FOR_MEMBERS (member, step->state->unknown)
        return member.name;
    return NULL;
}

RfStepFlags rf_step_flags(RfStep *step)
{
    const RfStepType *type = rf_step_type(step);
    return type->flags | (type->more_flags ? type->more_flags(step) : 0);
}

const char *rf_step_title(RfStep *step)
{
    const char *label = rf_step_get_text(step, "label");
    if (label)
        return label;

    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++) {
        gboolean names = rf_setting_is_path(setting) || (setting->flags & RF_SETTING_TABLE);
        const char *path = names ? rf_step_get_text(step, setting->name) : NULL;
        const char *slash = path ? strrchr(path, '/') : NULL;
        const char *name = slash ? slash + 1 : path;
        if (name && *name && !g_str_equal(name, "-"))
            return name;
    }
    return rf_step_type(step)->label;
}

char *rf_step_describe(RfStep *step, const char *id)
{
    const char *label = rf_step_get_text(step, "label");
    return label ? g_strdup_printf("“%s” (%s)", id, label) : g_strdup_printf("“%s”", id);
}

void rf_step_position(RfStep *step, int *x, int *y)
{
    if (x)
        *x = step->state->x;
    if (y)
        *y = step->state->y;
}

guint rf_step_n_inputs(RfStep *step)
{
    return step->state->links->len;
}

RfLink rf_step_input(RfStep *step, guint input)
{
    return input < rf_step_n_inputs(step) ? g_array_index(step->state->links, RfLink, input) : (RfLink){0};
}

char *rf_link_to_text(RfLink link)
{
    return g_strjoin(".", link.step, link.port, NULL);
}

static JsonArray *routes_of(RfStep *step)
{
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++) {
        JsonNode *routes = setting->kind == RF_SETTING_ROUTES ? rf_step_get(step, setting->name) : NULL;
        if (routes)
            return json_node_get_array(routes);
    }
    return NULL;
}

static guint count_routes(RfStep *step)
{
    JsonArray *routes = routes_of(step);
    return routes ? json_array_get_length(routes) : 0;
}

guint rf_step_n_ports(RfStep *step)
{
    guint count =
        RF_PORT_EXTRA + (step->subflow_ports ? g_strv_length(step->subflow_ports) : count_routes(step));
    for (const RfPort *port = rf_step_type(step)->ports; port && port->name; port++)
        count++;
    return count;
}

RfOnError rf_step_on_error(RfStep *step)
{
    const char *choice = rf_step_get_text(step, "on_error");
    if (!(rf_step_type(step)->flags & RF_STEP_ROW_ERRORS) || g_str_equal(choice, "stop"))
        return RF_ON_ERROR_STOP;
    return g_str_equal(choice, "reject") ? RF_ON_ERROR_REJECT : RF_ON_ERROR_EMPTY;
}

gboolean rf_step_has_port(RfStep *step, guint port)
{
    if (rf_step_type(step)->flags & RF_STEP_OUTPUT)
        return FALSE;
    return port == RF_PORT_ERRORS ? rf_step_on_error(step) == RF_ON_ERROR_REJECT
                                  : port < rf_step_n_ports(step);
}

static RfPort get_port(RfStep *step, guint port)
{
    if (port < RF_PORT_EXTRA)
        return port == RF_PORT_MAIN ? (RfPort){NULL, "Result"} : (RfPort){"errors", "Errors"};

    g_assert(port < rf_step_n_ports(step));
    guint index = port - RF_PORT_EXTRA;
    if (step->subflow_ports)
        return (RfPort){step->subflow_ports[index], step->subflow_ports[index]};
    if (index >= count_routes(step))
        return rf_step_type(step)->ports[index - count_routes(step)];
    const char *name =
        json_node_get_string(rf_json_member(json_array_get_element(routes_of(step), index), "name"));
    return (RfPort){name, name};
}

const char *rf_step_port_name(RfStep *step, guint port)
{
    return get_port(step, port).name;
}

const char *rf_step_port_label(RfStep *step, guint port)
{
    return get_port(step, port).label;
}

int rf_step_find_port(RfStep *step, const char *name)
{
    guint count = rf_step_n_ports(step);
    for (guint port = 0; port < count; port++) {
        if (g_strcmp0(rf_step_port_name(step, port), name) == 0 && rf_step_has_port(step, port))
            return (int)port;
    }
    return -1;
}

const RfSetting *rf_step_type_find_setting(const RfStepType *type, const char *name)
{
    const RfSetting *own = rf_setting_find(type->settings, name);
    return own ? own : rf_setting_find(rf_step_common_settings(), name);
}

gboolean rf_step_setting_applies(RfStep *step, const RfSetting *setting)
{
    const RfStepType *type = rf_step_type(step);
    if (rf_step_type_find_setting(type, setting->name) != setting)
        return FALSE;
    if (g_str_equal(setting->name, "on_error"))
        return (type->flags & RF_STEP_ROW_ERRORS) != 0;
    if (g_str_equal(setting->name, "persist"))
        return !(type->flags & RF_STEP_OUTPUT);
    if (g_str_equal(setting->name, "spark_profile"))
        return (type->flags & RF_STEP_OUTPUT) != 0;
    if (!setting->when)
        return TRUE;

    g_auto(GStrv) parts = g_strsplit_set(setting->when, "=|", -1);
    JsonNode *other = rf_step_get(step, parts[0]);
    gboolean is_switch = rf_step_type_find_setting(type, parts[0])->kind == RF_SETTING_BOOLEAN;
    g_autofree char *written =
        rf_json_is_empty(other) ? g_strdup(is_switch ? "false" : "") : rf_json_written(other);
    return written && g_strv_contains((const char *const *)parts + 1, written);
}

gboolean rf_step_prefix_error(RfStep *step, const char *name, GError **error)
{
    return rf_setting_prefix_error(rf_step_type_find_setting(rf_step_type(step), name), error);
}

JsonNode *rf_step_get(RfStep *step, const char *name)
{
    JsonNode *value = rf_json_member(step->state->settings, name);
    if (value)
        return value;
    const RfSetting *setting = rf_step_type_find_setting(rf_step_type(step), name);
    return setting ? rf_setting_default(setting) : NULL;
}

const char *rf_step_get_text(RfStep *step, const char *name)
{
    JsonNode *value = rf_step_get(step, name);
    return rf_json_is_text(value) ? json_node_get_string(value) : NULL;
}

gboolean rf_step_get_boolean(RfStep *step, const char *name)
{
    JsonNode *value = rf_step_get(step, name);
    return rf_json_is_boolean(value) && json_node_get_boolean(value);
}

gint64 rf_step_get_integer(RfStep *step, const char *name)
{
    JsonNode *value = rf_step_get(step, name);
    return rf_json_is_integer(value) ? json_node_get_int(value) : 0;
}

char *rf_step_dup_written(RfStep *step, const char *name)
{
    return rf_json_written(rf_step_get(step, name));
}

GArray *rf_step_get_entries(RfStep *step, const char *name)
{
    return rf_setting_entries(rf_step_type_find_setting(rf_step_type(step), name), rf_step_get(step, name));
}

char *rf_step_list_pairs(RfStep *step, const char *name, const char *between)
{
    g_autoptr(GArray) entries = rf_step_get_entries(step, name);
    if (entries->len == 0)
        return NULL;
    GString *list = g_string_new(NULL);
    guint shown = entries->len > 4 ? 3 : entries->len;
    for (guint i = 0; i < shown; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        g_string_append_printf(list, i ? ", %s" : "%s", entry->name);
        if (between)
            g_string_append_printf(list, "%s%s", between, entry->value);
    }
    if (shown < entries->len)
        g_string_append_printf(list, " and %u more", entries->len - shown);
    return g_string_free(list, FALSE);
}

char *rf_step_list_names(RfStep *step, const char *name)
{
    return rf_step_list_pairs(step, name, NULL);
}
