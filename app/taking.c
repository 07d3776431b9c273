#include "taking.h"

#include "progress.h"
#include "terminal.h"

static void on_progress(RfSampleJob *job)
{
    guint64 seen = 0;
    double share = rf_sample_job_progress(job, &seen);
    rf_progress_show(share, seen, "seen", rf_sample_job_spark_progress(job));
}

static RfSample *take_with_progress(RfSampleJob *job, GCancellable *interrupt, GError **error)
{
    g_autoptr(GAsyncResult) result = NULL;
    g_signal_connect(job, "progress", G_CALLBACK(on_progress), NULL);
    rf_sample_job_start(job, interrupt, rf_progress_on_finished, &result);
    rf_progress_wait(&result);
    return rf_sample_job_finish(job, result, error);
}

RfExit rf_take_sample(const RfSampleRequest *request, GCancellable *interrupt)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RfSampleJob) job = rf_sample_job_new(request);
    g_autoptr(RfSample) sample = rf_progress_can_show() ? take_with_progress(job, interrupt, &error)
                                                        : rf_sample_job_execute(job, interrupt, &error);
    if (!sample)
        return rf_exit_error(error);
    const GPtrArray *warnings = rf_sample_job_warnings(job);
    for (guint i = 0; i < warnings->len; i++)
        rf_say("riffle: warning: %s", (char *)warnings->pdata[i]);
    g_autofree char *kept = rf_format_count(sample->rows);
    g_autofree char *seen = rf_format_count(sample->rows_seen);
    rf_say("Kept %s of %s %s seen at “%s”", kept, seen, sample->rows_seen == 1 ? "row" : "rows",
           sample->step);
    g_autofree char *line = g_strconcat(sample->id, "\n", NULL);
    return rf_print_result(line);
}
