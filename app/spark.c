#include "backends/spark-profiles.h"
#include "command.h"

static char *master;
static char *executors;
static char *memory;
static char *folder;
static char **pairs;
static char **unset;
static gboolean deletes;
static gboolean json;
static char *workspace_folder;

static void append_lines(GString *lines, const char *name, JsonNode *profile)
{
    g_string_append_printf(lines, "%s\n", name);
    JsonNode *lists[] = {profile, rf_json_member(profile, "conf")};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        RF_JSON_FOR_MEMBERS (member, lists[i]) {
            g_autofree char *value = rf_json_written(member.value);
            if (value)
                g_string_append_printf(lines, "  %s%s%s\n", member.name, i ? "=" : " ", value);
        }
    }
}

static RfExit show(const GPtrArray *profiles)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    JsonObject *object = json_object_new();
    for (guint i = 0; i < profiles->len; i++) {
        const RfSparkProfile *profile = profiles->pdata[i];
        JsonNode *node = rf_spark_profile_to_json(profile, TRUE);
        append_lines(lines, profile->name, node);
        json_object_set_member(object, profile->name, node);
    }
    g_autoptr(JsonNode) all = rf_json_seal_object(object);
    g_autofree char *text = json ? rf_json_to_text(all) : NULL;
    return rf_print_result(json ? text : lines->str);
}

/* An empty value takes the setting away. */
static void set_text(char **setting, const char *value)
{
    if (!value)
        return;
    g_free(*setting);
    *setting = *value ? g_strdup(value) : NULL;
}

static void drop_pair(GPtrArray *conf, const char *key)
{
    gsize length = strcspn(key, "=");
    for (guint i = conf->len; i-- > 0;)
        if (strncmp(conf->pdata[i], key, length) == 0 && ((char *)conf->pdata[i])[length] == '=')
            g_ptr_array_remove_index(conf, i);
}

static RfExit change(const RfWorkspace *workspace, const char *name)
{
    g_autoptr(RfSparkProfile) profile = rf_spark_profiles_find(workspace, name, NULL);
    g_autoptr(GError) error = NULL;
    gboolean is_new = !profile;
    if (is_new)
        profile = rf_spark_profile_new(name);
    guint64 count = profile->executors;
    if (executors && !g_ascii_string_to_unsigned(executors, 10, 0, G_MAXINT, &count, NULL))
        return rf_exit_usage(&rf_command_spark, "--executors takes a whole number, not “%s”", executors);
    profile->executors = (guint)count;
    set_text(&profile->master, master);
    set_text(&profile->memory, memory);
    set_text(&profile->folder, folder);
    for (char **key = unset; key && *key; key++)
        drop_pair(profile->conf, *key);
    for (char **pair = pairs; pair && *pair; pair++) {
        drop_pair(profile->conf, *pair);
        g_ptr_array_add(profile->conf, g_strdup(*pair));
    }
    if (!rf_spark_profile_check(profile, &error))
        return rf_exit_usage(&rf_command_spark, "%s", error->message);
    return rf_spark_profiles_replace(workspace, name, profile, &error) ? RF_EXIT_OK : rf_exit_error(error);
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    const char *name = operands && operands[0] && *operands[0] ? operands[0] : NULL;
    gboolean changes = master || executors || memory || folder || pairs || unset;
    if (((changes || deletes) && !name) || (changes && deletes))
        return rf_exit_usage(&rf_command_spark, "Give a PROFILE, with either its settings or --delete");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) profiles = rf_spark_profiles_load(workspace, &error);
    if (!profiles)
        return rf_exit_error(error);
    if (changes)
        return change(workspace, name);
    RfSparkProfile *profile = name ? rf_spark_profiles_find(workspace, name, &error) : NULL;
    if (profile) {
        g_ptr_array_set_size(profiles, 0);
        g_ptr_array_add(profiles, profile);
    }
    if (error || (deletes && !rf_spark_profiles_replace(workspace, name, NULL, &error)))
        return rf_exit_error(error);
    return deletes ? RF_EXIT_OK : show(profiles);
}

static const GOptionEntry entries[] = {
    {"master", 0, 0, G_OPTION_ARG_FILENAME, &master,
     "The cluster, such as yarn or spark://HOST:7077 (default: local[*])", "URL"},
    {"executors", 0, 0, G_OPTION_ARG_FILENAME, &executors, "Ask for so many executors; 0 leaves it to Spark",
     "N"},
    {"memory", 0, 0, G_OPTION_ARG_FILENAME, &memory, "The memory of each executor, such as 8g", "SIZE"},
    {"folder", 0, 0, G_OPTION_ARG_FILENAME, &folder,
     "Where the cluster keeps persisted results and passing rows", "ADDRESS"},
    {"conf", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &pairs, "Set one of Spark's properties (repeatable)",
     "KEY=VALUE"},
    {"unset", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &unset, "Take a property away (repeatable)", "KEY"},
    {"delete", 0, 0, G_OPTION_ARG_NONE, &deletes, "Delete the profile"},
    RF_OPTION_WORKSPACE(&workspace_folder),
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the profiles as JSON"},
    {NULL},
};

const RfCommand rf_command_spark = {
    .name = "spark",
    .operands = "[PROFILE]",
    .help = "Show or change a workspace's Spark profiles. With settings, it makes the\n"
            "profile if need be. Secrets are never shown.",
    .options = entries,
    .execute = execute,
};
