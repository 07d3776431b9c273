#pragma once

#include "aggregates/window-plan.h"
#include "exec/operator.h"

/* Computes a window without sorting, from a tally for each partition. That needs each partition's rows to
 * come in order, and the tallies to fit in memory. A first pass finds that out and computes the aggregates;
 * a second, over the same rows in the same order, gives the results. */
typedef struct RfLedger RfLedger;

/* NULL if the plan looks ahead. What it points to outlives the result, and so does `owner`, which has been
 * started. */
RfLedger *rf_ledger_new(const RfWindowPlan *plan, RfOperator *owner);
void rf_ledger_free(RfLedger *self);

/* Whether it has given up, for good. Any thread may ask at any time. */
gboolean rf_ledger_gave_up(const RfLedger *self);

/* The first pass. Only the second call takes its turn, and may give up. */
typedef struct RfSurvey RfSurvey;

RfSurvey *rf_survey_new(RfLedger *self, guint worker, RfBatch *rows);
gboolean rf_survey_apply(RfSurvey *survey, GError **error);
gboolean rf_survey_end(RfSurvey *survey, GError **error);
void rf_survey_free(RfSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSurvey, rf_survey_free)

/* It may still give up here, but not after. */
gboolean rf_ledger_close(RfLedger *self, GError **error);

/* The second pass: a column for each call. It may take the task's turn. */
RfBatch *rf_ledger_count(RfLedger *self, RfTask *task, RfBatch *rows);
