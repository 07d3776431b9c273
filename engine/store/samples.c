/* A flow's folder has ID.rows for each sample, and ID.json beside one that was given a name. */
#include "base/file.h"
#include "base/unfinished.h"
#include "exec/tables.h"
#include "store/samples-private.h"

#include <errno.h>
#include <glib/gstdio.h>

#define ROWS ".rows"
#define NAME ".json"
#define UNSAVED "unsaved-"

enum {
    ID_LENGTH = 8,
    ABANDONED_AFTER_DAYS = 30
};

typedef struct {
    char *version;
    RfStoredRows *rows; /* NULL if not even its description can be read */
    gboolean sound;
} Checked;

struct RfSampleStore {
    RfShared shared;
    RfWorkspace *workspace;
    GMutex lock; /* guards the rest */
    char *folder;
    gboolean unsaved;
    GHashTable *checked; /* by id, as of the last listing */
};

static void free_checked(gpointer data)
{
    Checked *checked = data;
    g_free(checked->version);
    rf_unref(checked->rows);
    g_free(checked);
}

static GPtrArray *list_names(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(name));
    return names;
}

/* An editor that was killed leaves the samples of its unsaved flows behind. */
static void remove_abandoned(const RfWorkspace *workspace)
{
    g_autofree char *all = rf_workspace_path(workspace, "samples", NULL);
    g_autoptr(GPtrArray) names = list_names(all);
    gint64 oldest = (g_get_real_time() - ABANDONED_AFTER_DAYS * G_TIME_SPAN_DAY) / G_USEC_PER_SEC;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *folder = g_build_filename(all, names->pdata[i], NULL);
        GStatBuf status;
        if (g_str_has_prefix(names->pdata[i], UNSAVED) && g_lstat(folder, &status) == 0 &&
            S_ISDIR(status.st_mode) && status.st_mtime < oldest)
            rf_remove_whole(folder);
    }
}

static void clear_store(gpointer data)
{
    RfSampleStore *self = data;
    if (self->unsaved)
        rf_remove_whole(self->folder);
    g_hash_table_unref(self->checked);
    g_free(self->folder);
    g_mutex_clear(&self->lock);
    rf_unref(self->workspace);
}

static char *folder_for(const RfWorkspace *workspace, const char *flow_path)
{
    g_autofree char *unique = flow_path ? NULL : g_uuid_string_random();
    g_autofree char *name = flow_path ? rf_workspace_key(flow_path, "") : g_strconcat(UNSAVED, unique, NULL);
    return rf_workspace_path(workspace, "samples", name);
}

static GHashTable *new_checked(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_checked);
}

RfSampleStore *rf_sample_store_new(RfWorkspace *workspace, const char *flow_path)
{
    RfSampleStore *self = rf_shared_new(sizeof *self, clear_store);
    self->workspace = rf_ref(workspace);
    g_mutex_init(&self->lock);
    self->folder = folder_for(workspace, flow_path);
    self->unsaved = !flow_path;
    self->checked = new_checked();
    return self;
}

RfWorkspace *rf_sample_store_workspace(const RfSampleStore *store)
{
    return store->workspace;
}

static gboolean copy_file(const char *from_folder, const char *to_folder, const char *name, GError **error)
{
    g_autofree char *from = g_build_filename(from_folder, name, NULL);
    g_autofree char *to = g_build_filename(to_folder, name, NULL);
    return rf_workspace_copy(from, to, error);
}

gboolean rf_sample_store_follow(RfSampleStore *self, const char *flow_path, GError **error)
{
    g_autofree char *folder = folder_for(self->workspace, flow_path);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (!flow_path || g_str_equal(folder, self->folder))
        return TRUE;
    g_autoptr(GPtrArray) names = list_names(self->folder);
    gboolean copied = TRUE;
    for (guint i = 0; copied && i < names->len; i++)
        if (g_str_has_suffix(names->pdata[i], ROWS) || g_str_has_suffix(names->pdata[i], NAME))
            copied = copy_file(self->folder, folder, names->pdata[i], error);
    if (self->unsaved)
        rf_remove_whole(self->folder);
    self->unsaved = FALSE;
    g_free(self->folder);
    self->folder = g_steal_pointer(&folder);
    return copied;
}

static char *path_locked(const RfSampleStore *self, const char *id, const char *suffix)
{
    return g_strconcat(self->folder, G_DIR_SEPARATOR_S, id, suffix, NULL);
}

static gboolean is_id(const char *text, const char *suffix)
{
    return strspn(text, "0123456789abcdef") == ID_LENGTH && g_str_equal(text + ID_LENGTH, suffix);
}

static gboolean find_locked(const RfSampleStore *self, const char *id, GError **error)
{
    g_autofree char *path = path_locked(self, id, ROWS);
    return (is_id(id, "") && g_file_test(path, G_FILE_TEST_EXISTS)) ||
           rf_fail(error, RF_ERROR_FLOW, "This flow has no sample “%s”", id);
}

static gboolean remove_locked(const RfSampleStore *self, const char *id, const char *suffix, GError **error)
{
    g_autofree char *path = path_locked(self, id, suffix);
    return g_unlink(path) == 0 || errno == ENOENT || rf_fail_errno(error, "delete", path);
}

gboolean rf_sample_store_rename(RfSampleStore *self, const char *id, const char *name, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (!find_locked(self, id, error))
        return FALSE;
    if (!*name)
        return remove_locked(self, id, NAME, error);
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "name", name);
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    g_autofree char *path = path_locked(self, id, NAME);
    return rf_workspace_write_json(path, node, error);
}

gboolean rf_sample_store_delete(RfSampleStore *self, const char *id, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    return find_locked(self, id, error) && remove_locked(self, id, ROWS, error) &&
           remove_locked(self, id, NAME, error);
}

static Checked *check_locked(const RfSampleStore *self, const char *id)
{
    g_autofree char *path = path_locked(self, id, ROWS);
    Checked *checked = g_new0(Checked, 1);
    checked->version = rf_file_version(path);
    const Checked *before = g_hash_table_lookup(self->checked, id);
    if (before && g_strcmp0(before->version, checked->version) == 0) {
        checked->rows = rf_ref(before->rows);
        checked->sound = before->sound;
    } else {
        checked->rows = rf_stored_rows_open(path, NULL);
        checked->sound = checked->rows && rf_stored_rows_schema(checked->rows, RF_PORT_MAIN) &&
                         rf_stored_rows_verify(checked->rows, NULL, NULL);
    }
    return checked;
}

static RfSample *load_locked(const RfSampleStore *self, const char *id, const Checked *checked)
{
    RfSample *sample = rf_sample_from_description(checked->rows ? rf_stored_rows_about(checked->rows) : NULL);
    sample->id = g_strdup(id);
    sample->size = checked->rows ? rf_stored_rows_size(checked->rows) : 0;
    if (checked->sound) {
        sample->stored = rf_ref(checked->rows);
    } else {
        sample->state = RF_SAMPLE_INVALID;
        sample->reason = g_strdup("The stored copy is damaged");
    }
    g_autofree char *path = path_locked(self, id, NAME);
    g_autoptr(JsonNode) named = rf_workspace_read_json(path);
    if (rf_json_get_text(named, "name")) {
        g_free(sample->name);
        sample->name = g_strdup(rf_json_get_text(named, "name"));
    }
    return sample;
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    const RfSample *left = *(RfSample *const *)a;
    const RfSample *right = *(RfSample *const *)b;
    int order = (left->created < right->created) - (left->created > right->created);
    return order ? order : strcmp(left->id, right->id);
}

GPtrArray *rf_sample_store_list(RfSampleStore *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    GPtrArray *samples = g_ptr_array_new_with_free_func(g_object_unref);
    GHashTable *all_checked = new_checked();
    g_autoptr(GPtrArray) names = list_names(self->folder);
    for (guint i = 0; i < names->len; i++) {
        if (!is_id(names->pdata[i], ROWS))
            continue;
        char *id = g_strndup(names->pdata[i], ID_LENGTH);
        Checked *checked = check_locked(self, id);
        g_ptr_array_add(samples, load_locked(self, id, checked));
        g_hash_table_insert(all_checked, id, checked);
    }
    g_hash_table_unref(self->checked);
    self->checked = all_checked;
    g_ptr_array_sort(samples, compare_newest_first);
    return samples;
}

/* Takes over both operators. */
static gboolean pour(RfOperator *from, RfOperator *to, const RfExecutorOptions *options, GError **error)
{
    RfExecutorOptions unwatched = *options;
    unwatched.progress = NULL;
    g_autoptr(RfExecutor) executor = rf_executor_new(&unwatched);
    rf_operator_link(from, RF_PORT_MAIN, NULL);
    RfNode *source = rf_executor_add(executor, from, NULL, NULL, FALSE);
    rf_executor_add(executor, to, &(RfFeed){source, RF_PORT_MAIN}, NULL, TRUE);
    rf_executor_run(executor);
    const GError *failure = rf_node_outcome(source)->error;
    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    return !failure && !g_cancellable_set_error_if_cancelled(options->cancellable, error);
}

RfTable *rf_sample_read(RfSample *sample, const RfExecutorOptions *options, GError **error)
{
    g_autoptr(RfTable) table = rf_table_new(rf_stored_rows_schema(sample->stored, RF_PORT_MAIN));
    return pour(rf_stored_rows_operator(sample->stored, RF_PORT_MAIN),
                rf_table_filler_new(table, (RfTableRoom){G_MAXUINT64, G_MAXSIZE}), options, error)
               ? g_steal_pointer(&table)
               : NULL;
}

char *rf_sample_store_add(RfSampleStore *self, const char *replaces, RfTable *rows, JsonNode *about,
                          const RfExecutorOptions *options, GError **error)
{
    remove_abandoned(self->workspace);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (replaces && !find_locked(self, replaces, error))
        return NULL;
    g_autofree char *id = g_strdup(replaces);
    while (!id || (!replaces && find_locked(self, id, NULL))) {
        g_free(id);
        id = g_strdup_printf("%0*x", ID_LENGTH, g_random_int());
    }
    g_autofree char *path = path_locked(self, id, ROWS);
    g_autoptr(RfRowsWriter) writer = rf_rows_writer_new(path, 1, error);
    if (!writer)
        return NULL;
    RfOperator *reader = rf_table_reader_new(rows);
    return pour(reader, rf_rows_writer_operator(writer, RF_PORT_MAIN, reader, RF_PORT_MAIN), options,
                error) &&
                   rf_rows_writer_commit(writer, about, error)
               ? g_steal_pointer(&id)
               : NULL;
}
