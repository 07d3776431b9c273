#include "jobs/history.h"
#include "model/background.h"
#include "model/session-private.h"

void rf_session_hold(void)
{
    if (g_application_get_default())
        g_application_hold(g_application_get_default());
}

void rf_session_release(void)
{
    if (g_application_get_default())
        g_application_release(g_application_get_default());
}

static void record_free(gpointer record)
{
    rf_run_record_clear(record);
    g_free(record);
}

void rf_session_forget_runs(RfSession *self)
{
    g_autoptr(GPtrArray) before = self->history;
    self->history = g_ptr_array_new_with_free_func(record_free);
    g_signal_emit_by_name(self, "recalled");
}

const GPtrArray *rf_session_history(RfSession *self)
{
    return self->history;
}

/* Takes over `record`, and says whether it was new. */
static gboolean remember(RfSession *self, RfRunRecord *record)
{
    guint place = 0;
    RfRunRecord **known = (RfRunRecord **)self->history->pdata;
    while (place < self->history->len && known[place]->started > record->started)
        place++;
    gboolean is_new = place == self->history->len || known[place]->started != record->started;
    if (is_new)
        g_ptr_array_insert(self->history, (int)place, record);
    else
        record_free(record);
    return is_new;
}

typedef struct {
    RfWorkspace *workspace;
    char *path;
    GPtrArray *records;
} Recall;

static void clear_recall(gpointer data)
{
    Recall *recall = data;
    rf_unref(recall->workspace);
    g_free(recall->path);
    g_ptr_array_unref(recall->records);
}

static gboolean load_history(gpointer data, GError **error)
{
    Recall *recall = data;
    recall->records = rf_history_load(recall->workspace, recall->path, RF_RUNS_KEPT);
    return TRUE;
}

static void on_recalled(gpointer owner, gpointer data, const GError *error)
{
    RfSession *self = owner;
    const Recall *recall = data;
    gboolean any = FALSE;
    if (recall->workspace != rf_session_workspace(self) ||
        g_strcmp0(recall->path, rf_flow_path(self->flow)) != 0)
        return;
    while (recall->records->len)
        any |= remember(self, g_ptr_array_steal_index_fast(recall->records, 0));
    if (any)
        g_signal_emit_by_name(self, "recalled");
}

void rf_session_recall_runs(RfSession *self)
{
    static const RfErrand errand = {sizeof(Recall), load_history, on_recalled, clear_recall};
    if (rf_flow_path(self->flow))
        rf_errand_start(self, &errand,
                        &(Recall){rf_ref(rf_session_workspace(self)), g_strdup(rf_flow_path(self->flow))});
}

/* The run keeps its own record, and a flow that is not saved has none in the workspace. */
static void remember_last_run(RfSession *self)
{
    g_autofree char *json = rf_run_record_to_json(self->record);
    RfRunRecord *copy = g_new0(RfRunRecord, 1);
    if (rf_run_record_from_json(copy, json, NULL))
        remember(self, copy);
    else
        record_free(copy);
}

gboolean rf_session_run_count(RfSession *self, RfStep *step, guint port, guint64 *rows)
{
    if (self->running) {
        *rows = rf_run_rows(self->running, rf_step_id(step), port);
        return TRUE;
    }
    const RfStepRecord *record = self->record_is_current && self->record->ok
                                     ? rf_run_record_step(self->record, rf_step_id(step))
                                     : NULL;
    if (!record || record->status == RF_STATUS_SKIPPED ||
        (record->status == RF_STATUS_CACHED && port != RF_PORT_MAIN))
        return FALSE;
    *rows = port == RF_PORT_MAIN ? record->rows_out : rf_run_rows(self->last_run, record->id, port);
    return TRUE;
}

static void on_progress(RfSession *self)
{
    if (self->running)
        g_signal_emit_by_name(self, "running");
}

static void on_finished(GObject *run, GAsyncResult *result, gpointer data)
{
    g_autoptr(RfSession) self = data;
    g_clear_object(&self->run_cancellable);
    g_clear_object(&self->last_run);
    self->last_run = g_steal_pointer(&self->running);
    self->record = rf_run_finish(self->last_run, result);
    remember_last_run(self);
    g_signal_emit_by_name(self, "ran");
    /* It may have stored results. */
    rf_session_refresh(self);
    rf_session_release();
}

void rf_session_run(RfSession *self, const RfRunOptions *options)
{
    g_return_if_fail(!self->running);
    RfRunOptions all = *options;
    all.workspace = rf_session_workspace(self);
    self->running = rf_run_new(self->flow, &all);
    self->run_cancellable = g_cancellable_new();
    self->record_is_current = TRUE;
    g_signal_connect_object(self->running, "progress", G_CALLBACK(on_progress), self, G_CONNECT_SWAPPED);
    rf_session_hold();
    rf_run_start(self->running, self->run_cancellable, on_finished, g_object_ref(self));
    on_progress(self);
}

void rf_session_cancel_run(RfSession *self)
{
    g_cancellable_cancel(self->run_cancellable);
    on_progress(self);
}

RfRun *rf_session_running(RfSession *self)
{
    return self->running;
}

gboolean rf_session_is_stopping(RfSession *self)
{
    return g_cancellable_is_cancelled(self->run_cancellable);
}

const RfRunRecord *rf_session_record(RfSession *self)
{
    return self->record;
}
