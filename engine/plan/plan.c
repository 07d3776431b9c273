#include "base/parallel.h"
#include "flow/paths.h"
#include "plan/clash.h"
#include "plan/plan-private.h"
#include "plan/workbooks.h"

static void clear_plan(RfPlan *self)
{
    rf_plan_close_increments(self);
    for (guint i = 0; i < self->n_steps; i++) {
        RfPlanned *planned = &self->steps[i];
        rf_unref(planned->op);
        rf_unref(planned->stored);
        rf_unref(planned->writer);
        for (guint port = 0; planned->held && port < self->links->steps[i].n_ports; port++)
            rf_unref(planned->held[port]);
        g_free(planned->held);
    }
    g_free(self->steps);
    g_free(self->goals);
    g_free(self->done);
    g_free(self->lost);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfPlan, clear_plan)

gboolean rf_plan_must_stop(const RfPlan *self)
{
    return self->record->error || (self->failed && self->options->executor.all_or_nothing) ||
           g_cancellable_is_cancelled(self->options->executor.cancellable);
}

/* Flags the outputs, the checks at loose ends, and the subflow steps that cannot say whether they hold any.
 */
static void flag_every_goal(RfPlan *self)
{
    const RfLinkedStep *steps = self->links->steps;
    g_autofree guint8 *followed = g_new0(guint8, self->n_steps + 1);
    for (guint i = 0; i < self->n_steps; i++)
        followed[i] = (steps[i].flags & RF_STEP_OUTPUT) && steps[i].presence == RF_PRESENT;
    rf_links_flag_ancestors(self->links, followed, NULL);
    for (guint i = 0; i < self->n_steps; i++)
        self->goals[i] = (steps[i].flags & RF_STEP_OUTPUT) ||
                         ((steps[i].flags & RF_STEP_GOAL) && !followed[i]) ||
                         (steps[i].is_subflow && steps[i].problem);
}

static gboolean flag_asked_goals(RfPlan *self, GError **error)
{
    for (const char *const *id = self->options->only; *id; id++) {
        int index = rf_links_find(self->links, *id, error);
        if (index < 0)
            return FALSE;
        if (!(self->links->steps[index].flags & (RF_STEP_OUTPUT | RF_STEP_GOAL)))
            return rf_fail(error, RF_ERROR_FLOW, "The step “%s” is not an output", *id);
        self->goals[index] = TRUE;
    }
    return TRUE;
}

static gboolean choose_goals(RfPlan *self, GError **error)
{
    const RfLinkedStep *steps = self->links->steps;
    if (self->n_steps && steps[self->n_steps - 1].tap) {
        for (guint i = 0; i < self->n_steps; i++)
            self->goals[i] = steps[i].tap != NULL;
    } else if (!self->options->only || !*self->options->only) {
        flag_every_goal(self);
    } else if (!flag_asked_goals(self, error)) {
        return FALSE;
    }
    if (!memchr(self->goals, TRUE, self->n_steps))
        return rf_fail(error, RF_ERROR_FLOW,
                       "The flow has no output: add a Write CSV step (write-csv) to save its rows");

    rf_plan_add_sheet_goals(self);
    /* On a sample, only what can be written into the workspace is written at all. */
    for (guint i = 0; i < self->n_steps; i++)
        self->goals[i] &=
            steps[i].presence == RF_PRESENT && !(self->options->sample.coefficient &&
                                                 (steps[i].flags & RF_STEP_OUTPUT) && !steps[i].output_file);
    return TRUE;
}

static gboolean refuse_clashes(RfPlan *self)
{
    if (self->links->steps[self->n_steps - 1].tap)
        return FALSE;
    g_autoptr(GPtrArray) clashes = rf_find_clashes(self->links);
    for (guint i = 0; i < self->n_steps; i++)
        if (clashes->pdata[i])
            rf_plan_fail_step(self, i, clashes->pdata[i]);
    return self->failed;
}

guint8 *rf_plan_find_wanted(RfPlan *self)
{
    rf_links_flag_descendants(self->links, self->lost);
    guint8 *wanted = g_new0(guint8, self->n_steps + 1);
    for (guint i = 0; i < self->n_steps; i++)
        wanted[i] = self->goals[i] && !self->lost[i];
    rf_links_flag_ancestors(self->links, wanted, self->done);
    for (guint i = 0; i < self->n_steps; i++)
        wanted[i] &= !self->done[i];
    return wanted;
}

/* NULL while the columns are not known. */
static RfSchema *schema_at(const RfPlan *self, RfSource source)
{
    const RfPlanned *from = &self->steps[source.step];
    if (from->stored)
        return rf_stored_rows_schema(from->stored, source.port);
    if (self->done[source.step])
        return from->held[source.port]->schema;
    gboolean late = (self->links->steps[source.step].flags & RF_STEP_LATE_COLUMNS) != 0;
    return from->op && !late ? from->op->schemas[source.port] : NULL;
}

gboolean rf_plan_check_step(RfPlan *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    if (!linked->problem && (!linked->loses_rows || self->options->lenient))
        return TRUE;
    rf_plan_fail_step(self, index, linked->problem ? linked->problem : RF_LOSES_ROWS_MESSAGE);
    return FALSE;
}

gboolean rf_plan_bind_step(RfPlan *self, guint index, RfBinding *binding)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    g_autoptr(GError) error = NULL;
    RfOperator *op = linked->tap ? linked->tap(binding->inputs[0], linked->tap_data, &error)
                                 : rf_binding_bind(binding, &error);
    if (!op) {
        if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
            self->record->steps[index].bind_error = g_strdup(error->message);
        rf_plan_fail_step(self, index, error->message);
        return FALSE;
    }
    op->previewing = self->options->lenient;
    self->steps[index].op = op;
    rf_plan_record_binding(self, index);
    return TRUE;
}

static void bind_step(RfPlan *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    if (!rf_plan_check_step(self, index))
        return;
    if (rf_path_is_uri(linked->output_file)) {
        rf_plan_fail_step(
            self, index,
            "Only Spark can write to its path. Choose Spark in the flow's Run Settings, or with "
            "--backend spark");
        return;
    }
    g_autofree RfSchema **inputs = g_new0(RfSchema *, linked->n_inputs + 1);
    for (guint input = 0; input < linked->n_inputs; input++) {
        inputs[input] = schema_at(self, linked->inputs[input]);
        if (!inputs[input])
            return;
    }
    RfBinding binding = {linked->environment, linked->step, linked->n_inputs, inputs, linked->input_ids};
    rf_plan_prepare_binding(self, index, &binding);
    rf_plan_bind_step(self, index, &binding);
}

/* Runs all that can run with the columns known so far. Returns whether there was anything. */
static gboolean run_next_stage(RfPlan *self)
{
    g_autofree guint8 *unbound = rf_plan_find_wanted(self);
    for (guint i = 0; i < self->n_steps && !rf_plan_must_stop(self); i++)
        if (unbound[self->links->order[i]] && !self->steps[self->links->order[i]].op)
            bind_step(self, self->links->order[i]);

    g_autofree guint8 *wanted = rf_plan_find_wanted(self);
    g_autofree guint8 *running = g_new0(guint8, self->n_steps + 1);
    for (guint i = 0; i < self->n_steps; i++)
        running[i] = wanted[i] && self->steps[i].op &&
                     (self->goals[i] || (self->links->steps[i].flags & RF_STEP_LATE_COLUMNS));
    if (rf_plan_must_stop(self) || !memchr(running, TRUE, self->n_steps))
        return FALSE;
    rf_links_flag_ancestors(self->links, running, self->done);
    for (guint i = 0; i < self->n_steps; i++)
        running[i] &= wanted[i];
    rf_plan_run_stage(self, running, wanted);
    return TRUE;
}

static void prepare_outputs(RfPlan *self)
{
    for (guint i = 0; i < self->n_steps && !rf_plan_must_stop(self); i++) {
        RfOperator *op = self->steps[i].op;
        g_autoptr(GError) error = NULL;
        if (!op || !op->class->prepare || !self->steps[i].complete || self->lost[i])
            continue;
        gint64 start = g_get_monotonic_time();
        if (!op->class->prepare(op, &error))
            rf_plan_fail_step(self, i, error->message);
        self->record->steps[i].seconds += (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    }
}

static void commit_outputs(RfPlan *self)
{
    rf_links_flag_descendants(self->links, self->lost);
    rf_plan_suspend_increments(self);
    /* One that was prepared may share a transaction with those that do land. */
    for (guint i = 0; i < self->n_steps; i++)
        if (self->lost[i] && self->steps[i].op && self->steps[i].op->class->prepare)
            g_clear_pointer(&self->steps[i].op, rf_unref);
    for (guint i = 0; i < self->n_steps && !(self->failed && self->options->executor.all_or_nothing); i++) {
        RfOperator *op = self->steps[i].op;
        g_autoptr(GError) error = NULL;
        if (!op || !op->class->commit || !self->steps[i].complete || self->lost[i])
            continue;
        if (op->class->commit(op, &error))
            self->record->steps[i].status = RF_STATUS_RAN;
        else
            rf_plan_fail_step(self, i, error->message);
    }
    rf_plan_save_increments(self);
}

static void compute_here(RfPlan *self)
{
    if (self->options->workspace) {
        rf_plan_use_results(self);
        if (!self->options->lenient)
            rf_plan_open_increments(self);
    }
    while (run_next_stage(self))
        ;
}

static void run_stages(RfPlan *self)
{
    if (self->options->backend)
        self->options->backend(self, self->options->backend_data);
    else
        compute_here(self);
    rf_links_flag_descendants(self->links, self->lost);
    prepare_outputs(self);
    /* Making a workbook takes long, and a cancel meanwhile must hold every output back. */
    if (!rf_plan_must_stop(self))
        rf_plan_gather_sheets(self);
    self->record->cancelled = g_cancellable_is_cancelled(self->options->executor.cancellable);
    if (!rf_plan_must_stop(self))
        commit_outputs(self);
    rf_plan_commit_results(self);
}

void rf_plan_run(RfLinks *links, const RfPlanOptions *options, RfRunRecord *record)
{
    guint count = links->n_steps;
    g_auto(RfPlan) plan = {links,
                           options,
                           record,
                           count,
                           g_new0(RfPlanned, count + 1),
                           g_new0(guint8, count + 1),
                           g_new0(guint8, count + 1),
                           g_new0(guint8, count + 1)};
    guint outer_workers = rf_thread_set_workers(options->executor.n_workers);
    rf_plan_start_record(&plan);
    g_autoptr(GError) error = NULL;
    if (!choose_goals(&plan, &error))
        record->error = g_strdup(error->message);
    else if (!refuse_clashes(&plan))
        run_stages(&plan);
    rf_plan_finish_record(&plan);
    rf_thread_set_workers(outer_workers);
}
