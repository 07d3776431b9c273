#pragma once

#include "jobs/preview.h"
#include "jobs/step-results.h"

/* Rows that come from a sample instead of from their step. */
typedef struct {
    RfSample *sample;
    char *key;
    RfStepResult *result;
} RfStandIn;

/* One step, in one preview. */
typedef struct {
    gboolean skipped; /* it is for runs only */
    guint n_inputs;   /* those that previews take: of a skipped step, only the one that it passes on */
    const RfSource *inputs;
    RfStandIn *stand_ins; /* by port */
    gboolean shown;       /* its own rows lead to the step that is asked for */
    gboolean behind;      /* it is before a sample that is used, or at it */

    char *key;      /* of its result */
    char *data_key; /* of its rows on the full data */
    RfStepResult *result;
    gboolean due;         /* it is to be computed */
    guint n_readers;      /* that have yet to take its rows */
    gboolean needs_ports; /* more than its main port is read */
    gboolean altered;     /* a skipped step has left it other columns than a run has */

    const char *failure; /* why it has no rows, if that is its own doing */
    guint failed;        /* the step whose failure leaves it without rows, or RF_NO_STEP */
} RfVisit;

/* One preview in the making, under the previewer's lock. */
typedef struct {
    const RfPreviewRequest *request;
    gboolean may_read_standard_input;
    gboolean may_glance;
    gboolean lazy;
    RfStepResults *results;
    guint64 number;      /* of this preview */
    guint64 n_refreshes; /* so far */
    RfExecutorOptions options;
    RfLinks *links;
    RfVisit *visits;
    guint step; /* that is asked for, or RF_NO_STEP */
    RfPreview *preview;
} RfPreviewing;

/* preview-path.c. Chooses the samples, and finds what is shown and every step's keys. */
void rf_preview_find_path(RfPreviewing *previewing);
/* Where an input of the step that is asked for comes from; RF_NO_STEP if it is not linked. */
RfSource rf_preview_input(const RfPreviewing *previewing, guint input);
gboolean rf_reads_standard_input(const RfLinkedStep *linked);

/* preview-steps.c. Computes what is shown and not kept, and binds the rest. Stops early if cancelled. */
void rf_preview_visit_steps(RfPreviewing *previewing);
/* The result that has the rows at `source`, or NULL; `*port` is theirs in it. */
RfStepResult *rf_preview_result_at(const RfPreviewing *previewing, RfSource source, guint *port);
/* Marks a result as used. One that is costly to come by is the last to lose its rows. */
void rf_preview_touch(const RfPreviewing *previewing, RfStepResult *result, gboolean costly, guint rank);

/* FALSE if either is NULL. */
gboolean rf_have_same_columns(const RfSchema *a, const RfSchema *b);

/* preview-report.c. Fills in the preview. */
void rf_preview_report(RfPreviewing *previewing);

/* partners.c. The right input for a join whose own is not whole: every partner of the left rows in the full
 * data, and then those of its own rows that are none. NULL if they are not at hand and are not to be fetched,
 * or with `error`. `*cut` says that only the first partners of some rows fit. */
RfTable *rf_find_partners(RfPreviewing *previewing, guint step, RfTable *const *inputs, gboolean *cut,
                          GError **error);
