#include "store/known-workspaces.h"

#include "base/file.h"

/* {"workspaces": {name: folder}, "last": folder} */
static char *list_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "riffle", "workspaces.json", NULL);
}

static JsonNode *read_list(void)
{
    g_autofree char *path = list_path();
    return rf_workspace_read_json(path);
}

static gboolean lock_list(RfLock *lock, GError **error)
{
    g_autofree char *path = list_path();
    return rf_workspace_lock(path, lock, error);
}

static JsonNode *workspaces_of(JsonNode *list)
{
    JsonNode *workspaces = rf_json_member(list, "workspaces");
    return workspaces && JSON_NODE_HOLDS_OBJECT(workspaces) ? workspaces : NULL;
}

static gboolean write_member(JsonNode *list, const char *name, JsonNode *value, GError **error)
{
    g_autofree char *path = list_path();
    g_autoptr(JsonNode) changed = rf_json_with_member(list, name, value);
    return rf_workspace_write_json(path, changed, error);
}

static void free_known(gpointer data)
{
    RfKnownWorkspace *known = data;
    g_free(known->name);
    g_free(known->folder);
    g_free(known);
}

static void add_known(GPtrArray *all, const char *name, const char *folder)
{
    RfKnownWorkspace *known = g_new(RfKnownWorkspace, 1);
    *known = (RfKnownWorkspace){g_strdup(name), g_strdup(folder)};
    g_ptr_array_add(all, known);
}

GPtrArray *rf_known_workspaces_list(void)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(free_known);
    g_autoptr(RfWorkspace) usual = rf_workspace_new("");
    add_known(all, "Default", rf_workspace_folder(usual));
    g_autoptr(JsonNode) list = read_list();
    RF_JSON_FOR_MEMBERS (member, workspaces_of(list))
        if (rf_json_is_text(member.value))
            add_known(all, member.name, json_node_get_string(member.value));
    return all;
}

static gboolean check_new(const char *name, const char *folder, GError **error)
{
    if (!*name)
        return rf_fail(error, RF_ERROR_FLOW, "A workspace needs a name");
    if (!g_utf8_validate(folder, -1, NULL))
        return rf_fail(error, RF_ERROR_FILE, "The folder's name is not UTF-8");
    g_autofree char *identity = rf_file_identity(folder);
    g_autoptr(GPtrArray) all = rf_known_workspaces_list();
    for (guint i = 0; i < all->len; i++) {
        const RfKnownWorkspace *known = all->pdata[i];
        g_autofree char *other = rf_file_identity(known->folder);
        if (g_str_equal(known->name, name))
            return rf_fail(error, RF_ERROR_FLOW, "There is already a workspace called “%s”", name);
        if (g_str_equal(identity, other))
            return rf_fail(error, RF_ERROR_FLOW, "That folder is already the workspace “%s”", known->name);
    }
    return TRUE;
}

/* Beside the default workspace and not in it, since workspaces share nothing. */
static char *new_folder(void)
{
    g_autofree char *id = g_uuid_string_random();
    return g_build_filename(g_get_user_data_dir(), "riffle-workspaces", id, NULL);
}

RfWorkspace *rf_known_workspaces_add(const char *name, const char *folder, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    g_autofree char *made = folder ? NULL : new_folder();
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(folder ? folder : made);
    g_autofree char *inside = rf_workspace_path(workspace, "settings.json", NULL);
    g_auto(RfLock) lock = -1;
    if (!lock_list(&lock, error) || !check_new(trimmed, rf_workspace_folder(workspace), error) ||
        !rf_workspace_prepare(inside, error))
        return NULL;
    g_autoptr(JsonNode) list = read_list();
    g_autoptr(JsonNode) path = rf_json_new_text(rf_workspace_folder(workspace));
    g_autoptr(JsonNode) workspaces = rf_json_with_member(workspaces_of(list), trimmed, path);
    return write_member(list, "workspaces", workspaces, error) ? g_steal_pointer(&workspace) : NULL;
}

gboolean rf_known_workspaces_use(const RfWorkspace *workspace, GError **error)
{
    g_auto(RfLock) lock = -1;
    if (!lock_list(&lock, error))
        return FALSE;
    g_autoptr(JsonNode) list = read_list();
    g_autofree char *folder = g_utf8_make_valid(rf_workspace_folder(workspace), -1);
    g_autoptr(JsonNode) last = rf_json_new_text(folder);
    return write_member(list, "last", last, error);
}

RfWorkspace *rf_known_workspaces_last(void)
{
    const char *asked = g_getenv("RIFFLE_WORKSPACE");
    g_autoptr(JsonNode) list = read_list();
    g_autoptr(GPtrArray) all = rf_known_workspaces_list();
    for (guint i = 0; (!asked || !*asked) && i < all->len; i++) {
        const RfKnownWorkspace *known = all->pdata[i];
        if (g_strcmp0(known->folder, rf_json_get_text(list, "last")) == 0)
            return rf_workspace_new(known->folder);
    }
    return rf_workspace_new(NULL);
}
