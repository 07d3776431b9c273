#include "exec/executor-private.h"
#include "table/watch.h"

#include <time.h>

/* Stops the clock of the node that had it, starts that of `node` (NULL: nobody's), and returns the former. */
static RfNode *charge(RfWorker *worker, RfNode *node)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    guint64 now = (guint64)time.tv_sec * 1000000000 + (guint64)time.tv_nsec;
    RfNode *before = worker->charged;
    if (before)
        (before->gate_of ? before->gate_of : before)->outcome.nanoseconds += now - worker->since;
    worker->charged = node;
    worker->since = now;
    return before;
}

/* Whether an earlier chunk of the worker's pass has yet to pass `node` or, without one, to end. */
static gboolean must_wait(const RfWorker *worker, const RfNode *node)
{
    const RfExecutor *executor = worker->executor;
    for (guint i = 0; i < executor->options.n_workers; i++) {
        const RfWorker *other = &executor->workers[i];
        guint64 ticket = other->ticket;
        if (ticket && ticket < worker->ticket && other->pass == worker->pass &&
            !(node && node->passed[i] == ticket))
            return TRUE;
    }
    return FALSE;
}

static void wait_for_earlier(RfWorker *worker, const RfNode *node)
{
    RfExecutor *executor = worker->executor;
    if (!must_wait(worker, node))
        return;
    RfNode *charged = charge(worker, NULL);
    for (guint spins = executor->spins; spins && must_wait(worker, node); spins--) {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    if (must_wait(worker, node)) {
        pthread_mutex_lock(&executor->lock);
        executor->waiting_for_turn++;
        while (must_wait(worker, node))
            pthread_cond_wait(&executor->turn_passed, &executor->lock);
        executor->waiting_for_turn--;
        pthread_mutex_unlock(&executor->lock);
    }
    charge(worker, charged);
}

void rf_executor_wake_waiting(RfExecutor *executor)
{
    if (!executor->waiting_for_turn)
        return;
    pthread_mutex_lock(&executor->lock);
    pthread_cond_broadcast(&executor->turn_passed);
    pthread_mutex_unlock(&executor->lock);
}

void rf_task_enter(RfTask *task)
{
    wait_for_earlier(task->worker, task->node);
}

void rf_task_leave(RfTask *task)
{
    RfWorker *worker = task->worker;
    _Atomic guint64 *passed = &task->node->passed[worker->index];
    if (task->last && *passed != worker->ticket) {
        *passed = worker->ticket;
        rf_executor_wake_waiting(worker->executor);
    }
}

static void push(RfWorker *worker, RfEdge edge, RfBatch *batch, gboolean last);

/* Takes over `batch`. It and push() call each other, as deep as the flow is long. */
static void deliver(RfWorker *worker, RfNode *node, guint port, RfBatch *batch, gboolean last)
{
    const GArray *edges = node->edges[port];
    for (guint i = 0; i + 1 < edges->len; i++)
        push(worker, g_array_index(edges, RfEdge, i), rf_ref(batch), last);
    push(worker, g_array_index(edges, RfEdge, edges->len - 1), batch, last);
}

static RfBatch **held_batches(const RfTask *task)
{
    return task->node->held + (gsize)task->worker->index * task->node->n_ports;
}

/* A call's last batch goes on only once the call has returned, so that it travels outside the node's turn and
 * the nodes after it know that it is the chunk's last. */
void rf_task_emit(RfTask *task, guint port, RfBatch *batch)
{
    if (batch && port == RF_PORT_MAIN)
        task->node->outcome.rows_out += batch->n_rows;
    if (batch && task->node->counters[port])
        *task->node->counters[port] += batch->n_rows;
    if (!batch || !batch->n_rows || !task->node->edges[port]) {
        rf_unref(batch);
        return;
    }
    RfBatch *earlier = held_batches(task)[port];
    held_batches(task)[port] = batch;
    if (earlier) {
        deliver(task->worker, task->node, port, earlier, FALSE);
        charge(task->worker, task->node);
    }
}

/* A failure waits for the earlier chunks, so the one that counts is the first in row order, and one past the
 * rows that a limit wanted counts for nothing. */
static void conclude(RfTask *task, GError *error)
{
    if (error) {
        wait_for_earlier(task->worker, NULL);
        rf_node_fail(task->worker->executor, task->node, error);
    }
    rf_task_leave(task);
    for (guint port = 0; port < task->node->n_ports; port++) {
        RfBatch *batch = g_steal_pointer(&held_batches(task)[port]);
        if (batch && !error)
            deliver(task->worker, task->node, port, batch, task->last);
        else
            rf_unref(batch);
    }
}

static void measure_for_watch(gpointer task, const char *name, const char *column, guint64 count,
                              const char *example)
{
    rf_task_measure(task, name, column, count, example);
}

static void push(RfWorker *worker, RfEdge edge, RfBatch *batch, gboolean last)
{
    RfNode *node = edge.to;
    RfTask task = {worker, node, last};
    GError *error = NULL;
    if (node->wanted && !node->satisfied && node->class->push && rf_task_check(&task, &error)) {
        charge(worker, node);
        node->outcome.rows_in += batch->n_rows;
        RfWatch watch = {batch, node->op->inputs[edge.input], edge.input, measure_for_watch, &task};
        rf_watch_begin(&watch);
        gboolean pushed = node->class->push(node->op, &task, edge.input, batch, &error);
        rf_watch_end(&watch);
        g_assert(pushed == !error);
        RfProgress *progress = worker->executor->options.progress;
        if (progress && node->class->commit)
            progress->rows_written += batch->n_rows;
    }
    rf_unref(batch);
    conclude(&task, error);
}

gboolean rf_worker_carry_chunk(RfWorker *worker, RfNode *source)
{
    RfTask task = {worker, source, TRUE};
    GError *error = NULL;
    charge(worker, source);
    RfProduce produced = source->class->produce(source->op, &task, &error);
    g_assert((produced == RF_PRODUCE_FAILED) == (error != NULL));
    conclude(&task, error);
    charge(worker, NULL);
    return produced == RF_PRODUCE_MORE;
}

void rf_worker_end_input(RfWorker *worker, RfNode *node, guint input)
{
    RfTask task = {worker, node, FALSE};
    GError *error = NULL;
    charge(worker, node);
    if (node->class->end_input && !node->class->end_input(node->op, &task, input, &error))
        rf_node_fail(worker->executor, node, error);
    charge(worker, NULL);
}

guint rf_task_worker(const RfTask *task)
{
    return task->worker->index;
}

guint64 rf_task_chunk(const RfTask *task)
{
    return task->worker->chunk;
}

void rf_task_satisfy(RfTask *task)
{
    RfExecutor *executor = task->worker->executor;
    pthread_mutex_lock(&executor->lock);
    task->node->satisfied = TRUE;
    rf_executor_update_wanted_locked(executor);
    pthread_mutex_unlock(&executor->lock);
}

gboolean rf_task_check(RfTask *task, GError **error)
{
    if (task->node->wanted)
        return !g_cancellable_set_error_if_cancelled(task->worker->executor->options.cancellable, error);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "No more rows are wanted");
    return FALSE;
}

void rf_task_progress(RfTask *task, guint64 bytes)
{
    RfProgress *progress = task->worker->executor->options.progress;
    if (progress)
        progress->source_bytes += bytes;
}

void rf_task_remark(RfTask *task, const char *one, const char *many, guint64 count)
{
    if (!count)
        return;
    RfOutcome *outcome = &task->node->outcome;
    pthread_mutex_lock(&task->worker->executor->lock);
    if (!outcome->remarks)
        outcome->remarks = g_array_new(FALSE, FALSE, sizeof(RfRemark));
    /* They are kept sorted, since the order in which they come depends on the workers. */
    guint i = 0;
    while (i < outcome->remarks->len && strcmp(g_array_index(outcome->remarks, RfRemark, i).one, one) < 0)
        i++;
    if (i == outcome->remarks->len || !g_str_equal(g_array_index(outcome->remarks, RfRemark, i).one, one))
        g_array_insert_vals(outcome->remarks, i, &(RfRemark){one, many}, 1);
    g_array_index(outcome->remarks, RfRemark, i).count += count;
    pthread_mutex_unlock(&task->worker->executor->lock);
}

static RfMeasure *find_measure_locked(RfOutcome *outcome, const char *name, const char *column)
{
    if (!outcome->measures)
        outcome->measures = rf_measures_new();
    for (guint i = 0; i < outcome->measures->len; i++) {
        RfMeasure *measure = &g_array_index(outcome->measures, RfMeasure, i);
        if (g_strcmp0(measure->column, column) == 0 && g_str_equal(measure->name, name))
            return measure;
    }
    g_array_append_vals(outcome->measures, &(RfMeasure){name, g_strdup(column)}, 1);
    return &g_array_index(outcome->measures, RfMeasure, outcome->measures->len - 1);
}

void rf_task_measure(RfTask *task, const char *name, const char *column, guint64 count, const char *example)
{
    pthread_mutex_lock(&task->worker->executor->lock);
    RfMeasure *measure = find_measure_locked(&task->node->outcome, name, column);
    measure->count += count;
    if (example && (!measure->example || task->worker->ticket < measure->ticket)) {
        g_free(measure->example);
        measure->example = g_strdup(example);
        measure->ticket = task->worker->ticket;
    }
    pthread_mutex_unlock(&task->worker->executor->lock);
}
