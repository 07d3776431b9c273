#pragma once

#include "backends/script.h"
#include "backends/spark-exchange.h"
#include "plan/plan-private.h"

/* The work of one profile's goals. Functions here that return FALSE without an error have failed the step. */

#define RF_UNCOUNTED G_MAXUINT64

typedef struct {
    guint64 *counts;   /* by port: its rows, or RF_UNCOUNTED */
    guint *n_readers;  /* by port */
    GPtrArray *listed; /* of RfRemoteFile, for a source that Spark reads */
    char *version;     /* of those files */
    gboolean restored; /* its persisted result stands in for it */
    gint64 created;    /* when that was stored */
    guint n_uncached;  /* the longest run of steps up to this one that are not cached */
} RfSparkStep;

typedef struct {
    RfPlan *plan;
    RfLinks *links;
    const RfSparkRequest *request;
    RfSparkProfile *profile;
    guint8 *goals;
    RfSparkStep *steps;
    RfSqlScript *script;

    /* NULL until it is submitted. */
    RfSparkSession *session;
    RfSparkExchange *exchange;
    GArray *untallied; /* of guint: steps that Spark has not been asked about yet */
} RfSparkJob;

/* spark-job.c */
RfSparkJob *rf_spark_job_new(RfPlan *plan, const RfSparkRequest *request, RfSparkProfile *profile);
void rf_spark_job_free(RfSparkJob *job);
/* Goes through it without Spark. FALSE if a step cannot run there. */
gboolean rf_spark_job_rehearse(RfSparkJob *job);
void rf_spark_job_run(RfSparkJob *job);
/* Fails the step or, if the session is over, the run. Returns FALSE. */
gboolean rf_spark_job_fail(RfSparkJob *job, guint index, const GError *error);
void rf_spark_job_show(RfSparkJob *job, RfSparkPhase phase, guint index);
/* Gives the step's counts to whoever watches the run. */
void rf_spark_job_publish_counts(RfSparkJob *job, guint index);
/* Runs a stage on this computer, for the outcomes of its nodes. */
RfExecutor *rf_spark_job_run_here(RfSparkJob *job, GPtrArray *stage, gboolean writes);

/* spark-tally.c. Asks for the rows, row errors and measures of the untallied steps, and records them. */
void rf_spark_tally(RfSparkJob *job);

/* spark-results.c. Whether a fresh persisted result now stands in for the step. */
gboolean rf_spark_restore(RfSparkJob *job, guint index);
void rf_spark_store(RfSparkJob *job, guint index);

/* spark-sources.c */
gboolean rf_spark_bind_source(RfSparkJob *job, guint index, const GPtrArray *remote_files);
/* Rows of a source that Spark reads itself. */
typedef struct {
    const char *query;        /* with the columns of rf_lines_writer_query() */
    const guint8 *mismatches; /* by column; may be NULL */
    guint64 blank_lines;      /* that stand for them in the excerpts */
} RfSparkOwnRows;
/* Gives the script the rows of a bound source: those that it reads on this computer, unless it is one that
 * only Spark can read, and `own`, which may be NULL. */
gboolean rf_spark_add_source(RfSparkJob *job, guint index, const RfSparkOwnRows *own);

/* spark-files.c. The views of a source that Spark reads, by the step's index. */
#define RF_SPARK_FILES "files%u" /* file (from 0), name, path, length, time */
#define RF_SPARK_INPUT "input%u" /* as Spark's reader gives it */
#define RF_SPARK_ROWS "rows%u"   /* file, n (from 1 in each file), and the columns of the input */
/* Names what Spark could not read as a local run would. */
gboolean rf_spark_check_files(const RfSparkJob *job, guint index, GError **error);
/* Sets `listed` and `version`; it may find none. */
gboolean rf_spark_list_files(RfSparkJob *job, guint index, GError **error);
/* Tells a view over the files at a path; FALSE without an error if there is nothing there. */
gboolean rf_spark_open_files(RfSparkJob *job, const char *view, const char *format, const char *literal,
                             GError **error);
/* Makes RF_SPARK_INPUT with a format and its options. */
gboolean rf_spark_open_input(RfSparkJob *job, guint index, const char *format, GError **error);
/* Makes RF_SPARK_ROWS, naming the input's columns so. */
void rf_spark_number_rows(RfSparkJob *job, guint index, const char *columns);
/* Tells a view with `file` and `facts`: an ARRAY<STRING> of what a line of `facts` has between spaces. */
void rf_spark_tell_facts(RfSparkJob *job, const char *view, const GPtrArray *facts);
/* The same for a bound source, with each file's name and constants, for the next two. */
void rf_spark_tell_constants(RfSparkJob *job, guint index, const char *view);
/* Over RF_SPARK_ROWS joined with that view. */
#define RF_SPARK_PLACE \
    "shiftleft(CAST(file AS BIGINT), 40) + n AS " RF_SQL_ORDER \
    ", concat(CAST(unhex(facts[0]) AS STRING), ', %s ', n) AS " RF_SQL_ORIGIN
char *rf_spark_constant(const RfSparkJob *job, guint index, guint column);

/* spark-csv.c, spark-parquet.c */
gboolean rf_spark_read_csv(RfSparkJob *job, guint index);
gboolean rf_spark_read_parquet(RfSparkJob *job, guint index);

/* spark-outputs.c. Brings an output or a tap its rows, and leaves it for the plan to commit. */
gboolean rf_spark_check_output(const RfSparkJob *job, guint index, GError **error);
void rf_spark_write(RfSparkJob *job, guint index);
/* A query for `columns` of the rows in order; few rows are brought together in one part. */
char *rf_spark_ordered(const char *columns, const char *view, const char *order, guint64 n_rows);

/* spark-parts.c. An output at an address. */
gboolean rf_spark_check_parts(const RfLinkedStep *linked, GError **error);
/* Writes them aside, and returns the operator that commits them. */
RfOperator *rf_spark_write_parts(RfSparkJob *job, guint index, const RfSqlRelation *rows, guint64 n_rows,
                                 GError **error);

/* spark-draw.c. `rows` is NULL if they are not known yet. */
gboolean rf_spark_check_draw(const RfSparkJob *job, guint tap, const RfSqlRelation *rows, GError **error);
/* Replaces `rows` and `n_rows` with those of the request's sample. */
gboolean rf_spark_draw(RfSparkJob *job, guint tap, RfSqlRelation *rows, guint64 *n_rows, GError **error);
