#pragma once

#include "inspect/report.h"
#include "plan/links.h"
#include "plan/record.h"

/* What a job knows of one step. Any part may be absent. It owns nothing. */
typedef struct {
    const RfSchema *schema; /* of its main port */
    const char *error;      /* why it cannot be bound */

    /* From a run or a preview of the step as it is now. */
    const GArray *measures;
    gboolean counted; /* `rows_out` is known; for an output, it is what it was given */
    guint64 rows_out;
    gboolean partial;           /* these figures are of only some of the rows */
    const RfStepRecord *record; /* if they are a run's */
    gboolean of_check;          /* that run was the editor's check of the full data */
} RfEvidence;

typedef struct {
    const RfLinks *links;
    const RfEvidence *evidence; /* for each of its steps */
    /* These two read the workspace, which takes longer than a small run, so rules ask only when they must. */
    const GPtrArray *(*samples)(gpointer data); /* of RfSample; may give NULL */
    /* The newest is 0, and is the one that the evidence is from. NULL past the last. */
    const RfRunRecord *(*run)(guint back, gpointer data);
    gpointer data;
} RfSubject;

/* Applies every rule. It reads no data. */
RfReport *rf_inspect_subject(const RfSubject *subject);
/* The report of a flow that could not be loaded (`flow` is NULL) or given its parameters. */
RfReport *rf_inspect_failure(RfFlow *flow, const char *path, const char *message);

/* New flags, for the steps that are as they were when `run` started, as are the files that they depend on. */
guint8 *rf_flag_unchanged_since(const RfLinks *links, const RfRunRecord *run);
/* The run's entry for one of the links' steps, or NULL. */
const RfStepRecord *rf_record_of(const RfLinks *links, guint step, const RfRunRecord *run);
/* The size of the files that a step reads. */
guint64 rf_source_bytes(const RfLinkedStep *linked);