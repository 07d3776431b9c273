#pragma once

#include "exec/executor.h"
#include "store/rows.h"
#include "store/workspace.h"
#include "table/table.h"

/* Generated design samples, and the folder of the workspace that holds those of one flow. */

typedef enum {
    RF_SAMPLE_FIRST,
    RF_SAMPLE_RANDOM,
    RF_SAMPLE_FILTER,
    RF_SAMPLE_ANOMALY,
    RF_SAMPLE_STRATIFIED,
    RF_SAMPLE_CLUSTER,
    RF_N_SAMPLE_KINDS,
} RfSampleKind;

typedef struct {
    const char *name;  /* "random" */
    const char *label; /* "Random" */
    const char *help;
    gboolean takes_column, needs_column, needs_where, takes_seed;
} RfSampleKindInfo;

const RfSampleKindInfo *rf_sample_kind_info(RfSampleKind kind);
gboolean rf_sample_kind_parse(const char *name, RfSampleKind *kind, GError **error);

#define RF_DEFAULT_SAMPLE_SEED 12345
#define RF_QUICK_SCAN_BYTES ((guint64)200 << 20)
#define RF_ROW_LIMITED_SAMPLE_BYTES ((guint64)256 << 20)

/* How a sample is taken. */
typedef struct {
    RfSampleKind kind;
    gboolean quick; /* from each source's first RF_QUICK_SCAN_BYTES */
    guint64 rows;   /* at most so many; 0 for no limit but the size */
    guint64 bytes;  /* at most about so much, as CSV; 0 for the flow's sample_size, or with `rows` 256 MB */
    guint64 seed;
    const char *column; /* these two are NULL where the kind does not take them */
    const char *where;
    gboolean on_spark;
    const char *spark_profile; /* NULL for the flow's */
} RfSampleOptions;

/* Refuses a column or a condition that the kind lacks, or does not take. */
gboolean rf_sample_options_check(const RfSampleOptions *options, GError **error);

typedef enum {
    RF_SAMPLE_VALID,
    RF_SAMPLE_STALE,   /* a source's data has changed: it is still used */
    RF_SAMPLE_INVALID, /* an edit has changed the rows at its step, or it is damaged: it is never used */
} RfSampleState;

const char *rf_sample_state_name(RfSampleState state);

/* A sample as it stood when it was listed. Only read it; any thread may. */
#define RF_TYPE_SAMPLE (rf_sample_get_type())
G_DECLARE_FINAL_TYPE(RfSample, rf_sample, RF, SAMPLE, GObject)

struct _RfSample {
    GObject parent;
    char *id;
    char *name; /* the user's, or else the like of "Random by region" */
    RfSampleOptions options;
    guint64 rows;
    guint64 rows_seen; /* of the step, as far as it was read */
    gboolean whole;    /* it holds every row that a run has at its step */
    gint64 created;    /* microseconds since 1970 */
    guint64 size;      /* on disk */

    /* Against the flow as it is now; see rf_samples_list(). */
    char *step;       /* its id among the links ("outer/inner" in a sub-flow), or the last that it had */
    char *step_title; /* as on the canvas */
    char *port;       /* NULL for the main one */
    RfSampleState state;
    char *reason; /* unless it is valid: "Paid orders was edited", "orders.csv has changed" */

    RfStoredRows *stored; /* for the engine; NULL if it is damaged */
};

/* For jobs: one with nothing but its options and its default name. */
RfSample *rf_sample_new(const RfSampleOptions *options);
/* What its file says of it. */
JsonObject *rf_sample_describe(const RfSample *sample);

/* The samples of one flow. Any thread may use it. Shared: rf_ref(), rf_unref(). */
typedef struct RfSampleStore RfSampleStore;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSampleStore, rf_unref)

/* `flow_path` is NULL for an unsaved flow, whose samples are deleted with the last reference. */
RfSampleStore *rf_sample_store_new(RfWorkspace *workspace, const char *flow_path);
RfWorkspace *rf_sample_store_workspace(const RfSampleStore *store);
/* Call it after every save. If the path is new, the samples are that file's from now on, those in the making
 * too; the file that was left keeps copies. */
gboolean rf_sample_store_follow(RfSampleStore *store, const char *flow_path, GError **error);

/* An empty name restores the default. */
gboolean rf_sample_store_rename(RfSampleStore *store, const char *id, const char *name, GError **error);
gboolean rf_sample_store_delete(RfSampleStore *store, const char *id, GError **error);

/* The rest is for jobs. */

/* Of RfSample, newest first, with the steps that they were taken at; only damaged ones are invalid. Each
 * version of a file is checked whole, once. */
GPtrArray *rf_sample_store_list(RfSampleStore *store);
RfTable *rf_sample_read(RfSample *sample, const RfExecutorOptions *options, GError **error);
/* Stores `rows` with `about`, which has at least the members of rf_sample_describe(), and returns the id.
 * That is `replaces`, unless it is NULL. */
char *rf_sample_store_add(RfSampleStore *store, const char *replaces, RfTable *rows, JsonNode *about,
                          const RfExecutorOptions *options, GError **error);
