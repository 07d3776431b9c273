#include "store/workspace.h"

#include "base/replacement.h"
#include "base/size.h"
#include "flow/fingerprint.h"
#include "flow/setting.h"

struct RfWorkspace {
    RfShared shared;
    char *folder;
};

static void clear_workspace(gpointer data)
{
    g_free(((RfWorkspace *)data)->folder);
}

RfWorkspace *rf_workspace_new(const char *folder)
{
    RfWorkspace *self = rf_shared_new(sizeof *self, clear_workspace);
    if (!folder)
        folder = g_getenv("RIFFLE_WORKSPACE");
    self->folder = folder && *folder ? g_canonicalize_filename(folder, NULL)
                                     : g_build_filename(g_get_user_data_dir(), "riffle", NULL);
    return self;
}

const char *rf_workspace_folder(const RfWorkspace *workspace)
{
    return workspace->folder;
}

char *rf_workspace_path(const RfWorkspace *workspace, const char *kind, const char *name)
{
    return g_build_filename(workspace->folder, kind, name, NULL);
}

gboolean rf_workspace_prepare(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0700) == 0 || rf_fail_errno(error, "make the folder", folder);
}

gboolean rf_workspace_lock(const char *path, RfLock *lock, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!rf_workspace_prepare(path, error))
        return FALSE;
    *lock = rf_lock_folder(folder);
    return TRUE;
}

char *rf_workspace_key(const char *flow_path, const char *part)
{
    g_autofree char *resolved = flow_path ? rf_file_resolve(flow_path) : g_strdup("");
    g_autofree char *both = g_strconcat(resolved, "\n", part, NULL);
    return rf_hash_text(both);
}

char *rf_workspace_note_path(const RfWorkspace *workspace, const char *kind, const char *flow_path,
                             const char *part)
{
    g_autofree char *key = rf_workspace_key(flow_path, part);
    g_autofree char *name = g_strconcat(key, ".json", NULL);
    return rf_workspace_path(workspace, kind, name);
}

static JsonNode *read_json(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    return g_file_get_contents(path, &text, &length, error) ? rf_json_parse(text, length, error) : NULL;
}

JsonNode *rf_workspace_read_json(const char *path)
{
    return read_json(path, NULL);
}

static RfReplacement *start_file(const char *path, GError **error)
{
    return rf_workspace_prepare(path, error) ? rf_replacement_new_private(path, error) : NULL;
}

static gboolean write_text(const char *path, const char *text, gboolean synced, GError **error)
{
    g_autoptr(RfReplacement) file = start_file(path, error);
    if (file && !synced)
        rf_replacement_skip_syncing(file);
    return file && rf_replacement_write(file, text, strlen(text), error) &&
           rf_replacement_commit(file, error);
}

gboolean rf_workspace_write_json(const char *path, JsonNode *node, GError **error)
{
    g_autofree char *text = rf_json_to_text(node);
    return write_text(path, text, TRUE, error);
}

gboolean rf_workspace_write_record(const char *path, const char *text, GError **error)
{
    return write_text(path, text, FALSE, error);
}

gboolean rf_workspace_copy(const char *from, const char *path, GError **error)
{
    g_autoptr(RfReplacement) file = start_file(path, error);
    return file && rf_replacement_copy(file, from, NULL, error) && rf_replacement_commit(file, error);
}

const RfSetting *rf_workspace_settings(void)
{
    static const RfChoice severities[] = {
        {"none", "Do Not Report"}, {"info", "Info"},         {"minor", "Minor"},
        {"major", "Major"},        {"critical", "Critical"}, {NULL},
    };
    static const RfSetting settings[] = {
        {"max_size", RF_SETTING_TEXT, "Room for Persisted Results",
         "Past this size, the results that were used least recently are deleted.", .fallback = "\"20G\""},
        {"report_severity", RF_SETTING_CHOICE, "Minimum Severity to Report",
         "A run writes a report if it has a finding this severe or worse.", .fallback = "\"none\"",
         .choices = severities},
        {"keep_reports", RF_SETTING_INTEGER, "Reports to Keep", "How many reports of each flow are kept.",
         .fallback = "20"},
        {"check_full_data", RF_SETTING_BOOLEAN, "Check the Full Data",
         "When editing pauses, the editor runs the flow on all its data, writing nothing.",
         .fallback = "true"},
        {NULL},
    };
    return settings;
}

static gboolean check_setting(const RfSetting *setting, JsonNode *value, GError **error)
{
    guint64 bytes = 0;
    return rf_setting_check(setting, value, error) &&
           (!g_str_equal(setting->name, "max_size") ||
            rf_size_parse(json_node_get_string(value), &bytes, error) ||
            rf_setting_prefix_error(setting, error));
}

gboolean rf_workspace_read_settings(const char *path, JsonNode **settings, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    *settings = read_json(path, error);
    if (*settings &&
        (JSON_NODE_HOLDS_OBJECT(*settings) || rf_fail(error, RF_ERROR_FLOW, "It is not a JSON object")))
        return TRUE;
    g_prefix_error(error, "%s: ", path);
    return FALSE;
}

JsonNode *rf_workspace_dup_setting(const RfWorkspace *workspace, const char *name, GError **error)
{
    const RfSetting *setting = rf_setting_find(rf_workspace_settings(), name);
    g_autofree char *path = rf_workspace_path(workspace, "settings.json", NULL);
    g_autoptr(JsonNode) settings = NULL;
    if (!rf_workspace_read_settings(path, &settings, error))
        return NULL;
    JsonNode *value = rf_json_member(settings, name);
    if (value && !check_setting(setting, value, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return json_node_ref(value ? value : rf_setting_default(setting));
}

gboolean rf_workspace_set_setting(const RfWorkspace *workspace, const char *name, JsonNode *value,
                                  GError **error)
{
    g_autoptr(JsonNode) given = value;
    const RfSetting *setting = rf_setting_find(rf_workspace_settings(), name);
    if (!setting) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        rf_settings_add_names(rf_workspace_settings(), known);
        return rf_fail_unknown(error, "workspace setting", name, known);
    }
    g_autofree char *path = rf_workspace_path(workspace, "settings.json", NULL);
    g_autoptr(JsonNode) settings = NULL;
    g_auto(RfLock) lock = -1;
    if ((given && !check_setting(setting, given, error)) || !rf_workspace_lock(path, &lock, error) ||
        !rf_workspace_read_settings(path, &settings, error))
        return FALSE;
    g_autoptr(JsonNode) sealed = given ? rf_json_seal_copy(given, NULL) : NULL;
    g_autoptr(JsonNode) changed = rf_json_with_member(settings, name, sealed);
    return rf_workspace_write_json(path, changed, error);
}
