/* From the bound steps of one stage to an executor. */
#include "plan/plan-private.h"

typedef struct {
    RfPlan *plan;
    GPtrArray *stage;
    GPtrArray *readers; /* by step: NULL, or by port the node that reads its held or stored rows */
    guint8 *whole;      /* on a sample: the steps whose rows a join matches against, which stay whole */
} Building;

static gboolean is_matched_against(const RfLinkedStep *linked, guint input)
{
    return (linked->flags & RF_STEP_MATCHES) && input == 1;
}

static guint8 *flag_whole(const RfLinks *links)
{
    guint8 *whole = g_new0(guint8, links->n_steps + 1);
    for (guint i = 0; i < links->n_steps; i++)
        for (guint input = 0; input < links->steps[i].n_inputs; input++)
            whole[links->steps[i].inputs[input].step] |= is_matched_against(&links->steps[i], input);
    rf_links_flag_ancestors(links, whole, NULL);
    return whole;
}

/* Rows are drawn where they leave a source or what stays whole, unless they go on to stay whole. */
static gboolean is_drawn(const Building *self, guint index, guint input)
{
    const RfLinkedStep *steps = self->plan->links->steps;
    guint from = steps[index].inputs[input].step;
    return self->whole && !self->whole[index] && !is_matched_against(&steps[index], input) &&
           (self->whole[from] || !steps[from].n_inputs);
}

static RfStageNode *node_giving(Building *self, RfSource source)
{
    const RfPlanned *from = &self->plan->steps[source.step];
    if (!self->plan->done[source.step])
        return from->node;
    if (!self->readers->pdata[source.step])
        self->readers->pdata[source.step] =
            g_new0(RfStageNode *, self->plan->links->steps[source.step].n_ports);
    RfStageNode **reader = (RfStageNode **)self->readers->pdata[source.step] + source.port;
    if (!*reader) {
        RfOperator *op = from->stored ? rf_stored_rows_operator(from->stored, source.port)
                                      : rf_replay_new(from->held[source.port]);
        if (self->plan->options->source_bytes)
            *self->plan->options->source_bytes += op->source_bytes;
        *reader = rf_stage_add(self->stage, op, NULL, FALSE);
    }
    return *reader;
}

static void add_step(Building *self, guint index)
{
    RfPlan *plan = self->plan;
    const RfLinkedStep *linked = &plan->links->steps[index];
    RfPlanned *planned = &plan->steps[index];
    for (guint input = 0; input < linked->n_inputs; input++)
        node_giving(self, linked->inputs[input]);

    g_autofree char *name = g_strconcat("Step ", linked->described, NULL);
    gboolean kept = planned->op->class->commit || planned->increment;
    planned->node = rf_stage_add(self->stage, kept ? rf_ref(planned->op) : g_steal_pointer(&planned->op),
                                 name, plan->goals[index]);
    for (guint input = 0; input < linked->n_inputs; input++) {
        RfSource source = linked->inputs[input];
        rf_stage_link(node_giving(self, source), plan->done[source.step] ? RF_PORT_MAIN : source.port,
                      planned->node, input);
        if (is_drawn(self, index, input))
            rf_stage_draw(planned->node, input, plan->options->sample);
    }
    rf_plan_store_result(plan, self->stage, index);
}

/* Keeps, for a step of a later stage, what it reads from steps of this one. */
static void hold_inputs(Building *self, guint index)
{
    const RfLinkedStep *linked = &self->plan->links->steps[index];
    for (guint input = 0; input < linked->n_inputs; input++) {
        RfSource source = linked->inputs[input];
        RfPlanned *from = &self->plan->steps[source.step];
        if (!from->node)
            continue;
        if (!from->held)
            from->held = g_new0(RfHeldRows *, self->plan->links->steps[source.step].n_ports);
        if (from->held[source.port])
            continue;
        from->held[source.port] = rf_held_rows_new();
        RfOperator *holder = rf_holder_new(from->held[source.port], from->node->op, source.port);
        rf_stage_link(from->node, source.port, rf_stage_add(self->stage, holder, NULL, TRUE), 0);
    }
}

/* A subflow step's ports are counted at the output steps behind them. */
static void count_rows(const RfPlan *plan)
{
    for (guint i = 0; plan->options->row_counters && i < plan->n_steps; i++) {
        const RfLinkedStep *linked = &plan->links->steps[i];
        if (!linked->step || linked->parent != RF_NO_STEP || (linked->flags & RF_STEP_OUTPUT))
            continue;
        _Atomic guint64 *counters = g_hash_table_lookup(plan->options->row_counters, linked->id);
        for (guint port = 0; port < MIN(linked->n_ports, rf_step_n_ports(linked->step)); port++) {
            RfSource source = rf_links_rows_at(plan->links, i, port);
            const RfPlanned *from = &plan->steps[source.step];
            if (from->stored)
                counters[port] = rf_stored_rows_count(from->stored, source.port);
            else if (from->node)
                rf_node_count_rows(from->node->node, source.port, &counters[port]);
        }
    }
}

static void record_outcomes(Building *self)
{
    RfPlan *plan = self->plan;
    for (guint i = 0; i < plan->n_steps; i++) {
        RfStageNode *node = g_steal_pointer(&plan->steps[i].node);
        if (node)
            rf_plan_record_outcome(plan, i, rf_node_outcome(node->node));
        RfStageNode **readers = self->readers->pdata[i];
        for (guint port = 0; readers && port < plan->links->steps[i].n_ports; port++)
            if (readers[port])
                plan->record->steps[i].seconds +=
                    (double)rf_node_outcome(readers[port]->node)->nanoseconds / 1e9;
    }

    /* Holding rows can fail too, on a full disk. That is no step's fault, and ends the run. */
    for (guint i = 0; i < self->stage->len; i++) {
        const RfStageNode *node = self->stage->pdata[i];
        const GError *error = node->name ? NULL : rf_node_outcome(node->node)->error;
        if (error && !plan->record->error)
            plan->record->error = g_strdup(error->message);
    }
}

void rf_plan_run_stage(RfPlan *plan, const guint8 *running, const guint8 *wanted)
{
    g_autoptr(GPtrArray) stage = rf_stage_new();
    g_autoptr(GPtrArray) readers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(readers, (gint)plan->n_steps);
    g_autofree guint8 *whole = plan->options->sample.coefficient ? flag_whole(plan->links) : NULL;
    Building self = {plan, stage, readers, whole};
    for (guint i = 0; i < plan->n_steps; i++)
        if (running[plan->links->order[i]])
            add_step(&self, plan->links->order[i]);
    for (guint i = 0; i < plan->n_steps; i++)
        if (wanted[i] && !running[i])
            hold_inputs(&self, i);

    g_autoptr(RfExecutor) executor = rf_executor_new(&plan->options->executor);
    if (!plan->options->unplanned)
        rf_stage_push_filters_down(stage);
    rf_stage_hand_over(stage, executor, !plan->options->unplanned);
    count_rows(plan);
    rf_executor_run(executor);
    record_outcomes(&self);
}
