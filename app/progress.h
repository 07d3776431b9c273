#pragma once

#include "backends/spark.h"

/* A job's line of progress on standard error. */

/* Whether that is a terminal on which a line can be written over. */
gboolean rf_progress_can_show(void);
/* `done` is what was done to the rows, such as "written". `spark` is NULL unless the job is there. */
void rf_progress_show(double share, guint64 rows, const char *done, const RfSparkProgress *spark);
/* The callback for a job's start, with the address of a GAsyncResult pointer that is NULL. */
void rf_progress_on_finished(GObject *job, GAsyncResult *result, gpointer finished);
/* Runs the main context until that is set, and then takes the line away. */
void rf_progress_wait(GAsyncResult **finished);
