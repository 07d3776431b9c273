#include "backends/spark-profiles.h"

#include "flow/paths.h"
#include "flow/setting.h"

#define FILE_NAME "spark-profiles.json"

static const RfSetting members[] = {
    {"master", RF_SETTING_TEXT, "Master"},
    {"executors", RF_SETTING_INTEGER, "Executors"},
    {"memory", RF_SETTING_TEXT, "Memory"},
    {"folder", RF_SETTING_TEXT, "Folder"},
    {"conf", RF_SETTING_PARAMETERS, "Configuration"},
    {NULL},
};

static void clear_profile(gpointer data)
{
    RfSparkProfile *self = data;
    g_free(self->name);
    g_free(self->master);
    g_free(self->memory);
    g_free(self->folder);
    g_ptr_array_unref(self->conf);
}

RfSparkProfile *rf_spark_profile_new(const char *name)
{
    RfSparkProfile *self = rf_shared_new(sizeof *self, clear_profile);
    self->name = g_strdup(name);
    self->master = g_strdup("local[*]");
    self->conf = g_ptr_array_new_with_free_func(g_free);
    return self;
}

static gboolean matches(const char *pattern, const char *text)
{
    return text && g_utf8_validate(text, -1, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_DOLLAR_ENDONLY, 0);
}

gboolean rf_spark_profile_is_remote(const RfSparkProfile *self)
{
    return !matches("^local(-cluster)?(\\[.*\\])?$", self->master);
}

gboolean rf_spark_pair_is_secret(const char *pair)
{
    return matches(
        "(?i)secret|passw|token|credential|(access|api|private)key|^[^=]*[._]key\\b|://[^/@]*:[^/@]*@", pair);
}

static gboolean check_folder(const char *folder, GError **error)
{
    if (!rf_path_check_uri(folder, error)) {
        g_prefix_error(error, "The folder cannot be used. ");
        return FALSE;
    }
    if (!rf_path_is_uri(folder) && !g_path_is_absolute(folder))
        return rf_fail(error, RF_ERROR_FLOW,
                       "The folder must be an address such as hdfs:///riffle, or an absolute path");
    return rf_path_is_plain(folder) ||
           rf_fail(error, RF_ERROR_FLOW, "The folder's path may have only letters, digits and the signs %s",
                   RF_PLAIN_PATH_SIGNS);
}

static gboolean check_pair(const char *pair, GError **error)
{
    /* The message must not repeat what may be a secret. */
    if (!matches("^spark\\.[^\\s=]+=[^\\n\\r]*$", pair))
        return rf_fail(
            error, RF_ERROR_FLOW,
            "Each pair of the configuration must be one line such as spark.executor.cores=4, whose "
            "key starts with “spark.”");
    return !g_str_has_prefix(pair, "spark.master=") ||
           rf_fail(error, RF_ERROR_FLOW,
                   "Give spark.master as the profile's master, not in its configuration");
}

gboolean rf_spark_profile_check(const RfSparkProfile *self, GError **error)
{
    if (!matches("^\\S(.*\\S)?$", self->name))
        return rf_fail(error, RF_ERROR_FLOW, "A Spark profile needs a name of one line");
    if (!matches("^[a-z][^\\s@]*$", self->master))
        return rf_fail(
            error, RF_ERROR_FLOW,
            "The master must be one that Spark knows, such as yarn, spark://HOST:7077 or local[4]");
    if (self->memory && !matches("(?i)^[1-9][0-9]*[mgt]b?$", self->memory))
        return rf_fail(error, RF_ERROR_FLOW, "The memory must be a whole size such as 512m or 8g");
    for (guint i = 0; i < self->conf->len; i++)
        if (!check_pair(self->conf->pdata[i], error))
            return FALSE;
    return !self->folder || check_folder(self->folder, error);
}

JsonNode *rf_spark_profile_to_json(const RfSparkProfile *self, gboolean hide_secrets)
{
    JsonObject *conf = json_object_new();
    for (guint i = 0; i < self->conf->len; i++) {
        g_auto(GStrv) parts = g_strsplit(self->conf->pdata[i], "=", 2);
        rf_json_set_text(conf, parts[0],
                         hide_secrets && rf_spark_pair_is_secret(self->conf->pdata[i]) ? "(hidden)"
                                                                                       : parts[1]);
    }
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "master", self->master);
    if (self->executors)
        rf_json_set_integer(object, "executors", self->executors);
    rf_json_set_text(object, "memory", self->memory);
    rf_json_set_text(object, "folder", self->folder);
    json_object_set_member(object, "conf", rf_json_seal_object(conf));
    return rf_json_seal_object(object);
}

static gboolean check_members(JsonNode *node, GError **error)
{
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return rf_fail(error, RF_ERROR_FLOW, "It is not a JSON object");
    RF_JSON_FOR_MEMBERS (member, node) {
        const RfSetting *setting = rf_setting_find(members, member.name);
        if (!setting)
            return rf_fail(error, RF_ERROR_FLOW, "A profile has no “%s”", member.name);
        if (!rf_setting_check(setting, member.value, error))
            return FALSE;
    }
    return TRUE;
}

static RfSparkProfile *read_profile(const char *name, JsonNode *node, GError **error)
{
    if (!check_members(node, error))
        return NULL;
    g_autoptr(RfSparkProfile) self = rf_spark_profile_new(name);
    g_free(self->master);
    self->master = g_strdup(rf_json_get_text(node, "master"));
    self->executors = (guint)MIN(rf_json_get_integer(node, "executors"), G_MAXINT);
    self->memory = g_strdup(rf_json_get_text(node, "memory"));
    self->folder = g_strdup(rf_json_get_text(node, "folder"));
    RF_JSON_FOR_MEMBERS (pair, rf_json_member(node, "conf")) {
        g_autofree char *value = rf_json_written(pair.value);
        g_ptr_array_add(self->conf, g_strconcat(pair.name, "=", value, NULL));
    }
    return rf_spark_profile_check(self, error) ? g_steal_pointer(&self) : NULL;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp((*(RfSparkProfile *const *)a)->name, (*(RfSparkProfile *const *)b)->name);
}

GPtrArray *rf_spark_profiles_load(const RfWorkspace *workspace, GError **error)
{
    g_autofree char *path = rf_workspace_path(workspace, FILE_NAME, NULL);
    g_autoptr(JsonNode) all = NULL;
    if (!rf_workspace_read_settings(path, &all, error))
        return NULL;
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func(rf_unref);
    RF_JSON_FOR_MEMBERS (member, all) {
        RfSparkProfile *profile = read_profile(member.name, member.value, error);
        if (!profile) {
            g_prefix_error(error, "%s, profile “%s”: ", path, member.name);
            return NULL;
        }
        g_ptr_array_add(profiles, profile);
    }
    g_ptr_array_sort(profiles, compare_names);
    return g_steal_pointer(&profiles);
}

RfSparkProfile *rf_spark_profiles_find(const RfWorkspace *workspace, const char *name, GError **error)
{
    if (!name || !*name)
        return rf_spark_profile_new(NULL);
    g_autoptr(GPtrArray) profiles = workspace ? rf_spark_profiles_load(workspace, error) : g_ptr_array_new();
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; profiles && i < profiles->len; i++) {
        RfSparkProfile *profile = profiles->pdata[i];
        if (g_str_equal(profile->name, name))
            return rf_ref(profile);
        g_ptr_array_add(known, profile->name);
    }
    if (profiles)
        rf_fail_unknown(error, "Spark profile", name, known);
    return NULL;
}

gboolean rf_spark_profiles_replace(const RfWorkspace *workspace, const char *old,
                                   const RfSparkProfile *profile, GError **error)
{
    g_autofree char *path = rf_workspace_path(workspace, FILE_NAME, NULL);
    g_autoptr(JsonNode) all = NULL;
    g_auto(RfLock) lock = -1;
    if ((profile && !rf_spark_profile_check(profile, error)) || !rf_workspace_lock(path, &lock, error) ||
        !rf_workspace_read_settings(path, &all, error))
        return FALSE;
    if (profile && g_strcmp0(old, profile->name) != 0 && rf_json_member(all, profile->name))
        return rf_fail(error, RF_ERROR_FLOW, "There is a Spark profile “%s” already", profile->name);
    g_autoptr(JsonNode) others = rf_json_with_member(all, old ? old : "", NULL);
    g_autoptr(JsonNode) added = profile ? rf_spark_profile_to_json(profile, FALSE) : NULL;
    g_autoptr(JsonNode) changed = rf_json_with_member(others, profile ? profile->name : "", added);
    return rf_workspace_write_json(path, changed, error);
}
