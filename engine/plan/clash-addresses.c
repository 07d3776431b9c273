/* Clashes that involve an address. An output there is a folder, so it clashes with all that is in it. */
#include "base/file.h"
#include "flow/paths.h"
#include "plan/clash.h"

#include <fnmatch.h>

static char *server_of(const char *path)
{
    const char *start = rf_path_is_uri(path) ? strchr(path, ':') + 1 : path;
    start += MIN(strspn(start, "/"), (gsize)(rf_path_past_server(path) - start));
    return g_ascii_strdown(start, rf_path_past_server(path) - start);
}

/* An address without a server is on whichever the cluster takes by default. */
static gboolean may_share_server(const char *a, const char *b)
{
    const char *schemes[] = {rf_path_is_uri(a) ? g_uri_peek_scheme(a) : "file",
                             rf_path_is_uri(b) ? g_uri_peek_scheme(b) : "file"};
    g_autofree char *left = server_of(a);
    g_autofree char *right = server_of(b);
    return g_str_equal(schemes[0], schemes[1]) && (!*left || !*right || g_str_equal(left, right));
}

static GStrv split_path(const char *path)
{
    const char *rest = rf_path_past_server(path);
    g_autofree char *plain = rest == path || g_str_has_prefix(path, "file:")
                                 ? rf_file_resolve(rest)
                                 : g_canonicalize_filename(rest, "/");
    return g_strsplit(plain, "/", -1);
}

/* Whether one of them is the other, or is in it. `other` may be a pattern. */
static gboolean overlap(const char *output, const char *other)
{
    if (!other || g_str_equal(other, "-") || g_str_equal(output, "-") ||
        !(rf_path_is_uri(output) || rf_path_is_uri(other)) || !may_share_server(output, other))
        return FALSE;
    g_auto(GStrv) names = split_path(output);
    g_auto(GStrv) others = split_path(other);
    for (guint i = 1; names[0] && others[0] && names[i] && others[i] && *others[i]; i++)
        if (!g_str_equal(names[i], others[i]) && fnmatch(others[i], names[i], 0) != 0)
            return FALSE;
    return TRUE;
}

char *rf_find_address_clash(const RfLinks *links, guint index)
{
    const RfLinkedStep *linked = &links->steps[index];
    for (guint i = 0; linked->output_file && linked->presence != RF_DISABLED && i < links->n_steps; i++) {
        const RfLinkedStep *other = &links->steps[i];
        g_autofree char *source =
            other->step ? rf_environment_file(other->environment, other->step, RF_SETTING_SOURCE_PATH) : NULL;
        gboolean reads = overlap(linked->output_file, source);
        if (!reads && !(i < index && other->presence != RF_DISABLED &&
                        overlap(linked->output_file, other->output_file)))
            continue;
        g_autofree char *name = g_filename_display_name(linked->output_file);
        return g_strdup_printf("It would write %s, where the step %s %s. Choose another place", name,
                               other->described, reads ? "reads" : "writes");
    }
    return NULL;
}
