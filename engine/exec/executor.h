#pragma once

#include "exec/operator.h"

/* Runs a graph of operators, once. */
typedef struct RfExecutor RfExecutor;
typedef struct RfNode RfNode;

/* What other threads may read while executors run. */
typedef struct {
    _Atomic guint64 source_bytes;
    _Atomic guint64 rows_written;
} RfProgress;

typedef struct {
    RfBudget *budget;
    guint n_workers;
    gboolean all_or_nothing;   /* the first failure stops everything */
    GCancellable *cancellable; /* may be NULL */
    RfProgress *progress;      /* may be NULL */
} RfExecutorOptions;

RfExecutor *rf_executor_new(const RfExecutorOptions *options);
void rf_executor_free(RfExecutor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfExecutor, rf_executor_free)

typedef struct {
    RfNode *node;
    guint port;
} RfFeed;

/* Adds an operator after those that feed it, with a feed for each of its inputs. `name` starts the messages
 * of its row errors, and may be NULL. Work is done only as far as it serves a goal. The executor takes over
 * the reference, and drops it once the operator is done, unless that has something to commit. */
RfNode *rf_executor_add(RfExecutor *executor, RfOperator *op, const RfFeed *feeds, const char *name,
                        gboolean goal);

/* Adds the rows of a port to `*rows` as they come, for other threads to watch. */
void rf_node_count_rows(RfNode *node, guint port, _Atomic guint64 *rows);

/* On the calling thread and further workers. */
void rf_executor_run(RfExecutor *executor);

typedef struct {
    const char *one, *many;
    guint64 count;
} RfRemark;

/* See rf_task_measure(). */
typedef struct {
    const char *name; /* static or interned */
    char *column;
    guint64 count;
    char *example;
    guint64 ticket; /* private */
} RfMeasure;

/* An array of RfMeasure that frees their strings. */
GArray *rf_measures_new(void);

/* What became of a node. It lasts as long as the executor. */
typedef struct {
    gboolean ran;      /* it was given rows, or asked for them */
    gboolean complete; /* it did all its work, and nothing before it failed */
    GError *error;     /* its own failure */
    _Atomic guint64 rows_in, rows_out, rejected, emptied, nanoseconds;
    _Atomic guint64 text_made; /* by its formulas, in bytes: see exec/parts.h */
    guint64 spilled_bytes;
    GArray *remarks;  /* of RfRemark; may be NULL */
    GArray *measures; /* of RfMeasure; may be NULL */
    guint files_read;
    char *query;
    char *first_row_error; /* of those that were emptied, if it is `previewing` */
} RfOutcome;

const RfOutcome *rf_node_outcome(const RfNode *node);

/* "2 blank rows skipped, 1 short row padded", or NULL. */
char *rf_outcome_remarks(const RfOutcome *outcome);
