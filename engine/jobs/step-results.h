#pragma once

#include "algorithms/key-table.h"
#include "exec/executor.h"
#include "flow/binding.h"
#include "table/table.h"

/* What previews have learnt of one step with given inputs; or a sample's rows, or a join's partners, as its
 * main port. It belongs to one previewer, under its lock. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    guint n_ports;
    RfSchema **schemas; /* by port; NULL where it is not known */
    char *error;
    char *untrusted;    /* instead of an error: why it was not bound */
    GArray *detected;   /* of RfDetected; may be NULL */
    gboolean partial;   /* it comes from a join that may lack partners */
    gboolean unchecked; /* it, or a result before it, has deferred columns or lacks ports */
    gboolean glanced;   /* it comes from a source that may have more columns */
    gboolean lacks_ports;
    gboolean alters; /* of a skipped step: a run may give other columns */
    char *run_error; /* and why a run could not bind it */

    gboolean computed;   /* or else only bound; the rest is there once it is */
    gint64 *counts;      /* by port; -1 for one that it lacks */
    GPtrArray *warnings; /* of sentences that name no step */
    GArray *measures;    /* may be NULL */
    gboolean whole;      /* these are all the rows */

    gboolean dropped; /* to make room, these are gone */
    RfTable **tables;
    RfTable *right;      /* of a join: its second input, if that was given partners */
    RfKeyTable *fetched; /* of partners: the keys that were looked for */

    guint64 last_used;
} RfStepResult;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfStepResult, rf_unref)

RfStepResult *rf_step_result_new(guint n_ports);
/* Takes over `table`. */
void rf_step_result_set_table(RfStepResult *result, guint port, RfTable *table);
typedef enum {
    RF_EFFORT_FULL,
    RF_EFFORT_LAZY,      /* it may defer columns */
    RF_EFFORT_MAIN_PORT, /* and leave out the ports that are its own */
} RfEffort;

/* Binds a step and, given its `inputs`, computes all its ports. */
RfStepResult *rf_step_result_compute(RfBinding *binding, RfTable *const *inputs, RfEffort effort,
                                     const RfExecutorOptions *options);

/* Results by key. When their rows may have come to take RF_KEPT_PREVIEW_BYTES, the least recently used lose
 * theirs. */
#define RF_KEPT_PREVIEW_BYTES ((gsize)512 << 20)

typedef struct {
    GHashTable *by_key;
    gsize limit;
    gsize size;         /* as last measured, and a generous guess at what has been added */
    GPtrArray *watched; /* the tables that were last handed out */
    gsize watched_size;
} RfStepResults;

void rf_step_results_init(RfStepResults *results);
void rf_step_results_clear(RfStepResults *results);
/* Takes over `result`, which shares what it can with `inputs`. */
void rf_step_results_add(RfStepResults *results, const char *key, RfStepResult *result,
                         RfTable *const *inputs, guint n_inputs);
/* Tables grow as their cells are decoded. This counts what the last ones have grown by, and takes over the
 * next, an array of RfTable or NULL. */
void rf_step_results_watch(RfStepResults *results, GPtrArray *tables);
gboolean rf_step_results_are_full(const RfStepResults *results);
/* Those in the set `in_use` keep their rows. */
void rf_step_results_trim(RfStepResults *results, GHashTable *in_use);
