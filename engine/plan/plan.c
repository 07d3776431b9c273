#include "plan/plan.h"

#include "exec/holding.h"
#include "plan/clash.h"
#include "plan/links.h"
#include "plan/stage.h"

typedef struct {
    RfOperator *op;    /* bound and yet to run; or an output, until it is committed */
    RfHeldRows **held; /* by port, where a later stage reads it */
    RfStageNode *node; /* in the stage at hand */
    gboolean complete;
} Planned;

typedef struct {
    RfEnvironment *environment;
    const RfPlanOptions *options;
    RfRunRecord *record;
    RfLinks *links;
    guint n_steps;
    Planned *steps;
    /* Flags by step. */
    guint8 *goals;
    guint8 *done; /* it was in an earlier stage */
    guint8 *lost; /* it failed, or something before it did */
    gboolean failed;
} Plan;

static void clear_plan(Plan *self)
{
    for (guint i = 0; i < self->n_steps; i++) {
        rf_unref(self->steps[i].op);
        for (guint port = 0; self->steps[i].held && port < rf_step_n_ports(self->links->steps[i].step);
             port++)
            rf_unref(self->steps[i].held[port]);
        g_free(self->steps[i].held);
    }
    g_free(self->steps);
    g_free(self->goals);
    g_free(self->done);
    g_free(self->lost);
    rf_links_free(self->links);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, clear_plan)

static gboolean has_flag(const Plan *self, guint index, RfStepFlags flag)
{
    return (rf_step_type(self->links->steps[index].step)->flags & flag) != 0;
}

static char *name_step(const Plan *self, guint index)
{
    g_autofree char *described = rf_step_describe(self->links->steps[index].step);
    return g_strconcat("Step ", described, NULL);
}

static void fail_step(Plan *self, guint index, const char *message)
{
    g_autofree char *name = name_step(self, index);
    RfStepRecord *record = &self->record->steps[index];
    self->lost[index] = self->failed = TRUE;
    if (record->error || g_cancellable_is_cancelled(self->environment->cancellable))
        return;
    record->status = RF_STATUS_FAILED;
    record->error = g_strconcat(name, ": ", message, NULL);
}

static gboolean must_stop(const Plan *self)
{
    return (self->failed && self->options->executor.all_or_nothing) ||
           g_cancellable_is_cancelled(self->environment->cancellable);
}

/* The outputs and, unless some were asked for, the checks, which are there to be run even at a loose end. */
static gboolean choose_goals(Plan *self, GError **error)
{
    const char *const *only = self->options->only;
    gboolean any = only && *only;
    for (; only && *only; only++) {
        int index = rf_links_find(self->links, *only, error);
        if (index < 0)
            return FALSE;
        if (!has_flag(self, (guint)index, RF_STEP_OUTPUT | RF_STEP_GOAL))
            return rf_fail(error, RF_ERROR_FLOW, "The step “%s” is not an output", *only);
        self->goals[index] = TRUE;
    }
    if (any)
        return TRUE;
    for (guint i = 0; i < self->n_steps; i++)
        any |= self->goals[i] = (guint8)has_flag(self, i, RF_STEP_OUTPUT | RF_STEP_GOAL);
    return any || rf_fail(error, RF_ERROR_FLOW,
                          "The flow has no output: add a Write CSV step (write-csv) to save its rows");
}

static gboolean refuse_clashes(Plan *self)
{
    g_autoptr(GHashTable) clashes = rf_find_clashes(self->environment);
    for (guint i = 0; i < self->n_steps; i++) {
        const char *message = g_hash_table_lookup(clashes, self->record->steps[i].id);
        if (message)
            fail_step(self, i, message);
    }
    return self->failed;
}

static void spread_losses(Plan *self)
{
    for (guint i = 0; i < self->n_steps; i++) {
        guint index = self->links->order[i];
        const RfLinkedStep *linked = &self->links->steps[index];
        for (guint input = 0; input < linked->n_inputs; input++)
            self->lost[index] |= self->lost[linked->inputs[input].step];
    }
}

/* The steps that have yet to run for the goals that can still be reached. */
static guint8 *find_wanted(Plan *self)
{
    spread_losses(self);
    guint8 *wanted = g_new0(guint8, self->n_steps + 1);
    for (guint i = 0; i < self->n_steps; i++)
        wanted[i] = self->goals[i] && !self->lost[i];
    rf_links_flag_ancestors(self->links, wanted, self->done);
    for (guint i = 0; i < self->n_steps; i++)
        wanted[i] &= !self->done[i];
    return wanted;
}

/* NULL while the columns are not known. */
static RfSchema *schema_at(const Plan *self, RfSource source)
{
    const Planned *from = &self->steps[source.step];
    if (self->done[source.step])
        return from->held[source.port]->schema;
    return from->op && !has_flag(self, source.step, RF_STEP_LATE_COLUMNS) ? from->op->schemas[source.port]
                                                                          : NULL;
}

static void bind_step(Plan *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    if (linked->problem || linked->loses_rows) {
        fail_step(self, index, linked->problem ? linked->problem : RF_LOSES_ROWS_MESSAGE);
        return;
    }
    g_autofree RfSchema **inputs = g_new(RfSchema *, linked->n_inputs + 1);
    for (guint input = 0; input < linked->n_inputs; input++) {
        inputs[input] = schema_at(self, linked->inputs[input]);
        if (!inputs[input])
            return;
    }
    g_autoptr(GError) error = NULL;
    RfBinding binding = {self->environment, linked->step, linked->n_inputs, inputs};
    RfOperator *op = self->steps[index].op = rf_binding_bind(&binding, &error);
    if (op)
        *self->options->source_bytes += op->source_bytes;
    else
        fail_step(self, index, error->message);
}

static RfStageNode *stage_node_at(Plan *self, GPtrArray *stage, RfSource *source, GHashTable *replays)
{
    Planned *from = &self->steps[source->step];
    if (!self->done[source->step])
        return from->node;
    RfHeldRows *rows = from->held[source->port];
    if (!g_hash_table_contains(replays, rows))
        g_hash_table_insert(replays, rows, rf_stage_add(stage, rf_replay_new(rows), NULL, FALSE));
    source->port = RF_PORT_MAIN;
    return g_hash_table_lookup(replays, rows);
}

static void add_to_stage(Plan *self, GPtrArray *stage, guint index, GHashTable *replays)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    Planned *planned = &self->steps[index];
    g_autofree RfSource *sources = g_memdup2(linked->inputs, sizeof(RfSource) * (linked->n_inputs + 1));
    g_autofree RfStageNode **from = g_new(RfStageNode *, linked->n_inputs + 1);
    for (guint input = 0; input < linked->n_inputs; input++)
        from[input] = stage_node_at(self, stage, &sources[input], replays);

    g_autofree char *name = name_step(self, index);
    self->record->steps[index].files_read = planned->op->files_read;
    RfOperator *op = planned->op->class->commit ? rf_ref(planned->op) : g_steal_pointer(&planned->op);
    planned->node = rf_stage_add(stage, op, name, self->goals[index]);
    for (guint input = 0; input < linked->n_inputs; input++)
        rf_stage_link(from[input], sources[input].port, planned->node, input);
}

/* Keeps, for a step of a later stage, what it reads from steps of this one. */
static void hold_inputs(Plan *self, GPtrArray *stage, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    for (guint input = 0; input < linked->n_inputs; input++) {
        RfSource source = linked->inputs[input];
        Planned *from = &self->steps[source.step];
        if (!from->node)
            continue;
        if (!from->held)
            from->held = g_new0(RfHeldRows *, from->node->op->n_ports);
        if (from->held[source.port])
            continue;
        from->held[source.port] = rf_held_rows_new();
        RfOperator *holder = rf_holder_new(from->held[source.port], from->node->op, source.port);
        rf_stage_link(from->node, source.port, rf_stage_add(stage, holder, NULL, TRUE), 0);
    }
}

static void record_outcome(Plan *self, guint index, const RfOutcome *outcome)
{
    RfStepRecord *record = &self->record->steps[index];
    record->rows_in = outcome->rows_in;
    record->rows_out = record->is_output ? outcome->rows_in : outcome->rows_out;
    record->rejected = outcome->rejected;
    record->emptied = outcome->emptied;
    record->spilled_bytes = outcome->spilled_bytes;
    record->seconds = (double)outcome->nanoseconds / 1e9;
    record->remarks = rf_outcome_remarks(outcome);
    record->status = outcome->ran && !record->is_output ? RF_STATUS_RAN : RF_STATUS_SKIPPED;
    self->steps[index].complete = outcome->complete;
    self->done[index] = TRUE;
    if (outcome->error)
        fail_step(self, index, outcome->error->message);
}

static void record_stage(Plan *self, GPtrArray *stage)
{
    for (guint i = 0; i < self->n_steps; i++)
        if (self->steps[i].node)
            record_outcome(self, i, rf_node_outcome(self->steps[i].node->node));

    /* Holding rows can fail too, on a full disk. That is no step's fault, and ends the run. */
    for (guint i = 0; i < stage->len; i++) {
        const RfStageNode *node = stage->pdata[i];
        const GError *error = node->name ? NULL : rf_node_outcome(node->node)->error;
        if (error && !self->record->error)
            self->record->error = g_strdup(error->message);
    }
    for (guint i = 0; i < self->n_steps; i++)
        self->steps[i].node = NULL;
}

/* Runs all that can run with the columns known so far. Returns whether there was anything. */
static gboolean run_stage(Plan *self)
{
    g_autofree guint8 *unbound = find_wanted(self);
    for (guint i = 0; i < self->n_steps && !must_stop(self); i++)
        if (unbound[self->links->order[i]] && !self->steps[self->links->order[i]].op)
            bind_step(self, self->links->order[i]);
    if (must_stop(self))
        return FALSE;

    g_autofree guint8 *wanted = find_wanted(self);
    g_autofree guint8 *running = g_new0(guint8, self->n_steps + 1);
    for (guint i = 0; i < self->n_steps; i++)
        running[i] =
            wanted[i] && self->steps[i].op && (self->goals[i] || has_flag(self, i, RF_STEP_LATE_COLUMNS));
    rf_links_flag_ancestors(self->links, running, self->done);

    g_autoptr(GPtrArray) stage = rf_stage_new();
    g_autoptr(GHashTable) replays = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->n_steps; i++)
        if (running[self->links->order[i]] && !self->done[self->links->order[i]])
            add_to_stage(self, stage, self->links->order[i], replays);
    for (guint i = 0; i < self->n_steps; i++)
        if (wanted[i] && !running[i])
            hold_inputs(self, stage, i);
    if (!stage->len)
        return FALSE;

    g_autoptr(RfExecutor) executor = rf_executor_new(&self->options->executor);
    if (!self->options->unplanned)
        rf_stage_push_filters_down(stage);
    rf_stage_hand_over(stage, executor, !self->options->unplanned);
    rf_executor_run(executor);
    record_stage(self, stage);
    return !self->record->error;
}

static void commit_outputs(Plan *self)
{
    spread_losses(self);
    for (guint i = 0; i < self->n_steps; i++) {
        RfOperator *op = self->steps[i].op;
        g_autoptr(GError) error = NULL;
        if (!op || !op->class->commit || !self->steps[i].complete || self->lost[i])
            continue;
        if (op->class->commit(op, &error))
            self->record->steps[i].status = RF_STATUS_RAN;
        else
            fail_step(self, i, error->message);
    }
}

/* An output's time is that of the steps which it needs, each shared out among the outputs that need it. */
static void share_out_time(Plan *self)
{
    RfStepRecord *records = self->record->steps;
    g_autofree guint *n_outputs = g_new0(guint, self->n_steps + 1);
    g_autofree guint8 *needed = g_new(guint8, self->n_steps + 1);
    for (int counted = FALSE; counted <= TRUE; counted++) {
        for (guint output = 0; output < self->n_steps; output++) {
            if (!records[output].is_output || !self->done[output])
                continue;
            memset(needed, FALSE, self->n_steps);
            needed[output] = TRUE;
            rf_links_flag_ancestors(self->links, needed, NULL);
            for (guint i = 0; i < self->n_steps; i++) {
                if (needed[i] && counted)
                    records[output].output_seconds += records[i].seconds / n_outputs[i];
                n_outputs[i] += needed[i] && !counted;
            }
        }
    }
}

void rf_plan_run(RfEnvironment *environment, const RfPlanOptions *options, RfRunRecord *record)
{
    guint count = rf_flow_n_steps(environment->flow);
    g_auto(Plan) plan = {environment,
                         options,
                         record,
                         rf_links_new(environment->flow),
                         count,
                         g_new0(Planned, count + 1),
                         g_new0(guint8, count + 1),
                         g_new0(guint8, count + 1),
                         g_new0(guint8, count + 1)};
    record->n_steps = count;
    record->steps = g_new0(RfStepRecord, count + 1);
    for (guint i = 0; i < count; i++) {
        RfStep *step = plan.links->steps[i].step;
        record->steps[i] = (RfStepRecord){.id = g_strdup(rf_step_id(step)),
                                          .title = g_strdup(rf_step_title(step)),
                                          .is_output = has_flag(&plan, i, RF_STEP_OUTPUT),
                                          .path = rf_step_file(step, environment, RF_SETTING_OUTPUT_PATH)};
    }

    g_autoptr(GError) error = NULL;
    if (!choose_goals(&plan, &error))
        record->error = g_strdup(error->message);
    gboolean more = !record->error && !refuse_clashes(&plan);
    while (more)
        more = run_stage(&plan);
    record->cancelled = g_cancellable_is_cancelled(environment->cancellable);
    if (!must_stop(&plan) && !record->error)
        commit_outputs(&plan);
    share_out_time(&plan);
    record->ok = !plan.failed && !record->error && !record->cancelled;
}
