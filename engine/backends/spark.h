#pragma once

#include "backends/spark-profiles.h"
#include "plan/plan.h"
#include "store/samples.h"

/* Has Spark compute a plan's goals: one job, in one session of spark-sql, for each profile among them. */

typedef enum {
    RF_BACKEND_OF_FLOW,
    RF_BACKEND_LOCAL,
    RF_BACKEND_SPARK,
} RfBackend;

typedef enum {
    RF_SPARK_PREPARING,
    RF_SPARK_STARTING,
    RF_SPARK_SENDING, /* the rows of a source on this computer */
    RF_SPARK_COMPUTING,
    RF_SPARK_WRITING,
} RfSparkPhase;

/* What other threads may read while it runs. */
typedef struct {
    _Atomic RfSparkPhase phase;
    const char *_Atomic step; /* the interned title of the one at hand, or NULL */
    _Atomic guint steps_done, n_steps;
    _Atomic guint tasks_done, n_tasks; /* of Spark's stage at hand; 0 between stages */
} RfSparkProgress;

/* From 0 to 1. */
double rf_spark_progress_share(const RfSparkProgress *progress);

/* What is said of a sample, wherever it is drawn. */
#define RF_STRATA_LEFT_OUT "“%s” has more values than fit in the sample, so some are left out"
#define RF_CLUSTERS_TOO_LARGE \
    "Each value of “%s” that was drawn has more rows than fit in the sample: make it larger"
#define RF_FEWER_ROWS_FIT "Only %" G_GUINT64_FORMAT " rows fit in the sample's size"

/* A design sample for Spark to draw: the plan's tap is then given just its rows. */
typedef struct {
    const RfSampleOptions *options;
    guint64 most_rows, most_bytes;

    /* What became of it. */
    guint64 rows_seen;
    GPtrArray *warnings; /* sentences are added to it */
} RfSparkDraw;

typedef struct {
    RfWorkspace *workspace; /* with the profiles; may be NULL */
    const char *profile;    /* in place of the flow's; may be NULL */
    RfSparkProgress *progress;
    RfSparkDraw *draw; /* NULL in a run */
} RfSparkRequest;

/* For RfPlanOptions.backend, with an RfSparkRequest. */
void rf_spark_compute(RfPlan *plan, gpointer request);

gboolean rf_backend_is_spark(RfBackend backend, RfFlow *flow);
/* The name of the profile for a goal, or for RF_NO_STEP the flow's; `instead` is as RfSparkRequest.profile.
 * May be NULL. */
const char *rf_spark_profile_name(const RfLinks *links, guint goal, const char *instead);

/* Fails, saying what to install, unless spark-sql is on PATH. */
gboolean rf_spark_check_installed(GError **error);
