#include "model/background.h"
#include "model/session-private.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

/* A change to the store, made on another thread. */
typedef struct {
    RfSampleStore *store;
    char *id;   /* NULL to follow the flow to the path in `text` */
    char *text; /* with an id: its new name, or NULL to delete it */
} StoreChange;

static void clear_change(gpointer data)
{
    StoreChange *change = data;
    rf_unref(change->store);
    g_free(change->id);
    g_free(change->text);
}

static gboolean make_change(gpointer data, GError **error)
{
    const StoreChange *change = data;
    if (!change->id)
        return rf_sample_store_follow(change->store, change->text, error);
    return change->text ? rf_sample_store_rename(change->store, change->id, change->text, error)
                        : rf_sample_store_delete(change->store, change->id, error);
}

static void on_changed(gpointer session, gpointer data, const GError *error)
{
    if (error)
        g_signal_emit_by_name(session, "told", error->message);
    rf_session_refresh(rf_session_root(session));
}

static void change_store(RfSession *self, const char *id, const char *text)
{
    static const RfErrand errand = {sizeof(StoreChange), make_change, on_changed, clear_change};
    rf_errand_start(self, &errand,
                    &(StoreChange){rf_ref(rf_session_root(self)->store), g_strdup(id), g_strdup(text)});
}

static void on_store_changed(RfSession *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
    /* A finished sample gets its name last. The session's own are shown when their jobs end. */
    gboolean settled = event == G_FILE_MONITOR_EVENT_RENAMED || event == G_FILE_MONITOR_EVENT_MOVED_IN ||
                       event == G_FILE_MONITOR_EVENT_CREATED;
    if (settled && !self->samplings->len)
        rf_session_refresh(self);
}

static void watch_store(RfSession *self)
{
    g_clear_object(&self->monitor);
    if (self->outer || !self->store_path)
        return;
    g_autofree char *key = rf_workspace_key(self->store_path, "");
    g_autofree char *path = rf_workspace_path(self->workspace, "samples", key);
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    self->monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_WATCH_MOVES, NULL, NULL);
    if (self->monitor)
        g_signal_connect_object(self->monitor, "changed", G_CALLBACK(on_store_changed), self,
                                G_CONNECT_SWAPPED);
}

void rf_session_open_store(RfSession *self)
{
    rf_unref(self->store);
    g_free(self->store_path);
    g_clear_pointer(&self->picked, g_free);
    self->store_path = g_strdup(rf_flow_path(self->flow));
    self->store = rf_sample_store_new(self->workspace, self->store_path);
    watch_store(self);
}

void rf_session_follow_file(RfSession *self)
{
    const char *path = rf_flow_path(self->flow);
    if (self->outer || !path || g_strcmp0(path, self->store_path) == 0)
        return;
    g_free(self->store_path);
    self->store_path = g_strdup(path);
    change_store(self, NULL, path);
    watch_store(self);
}

void rf_session_rename_sample(RfSession *self, const char *id, const char *name)
{
    change_store(self, id, name);
}

void rf_session_delete_sample(RfSession *self, const char *id)
{
    change_store(self, id, NULL);
}

void rf_session_pick_sample(RfSession *self, const char *id)
{
    RfSession *root = rf_session_root(self);
    g_autofree char *before = root->picked;
    root->picked = g_strdup(id);
    rf_session_refresh(root);
}

const GPtrArray *rf_session_samplings(RfSession *self)
{
    return rf_session_root(self)->samplings;
}

static void sampling_free(gpointer data)
{
    RfSampling *sampling = data;
    g_object_unref(sampling->cancellable);
    g_free(sampling->name);
    g_free(sampling->step);
    g_free(sampling->replaces);
    g_free(sampling);
}

static void on_progress(RfSession *root)
{
    g_signal_emit_by_name(root, "sampling");
}

static void on_taken(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(RfSession) self = data;
    g_autoptr(RfSampleJob) job = RF_SAMPLE_JOB(source);
    g_autoptr(GError) error = NULL;
    g_autoptr(RfSample) sample = rf_sample_job_finish(job, result, &error);
    RfSampling *sampling = g_object_get_data(source, "sampling");
    g_autoptr(RfSession) root = g_object_steal_data(source, "root");

    g_ptr_array_remove(root->samplings, sampling);
    on_progress(root);
    if (sample) {
        const GPtrArray *warnings = rf_sample_job_warnings(job);
        if (warnings && warnings->len)
            g_signal_emit_by_name(self, "told", warnings->pdata[0]);
        rf_session_pick_sample(root, NULL);
    } else if (!g_cancellable_is_cancelled(sampling->cancellable)) {
        g_autofree char *problem = rf_word_problem(error->message);
        g_autofree char *message = g_strdup_printf(_("No sample was taken: %s"), problem);
        /* That may have taken long, and be long to explain, so it does not go by in a moment. */
        gboolean on_spark = rf_sample_job_spark_progress(job) != NULL;
        g_signal_emit_by_name(self, on_spark ? "unsampled" : "told", on_spark ? problem : message);
    }
    rf_session_release();
}

void rf_session_take_sample(RfSession *self, const char *step, const char *port,
                            const RfSampleOptions *options, const char *replaces)
{
    RfSession *root = rf_session_root(self);
    RfSampling *sampling = g_new(RfSampling, 1);
    *sampling = (RfSampling){
        .job = rf_sample_job_new(&(RfSampleRequest){
            .flow = root->flow,
            .edited = self->outer ? self->flow : NULL,
            .store = root->store,
            .step = step,
            .port = port,
            .options = *options,
            .replaces = replaces,
            .trusted = rf_session_is_trusted(self),
        }),
        .cancellable = g_cancellable_new(),
        .name =
            g_strjoin(" · ", rf_translated(rf_sample_kind_info(options->kind)->label), options->column, NULL),
        .step = g_strdup(step),
        .replaces = g_strdup(replaces),
    };
    g_object_set_data_full(G_OBJECT(sampling->job), "sampling", sampling, sampling_free);
    /* A sub-flow's session may have left it by the end. */
    g_object_set_data(G_OBJECT(sampling->job), "root", g_object_ref(root));
    g_ptr_array_add(root->samplings, sampling);
    g_signal_connect_object(sampling->job, "progress", G_CALLBACK(on_progress), root, G_CONNECT_SWAPPED);
    rf_session_hold();
    rf_sample_job_start(sampling->job, sampling->cancellable, on_taken, g_object_ref(self));
    on_progress(root);
}
