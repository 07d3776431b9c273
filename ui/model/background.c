#include "model/background.h"

#include "base/shared.h"

typedef struct {
    GCancellable **slot;
    RfWork work;
    gpointer input;
    GDestroyNotify free_result;
    RfWorkDone done;
    gpointer owner;
    gpointer result;
    GError *error;
} Job;

static void run(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Job *job = data;
    if (!g_cancellable_is_cancelled(cancellable))
        job->result = job->work(job->input, cancellable, &job->error);
    g_task_return_boolean(task, TRUE);
}

static void finish(GObject *source, GAsyncResult *task, gpointer data)
{
    g_autofree Job *job = data;
    if (g_task_propagate_boolean(G_TASK(task), NULL)) {
        g_clear_object(job->slot);
        job->done(job->owner, job->result, job->error);
    }
    if (job->result)
        job->free_result(job->result);
    g_clear_error(&job->error);
    rf_unref(job->input);
}

void rf_background_start(GCancellable **slot, RfWork work, gpointer input, GDestroyNotify free_result,
                         RfWorkDone done, gpointer owner)
{
    rf_background_stop(slot);
    *slot = g_cancellable_new();
    Job *job = g_memdup2(&(Job){slot, work, input, free_result, done, owner}, sizeof *job);
    g_autoptr(GTask) task = g_task_new(NULL, *slot, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, run);
}

void rf_background_stop(GCancellable **slot)
{
    g_cancellable_cancel(*slot);
    g_clear_object(slot);
}
