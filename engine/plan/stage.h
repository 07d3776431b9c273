#pragma once

#include "exec/executor.h"

/* The operators that run together, while the planner can still rearrange them. */
typedef struct RfStageNode RfStageNode;

typedef struct {
    RfStageNode *from;
    guint port;
    GPtrArray *guards; /* of RfOperator: early copies of later filters, which the rows pass first; or NULL */
} RfStageInput;

struct RfStageNode {
    RfOperator *op; /* until the executor has it */
    RfStageInput *inputs;
    char *name;
    gboolean goal;
    guint n_readers; /* on all its ports */
    RfNode *node;    /* once the executor has it */
};

/* An array of RfStageNode, each after those that it reads. */
GPtrArray *rf_stage_new(void);
/* Takes over `op`. The caller goes on to link each of its inputs. */
RfStageNode *rf_stage_add(GPtrArray *stage, RfOperator *op, const char *name, gboolean goal);
void rf_stage_link(RfStageNode *from, guint port, RfStageNode *to, guint input);

/* Adds guards where a filter's rows can be dropped before costly steps. */
void rf_stage_push_filters_down(GPtrArray *stage);

/* Works out which columns each operator must give (all, unless `prune`), and hands them to `executor`. */
void rf_stage_hand_over(GPtrArray *stage, RfExecutor *executor, gboolean prune);
