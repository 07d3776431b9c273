#include "exec/executor-private.h"

enum {
    SPINS_BEFORE_SLEEP = 2000
};

static void free_node(gpointer data)
{
    RfNode *node = data;
    rf_unref(node->op);
    rf_unref(node->account);
    for (guint port = 0; port < node->n_ports; port++)
        g_clear_pointer(&node->edges[port], g_array_unref);
    g_clear_error(&node->outcome.error);
    g_clear_pointer(&node->outcome.remarks, g_array_unref);
    g_free(node->outcome.first_row_error);
    g_clear_pointer(&node->outcome.measures, g_array_unref);
    g_free(node->outcome.query);
    g_free(node->counters);
    g_free(node->edges);
    g_free(node->gates);
    g_free((gpointer)node->passed);
    g_free(node->held);
    g_free(node->name);
    g_free(node);
}

RfExecutor *rf_executor_new(const RfExecutorOptions *options)
{
    RfExecutor *self = g_new0(RfExecutor, 1);
    self->options = *options;
    self->nodes = g_ptr_array_new_with_free_func(free_node);
    self->workers = g_new0(RfWorker, options->n_workers);
    for (guint i = 0; i < options->n_workers; i++) {
        self->workers[i].executor = self;
        self->workers[i].index = i;
    }
    /* Spinning only helps while the worker that is waited for has a processor. */
    self->spins = options->n_workers <= g_get_num_processors() ? SPINS_BEFORE_SLEEP : 0;
    self->endings = g_array_new(FALSE, FALSE, sizeof(RfEdge));
    self->ready = g_ptr_array_new();
    self->passes = g_ptr_array_new();
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->work_changed, NULL);
    pthread_cond_init(&self->turn_passed, NULL);
    return self;
}

void rf_executor_free(RfExecutor *self)
{
    if (!self)
        return;
    g_ptr_array_unref(self->nodes);
    g_array_unref(self->endings);
    g_ptr_array_unref(self->ready);
    g_ptr_array_unref(self->passes);
    pthread_cond_destroy(&self->turn_passed);
    pthread_cond_destroy(&self->work_changed);
    pthread_mutex_destroy(&self->lock);
    g_free(self->workers);
    g_free(self);
}

static void append_node(RfExecutor *self, RfNode *node, RfOperator *op)
{
    guint n_workers = self->options.n_workers;
    node->op = op;
    node->class = op->class;
    node->n_inputs = op->n_inputs;
    node->n_ports = op->n_ports;
    node->edges = g_new0(GArray *, op->n_ports);
    node->counters = g_malloc0_n(op->n_ports, sizeof *node->counters);
    node->passed = g_malloc0_n(n_workers, sizeof *node->passed);
    node->held = g_new0(RfBatch *, (gsize)n_workers * op->n_ports);
    op->account = rf_ref(node->account);
    op->n_workers = n_workers;
    g_set_object(&op->cancellable, self->options.cancellable);
    g_ptr_array_add(self->nodes, node);
}

static void add_edge(RfFeed feed, RfNode *to, guint input)
{
    GArray **edges = &feed.node->edges[feed.port];
    if (!*edges)
        *edges = g_array_new(FALSE, FALSE, sizeof(RfEdge));
    RfEdge edge = {to, input};
    g_array_append_val(*edges, edge);
}

static RfNode *add_gate(RfExecutor *self, RfFeed feed, RfNode *node, RfSchema *schema)
{
    RfNode *gate = g_new0(RfNode, 1);
    gate->gate_of = node;
    gate->account = rf_ref(node->account);
    RfOperator *op = rf_gate_new(schema, &gate->open);
    rf_operator_link(op, RF_PORT_MAIN, feed.node->op->needed[feed.port]);
    append_node(self, gate, op);
    add_edge(feed, gate, 0);
    return gate;
}

RfNode *rf_executor_add(RfExecutor *self, RfOperator *op, const RfFeed *feeds, const char *name,
                        gboolean goal)
{
    RfNode *node = g_new0(RfNode, 1);
    node->name = g_strdup(name);
    node->goal = goal;
    node->account = rf_account_new(self->options.budget);
    node->gates = g_new0(RfNode *, op->n_inputs + 1);
    for (guint turn = 0; turn < op->n_inputs; turn++) {
        guint input = op->class->last_first ? op->n_inputs - 1 - turn : turn;
        RfFeed feed = feeds[input];
        if (turn) {
            node->gates[turn] = add_gate(self, feed, node, op->inputs[input]);
            feed = (RfFeed){node->gates[turn], RF_PORT_MAIN};
        }
        add_edge(feed, node, input);
    }
    append_node(self, node, op);
    return node;
}

void rf_node_count_rows(RfNode *node, guint port, _Atomic guint64 *rows)
{
    node->counters[port] = rows;
}

static void clear_measure(gpointer data)
{
    RfMeasure *measure = data;
    g_free(measure->column);
    g_free(measure->example);
}

GArray *rf_measures_new(void)
{
    GArray *measures = g_array_new(FALSE, FALSE, sizeof(RfMeasure));
    g_array_set_clear_func(measures, clear_measure);
    return measures;
}

const RfOutcome *rf_node_outcome(const RfNode *node)
{
    return &node->outcome;
}

char *rf_outcome_remarks(const RfOutcome *outcome)
{
    if (!outcome->remarks)
        return NULL;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < outcome->remarks->len; i++) {
        const RfRemark *remark = &g_array_index(outcome->remarks, RfRemark, i);
        g_string_append_printf(text, "%s%" G_GUINT64_FORMAT " %s", i ? ", " : "", remark->count,
                               remark->count == 1 ? remark->one : remark->many);
    }
    return g_string_free(text, FALSE);
}
