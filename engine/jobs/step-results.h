#pragma once

#include "exec/executor.h"
#include "flow/binding.h"
#include "table/table.h"

/* What previews have learnt of one step with given inputs. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    guint n_ports;
    RfSchema **schemas; /* by port; NULL where it is not known */
    char *error;
    gboolean computed; /* or else only bound; the rest is there once it is */
    RfTable **tables;
    GPtrArray *warnings; /* of sentences that name no step */
    gboolean partial;    /* of a source: it has more rows */
    guint64 last_used;
} RfStepResult;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfStepResult, rf_unref)

/* Binds a step and, given its `inputs`, computes all its ports. NULL only if that is cancelled. */
RfStepResult *rf_step_result_new(RfBinding *binding, RfTable *const *inputs,
                                 const RfExecutorOptions *options);

/* Results by key, of which the least recently used go when they take over RF_KEPT_PREVIEW_BYTES. */
#define RF_KEPT_PREVIEW_BYTES ((gsize)512 << 20)

GHashTable *rf_step_results_new(void);
/* Keeps all that was used at `now`. */
void rf_step_results_trim(GHashTable *results, guint64 now);
