#pragma once

#include <glib.h>

/* What a run did. */

typedef enum {
    RF_STATUS_SKIPPED,
    RF_STATUS_RAN,
    RF_STATUS_FAILED,
} RfStatus;

typedef struct {
    char *id;
    char *title;
    RfStatus status;
    char *error;   /* if it failed: the whole message, which names the step */
    char *remarks; /* such as "2 blank rows skipped"; or NULL */
    guint64 rows_in, rows_out, rejected, emptied, spilled_bytes;
    guint files_read;
    double seconds;

    gboolean is_output; /* then it has these too, and RF_STATUS_RAN means written */
    char *path;
    double output_seconds;
} RfStepRecord;

typedef struct {
    gboolean ok;
    gboolean cancelled;
    char *error; /* what stopped the run as a whole, as opposed to a step; or NULL */
    double seconds;
    guint n_steps;
    RfStepRecord *steps; /* in the flow's order */
} RfRunRecord;

void rf_run_record_clear(RfRunRecord *record);

/* As `riffle run --json` prints it. */
char *rf_run_record_to_json(const RfRunRecord *record);
