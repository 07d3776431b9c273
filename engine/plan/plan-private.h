#pragma once

#include "exec/holding.h"
#include "plan/plan.h"
#include "plan/stage.h"
#include "store/rows.h"

typedef struct RfIncrement RfIncrement;

typedef struct {
    RfOperator *op;    /* bound and yet to run; or kept, to be committed or asked for its mark */
    RfStageNode *node; /* in the stage at hand */
    gboolean complete;
    RfHeldRows **held;      /* by port, where a later stage reads it */
    RfStoredRows *stored;   /* its fresh persisted result */
    RfRowsWriter *writer;   /* or the one in the making */
    RfIncrement *increment; /* of an incremental source */
} RfPlanned;

struct RfPlan {
    RfLinks *links;
    const RfPlanOptions *options;
    RfRunRecord *record;
    guint n_steps;
    RfPlanned *steps;
    /* Flags by step. */
    guint8 *goals;
    guint8 *done; /* it was in an earlier stage, or is stored */
    guint8 *lost; /* it failed, or something before it did */
    gboolean failed;
    GArray *locks; /* of RfLock, for the incremental sources; or NULL */
};

/* plan.c. New flags for the steps that have yet to run, for the goals that can still be reached. */
guint8 *rf_plan_find_wanted(RfPlan *plan);
gboolean rf_plan_must_stop(const RfPlan *plan);
/* FALSE if the step cannot be bound whatever its columns, which fails it. */
gboolean rf_plan_check_step(RfPlan *plan, guint index);
/* Sets the step's `op`, or fails the step. */
gboolean rf_plan_bind_step(RfPlan *plan, guint index, RfBinding *binding);

/* plan-stage.c. Runs the flagged steps, and holds what the other `wanted` ones will read of them. */
void rf_plan_run_stage(RfPlan *plan, const guint8 *running, const guint8 *wanted);

/* plan-record.c */
void rf_plan_start_record(RfPlan *plan);
void rf_plan_fail_step(RfPlan *plan, guint index, const char *message);
void rf_plan_warn(RfPlan *plan, guint index, const char *message);
void rf_plan_warn_missing(RfPlan *plan, guint index);
void rf_plan_record_binding(RfPlan *plan, guint index);
void rf_plan_record_outcome(RfPlan *plan, guint index, const RfOutcome *outcome);
void rf_plan_finish_record(RfPlan *plan);

/* persistence.c. Before binding: stands fresh results in for their steps. */
void rf_plan_use_results(RfPlan *plan);
/* As a persisted step joins a stage, and after the last stage. */
void rf_plan_store_result(RfPlan *plan, GPtrArray *stage, guint index);
void rf_plan_commit_results(RfPlan *plan);
void rf_plan_warn_not_stored(RfPlan *plan, guint index, const GError *error);
/* Why the result that `about` describes is not fresh, though its step is unchanged; or NULL. */
char *rf_result_staleness(const RfLinkedStep *linked, JsonNode *about, JsonNode *versions);
#define RF_REASON_EDITED "This step, one before it or a parameter that they use has changed"
#define RF_REASON_NOT_STORED "Its result has not been stored yet"
#define RF_REASON_NEEDS_MAX_AGE \
    "It depends on a server, a script, the clock or an unseeded draw, and has no max_age"
#define RF_REASON_FULL_REFRESH "A full refresh was asked for"

/* increments.c. Before binding: finds which incremental sources may go on from their marks. */
void rf_plan_open_increments(RfPlan *plan);
void rf_plan_prepare_binding(RfPlan *plan, guint index, RfBinding *binding);
/* Around the commit of the outputs. */
void rf_plan_suspend_increments(RfPlan *plan);
void rf_plan_save_increments(RfPlan *plan);
void rf_plan_close_increments(RfPlan *plan);
