#pragma once

#include "backends/spark.h"
#include "plan/links.h"
#include "store/samples.h"

/* The taking of one design sample, on a frozen copy of the flow.
 *
 * Signal "progress" comes on the main context of whoever called rf_sample_job_start(), a few times a second,
 * with at most one pending. */
#define RF_TYPE_SAMPLE_JOB (rf_sample_job_get_type())
G_DECLARE_FINAL_TYPE(RfSampleJob, rf_sample_job, RF, SAMPLE_JOB, GObject)

typedef struct {
    RfFlow *flow;
    RfFlow *edited; /* as in RfPreviewRequest; may be NULL */
    RfSampleStore *store;
    const char *step;
    const char *port; /* NULL for the main one */
    RfSampleOptions options;
    /* To refresh a sample, give its id here, with its step, port and options. It keeps its id and name. */
    const char *replaces;
    const char *const *assignments; /* NAME=VALUE; may be NULL */
    gboolean trusted;               /* scripts may run, and servers be contacted */
    guint workers;                  /* 0 for the flow's setting */
} RfSampleRequest;

/* Copies all that it needs. */
RfSampleJob *rf_sample_job_new(const RfSampleRequest *request);

/* Runs on the calling thread and its workers, once only, and returns the stored sample. */
RfSample *rf_sample_job_execute(RfSampleJob *job, GCancellable *cancellable, GError **error);
/* The same on another thread. */
void rf_sample_job_start(RfSampleJob *job, GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer data);
RfSample *rf_sample_job_finish(RfSampleJob *job, GAsyncResult *result, GError **error);

/* From any thread: the share of the sources that is read, from 0 to 1, and the step's rows seen so far. */
double rf_sample_job_progress(RfSampleJob *job, guint64 *rows_seen);
/* The same for what Spark is doing; NULL if the sample is taken locally. The job keeps it. */
const RfSparkProgress *rf_sample_job_spark_progress(RfSampleJob *job);
/* Once it is done: sentences about row errors that would stop a run, and the like. The job keeps them. */
const GPtrArray *rf_sample_job_warnings(RfSampleJob *job);

/* Of RfSample: the flow's samples, newest first, with their steps, states and reasons as of `links`.
 * Every preview carries this list. */
GPtrArray *rf_samples_list(RfSampleStore *store, RfLinks *links);
/* Where a sample's rows belong; the step is RF_NO_STEP for one that is invalid. */
RfSource rf_sample_source(RfSample *sample, const RfLinks *links);
/* The one with this id, which the list keeps; or NULL, with an error. */
RfSample *rf_samples_find(const GPtrArray *samples, const char *id, GError **error);
