#include "base/parallel.h"
#include "flow/paths.h"
#include "flow/setting.h"
#include "steps/files/file-source-private.h"

#include <errno.h>
#include <sys/stat.h>

static void free_file(gpointer data)
{
    RfSourceFile *file = data;
    if (file->source->format->clear)
        file->source->format->clear(file);
    g_clear_pointer(&file->place->sources, g_array_unref);
    g_clear_error(&file->place->failure);
    g_mutex_clear(&file->place->opening);
    g_free(file->place);
    g_clear_pointer(&file->detected, g_array_unref);
    rf_unref(file->schema);
    rf_unref(file->input);
    g_free(file->needed);
    g_free(file->sheet);
    g_free(file->name);
    g_free(file->path);
    g_free(file);
}

static void clear(RfOperator *op)
{
    RfFileSource *self = (RfFileSource *)op;
    g_clear_pointer(&self->queue, rf_file_queue_free);
    g_clear_pointer(&self->columns, rf_file_columns_free);
    g_ptr_array_unref(self->files);
    g_hash_table_unref(self->types);
    g_strfreev(self->empty_values);
    rf_unref(self->environment);
    rf_unref(self->options);
}

static gboolean start(RfOperator *op, GError **error)
{
    RfFileSource *self = (RfFileSource *)op;
    if (self->format->start && !self->format->start(self, error))
        return FALSE;
    self->queue = rf_file_queue_new(self);
    return TRUE;
}

static char *mark(RfOperator *op, GError **error)
{
    RfFileSource *self = (RfFileSource *)op;
    return self->format->mark(self, error);
}

static void read_common_settings(RfFileSource *self, RfStep *step)
{
    self->types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!rf_step_type_find_setting(rf_step_type(step), "types"))
        return;
    g_autoptr(GArray) types = rf_step_get_entries(step, "types");
    for (guint i = 0; i < types->len; i++) {
        const RfEntry *entry = &g_array_index(types, RfEntry, i);
        RfType type = RF_TYPE_TEXT;
        rf_type_from_name(entry->value, &type);
        g_hash_table_insert(self->types, g_strdup(entry->name), GUINT_TO_POINTER(type));
    }
    if (!rf_step_type_find_setting(rf_step_type(step), "empty_values"))
        return;
    g_autoptr(GArray) empties = rf_step_get_entries(step, "empty_values");
    self->empty_values = empties->len ? g_new0(char *, empties->len + 1) : NULL;
    for (guint i = 0; i < empties->len; i++)
        self->empty_values[i] = g_strdup(g_array_index(empties, RfEntry, i).name);
}

/* From the first part of the path that differs from the pattern's, so that it does not depend on which other
 * files there are. */
static char *name_file(const char *path, const char *pattern)
{
    if (g_str_equal(path, "-"))
        return g_strdup("standard input");
    gsize start = 0;
    for (gsize i = 0; path[i] && path[i] == pattern[i]; i++)
        if (path[i] == '/')
            start = i + 1;
    return g_filename_display_name(path + start);
}

static RfSourceFile *add_file(RfFileSource *self)
{
    RfSourceFile *file = g_malloc0(self->format->size);
    *file = (RfSourceFile){self, .n_chunks = RF_UNKNOWN_CHUNKS, .place = g_new0(struct RfFilePlace, 1)};
    file->place->index = self->files->len;
    g_mutex_init(&file->place->opening);
    g_ptr_array_add(self->files, file);
    return file;
}

static gboolean add_path(RfFileSource *self, const char *path, const char *pattern, GError **error)
{
    g_auto(GStrv) sheets = NULL;
    if (self->format->list_sheets && !(sheets = self->format->list_sheets(self, path, error)))
        return FALSE;
    struct stat status;
    guint64 size = !g_str_equal(path, "-") && stat(path, &status) == 0 ? (guint64)status.st_size : 0;
    guint count = sheets ? g_strv_length(sheets) : 1;
    for (guint i = 0; i < count; i++) {
        RfSourceFile *file = add_file(self);
        file->path = g_strdup(path);
        file->name = name_file(path, pattern);
        file->sheet = sheets ? g_strdup(sheets[i]) : NULL;
        file->size = size / count;
        file->before = self->op.source_bytes;
        self->op.source_bytes += file->size;
    }
    return TRUE;
}

static gboolean add_remote_files(RfFileSource *self, const GPtrArray *remotes, const char *pattern,
                                 GError **error)
{
    if (!remotes) {
        g_autofree char *shown = g_filename_display_name(pattern);
        return rf_fail(
            error, RF_ERROR_FLOW,
            "Only Spark can read %s. To see its rows, take a sample on Spark. To run the flow, choose "
            "Spark in its Run Settings, or with --backend spark",
            shown);
    }
    for (guint i = 0; i < remotes->len; i++) {
        RfSourceFile *file = add_file(self);
        file->remote = remotes->pdata[i];
        file->path = g_strdup(file->remote->path);
        file->name = name_file(file->path, rf_path_past_server(pattern));
        file->size = file->remote->size;
        file->before = self->op.source_bytes;
        self->op.source_bytes += file->size;
    }
    return TRUE;
}

static gboolean find_files(RfFileSource *self, RfBinding *binding, GError **error)
{
    RfStep *step = binding->step;
    if (!rf_step_type_find_setting(rf_step_type(step), "path"))
        return add_file(self) != NULL;
    g_autofree char *pattern = rf_environment_path(self->environment, step, "path", error);
    if (!pattern)
        return FALSE;
    if (rf_path_is_uri(pattern) || (rf_step_flags(step) & RF_STEP_NEEDS_SPARK))
        return add_remote_files(self, binding->remote_files, pattern, error);
    g_autoptr(GPtrArray) paths = rf_environment_source_files(self->environment, step);
    for (guint i = 0; i < paths->len; i++)
        if (!add_path(self, paths->pdata[i], pattern, error))
            return FALSE;
    if (self->files->len)
        return TRUE;
    g_autofree char *shown = g_filename_display_name(pattern);
    if (paths->len)
        return rf_fail(error, RF_ERROR_DATA, "No sheet of %s matches the setting sheet", shown);
    if (strpbrk(rf_step_get_text(step, "path"), "*?"))
        return rf_fail(error, RF_ERROR_FILE, "No file matches %s", shown);
    errno = ENOENT;
    return rf_fail_errno(error, "read", pattern);
}

gboolean rf_source_file_open(RfSourceFile *file, const char *encoding, GError **error)
{
    const RfEnvironment *environment = file->source->environment;
    file->input = rf_input_open_named(file->remote ? file->remote->excerpt : file->path, file->name, encoding,
                                      environment->temp_dir, environment->cancellable, error);
    return file->input != NULL;
}

/* A file on its own stays open, so it is read as it was examined even if another takes its name. */
static gboolean examine(gpointer data, gsize index, GError **error)
{
    RfFileSource *self = data;
    RfSourceFile *file = self->files->pdata[index];
    if (g_cancellable_set_error_if_cancelled(self->environment->cancellable, error) ||
        !self->format->examine(file, error))
        return FALSE;
    if (file->input && self->files->len > 1)
        rf_input_suspend(file->input);
    return TRUE;
}

static gboolean examine_later(gpointer data, gsize index, GError **error)
{
    return examine(data, index + 1, error);
}

static gboolean examine_all(RfFileSource *self, GError **error)
{
    if (!self->format->first_is_model)
        return rf_parallel_for(self->files->len, examine, self, error);
    return examine(self, 0, error) && rf_parallel_for(self->files->len - 1, examine_later, self, error);
}

/* A value counts only if every file has it, since as a setting it would hold for them all. */
static void combine_detected(RfFileSource *self)
{
    RfSourceFile **files = (RfSourceFile **)self->files->pdata;
    for (guint i = 0; i < self->files->len; i++) {
        for (guint j = 0; files[i]->detected && j < files[i]->detected->len; j++) {
            const RfDetected *found = &g_array_index(files[i]->detected, RfDetected, j);
            gboolean holds = !found->json || i == 0;
            for (guint other = 1; found->json && holds && other < self->files->len; other++) {
                const RfDetected *theirs = rf_detected_find(files[other]->detected, found->setting);
                holds = theirs && g_strcmp0(theirs->json, found->json) == 0;
            }
            if (holds && !rf_detected_find(self->op.detected, found->setting))
                rf_detected_add(&self->op.detected, found->setting, g_strdup(found->json));
        }
    }
}

RfOperator *rf_file_source_new(RfBinding *binding, const RfFileFormat *format, gpointer options,
                               GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(RfFileSource),
                                          .take_guard = rf_file_columns_take_guard,
                                          .mark = mark,
                                          .start = start,
                                          .produce = rf_file_queue_produce,
                                          .clear = clear};
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &class);
    RfFileSource *self = (RfFileSource *)op;
    self->format = format;
    self->options = options;
    self->environment = rf_ref(binding->environment);
    self->files = g_ptr_array_new_with_free_func(free_file);
    read_common_settings(self, binding->step);
    if (!find_files(self, binding, error) || !examine_all(self, error) ||
        !rf_file_columns_unite(self, binding->step, error))
        return NULL;
    combine_detected(self);
    return g_steal_pointer(&op);
}
