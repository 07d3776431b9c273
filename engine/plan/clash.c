#include "plan/clash.h"

#include "base/file.h"

char *rf_step_file(RfStep *step, RfEnvironment *environment, RfSettingKind kind)
{
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++) {
        const char *path = setting->kind == kind ? rf_step_get_text(step, setting->name) : NULL;
        if (path && *path)
            return rf_environment_path(environment, step, setting->name, NULL);
    }
    return NULL;
}

static void claim_files(RfEnvironment *environment, RfSettingKind kind, GHashTable *users,
                        GHashTable *clashes)
{
    gboolean writing = kind == RF_SETTING_OUTPUT_PATH;
    for (guint i = 0; i < rf_flow_n_steps(environment->flow); i++) {
        RfStep *step = rf_flow_step(environment->flow, i);
        g_autofree char *path = rf_step_file(step, environment, kind);
        if (!path || g_str_equal(path, "/dev/null"))
            continue;
        gboolean standard = g_str_equal(path, "-");
        char *identity =
            standard ? g_strdup(writing ? "standard output" : "standard input") : rf_file_identity(path);
        const char *user = g_hash_table_lookup(users, identity);
        if (user && (writing || standard)) {
            g_autofree char *name = g_filename_display_name(standard ? identity : path);
            g_hash_table_insert(clashes, g_strdup(rf_step_id(step)),
                                g_strdup_printf("It would %s %s, which %s. Choose another file",
                                                writing ? "write" : "read", name, user));
        }
        g_autofree char *described = rf_step_describe(step);
        g_hash_table_insert(users, identity,
                            g_strdup_printf("the step %s %s", described, writing ? "writes" : "reads"));
    }
}

GHashTable *rf_find_clashes(RfEnvironment *environment)
{
    GHashTable *clashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (rf_flow_path(environment->flow))
        g_hash_table_insert(users, rf_file_identity(rf_flow_path(environment->flow)),
                            g_strdup("is the flow itself"));
    claim_files(environment, RF_SETTING_SOURCE_PATH, users, clashes);
    claim_files(environment, RF_SETTING_OUTPUT_PATH, users, clashes);
    return clashes;
}
