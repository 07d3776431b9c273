#pragma once

#include "exec/executor.h"
#include "table/number.h"

/* The operators that run together, while the planner can still rearrange them. */
typedef struct RfStageNode RfStageNode;

typedef struct {
    RfStageNode *from;
    guint port;
    GPtrArray *guards; /* of RfOperator that only drop rows, which pass them first; or NULL */
    gboolean drawn;    /* the first of those draws a sample */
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

/* Puts `op`, which it takes over, last on the way to an input. */
void rf_stage_insert(RfStageNode *node, guint input, RfOperator *op);
/* Lets only about `fraction` of the rows reach an input. */
void rf_stage_draw(RfStageNode *node, guint input, RfNumber fraction);

/* Adds guards where a filter's rows can be dropped before costly steps, and tells a sort of a limit after it.
 */
void rf_stage_push_filters_down(GPtrArray *stage);

/* Works out which columns each operator must give (all, unless `prune`), and hands them to `executor`. */
void rf_stage_hand_over(GPtrArray *stage, RfExecutor *executor, gboolean prune);
