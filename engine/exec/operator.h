#pragma once

#include "base/budget.h"
#include "base/error.h"
#include "exec/detected.h"
#include "exec/guard.h"
#include "table/batch.h"
#include "table/row-errors.h"
#include "table/schema.h"

/* The computation of one step, made for one job. The executor calls, in this order:
 *
 *   start      once;
 *   push       for each batch of its first input, on many workers at once; then end_input, once;
 *              the same for each further input;
 *   produce    on many workers at once, until a call says that there is no more;
 *   commit     once, on outputs, if the run lets them land.
 *
 * A worker carries one numbered chunk of a source through all the steps that it reaches. What a step emits
 * stays in the order of the chunks by itself. State that depends on row order is touched between
 * rf_task_enter() and rf_task_leave(), where the chunks take turns; keep all other work outside. After a
 * failure, calls that are under way still finish, and `clear` may come at any stage. */
typedef struct RfOperator RfOperator;
typedef struct RfTask RfTask;

enum {
    RF_PORT_MAIN,
    RF_PORT_ERRORS, /* the planner and rf_task_settle() look after it */
    RF_PORT_EXTRA,  /* the first of a step's own ports */
};

typedef enum {
    RF_ON_ERROR_STOP,
    RF_ON_ERROR_REJECT,
    RF_ON_ERROR_EMPTY,
} RfOnError;

typedef enum {
    RF_PRODUCE_FAILED, /* FALSE, so that `return rf_fail(…)` works */
    RF_PRODUCE_MORE,
    RF_PRODUCE_DONE, /* later chunks have nothing either; this one may have emitted */
} RfProduce;

/* Every function may be NULL. */
typedef struct {
    gsize size;            /* of the struct that starts with RfOperator */
    gboolean last_first;   /* takes its inputs from the last to the first, as a join does */
    gboolean sees_all;     /* must see every row, even those that no output needs */
    gboolean filters_gain; /* it is costly enough per row that moving a filter above it pays */
    /* It keeps its result, and `produce` gives the main port's chunks to any task, any number of times. A
     * later stage then reads them from it, and needs no copy. */
    gboolean replays;

    /* Given `needed`, flags the columns that it needs of each input. Called once, before `start`. If NULL,
     * it needs them all. */
    void (*need)(RfOperator *self, guint8 **inputs);

    /* For moving filters up: the column of `input` that the main port's `column` is an unchanged copy of,
     * provided that dropping rows of that input by it only drops their own rows from the main port. Else -1.
     */
    int (*trace)(RfOperator *self, guint input, guint column);

    /* For a source: every row that the guard drops may be left out. It may be called several times, before
     * `need`. The guard is shared. */
    void (*take_guard)(RfOperator *self, RfGuard *guard);
    /* Only the first `count` rows of its main port will be read. Called before `need`. */
    void (*take_limit)(RfOperator *self, guint64 count);
    /* For an incremental source that has been read to its end: text from which a later run can go on. For a
     * database output that is prepared: its receipt. */
    char *(*mark)(RfOperator *self, GError **error);

    gboolean (*start)(RfOperator *self, GError **error);
    /* `batch` has rows, and stays the caller's. */
    gboolean (*push)(RfOperator *self, RfTask *task, guint input, RfBatch *batch, GError **error);
    /* Runs alone and emits nothing. */
    gboolean (*end_input)(RfOperator *self, RfTask *task, guint input, GError **error);
    /* Emits chunk rf_task_chunk(), or simply the next rows, taken in turn. It may be called again after
     * RF_PRODUCE_DONE. */
    RfProduce (*produce)(RfOperator *self, RfTask *task, GError **error);
    /* On outputs, before any commits: the part of landing that can still fail, and that `clear` undoes. */
    gboolean (*prepare)(RfOperator *self, GError **error);
    gboolean (*commit)(RfOperator *self, GError **error);
    void (*clear)(RfOperator *self);
} RfOperatorClass;

/* Shared: rf_ref(), rf_unref(). Text in emitted batches must outlive the operator. */
struct RfOperator {
    RfShared shared;
    const RfOperatorClass *class;
    guint n_inputs;
    RfSchema **inputs;
    guint n_ports;
    /* By port. A step that learns its columns from the data sets them in its last `end_input`, and its
     * `needed` says only whether a port is linked. */
    RfSchema **schemas;

    /* A step that only drops rows says which, so that the planner can drop them earlier too. */
    struct RfFormula *condition; /* its main port has the rows where this is true */
    gboolean condition_removes;  /* or, with this, all the others */

    guint64 limit; /* if not 0, it reads only so many first rows of its input */

    /* A source says how much it has to read, and afterwards what it did. The strings are freed with it. */
    guint64 source_bytes;
    _Atomic guint files_read;
    gboolean partial;  /* it stopped short of its end */
    char *query;       /* what it sent to a database */
    char *not_resumed; /* from binding on: why it reads everything, though it was given a mark */
    GArray *detected;  /* from binding on: of RfDetected, immutable, so others may refer to it; or NULL */

    /* Set before `need`. */
    guint8 **needed; /* by port: a flag for each column, or NULL if nothing is linked to the port */
    RfOnError on_error;
    gboolean previewing; /* row errors that would stop a run only warn */
    /* It may put off computing a column until that is read, and lose the row errors that only warn. If it
     * will, it sets `deferred` in `need`. */
    gboolean may_defer, deferred;

    /* Set before `start`. */
    /* NULL, or a place that lasts as long as the rows of its second input, for a shared struct that saves
     * work when they come again. It is taken and left by atomic exchange. */
    gpointer *memo;
    RfAccount *account;
    guint n_workers;
    GCancellable *cancellable;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfOperator, rf_unref)

/* A zeroed operator with `n_extra_ports` beyond main and errors. Until it sets others, every port but errors
 * has the columns of the first input. */
gpointer rf_operator_new(const RfOperatorClass *class, RfSchema *const *inputs, guint n_inputs,
                         guint n_extra_ports);
/* Takes over the reference. */
void rf_operator_set_schema(RfOperator *self, guint port, RfSchema *schema);

/* For `need`: flags in `input` what is needed of `port`, whose first columns are those of input `index`. */
void rf_operator_need_passed(RfOperator *self, guint port, guint index, guint8 *input);
/* For `trace`, in a step that keeps its first input's columns as they are. */
int rf_operator_trace_same(RfOperator *self, guint input, guint column);

/* Sends a batch on, taking over the reference; NULL, empty batches and unlinked ports are fine. */
void rf_task_emit(RfTask *task, guint port, RfBatch *batch);

/* Waits until every earlier chunk has had its turn at this step. Once a call at most, or once a part: see
 * exec/parts.h. The turn ends with rf_task_leave(), or else with the call. */
void rf_task_enter(RfTask *task);
void rf_task_leave(RfTask *task);

guint rf_task_worker(const RfTask *task);  /* below `n_workers`, for scratch space */
guint64 rf_task_chunk(const RfTask *task); /* in `produce`: from 0 */

/* The step wants no more input. Batches that are under way may still arrive. */
void rf_task_satisfy(RfTask *task);

/* For long loops: FALSE, with an error to return, once the job is cancelled or no one wants the rows. */
gboolean rf_task_check(RfTask *task, GError **error);

/* Deals with the row errors met in `input`, a batch of the first input, as `on_error` says: fails on the
 * first, sends those rows to the errors port, or only counts them. If it rejects rows it replaces `*result`,
 * whose rows line up with the input's, with the other rows. */
gboolean rf_task_settle(RfTask *task, RfBatch *input, const RfRowErrors *errors, RfBatch **result,
                        GError **error);

/* For sources: so many more of `source_bytes` are read. */
void rf_task_progress(RfTask *task, guint64 bytes);
/* Adds to a count for the run's summary. `one` and `many` are static: "blank row skipped" and its plural. */
void rf_task_remark(RfTask *task, const char *one, const char *many, guint64 count);

/* For the planner: says what is needed of a port. `flags` NULL is every column. */
void rf_operator_link(RfOperator *self, guint port, const guint8 *flags);

/* For inspection: adds to a count that is kept with the run, under a static `name` and a `column` (may be
 * NULL). Of the examples (may be NULL), that of the earliest chunk is kept. */
void rf_task_measure(RfTask *task, const char *name, const char *column, guint64 count, const char *example);
