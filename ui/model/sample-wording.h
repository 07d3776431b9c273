#pragma once

#include "jobs/preview.h"

/* What the editor says of samples and persisted results. */

/* "just now", "5 min ago", "3 days ago"; times are microseconds since 1970. */
char *rf_word_age(gint64 then, gint64 now);

/* Which rows `table`, of this preview, holds: "All the data: 5 rows · 2 columns". */
char *rf_word_shown_rows(const RfPreview *preview, const RfTable *table);
/* How a sample was taken, on several lines. */
char *rf_word_sample(const RfSample *sample);

/* "fresh", "stale" or "not built" */
const char *rf_word_result_state(const RfResultStatus *status);
/* The state with its reason, the size and the time that is saved. */
char *rf_word_result(const RfResultStatus *status);
char *rf_word_sample_name(const RfSample *sample);
/* NULL for a valid one. */
const char *rf_word_sample_state(RfSampleState state);
