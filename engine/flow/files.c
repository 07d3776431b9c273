/* The files that a step names. */
#include "flow/binding.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <locale.h>
#include <unistd.h>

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

/* In it, ? and […] stand for one character of UTF-8 and go by code point, whatever the user's locale is. */
static locale_t enter_glob_locale(void)
{
    static locale_t locale;
    if (g_once_init_enter(&locale)) {
        locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
        g_once_init_leave(&locale, unicode ? unicode : LC_GLOBAL_LOCALE);
    }
    return uselocale(locale);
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

/* glob() passes over a folder that it may not look into, as if nothing in it matched. Such a folder counts as
 * a file instead, and reading it says what is wrong. */
static void add_closed_folders(GPtrArray *files, const char *pattern)
{
    for (const char *slash = pattern; (slash = strchr(slash + 1, '/'));) {
        g_autofree char *folders = g_strndup(pattern, (gsize)(slash + 1 - pattern));
        gboolean listed = strcspn(slash + 1, GLOB_CHARACTERS) < strcspn(slash + 1, "/\\");
        glob_t found = {0};
        glob(folders, GLOB_NOSORT, NULL, &found);
        for (gsize i = 0; i < found.gl_pathc; i++)
            if (g_str_has_suffix(found.gl_pathv[i], "/") &&
                access(found.gl_pathv[i], listed ? R_OK | X_OK : X_OK) != 0 && errno == EACCES)
                g_ptr_array_add(files, g_strndup(found.gl_pathv[i], strlen(found.gl_pathv[i]) - 1));
        globfree(&found);
    }
}

static void add_matches(GPtrArray *files, RfStep *step, const char *pattern)
{
    glob_t found = {0};
    locale_t outer = enter_glob_locale();
    glob(pattern, GLOB_NOSORT | GLOB_MARK, NULL, &found);
    add_closed_folders(files, pattern);
    uselocale(outer);
    for (gsize i = 0; i < found.gl_pathc; i++)
        if (!g_str_has_suffix(found.gl_pathv[i], "/") || (rf_step_type(step)->flags & RF_STEP_NEEDS_SPARK))
            add_match(files, step, found.gl_pathv[i]);
    globfree(&found);
}

GPtrArray *rf_environment_source_files(RfEnvironment *environment, RfStep *step)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = rf_environment_file(environment, step, RF_SETTING_SOURCE_PATH);
    g_autofree char *pattern = make_pattern(path);
    /* A file that cannot be looked at is not missing: reading it says why. */
    if (pattern)
        add_matches(files, step, pattern);
    else if (path && (g_str_equal(path, "-") || g_file_test(path, G_FILE_TEST_EXISTS) || errno != ENOENT))
        add_match(files, step, path);
    g_ptr_array_sort(files, compare_paths);
    return files;
}

gboolean rf_environment_glob_matches(RfEnvironment *environment, RfStep *step, const char *path)
{
    g_autofree char *own = rf_environment_file(environment, step, RF_SETTING_SOURCE_PATH);
    g_autofree char *pattern = make_pattern(own);
    if (!pattern)
        return FALSE;
    locale_t outer = enter_glob_locale();
    gboolean matches = fnmatch(pattern, path, FNM_PATHNAME | FNM_PERIOD) == 0;
    uselocale(outer);
    return matches;
}
