#pragma once

#include "exec/executor.h"

#include <pthread.h>

/* A *pass* is one node's `produce` at work: workers claim its chunks in order, and each carries its chunk
 * depth first through all that it reaches. So rows in flight are bounded by the workers. A worker waits only
 * for earlier chunks of its own pass, and the earliest waits for nothing, so there is no deadlock.
 *
 * A node takes one input at a time. Each input but the one it takes first comes through a *gate*, which holds
 * back whatever arrives before the node is ready for it. */

typedef struct {
    RfNode *to;
    guint input;
} RfEdge;

struct RfNode {
    RfOperator *op; /* NULL once it is done with */
    const RfOperatorClass *class;
    guint n_inputs;
    guint n_ports;
    char *name;
    gboolean goal;
    GArray **edges;             /* of RfEdge, by port; NULL for none */
    RfNode **gates;             /* by input, in the order of taking; the first has none */
    RfNode *gate_of;            /* for a gate: the node that it feeds */
    _Atomic guint64 **counters; /* by port; NULL for none */
    RfAccount *account;
    RfOutcome outcome;

    /* Written under the lock, read anywhere. */
    _Atomic gboolean wanted;    /* its work still serves a goal */
    _Atomic gboolean satisfied; /* it wants no more input */
    _Atomic gboolean open;      /* for a gate */

    /* Under the lock. */
    gboolean doomed; /* it failed, or something before it did */
    gboolean alive;  /* some goal after it can still be reached */
    guint inputs_ended;
    guint64 next_chunk;
    guint busy_workers; /* in its pass */
    gboolean exhausted;
    guint64 visit;
    guint64 first_row_error_ticket;

    /* By worker. */
    _Atomic guint64 *passed; /* the ticket of its last chunk that is done with the node's turn */
    RfBatch **held;          /* and by port: the last batch emitted, until the call returns */
};

typedef struct {
    _Atomic guint64 ticket; /* of its chunk, rising over all passes; 0 between chunks */
    RfNode *_Atomic pass;
    RfExecutor *executor;
    guint index;
    guint64 chunk;
    RfNode *charged; /* whose time is running */
    guint64 since;
    pthread_t thread;
    char own_cache_lines[64];
} RfWorker;

struct RfExecutor {
    RfExecutorOptions options;
    GPtrArray *nodes; /* each after those that feed it */
    RfWorker *workers;
    guint spins;
    _Atomic guint waiting_for_turn;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t work_changed;
    pthread_cond_t turn_passed;
    GArray *endings;   /* of RfEdge: inputs that have ended, yet to be told */
    GPtrArray *ready;  /* nodes that wait to produce */
    GPtrArray *passes; /* nodes that are producing */
    guint busy_workers;
    guint64 last_ticket;
    guint64 last_visit;
    gboolean stopped;
};

struct RfTask {
    RfWorker *worker;
    RfNode *node;
    gboolean last; /* this chunk brings the node nothing more */
};

/* scheduler.c. A failure counts only while the node is wanted; this takes over `error`. */
void rf_node_fail(RfExecutor *executor, RfNode *node, GError *error);
void rf_executor_update_wanted_locked(RfExecutor *executor);

/* task.c. Runs the claimed chunk of a pass through the graph, and returns whether there may be more. */
gboolean rf_worker_carry_chunk(RfWorker *worker, RfNode *source);
void rf_worker_end_input(RfWorker *worker, RfNode *node, guint input);
/* After changing what a waiting worker looks at. */
void rf_executor_wake_waiting(RfExecutor *executor);

/* holding.c. The operator of a gate, which lets rows through once `*open`. */
RfOperator *rf_gate_new(RfSchema *schema, const _Atomic gboolean *open);
