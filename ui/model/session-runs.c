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

RfRun *rf_session_last_run(RfSession *self)
{
    return self->last_run;
}

const RfRunRecord *rf_session_record(RfSession *self)
{
    return self->record;
}
