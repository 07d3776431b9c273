/* The files that a step names. */
#include "flow/binding.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>

#define GLOB_CHARACTERS "*?["

char *rf_environment_file(RfEnvironment *environment, RfStep *step, RfSettingKind kind)
{
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++) {
        const char *path = setting->kind == kind ? rf_step_get_text(step, setting->name) : NULL;
        if (path && *path)
            return rf_environment_path(environment, step, setting->name, NULL);
    }
    return NULL;
}

/* NULL if `path` is no glob. Leading folders that exist as typed are not part of it, whatever their names. */
static char *make_pattern(const char *path)
{
    if (!path || !strpbrk(path, GLOB_CHARACTERS) || g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    gsize literal = 0;
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        g_autofree char *folder = g_strndup(path, (gsize)(slash - path));
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            break;
        literal = (gsize)(slash - path);
    }
    if (!strpbrk(path + literal, GLOB_CHARACTERS))
        return NULL;
    GString *pattern = g_string_new(NULL);
    for (gsize i = 0; path[i]; i++) {
        if (path[i] == '\\' || (i < literal && strchr(GLOB_CHARACTERS, path[i])))
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, path[i]);
    }
    return g_string_free(pattern, FALSE);
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* As Spark reads a folder: all the way down, but for names that start with a dot or, unless they are keys, _.
 */
static void add_tree(GPtrArray *files, const char *path, guint depth)
{
    g_autoptr(GDir) entries = depth < RF_MAX_NESTING ? g_dir_open(path, 0, NULL) : NULL;
    if (!entries)
        g_ptr_array_add(files, g_strdup(path));
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (*name != '.' && (*name != '_' || strchr(name, '=')))
            add_tree(files, inner, depth + 1);
    }
}

static void add_match(GPtrArray *files, RfStep *step, const char *path)
{
    if (rf_step_type(step)->flags & RF_STEP_NEEDS_SPARK)
        add_tree(files, path, 0);
    else
        g_ptr_array_add(files, g_strdup(path));
}

GPtrArray *rf_environment_source_files(RfEnvironment *environment, RfStep *step)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = rf_environment_file(environment, step, RF_SETTING_SOURCE_PATH);
    g_autofree char *pattern = make_pattern(path);
    glob_t found = {0};
    /* A file that cannot be looked at is not missing: reading it says why. */
    if (pattern)
        glob(pattern, GLOB_NOSORT | GLOB_MARK, NULL, &found);
    else if (path && (g_str_equal(path, "-") || g_file_test(path, G_FILE_TEST_EXISTS) || errno != ENOENT))
        add_match(files, step, path);
    for (gsize i = 0; i < found.gl_pathc; i++)
        if (!g_str_has_suffix(found.gl_pathv[i], "/") || (rf_step_type(step)->flags & RF_STEP_NEEDS_SPARK))
            add_match(files, step, found.gl_pathv[i]);
    globfree(&found);
    g_ptr_array_sort(files, compare_paths);
    return files;
}

gboolean rf_environment_glob_matches(RfEnvironment *environment, RfStep *step, const char *path)
{
    g_autofree char *own = rf_environment_file(environment, step, RF_SETTING_SOURCE_PATH);
    g_autofree char *pattern = make_pattern(own);
    return pattern && fnmatch(pattern, path, FNM_PATHNAME | FNM_PERIOD) == 0;
}
