#pragma once

#include "backends/spark.h"

/* What the editor says of a run's record. */

/* "Finished in 0.41 s" */
char *rf_word_verdict(const RfRunRecord *record);
/* When it started, how it ended and how long it took, to tell it from other runs. */
char *rf_word_run(const RfRunRecord *record);
/* Cache use, spill, rejected rows and the like; empty if there is nothing to say. */
char *rf_word_step_remarks(const RfStepRecord *step);
/* "Computing Paid orders · 3 of 8 tasks" */
char *rf_word_spark_progress(const RfSparkProgress *progress);
/* What became of an output, and its share of the cost; the second is NULL if it had none. */
char *rf_word_output(const RfStepRecord *step);
char *rf_word_output_cost(const RfRunRecord *record, const RfStepRecord *step);
/* Where the files of a run on a sample went. */
char *rf_word_trial(const RfRunRecord *record);
/* "+25%", "−10%", or NULL if either time is too short to tell. */
char *rf_word_change(double before, double now);
