/* An output with `partition_by` replaces files anywhere in its folder. */
#include "base/file.h"
#include "flow/setting.h"
#include "plan/clash.h"

static gboolean is_inside(const char *path, const char *folder)
{
    g_autofree char *resolved = path && !g_str_equal(path, "-") ? rf_file_resolve(path) : NULL;
    return resolved && g_str_has_prefix(resolved, folder) && resolved[strlen(folder)] == '/';
}

/* The path of a part that the step could write, or NULL if it writes a single file. */
static char *example_part(const RfLinkedStep *linked)
{
    if (!linked->output_file || linked->presence == RF_DISABLED ||
        !rf_step_type_find_setting(rf_step_type(linked->step), "partition_by"))
        return NULL;
    g_autoptr(GArray) keys = rf_step_get_entries(linked->step, "partition_by");
    if (!keys->len)
        return NULL;
    g_autofree char *folder = g_canonicalize_filename(linked->output_file, NULL);
    GString *path = g_string_new(folder);
    for (guint i = 0; i < keys->len; i++) {
        g_string_append_c(path, '/');
        g_string_append_uri_escaped(path, g_array_index(keys, RfEntry, i).name, NULL, FALSE);
        g_string_append(path, "=1");
    }
    return g_string_free(g_string_append(path, "/part.csv"), FALSE);
}

/* What `other` does in the folder, or NULL. */
static const char *find_use(const RfLinkedStep *other, const char *folder, const char *part)
{
    if (!other->step)
        return NULL;
    if (other->presence != RF_DISABLED && is_inside(other->output_file, folder))
        return "writes";
    g_autofree char *source = rf_environment_file(other->environment, other->step, RF_SETTING_SOURCE_PATH);
    gboolean reads = is_inside(source, folder);
    for (guint i = 0; !reads && other->files && i < other->files->len; i++)
        reads = is_inside(other->files->pdata[i], folder);
    return reads || (source && rf_environment_glob_matches(other->environment, other->step, part)) ? "reads"
                                                                                                   : NULL;
}

char *rf_find_folder_clash(const RfLinks *links, guint index)
{
    g_autofree char *part = example_part(&links->steps[index]);
    if (!part)
        return NULL;
    g_autofree char *folder = rf_file_resolve(links->steps[index].output_file);
    g_autofree char *name = g_filename_display_name(folder);
    for (guint i = 0; i < links->n_steps; i++) {
        const char *use = i == index ? NULL : find_use(&links->steps[i], folder, part);
        if (use)
            return g_strdup_printf(
                "It would write parts into %s, where the step %s %s. Choose another folder", name,
                links->steps[i].described, use);
    }
    for (guint i = 0; i < links->environments->len; i++)
        if (is_inside(rf_flow_path(((RfEnvironment *)links->environments->pdata[i])->flow), folder))
            return g_strdup_printf(
                "It would write parts into %s, which holds the flow. Choose another folder", name);
    return NULL;
}
