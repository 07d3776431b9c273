#include "jobs/progress.h"

enum {
    PROGRESS_MILLISECONDS = 100
};

static gboolean emit(gpointer task)
{
    g_signal_emit_by_name(g_task_get_source_object(task), "progress");
    return G_SOURCE_CONTINUE;
}

void rf_report_progress(GTask *task)
{
    g_autoptr(GSource) timer = g_timeout_source_new(PROGRESS_MILLISECONDS);
    g_task_attach_source(task, timer, emit);
    g_signal_connect_data(task, "notify::completed", G_CALLBACK(g_source_destroy), g_source_ref(timer),
                          (GClosureNotify)G_CALLBACK(g_source_unref), G_CONNECT_SWAPPED);
}
