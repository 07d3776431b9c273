#include "jobs/dry-run.h"

#include "plan/plan.h"
#include "plan/resources.h"

typedef struct {
    RfOperator op;
    RfTally *tally;
} Tallying;

static void need_nothing(RfOperator *op, guint8 **inputs)
{
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    RfTally *tally = ((Tallying *)op)->tally;
    tally->n_rows += batch->n_rows;
    if (!tally->line || !rf_batch_has(batch, RF_ORIGIN))
        return TRUE;
    const RfColumn *origins = rf_batch_column(batch, RF_ORIGIN);
    rf_task_enter(task);
    for (guint row = 0; row < batch->n_rows; row++) {
        if ((guint64)(origins->values[row] & RF_ORIGIN_LINE_MASK) != tally->line)
            continue;
        gpointer file = (gpointer)rf_origin_file(origins->values[row]);
        g_hash_table_insert(tally->found, file,
                            GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(tally->found, file)) + 1));
    }
    if (memchr(origins->states, RF_VALID, origins->length))
        tally->has_origins = TRUE;
    return TRUE;
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    ((Tallying *)op)->tally->complete = TRUE;
    return TRUE;
}

static RfOperator *new_tallying(RfSchema *schema, gpointer tally, GError **error)
{
    static const RfOperatorClass class = {
        .size = sizeof(Tallying), .need = need_nothing, .push = push, .end_input = end_input};
    Tallying *self = rf_operator_new(&class, &schema, 1, 0);
    self->tally = tally;
    return &self->op;
}

RfLinks *rf_links_for_dry_run(const RfPreviewRequest *request, GCancellable *cancellable, GError **error)
{
    g_autoptr(RfEnvironment) environment =
        rf_environment_new(request->flow, request->assignments, cancellable, error);
    if (!environment)
        return NULL;
    environment->trusted = request->trusted;
    RfLinks *links = rf_links_new(environment, request->edited);
    for (guint i = 0; i < links->n_steps; i++) {
        RfLinkedStep *linked = &links->steps[i];
        if (!linked->problem && linked->files && linked->files->len &&
            g_str_equal(linked->files->pdata[0], "-"))
            linked->problem = g_strdup("Standard input can be read only by a run");
    }
    return links;
}

static void clear_tally(gpointer data)
{
    g_clear_pointer(&((RfTally *)data)->found, g_hash_table_unref);
}

GArray *rf_tallies_new(void)
{
    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(RfTally));
    g_array_set_clear_func(tallies, clear_tally);
    return tallies;
}

void rf_dry_run(RfLinks *links, GArray *tallies, guint64 line, RfRunRecord *record)
{
    guint n_steps = links->n_steps;
    for (guint i = 0; i < tallies->len; i++) {
        RfTally *tally = &g_array_index(tallies, RfTally, i);
        tally->line = line;
        tally->found = line ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
        rf_links_add_tap(links, tally->source, new_tallying, tally);
    }
    RfPlanOptions options = {.executor = rf_resources_for(rf_links_environment(links), 0, 0),
                             .lenient = TRUE};
    if (tallies->len)
        rf_plan_run(links, &options, record);
    rf_unref(options.executor.budget);
    rf_run_record_keep(record, n_steps);
}
