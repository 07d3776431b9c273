#include "store/results.h"

#include "base/size.h"
#include "base/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#define SUFFIX ".rows"

typedef struct {
    char *path;
    guint64 size;
    gint64 used;
} Result;

char *rf_results_path(const RfWorkspace *workspace, const char *key)
{
    g_autofree char *name = g_strconcat(key, SUFFIX, NULL);
    return rf_workspace_path(workspace, "results", name);
}

void rf_results_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
    /* A run that only reads results would not otherwise come across what a killed one left. */
    g_autofree char *folder = g_path_get_dirname(path);
    rf_remove_abandoned(folder, RF_UNFINISHED);
}

static void clear_result(gpointer data)
{
    g_free(((Result *)data)->path);
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    gint64 left = ((const Result *)a)->used;
    gint64 right = ((const Result *)b)->used;
    return (left < right) - (left > right);
}

static GArray *list_results(const RfWorkspace *workspace)
{
    GArray *results = g_array_new(FALSE, FALSE, sizeof(Result));
    g_array_set_clear_func(results, clear_result);
    g_autofree char *folder = rf_workspace_path(workspace, "results", NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_str_has_suffix(name, SUFFIX) && g_stat(path, &status) == 0) {
            Result result = {g_steal_pointer(&path), (guint64)status.st_size,
                             status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000};
            g_array_append_val(results, result);
        }
    }
    g_array_sort(results, compare_newest_first);
    return results;
}

guint64 rf_results_size(const RfWorkspace *workspace)
{
    g_autoptr(GArray) results = list_results(workspace);
    guint64 size = 0;
    for (guint i = 0; i < results->len; i++)
        size += g_array_index(results, Result, i).size;
    return size;
}

/* One result that is too large by itself takes no others with it. */
static gboolean trim_to(const RfWorkspace *workspace, guint64 room, GError **error)
{
    g_autoptr(GArray) results = list_results(workspace);
    guint64 size = 0;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        size += result->size <= room ? result->size : 0;
        if ((size > room || result->size > room) && g_unlink(result->path) != 0 && errno != ENOENT)
            return rf_fail_errno(error, "delete", result->path);
    }
    return TRUE;
}

gboolean rf_results_trim(const RfWorkspace *workspace, GError **error)
{
    g_autoptr(JsonNode) setting = rf_workspace_dup_setting(workspace, "max_size", error);
    guint64 room = 0;
    return setting && rf_size_parse(json_node_get_string(setting), &room, error) &&
           trim_to(workspace, room, error);
}

gboolean rf_results_clear(const RfWorkspace *workspace, GError **error)
{
    return trim_to(workspace, 0, error);
}
