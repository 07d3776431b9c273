#pragma once

#include "plan/links.h"
#include "plan/record.h"
#include "store/workspace.h"
#include "table/number.h"

typedef struct RfPlan RfPlan;

typedef struct {
    RfExecutorOptions executor;
    const char *const *only; /* the ids of the outputs to build; NULL for all */
    gboolean unplanned;
    /* As in a preview: row errors that would stop a run are counted as emptied, with the first as the step's
     * warning, and rejected rows need no link. Nothing is stored. */
    gboolean lenient;

    RfWorkspace *workspace; /* for persisted results and increments; NULL to use neither */
    gboolean full_refresh;
    RfNumber sample; /* unless 0, the share of each driving source that is drawn */

    /* If set, it brings the goals their rows in place of the plan's own stages; the plan then commits them.
     */
    void (*backend)(RfPlan *plan, gpointer data);
    gpointer backend_data;

    /* For other threads to watch; both may be NULL. */
    _Atomic guint64 *source_bytes; /* grows by the size of each source that is to be read */
    GHashTable *row_counters;      /* a step's id, to an _Atomic guint64 for each of its ports */
} RfPlanOptions;

/* Builds the outputs or, if the links have taps, only feeds those. Fills in `record`, with an entry for each
 * of the links' steps, but for its times. Steps that follow one whose columns come late are bound once that
 * has run, so a run may have several stages. A tap's operator is a goal, and is committed if it can be. */
void rf_plan_run(RfLinks *links, const RfPlanOptions *options, RfRunRecord *record);
