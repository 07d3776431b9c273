#include "progress.h"

#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

gboolean rf_progress_can_show(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void show_spark(const RfSparkProgress *progress)
{
    if (progress->phase <= RF_SPARK_STARTING) {
        fputs(CLEAR_LINE "Starting Spark", stderr);
        return;
    }
    fprintf(stderr, CLEAR_LINE "On Spark: %u of %u steps", progress->steps_done, progress->n_steps);
    if (progress->n_tasks)
        fprintf(stderr, ", %u of %u tasks", progress->tasks_done, progress->n_tasks);
}

void rf_progress_show(double share, guint64 rows, const char *done, const RfSparkProgress *spark)
{
    g_autofree char *count = rf_format_count(rows);
    if (spark)
        show_spark(spark);
    else
        fprintf(stderr, CLEAR_LINE "%3.0f%% read, %s rows %s", share * 100, count, done);
}

void rf_progress_on_finished(GObject *job, GAsyncResult *result, gpointer finished)
{
    *(GAsyncResult **)finished = g_object_ref(result);
}

void rf_progress_wait(GAsyncResult **finished)
{
    while (!*finished)
        g_main_context_iteration(NULL, TRUE);
    fputs(CLEAR_LINE, stderr);
}
