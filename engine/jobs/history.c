#include "jobs/history.h"

#include <glib/gstdio.h>

static char *folder_of(const RfWorkspace *workspace, const char *flow_path)
{
    g_autofree char *key = rf_workspace_key(flow_path, "");
    return rf_workspace_path(workspace, "history", key);
}

static int compare_descending(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)b, *(const char *const *)a);
}

/* Newest first. */
static GPtrArray *list_paths(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, ".json"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_descending);
    return paths;
}

gboolean rf_history_add(const RfWorkspace *workspace, const char *flow_path, const RfRunRecord *record,
                        GError **error)
{
    g_autofree char *folder = folder_of(workspace, flow_path);
    g_autofree char *path = g_strdup_printf("%s/%020" G_GINT64_FORMAT ".json", folder, record->started);
    g_autofree char *json = rf_run_record_to_json(record);
    if (!rf_workspace_write_record(path, json, error))
        return FALSE;
    g_autoptr(GPtrArray) paths = list_paths(folder);
    for (guint i = RF_RUNS_KEPT; i < paths->len; i++)
        g_unlink(paths->pdata[i]);
    return TRUE;
}

static void free_record(gpointer record)
{
    rf_run_record_clear(record);
    g_free(record);
}

void rf_history_reader_init(RfHistoryReader *self, const RfWorkspace *workspace, const char *flow_path)
{
    g_autofree char *folder = workspace && flow_path ? folder_of(workspace, flow_path) : NULL;
    *self = (RfHistoryReader){g_ptr_array_new_with_free_func(free_record),
                              folder ? list_paths(folder) : g_ptr_array_new()};
}

void rf_history_reader_clear(RfHistoryReader *self)
{
    g_ptr_array_unref(self->records);
    g_ptr_array_unref(self->paths);
}

const RfRunRecord *rf_history_reader_get(RfHistoryReader *self, guint back)
{
    while (self->records->len <= back && self->next < self->paths->len) {
        g_autofree char *json = NULL;
        RfRunRecord *record = g_new0(RfRunRecord, 1);
        if (g_file_get_contents(self->paths->pdata[self->next++], &json, NULL, NULL) &&
            rf_run_record_from_json(record, json, NULL))
            g_ptr_array_add(self->records, record);
        else
            free_record(record);
    }
    return back < self->records->len ? self->records->pdata[back] : NULL;
}

GPtrArray *rf_history_load(const RfWorkspace *workspace, const char *flow_path, guint most)
{
    g_auto(RfHistoryReader) reader;
    rf_history_reader_init(&reader, workspace, flow_path);
    if (most)
        rf_history_reader_get(&reader, most - 1);
    return g_ptr_array_ref(reader.records);
}
