#include "flow/paths.h"

#include "flow/setting.h"

#include <stdlib.h>

char *rf_path_folder(const char *path)
{
    g_autofree char *existing = g_path_get_dirname(path);
    g_autoptr(GString) missing = g_string_new(NULL);
    for (;;) {
        g_autofree char *real = realpath(existing, NULL);
        g_autofree char *parent = g_path_get_dirname(existing);
        if (real || g_str_equal(parent, existing)) {
            g_autofree char *whole = g_build_filename(real ? real : existing, missing->str, NULL);
            return g_canonicalize_filename(whole, NULL);
        }
        g_autofree char *name = g_path_get_basename(existing);
        g_string_prepend_c(g_string_prepend(missing, name), '/');
        g_free(existing);
        existing = g_steal_pointer(&parent);
    }
}

gboolean rf_path_is_uri(const char *path)
{
    return path && g_uri_peek_scheme(path) &&
           (g_str_has_prefix(strchr(path, ':'), "://") || g_str_has_prefix(path, "file:/"));
}

const char *rf_path_past_server(const char *path)
{
    if (!rf_path_is_uri(path))
        return path;
    const char *rest = strchr(path, ':') + 1;
    return rest[1] == '/' ? rest + 2 + strcspn(rest + 2, "/") : rest;
}

gboolean rf_path_check_uri(const char *path, GError **error)
{
    /* The secret of s3a://KEY:SECRET@bucket may hold slashes, which no port does. */
    return !rf_path_is_uri(path) || !g_regex_match_simple("^[^:]*://[^/:@\\[]*:(?![0-9]*/).*@", path, 0, 0) ||
           rf_fail(error, RF_ERROR_FLOW,
                   "It holds a password. Give that to Spark in the configuration of a Spark profile instead");
}

gboolean rf_path_is_plain(const char *path)
{
    return !path[strspn(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS RF_PLAIN_PATH_SIGNS)];
}

char *rf_path_resolve(const char *folder, const char *path)
{
    if (rf_path_is_uri(path))
        return g_strdup(path);
    const char *rest = path;
    while (g_str_has_prefix(rest, "../") || g_str_has_prefix(rest, "./"))
        rest = strchr(rest, '/') + 1;
    /* Only the system knows where ".." leads after a name that may be a link; a final slash means a folder.
     */
    if (strstr(rest, "/../") || g_str_has_suffix(rest, "/"))
        return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    return g_canonicalize_filename(path, folder);
}

char *rf_path_relative(const char *folder, const char *path)
{
    if (rf_path_is_uri(path))
        return g_strdup(path);
    g_autofree char *base = g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", NULL);
    gsize shared = 0;
    for (gsize i = 0; base[i] && base[i] == path[i]; i++) {
        if (base[i] == '/')
            shared = i + 1;
    }
    if (shared <= 1 && base[shared])
        return g_strdup(path);

    GString *way = g_string_new(NULL);
    for (const char *at = base + shared; *at; at++) {
        if (*at == '/')
            g_string_append(way, "../");
    }
    g_string_append(way, path + shared);
    /* A bare "-" is the standard stream. */
    if (way->len == 0 || g_str_equal(way->str, "-"))
        g_string_prepend(way, "./");
    return g_string_free(way, FALSE);
}

char *rf_path_escape(const char *path)
{
    GString *escaped = g_string_new(path);
    g_string_replace(escaped, "${", "$${", 0);
    return g_string_free(escaped, FALSE);
}

char *rf_path_expand(const char *setting, GHashTable *parameters, GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (const char *at = setting; *at;) {
        const char *end = g_str_has_prefix(at, "${") ? strchr(at, '}') : NULL;
        if (g_str_has_prefix(at, "$${")) {
            g_string_append(path, "${");
            at += 3;
        } else if (end) {
            g_autofree char *name = g_strndup(at + 2, end - at - 2);
            const char *value = rf_find_parameter(parameters, name, error);
            if (!value)
                return NULL;
            g_string_append(path, value);
            at = end + 1;
        } else {
            g_string_append_c(path, *at++);
        }
    }
    return g_string_free(g_steal_pointer(&path), FALSE);
}
