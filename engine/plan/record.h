#pragma once

#include "exec/executor.h"

/* What a run did. */

typedef enum {
    RF_STATUS_SKIPPED,
    RF_STATUS_RAN,
    RF_STATUS_FAILED,
    RF_STATUS_CACHED, /* its persisted result was read */
} RfStatus;

typedef struct {
    char *id; /* for a step of a sub-flow, "outer/inner" */
    char *title;
    RfStatus status;
    char *error;   /* if it failed: the whole message, which names the step */
    char *remarks; /* such as "2 blank rows skipped"; or NULL */
    guint64 rows_in, rows_out, rejected, emptied, spilled_bytes;
    char *reason;  /* why its persisted result or its increment could not be used; or NULL */
    char *warning; /* a missing file that it was told to ignore, a result that could not be stored; or NULL */
    char *query;   /* what a database source sent */
    char *fingerprint;
    GStrv columns;    /* of a source: "type name" for each; "untyped" is a type here */
    GArray *measures; /* of RfMeasure; may be NULL */
    guint64 source_bytes;
    guint files_read;
    double seconds;

    /* For inspection; neither is saved, and both may be NULL. */
    RfSchema *schema; /* of its main port, as it was bound */
    char *bind_error; /* why it could not be bound; it names no step */

    gboolean is_output; /* then it has these too, and RF_STATUS_RAN means written */
    char *path;
    double output_seconds;
    char *spark_profile; /* the one that it was computed with, if any */
} RfStepRecord;

typedef struct {
    gboolean ok;
    gboolean cancelled;
    gboolean on_sample;
    gboolean on_spark;
    gint64 started; /* microseconds since 1970 */
    char *error;    /* what stopped the run as a whole, as opposed to a step; or NULL */
    double seconds;
    guint n_steps;
    RfStepRecord *steps; /* in the flow's order, then those of sub-flows */
} RfRunRecord;

void rf_run_record_clear(RfRunRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfRunRecord, rf_run_record_clear)
/* Drops the entries after the first `n_steps`. */
void rf_run_record_keep(RfRunRecord *record, guint n_steps);

/* As `riffle run --json` prints it. */
char *rf_run_record_to_json(const RfRunRecord *record);
/* Reads that back. `record` starts zeroed, and is to be cleared even on failure. */
gboolean rf_run_record_from_json(RfRunRecord *record, const char *json, GError **error);

/* NULL if the run had no such step. */
const RfStepRecord *rf_run_record_step(const RfRunRecord *record, const char *id);
/* The step's measure with that name and column (may be NULL), or NULL. */
const RfMeasure *rf_step_record_measure(const RfStepRecord *step, const char *name, const char *column);
