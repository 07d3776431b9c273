#include "base/cancel.h"
#include "base/parallel.h"
#include "exec/executor-private.h"

/* A chunk's way through a flow of the most steps allowed is that many calls deep. */
#define WORKER_STACK ((gsize)16 << 20)

typedef struct {
    RfNode *from;
    guint port;
    guint index;
} EdgeWalk;

/* Goes over the edges of all the ports of `walk->from`. */
static const RfEdge *next_edge(EdgeWalk *walk)
{
    for (; walk->port < walk->from->n_ports; walk->port++, walk->index = 0) {
        GArray *edges = walk->from->edges[walk->port];
        if (edges && walk->index < edges->len)
            return &g_array_index(edges, RfEdge, walk->index++);
    }
    return NULL;
}

static gboolean takes_rows(const RfNode *node)
{
    return node->wanted && !node->satisfied;
}

void rf_executor_update_wanted_locked(RfExecutor *self)
{
    const RfEdge *edge = NULL;
    for (guint i = 0; i < self->nodes->len; i++) {
        RfNode *node = self->nodes->pdata[i];
        for (EdgeWalk walk = {node}; node->doomed && (edge = next_edge(&walk));)
            edge->to->doomed = TRUE;
    }
    for (guint i = self->nodes->len; i-- > 0;) {
        RfNode *node = self->nodes->pdata[i];
        gboolean alive = node->goal;
        gboolean wanted = node->goal;
        for (EdgeWalk walk = {node}; (edge = next_edge(&walk));) {
            alive |= edge->to->alive;
            wanted |= takes_rows(edge->to);
        }
        node->alive = alive && !node->doomed && !self->stopped;
        node->wanted = node->alive && (wanted || node->class->sees_all);
    }
    pthread_cond_broadcast(&self->work_changed);
}

void rf_node_fail(RfExecutor *self, RfNode *node, GError *error)
{
    g_assert(error);
    pthread_mutex_lock(&self->lock);
    if (node->wanted) {
        gboolean cancelled = g_cancellable_is_cancelled(self->options.cancellable);
        node->outcome.error = cancelled ? NULL : g_steal_pointer(&error);
        node->doomed = TRUE;
        self->stopped |= cancelled || self->options.all_or_nothing;
        rf_executor_update_wanted_locked(self);
    }
    pthread_mutex_unlock(&self->lock);
    g_clear_error(&error);
}

/* Tells what follows the node that there is no more, and gives back its memory. Unlocks meanwhile. */
static void finish_locked(RfExecutor *self, RfNode *node)
{
    node->outcome.complete = node->wanted;
    node->outcome.files_read = node->op->files_read;
    node->outcome.query = g_strdup(node->op->query);
    RfOperator *op = node->class->commit ? NULL : g_steal_pointer(&node->op);
    pthread_mutex_unlock(&self->lock);
    rf_unref(op);
    pthread_mutex_lock(&self->lock);
    const RfEdge *edge = NULL;
    for (EdgeWalk walk = {node}; (edge = next_edge(&walk));)
        g_array_append_val(self->endings, *edge);
}

static void end_input_locked(RfWorker *worker, RfEdge edge)
{
    RfExecutor *self = worker->executor;
    RfNode *node = edge.to;
    if (node->wanted) {
        node->outcome.ran = TRUE;
        pthread_mutex_unlock(&self->lock);
        rf_worker_end_input(worker, node, edge.input);
        pthread_mutex_lock(&self->lock);
    }
    if (++node->inputs_ended < node->n_inputs)
        node->gates[node->inputs_ended]->open = TRUE;
    else if (node->class->produce)
        g_ptr_array_add(self->ready, node);
    else
        finish_locked(self, node);
}

typedef enum {
    WAY_SHUT,    /* a gate that is not open yet has nowhere to go */
    WAY_BLOCKED, /* all its rows would be held back */
    WAY_PARTLY,
    WAY_CLEAR,
} Way;

static Way survey_locked(RfExecutor *self, RfNode *source)
{
    if (source->gate_of && !source->open)
        return WAY_SHUT;
    gboolean blocked = FALSE;
    gboolean arrives = FALSE;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, source);
    self->last_visit++;
    while (pending->len) {
        const RfEdge *edge = NULL;
        for (EdgeWalk walk = {g_ptr_array_remove_index(pending, pending->len - 1)};
             (edge = next_edge(&walk));) {
            RfNode *node = edge->to;
            if (node->visit == self->last_visit || !takes_rows(node))
                continue;
            node->visit = self->last_visit;
            arrives |= node->goal || node->n_inputs > 1;
            if (node->gate_of && !node->open)
                blocked = TRUE;
            else
                g_ptr_array_add(pending, node);
        }
    }
    return !blocked ? WAY_CLEAR : arrives ? WAY_PARTLY : WAY_BLOCKED;
}

/* Rows are held back only when nothing else can be done. A node that nobody wants has an empty pass. */
static RfNode *start_pass_locked(RfExecutor *self)
{
    Way best = self->busy_workers ? WAY_PARTLY : WAY_SHUT;
    guint chosen = G_MAXUINT;
    for (guint i = 0; i < self->ready->len && best != WAY_CLEAR; i++) {
        RfNode *node = self->ready->pdata[i];
        Way way = node->wanted ? survey_locked(self, node) : WAY_CLEAR;
        if (way > best) {
            best = way;
            chosen = i;
        }
    }
    if (chosen == G_MAXUINT)
        return NULL;
    RfNode *node = g_ptr_array_remove_index(self->ready, chosen);
    g_ptr_array_add(self->passes, node);
    pthread_cond_broadcast(&self->work_changed);
    return node;
}

static void work_on_pass_locked(RfWorker *worker, RfNode *node)
{
    RfExecutor *self = worker->executor;
    gboolean more = node->wanted;
    if (more) {
        node->outcome.ran = TRUE;
        node->busy_workers++;
        worker->chunk = node->next_chunk++;
        worker->pass = node;
        worker->ticket = ++self->last_ticket;
        pthread_mutex_unlock(&self->lock);
        more = rf_worker_carry_chunk(worker, node);
        worker->ticket = 0;
        rf_executor_wake_waiting(self);
        pthread_mutex_lock(&self->lock);
        node->busy_workers--;
    }
    if (!more && !node->exhausted) {
        node->exhausted = TRUE;
        g_ptr_array_remove(self->passes, node);
    }
    if (node->exhausted && !node->busy_workers)
        finish_locked(self, node);
}

static void *work(void *data)
{
    RfWorker *worker = data;
    RfExecutor *self = worker->executor;
    GCancellable *outer = rf_thread_set_cancellable(self->options.cancellable);
    guint outer_workers = rf_thread_set_workers(self->options.n_workers);
    pthread_mutex_lock(&self->lock);
    for (;;) {
        if (!self->stopped && g_cancellable_is_cancelled(self->options.cancellable)) {
            self->stopped = TRUE;
            rf_executor_update_wanted_locked(self);
        }
        RfNode *pass = NULL;
        if (!self->endings->len &&
            !(pass = self->passes->len ? self->passes->pdata[0] : start_pass_locked(self))) {
            if (!self->busy_workers)
                break;
            pthread_cond_wait(&self->work_changed, &self->lock);
            continue;
        }
        self->busy_workers++;
        if (pass) {
            work_on_pass_locked(worker, pass);
        } else {
            RfEdge edge = g_array_index(self->endings, RfEdge, self->endings->len - 1);
            g_array_set_size(self->endings, self->endings->len - 1);
            end_input_locked(worker, edge);
        }
        self->busy_workers--;
        if (self->endings->len > 1)
            pthread_cond_broadcast(&self->work_changed);
    }
    pthread_cond_broadcast(&self->work_changed);
    pthread_mutex_unlock(&self->lock);
    rf_thread_set_workers(outer_workers);
    rf_thread_set_cancellable(outer);
    return NULL;
}

static void start_operators(RfExecutor *self)
{
    pthread_mutex_lock(&self->lock);
    rf_executor_update_wanted_locked(self);
    pthread_mutex_unlock(&self->lock);
    for (guint i = 0; i < self->nodes->len; i++) {
        RfNode *node = self->nodes->pdata[i];
        GError *error = NULL;
        if (node->wanted && node->class->start && !node->class->start(node->op, &error))
            rf_node_fail(self, node, error);
        if (!node->n_inputs)
            g_ptr_array_add(self->ready, node);
    }
}

void rf_executor_run(RfExecutor *self)
{
    GCancellable *outer = rf_thread_set_cancellable(self->options.cancellable);
    start_operators(self);
    rf_thread_set_cancellable(outer);

    /* If the system gives fewer threads, fewer workers do the same work. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    guint started = 1;
    while (started < self->options.n_workers &&
           pthread_create(&self->workers[started].thread, &attributes, work, &self->workers[started]) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work(&self->workers[0]);
    for (guint i = 1; i < started; i++)
        pthread_join(self->workers[i].thread, NULL);

    g_assert(!self->ready->len);
    for (guint i = 0; i < self->nodes->len; i++) {
        RfNode *node = self->nodes->pdata[i];
        node->outcome.complete &= !node->doomed && !self->stopped;
        node->outcome.ran |= node->outcome.rows_in > 0;
        node->outcome.spilled_bytes = node->account->spilled_bytes;
    }
}
