#include "jobs/trust.h"

#include "flow/fingerprint.h"
#include "flow/paths.h"
#include "plan/links.h"

#include <errno.h>
#include <glib/gstdio.h>

enum {
    PROGRAM_ARGUMENTS = 2, /* an interpreter and its script */
    LARGEST_SCRIPT = 1 << 20,
    MOST_KEPT = 200,
};

static void free_request(gpointer data)
{
    RfTrustRequest *request = data;
    g_free(request->step);
    g_strfreev(request->parts);
    g_free(request->hash);
    g_free(request);
}

static void add(GChecksum *hash, const char *bytes, gsize length)
{
    guint64 prefix = length;
    g_checksum_update(hash, (const guchar *)&prefix, sizeof prefix);
    g_checksum_update(hash, (const guchar *)bytes, (gssize)length);
}

/* A script that came with the flow can change with it. */
static void add_script(GChecksum *hash, const char *folder, const char *argument)
{
    g_autofree char *path = rf_path_resolve(folder, argument);
    g_autofree char *contents = NULL;
    gsize length = 0;
    GStatBuf status;
    if (g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_SCRIPT &&
        g_file_get_contents(path, &contents, &length, NULL))
        add(hash, contents, length);
}

static void add_command(GChecksum *hash, GStrvBuilder *parts, const RfLinkedStep *linked, const char *setting)
{
    g_autoptr(GArray) arguments = rf_step_get_entries(linked->step, setting);
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0, n_programs = 0; i < arguments->len; i++) {
        const char *argument = g_array_index(arguments, RfEntry, i).name;
        gboolean plain = *argument && !strpbrk(argument, " \t\n'\"\\");
        g_autofree char *shown = plain ? g_strdup(argument) : g_shell_quote(argument);
        g_string_append_printf(line, "%s%s", i ? " " : "", shown);
        if (*argument != '-' && n_programs++ < PROGRAM_ARGUMENTS)
            add_script(hash, rf_flow_folder(linked->environment->flow), argument);
    }
    g_strv_builder_add_many(parts, "Runs this command", line->str, NULL);
}

static RfTrustRequest *new_request(const RfLinkedStep *linked)
{
    const RfStepType *type = rf_step_type(linked->step);
    const char *folder = rf_flow_folder(linked->environment->flow);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    add(hash, type->name, strlen(type->name));
    add(hash, folder, strlen(folder));
    for (const RfSetting *setting = type->settings; setting->name; setting++) {
        if (rf_json_is_empty(rf_step_get(linked->step, setting->name)) ||
            (setting->flags & RF_SETTING_COSMETIC))
            continue;
        g_autofree char *value = rf_setting_resolve(linked->step, setting, linked->environment);
        add(hash, setting->name, strlen(setting->name));
        add(hash, value, strlen(value));
        if (setting->flags & RF_SETTING_COMMAND)
            add_command(hash, parts, linked, setting->name);
        else if (setting->flags & RF_SETTING_DATABASE)
            g_strv_builder_add_many(parts, linked->flags & RF_STEP_OUTPUT ? "Writes to" : "Reads from", value,
                                    NULL);
        else if (setting->flags & (RF_SETTING_TABLE | RF_SETTING_SQL | RF_SETTING_PYTHON))
            g_strv_builder_add_many(parts, setting->label, rf_step_get_text(linked->step, setting->name),
                                    NULL);
    }
    RfTrustRequest request = {g_strdup(linked->id), g_strv_builder_end(parts),
                              g_strdup(g_checksum_get_string(hash))};
    return g_memdup2(&request, sizeof request);
}

GPtrArray *rf_trust_requests(RfFlow *flow, RfFlow *edited)
{
    GPtrArray *requests = g_ptr_array_new_with_free_func(free_request);
    /* A flow that has no environment binds no step either. */
    g_autoptr(RfEnvironment) environment = rf_environment_new(flow, NULL, NULL, NULL);
    g_autoptr(RfLinks) links = environment ? rf_links_new(environment, edited) : NULL;
    for (guint i = 0; links && i < links->n_steps; i++)
        if (links->steps[i].flags & RF_STEP_NEEDS_TRUST)
            g_ptr_array_add(requests, new_request(&links->steps[i]));
    return requests;
}

/* The file is {"allowed": [hashes, the newest first]}. */
static char *trust_path(const RfWorkspace *workspace, RfFlow *flow)
{
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, rf_flow_path(flow), -1);
    g_autofree char *name = g_strconcat(key, ".json", NULL);
    return rf_workspace_path(workspace, "trust", name);
}

static GPtrArray *read_hashes(const RfWorkspace *workspace, RfFlow *flow)
{
    GPtrArray *hashes = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = rf_flow_path(flow) ? trust_path(workspace, flow) : NULL;
    g_autoptr(JsonNode) file = path ? rf_workspace_read_json(path) : NULL;
    JsonNode *list = rf_json_member(file, "allowed");
    for (guint i = 0; i < rf_json_length(list); i++)
        if (rf_json_is_text(rf_json_element(list, i)))
            g_ptr_array_add(hashes, json_node_dup_string(rf_json_element(list, i)));
    return hashes;
}

GPtrArray *rf_trust_missing(const RfWorkspace *workspace, RfFlow *flow, RfFlow *edited)
{
    GPtrArray *requests = rf_trust_requests(flow, edited);
    g_autoptr(GPtrArray) hashes = read_hashes(workspace, flow);
    for (guint i = requests->len; i-- > 0;)
        if (g_ptr_array_find_with_equal_func(hashes, ((RfTrustRequest *)requests->pdata[i])->hash,
                                             g_str_equal, NULL))
            g_ptr_array_remove_index(requests, i);
    return requests;
}

gboolean rf_trust_grant(const RfWorkspace *workspace, RfFlow *flow, const GPtrArray *requests, GError **error)
{
    if (!rf_flow_path(flow) || !requests->len)
        return TRUE;
    g_autoptr(GPtrArray) earlier = read_hashes(workspace, flow);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    JsonArray *list = json_array_new();
    guint most = MOST_KEPT + (guint)rf_flow_n_steps(flow);
    for (guint i = 0; i < requests->len + MIN(earlier->len, most); i++) {
        char *hash = i < requests->len ? ((RfTrustRequest *)requests->pdata[i])->hash
                                       : earlier->pdata[i - requests->len];
        if (g_hash_table_add(seen, hash))
            json_array_add_string_element(list, hash);
    }
    g_autoptr(JsonNode) allowed = rf_json_seal_array(list);
    g_autoptr(JsonNode) node = rf_json_with_member(NULL, "allowed", allowed);
    g_autofree char *path = trust_path(workspace, flow);
    return rf_workspace_write_json(path, node, error);
}
