#include "jobs/watch.h"

#include "plan/plan.h"
#include "plan/resources.h"

typedef struct {
    RfOperator op;
    RfWatch *watch;
} Watching;

static void need_nothing(RfOperator *op, guint8 **inputs)
{
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    RfWatch *watch = ((Watching *)op)->watch;
    watch->n_rows += batch->n_rows;
    if (!watch->origin || !rf_batch_has(batch, RF_ORIGIN))
        return TRUE;
    const RfColumn *origins = rf_batch_column(batch, RF_ORIGIN);
    gint64 compared = watch->origin > RF_ORIGIN_LINE_MASK ? -1 : RF_ORIGIN_LINE_MASK;
    guint found = 0;
    for (guint row = 0; row < batch->n_rows; row++)
        found += (origins->values[row] & compared) == watch->origin;
    watch->n_found += found;
    if (memchr(origins->states, RF_VALID, origins->length))
        watch->has_origins = TRUE;
    return TRUE;
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    ((Watching *)op)->watch->complete = TRUE;
    return TRUE;
}

static RfOperator *new_watching(RfSchema *schema, gpointer watch, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Watching), .need = need_nothing, .push = push, .end_input = end_input};
    Watching *self = rf_operator_new(&class, &schema, 1, 0);
    self->watch = watch;
    return &self->op;
}

RfLinks *rf_links_for_watching(const RfPreviewRequest *request, GCancellable *cancellable, GError **error)
{
    g_autoptr(RfEnvironment) environment = rf_environment_new(request->flow, request->assignments, cancellable, error);
    if (!environment)
        return NULL;
    environment->trusted = request->trusted;
    RfLinks *links = rf_links_new(environment, request->edited);
    for (guint i = 0; i < links->n_steps; i++) {
        RfLinkedStep *linked = &links->steps[i];
        if (!linked->problem && linked->files && linked->files->len && g_str_equal(linked->files->pdata[0], "-"))
            linked->problem = g_strdup("Standard input can be read only by a run");
    }
    return links;
}

void rf_watch(RfLinks *links, RfWatch *watches, guint count, gint64 origin, RfRunRecord *record)
{
    guint n_steps = links->n_steps;
    for (guint i = 0; i < count; i++) {
        watches[i].origin = origin;
        rf_links_add_tap(links, watches[i].source, new_watching, &watches[i]);
    }
    RfPlanOptions options = {.executor = rf_resources_for(links->environments->pdata[0], 0, 0), .lenient = TRUE};
    if (count)
        rf_plan_run(links, &options, record);
    rf_unref(options.executor.budget);
    rf_run_record_keep(record, n_steps);
}
