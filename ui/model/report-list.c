#include "model/report-list.h"

#include "model/background.h"

/* Few enough that a search does not wait long behind them. */
#define FILES_TO_TRY_AT_A_TIME 200

struct _RfReportList {
    GObject parent_instance;
    GPtrArray *files;
    GStrv flows;
    GListStore *listed;
    GPtrArray *damaged;
    GCancellable *search;
};

G_DEFINE_FINAL_TYPE(RfReportList, rf_report_list, G_TYPE_OBJECT)

typedef struct {
    RfWorkspace *workspace;
    GPtrArray *files;
    GStrv flows;
    guint first;
    RfReportFilter filter;
    GCancellable *cancellable;
    GPtrArray *found;
} Work;

static void clear_work(gpointer data)
{
    Work *work = data;
    rf_unref(work->workspace);
    g_clear_pointer(&work->files, g_ptr_array_unref);
    g_clear_pointer(&work->found, g_ptr_array_unref);
    g_clear_object(&work->cancellable);
    g_strfreev(work->flows);
    g_free((char *)work->filter.flow_name);
    g_free((char *)work->filter.words);
}

static gboolean find_damaged(gpointer data, GError **error)
{
    Work *work = data;
    work->found = g_ptr_array_new();
    for (guint i = work->first; i < MIN(work->files->len, work->first + FILES_TO_TRY_AT_A_TIME); i++) {
        RfReportFile *file = work->files->pdata[i];
        g_autoptr(RfReport) report = rf_report_load(file->path, NULL);
        if (!report && g_file_test(file->path, G_FILE_TEST_EXISTS))
            g_ptr_array_add(work->found, file->name);
    }
    return TRUE;
}

static void try_files(RfReportList *self, guint first);

static void on_tried(gpointer owner, gpointer data, const GError *error)
{
    RfReportList *self = owner;
    const Work *work = data;
    if (work->files != self->files)
        return;
    for (guint i = 0; i < work->found->len; i++)
        g_ptr_array_add(self->damaged, g_strdup(work->found->pdata[i]));
    if (work->found->len)
        g_signal_emit_by_name(self, "changed");
    try_files(self, work->first + FILES_TO_TRY_AT_A_TIME);
}

static void try_files(RfReportList *self, guint first)
{
    static const RfErrand errand = {sizeof(Work), find_damaged, on_tried, clear_work};
    if (first < self->files->len)
        rf_errand_start(self, &errand, &(Work){.files = g_ptr_array_ref(self->files), .first = first});
}

static int compare_names(const void *a, const void *b)
{
    return g_utf8_collate(*(char *const *)a, *(char *const *)b);
}

static gboolean read_folder(gpointer data, GError **error)
{
    Work *work = data;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    work->files = rf_report_files_list(work->workspace);
    for (guint i = 0; i < work->files->len; i++)
        g_hash_table_add(names, RF_REPORT_FILE(work->files->pdata[i])->flow_name);
    guint count = 0;
    g_autofree gpointer *flows = g_hash_table_get_keys_as_array(names, &count);
    qsort(flows, count, sizeof *flows, compare_names);
    work->flows = g_strdupv((GStrv)flows);
    return TRUE;
}

static void on_read(gpointer owner, gpointer data, const GError *error)
{
    RfReportList *self = owner;
    Work *work = data;
    g_ptr_array_unref(self->files);
    g_strfreev(self->flows);
    self->files = g_steal_pointer(&work->files);
    self->flows = g_steal_pointer(&work->flows);
    g_ptr_array_set_size(self->damaged, 0);
    g_signal_emit_by_name(self, "loaded");
    try_files(self, 0);
}

void rf_report_list_load(RfReportList *self, RfWorkspace *workspace)
{
    static const RfErrand errand = {sizeof(Work), read_folder, on_read, clear_work};
    rf_errand_start(self, &errand, &(Work){rf_ref(workspace)});
}

static gboolean search(gpointer data, GError **error)
{
    Work *work = data;
    const RfReportFilter *filter = &work->filter;
    g_autoptr(GPtrArray) passing = g_ptr_array_new();
    for (guint i = 0; i < work->files->len; i++) {
        RfReportFile *file = work->files->pdata[i];
        if (file->severity >= filter->least && file->created >= filter->since &&
            (!filter->flow_name || g_str_equal(filter->flow_name, file->flow_name)))
            g_ptr_array_add(passing, file);
    }
    work->found = filter->words && *filter->words
                      ? rf_report_files_search(passing, filter->words, work->cancellable)
                      : g_steal_pointer(&passing);
    return TRUE;
}

static void on_found(gpointer owner, gpointer data, const GError *error)
{
    RfReportList *self = owner;
    const Work *work = data;
    if (g_cancellable_is_cancelled(work->cancellable))
        return;
    g_list_store_splice(self->listed, 0, g_list_model_get_n_items(G_LIST_MODEL(self->listed)),
                        work->found->pdata, work->found->len);
    g_signal_emit_by_name(self, "changed");
}

void rf_report_list_filter(RfReportList *self, const RfReportFilter *filter)
{
    static const RfErrand errand = {sizeof(Work), search, on_found, clear_work};
    g_cancellable_cancel(self->search);
    g_clear_object(&self->search);
    self->search = g_cancellable_new();
    Work work = {
        .files = g_ptr_array_ref(self->files),
        .filter = {g_strdup(filter->flow_name), filter->least, filter->since, g_strdup(filter->words)},
        .cancellable = g_object_ref(self->search),
    };
    rf_errand_start(self, &errand, &work);
}

GPtrArray *rf_report_list_files(RfReportList *self)
{
    return self->files;
}

GListModel *rf_report_list_listed(RfReportList *self)
{
    return G_LIST_MODEL(self->listed);
}

const char *const *rf_report_list_flows(RfReportList *self)
{
    return (const char *const *)self->flows;
}

const GPtrArray *rf_report_list_damaged(RfReportList *self)
{
    return self->damaged;
}

static void rf_report_list_finalize(GObject *object)
{
    RfReportList *self = RF_REPORT_LIST(object);
    g_cancellable_cancel(self->search);
    g_clear_object(&self->search);
    g_object_unref(self->listed);
    g_ptr_array_unref(self->files);
    g_ptr_array_unref(self->damaged);
    g_strfreev(self->flows);
    G_OBJECT_CLASS(rf_report_list_parent_class)->finalize(object);
}

static void rf_report_list_class_init(RfReportListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_report_list_finalize;
    g_signal_new("loaded", RF_TYPE_REPORT_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("changed", RF_TYPE_REPORT_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_report_list_init(RfReportList *self)
{
    self->files = g_ptr_array_new();
    self->listed = g_list_store_new(RF_TYPE_REPORT_FILE);
    self->damaged = g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

RfReportList *rf_report_list_new(void)
{
    return g_object_new(RF_TYPE_REPORT_LIST, NULL);
}
