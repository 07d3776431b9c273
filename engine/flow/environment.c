#include "flow/binding.h"
#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/paths.h"
#include "flow/setting.h"
#include "formats/database-url.h"

static void clear_environment(gpointer data)
{
    RfEnvironment *environment = data;
    g_object_unref(environment->flow);
    g_hash_table_unref(environment->parameters);
    g_hash_table_unref(environment->spellings);
    g_free(environment->temp_dir);
    g_free(environment->output_folder);
    g_clear_object(&environment->cancellable);
    rf_arena_clear(&environment->arena);
}

static gboolean assign(GHashTable *spellings, const char *assignment, GError **error)
{
    const char *equals = strchr(assignment, '=');
    if (!g_utf8_validate(assignment, -1, NULL))
        return rf_fail(error, RF_ERROR_FLOW, "A parameter's value must be UTF-8 text");
    if (!equals)
        return rf_fail(error, RF_ERROR_FLOW, "“%s” is not NAME=VALUE", assignment);
    g_autofree char *name = g_strndup(assignment, equals - assignment);
    if (!rf_find_parameter(spellings, name, error))
        return FALSE;
    g_hash_table_insert(spellings, g_steal_pointer(&name), g_strdup(equals + 1));
    return TRUE;
}

static gboolean read_parameter(RfEnvironment *environment, const char *name, JsonNode *declared,
                               GError **error)
{
    RfText spelling =
        rf_arena_copy(&environment->arena, rf_text(g_hash_table_lookup(environment->spellings, name)));
    RfValue value = rf_value_of_text(spelling);
    if (!rf_json_is_text(declared)) {
        RfType type = rf_json_is_boolean(declared) ? RF_TYPE_BOOLEAN : RF_TYPE_NUMBER;
        value = rf_value_read(spelling, type, RF_READ_DECLARED, &environment->arena);
        if (value.state != RF_VALID) {
            g_autofree char *quoted = rf_text_quote(spelling);
            return rf_fail(error, RF_ERROR_FLOW, "The parameter “%s” must be %s, not %s", name,
                           type == RF_TYPE_NUMBER ? "a number" : "true or false", quoted);
        }
    }
    g_hash_table_insert(environment->parameters, g_strdup(name), g_memdup2(&value, sizeof value));
    return TRUE;
}

static char *resolve(RfEnvironment *environment, const char *setting, GError **error)
{
    g_autofree char *path = rf_path_expand(setting, environment->spellings, error);
    if (!path || g_str_equal(path, "-"))
        return g_steal_pointer(&path);
    if (!*path) {
        rf_fail(error, RF_ERROR_FLOW, "The path is empty");
        return NULL;
    }
    return rf_path_check_uri(path, error) ? rf_path_resolve(rf_flow_folder(environment->flow), path) : NULL;
}

RfEnvironment *rf_environment_new(RfFlow *flow, const char *const *assignments, GCancellable *cancellable,
                                  GError **error)
{
    g_autoptr(RfEnvironment) environment = rf_shared_new(sizeof *environment, clear_environment);
    environment->flow = g_object_ref(flow);
    environment->parameters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    environment->spellings = rf_flow_spell_parameters(flow);
    environment->now = g_get_real_time();
    g_set_object(&environment->cancellable, cancellable);

    for (const char *const *each = assignments; each && *each; each++) {
        if (!assign(environment->spellings, *each, error))
            return NULL;
    }
    RF_JSON_FOR_MEMBERS (member, rf_json_member(flow->header, "parameters")) {
        if (!read_parameter(environment, member.name, member.value, error))
            return NULL;
    }

    JsonNode *temp_dir = rf_flow_get_setting(flow, "temp_dir");
    if (!rf_json_is_empty(temp_dir)) {
        environment->temp_dir = resolve(environment, json_node_get_string(temp_dir), error);
        if (!environment->temp_dir) {
            rf_setting_prefix_error(rf_setting_find(rf_flow_settings(), "temp_dir"), error);
            return NULL;
        }
    }
    return g_steal_pointer(&environment);
}

RfEnvironment *rf_environment_new_inner(RfEnvironment *outer, RfStep *step, RfFlow *flow, GError **error)
{
    g_autoptr(GPtrArray) assignments = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    RF_JSON_FOR_MEMBERS (member, rf_step_get(step, "parameters")) {
        g_autofree char *written = rf_json_written(member.value);
        g_autofree char *value = rf_path_expand(written, outer->spellings, error);
        if (!value)
            return NULL;
        g_ptr_array_add(assignments, g_strconcat(member.name, "=", value, NULL));
    }
    RfEnvironment *inner =
        rf_environment_new(flow, (const char *const *)assignments->pdata, outer->cancellable, error);
    if (!inner)
        return NULL;
    g_free(inner->temp_dir);
    inner->temp_dir = g_strdup(outer->temp_dir);
    inner->output_folder = g_strdup(outer->output_folder);
    inner->now = outer->now;
    inner->source_bytes = outer->source_bytes;
    inner->trusted = outer->trusted;
    return inner;
}

/* Files of one name in different folders stay apart. */
static char *redirect(RfEnvironment *environment, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, folder, -1);
    return g_strdup_printf("%s/%.8s/%s", environment->output_folder, hash,
                           g_str_equal(name, "-") ? "standard-output" : name);
}

char *rf_environment_path(RfEnvironment *environment, RfStep *step, const char *setting, GError **error)
{
    const char *text = rf_step_get_text(step, setting);
    g_autofree char *path = resolve(environment, text ? text : "", error);
    if (!path)
        rf_step_prefix_error(step, setting, error);
    else if (environment->output_folder &&
             rf_step_type_find_setting(rf_step_type(step), setting)->kind == RF_SETTING_OUTPUT_PATH)
        return redirect(environment, path);
    return g_steal_pointer(&path);
}

char *rf_environment_url(RfEnvironment *environment, RfStep *step, const char *setting, GError **error)
{
    const char *text = rf_step_get_text(step, setting);
    g_autofree char *url = rf_path_expand(text ? text : "", environment->spellings, error);
    const char *file = rf_url_sqlite_path(url);
    if (!url)
        rf_step_prefix_error(step, setting, error);
    if (!file || !*file)
        return g_steal_pointer(&url);
    g_autofree char *path = rf_path_resolve(rf_flow_folder(environment->flow), file);
    return g_strconcat(RF_SQLITE_SCHEME, path, NULL);
}
