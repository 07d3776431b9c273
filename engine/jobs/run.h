#pragma once

#include "backends/spark.h"
#include "flow/flow.h"
#include "inspect/report.h"
#include "plan/record.h"
#include "store/workspace.h"
#include "table/number.h"

/* One run of a flow, on a frozen copy of it.
 *
 * Signal "progress" comes on the main context of whoever called rf_run_start(), a few times a second, with at
 * most one pending. */
#define RF_TYPE_RUN (rf_run_get_type())
G_DECLARE_FINAL_TYPE(RfRun, rf_run, RF, RUN, GObject)

/* Zero means the flow's own setting. */
typedef struct {
    const char *const *assignments; /* NAME=VALUE */
    const char *const *only;        /* ids of the outputs to build */
    guint workers;
    guint64 memory;         /* not held to the 100 MB that users are, so that tests can force spilling */
    gboolean unplanned;     /* moves no filter and drops no column: for testing the planner */
    RfWorkspace *workspace; /* NULL to keep nothing: no results, marks or history */
    gboolean full_refresh;
    RfNumber sample;   /* a share from 0 to 1, to run on a sample; it needs a workspace */
    RfBackend backend; /* a run on a sample is always local */
    const char *spark_profile;
} RfRunOptions;

/* `options` may be NULL. */
RfRun *rf_run_new(RfFlow *flow, const RfRunOptions *options);

/* Runs on the calling thread and its workers. Once only; `cancellable` may be NULL. */
const RfRunRecord *rf_run_execute(RfRun *run, GCancellable *cancellable);
/* The same on another thread. The record is there, after cancellation too, when `callback` is called. */
void rf_run_start(RfRun *run, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
const RfRunRecord *rf_run_finish(RfRun *run, GAsyncResult *result);

/* Once it is done: what inspection found, with the run's measurements. The run keeps the reference. */
RfReport *rf_run_report(RfRun *run);
/* The report file that it wrote; or NULL, with an error if one was due and could not be written. */
const char *rf_run_report_path(RfRun *run, GError **error);

/* From any thread: the share of the sources that is read, from 0 to 1, and the rows written so far. */
double rf_run_progress(RfRun *run, guint64 *rows_written);
/* From any thread: the rows that have left a port of one of the flow's own steps so far. */
guint64 rf_run_rows(RfRun *run, const char *step, guint port);
/* From any thread: what Spark is doing; NULL in a local run. The run keeps it. */
const RfSparkProgress *rf_run_spark_progress(RfRun *run);
