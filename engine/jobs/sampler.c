/* Each row has a priority, and the pool keeps the rows of the lowest. A row is copied only if it is below the
 * bound, which falls as the pool is pruned. The priority is the position for the first rows, a draw from the
 * value for clusters, and a draw from the position for the other kinds. */
#include "jobs/sampler.h"

#include "algorithms/draw.h"
#include "algorithms/key-table.h"
#include "algorithms/keys.h"
#include "backends/spark.h"

#include <pthread.h>
#include <xxhash.h>

enum {
    /* Strata and clusters are chosen at the end, from a pool of several times the sample. */
    STRATA_TIMES = 2,
    STRATA_SPARE_ROWS = 4096,
    STRATA_SPARE_BYTES = 1 << 20,
    CLUSTERS_TIMES = 3,
    CLUSTERS_SPARE_ROWS = 100000,
    CLUSTERS_SPARE_BYTES = 16 << 20,
    SLACK_BYTES = 1 << 16
};

typedef struct {
    guint64 n_rows;
    guint64 first; /* position */
    guint64 best;  /* the lowest priority, whose row is kept whatever the bound */
} Stratum;

typedef struct {
    RfOperator op;
    RfSampleKind kind;
    RfExtent room;      /* of the sample */
    RfExtent pool_room; /* of what it is chosen from */
    RfDraw draw;
    int column; /* or -1 */
    RfFormula *condition;
    _Atomic guint64 *rows_seen; /* changed in turn */
    _Atomic guint64 highest;    /* priority that may still get in */

    pthread_mutex_t lock; /* guards the rest */
    RfRowPool pool;
    guint64 prune_at; /* bytes */
    gboolean pruned;  /* `highest` has fallen */
    gboolean stopped; /* it asked for no more rows */
    guint64 n_errors;
    char *first_error;

    RfKeyTable *values; /* of the strata; NULL once there are more than fit */
    GArray *strata;
    guint64 first_rows_bytes;
    GHashTable *oversized; /* the priorities of the clusters that cannot fit even alone */
} Sampler;

static void clear(RfOperator *op)
{
    Sampler *self = (Sampler *)op;
    rf_unref(self->condition);
    rf_row_pool_clear(&self->pool);
    g_free(self->first_error);
    g_clear_pointer(&self->values, rf_key_table_free);
    g_array_unref(self->strata);
    g_hash_table_unref(self->oversized);
    pthread_mutex_destroy(&self->lock);
}

static Stratum *stratum_at(const Sampler *self, guint32 class)
{
    return &g_array_index(self->strata, Stratum, class);
}

static gboolean can_get_in(const RfPooledRow *row, gpointer data)
{
    const Sampler *self = data;
    if (self->values && row->priority == stratum_at(self, row->class)->best)
        return TRUE;
    return row->priority <= self->highest &&
           (self->kind != RF_SAMPLE_CLUSTER || !g_hash_table_contains(self->oversized, &row->priority));
}

static int compare_priorities(gconstpointer a, gconstpointer b)
{
    const RfPooledRow *left = a;
    const RfPooledRow *right = b;
    int order = (left->priority > right->priority) - (left->priority < right->priority);
    return order ? order : (left->position > right->position) - (left->position < right->position);
}

/* Sets aside the clusters that do not fit: each alone or, if `together`, with those before it that did. */
static void drop_oversized_locked(Sampler *self, gboolean together)
{
    g_array_sort(self->pool.rows, compare_priorities);
    RfExtent taken = {0};
    for (guint i = 0; i < self->pool.rows->len;) {
        guint64 priority = rf_row_pool_at(&self->pool, i)->priority;
        RfExtent extent = taken;
        for (; i < self->pool.rows->len && rf_row_pool_at(&self->pool, i)->priority == priority; i++)
            extent = rf_extent_add(extent, (RfExtent){1, rf_row_pool_at(&self->pool, i)->size});
        if (!rf_extent_fits(extent, self->room))
            g_hash_table_add(self->oversized, g_memdup2(&priority, sizeof priority));
        else if (together)
            taken = extent;
    }
    rf_row_pool_retain(&self->pool, can_get_in, self);
}

static void prune_locked(Sampler *self, RfExtent room)
{
    if (self->kind == RF_SAMPLE_CLUSTER && !rf_extent_fits(self->pool.extent, room))
        drop_oversized_locked(self, FALSE);
    guint64 bound = 0;
    if (rf_row_pool_find_bound(&self->pool, room, &bound)) {
        self->highest = MIN(self->highest, bound - (bound > 0));
        self->pruned = TRUE;
    }
    rf_row_pool_retain(&self->pool, can_get_in, self);
    self->prune_at = self->pool.extent.bytes + self->pool.extent.bytes / 4 + SLACK_BYTES;
}

/* The first rows of the strata tell whether one of each can fit, in whatever order they arrive. */
static void weigh_strata_locked(Sampler *self, const RfPooledRow *row)
{
    if (self->values && row->position == stratum_at(self, row->class)->first)
        self->first_rows_bytes += row->size;
    if (self->first_rows_bytes > self->pool_room.bytes)
        g_clear_pointer(&self->values, rf_key_table_free);
}

/* Takes over the copies, whose positions are yet to be counted from `first`. Arrays are by row of the batch.
 */
static void add_rows(Sampler *self, RfPooledRow *copies, guint count, guint64 first,
                     const guint64 *priorities, const guint32 *classes)
{
    pthread_mutex_lock(&self->lock);
    for (RfPooledRow *row = copies; row < copies + count; row++) {
        row->priority = priorities[row->position];
        row->class = classes ? classes[row->position] : 0;
        row->position += first;
        weigh_strata_locked(self, row);
        if (!can_get_in(row, self))
            continue;
        rf_row_pool_add(&self->pool, row);
        if (self->pool.extent.bytes > self->prune_at && !rf_extent_fits(self->pool.extent, self->pool_room))
            prune_locked(self, self->pool_room);
    }
    pthread_mutex_unlock(&self->lock);
    g_free(copies);
}

/* Numbers the batch's rows, in a turn that the caller may end. */
static guint64 take_positions(Sampler *self, RfTask *task, const RfBatch *batch)
{
    rf_task_enter(task);
    return (*self->rows_seen += batch->n_rows) - batch->n_rows;
}

static guint find_low_rows(const Sampler *self, const guint64 *priorities, guint n_rows, guint32 *rows)
{
    guint64 highest = self->highest;
    guint count = 0;
    for (guint row = 0; row < n_rows; row++) {
        rows[count] = row;
        count += priorities[row] <= highest;
    }
    return count;
}

static void draw_priorities(const Sampler *self, guint64 first, guint n_rows, guint64 *priorities)
{
    RfDraw draw = self->draw;
    for (guint row = 0; row < n_rows; row++)
        priorities[row] = rf_draw_priority(&draw, first + row);
}

static void push_first(Sampler *self, RfTask *task, RfBatch *batch, guint64 *priorities, guint32 *rows)
{
    guint64 first = take_positions(self, task, batch);
    if (self->stopped)
        return;
    for (guint row = 0; row < batch->n_rows; row++)
        priorities[rows[row] = row] = first + row;
    add_rows(self, rf_row_pool_copy(&self->pool, batch, rows, batch->n_rows), batch->n_rows, first,
             priorities, NULL);
    self->stopped = self->pruned || self->pool.extent.rows >= self->room.rows ||
                    self->pool.extent.bytes > self->room.bytes;
    if (self->stopped)
        rf_task_satisfy(task);
}

static guint keep_anomalies(const Sampler *self, RfBatch *batch, guint32 *rows, guint count)
{
    g_autoptr(RfBatch) taken = count == batch->n_rows ? rf_ref(batch) : rf_batch_take(batch, rows, count);
    g_autofree guint8 *odd = g_new0(guint8, count + 1);
    for (guint column = 0; count && column < batch->n_columns; column++) {
        if (self->column >= 0 && column != (guint)self->column)
            continue;
        const guint8 *states = rf_batch_written(taken, column)->states;
        for (guint i = 0; i < count; i++)
            odd[i] |= states[i] != RF_VALID;
    }
    guint kept = 0;
    for (guint i = 0; i < count; i++)
        if (odd[i])
            rows[kept++] = rows[i];
    return kept;
}

static void push_drawn(Sampler *self, RfTask *task, RfBatch *batch, guint64 *priorities, guint32 *rows)
{
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    g_autoptr(RfColumn) truth =
        self->condition ? rf_formula_evaluate(self->condition, batch, NULL, &errors) : NULL;
    guint64 first = take_positions(self, task, batch);
    self->n_errors += errors.count;
    for (guint row = 0; errors.count && !self->first_error; row++)
        self->first_error = g_strdup(errors.messages[row]);
    rf_task_leave(task);

    draw_priorities(self, first, batch->n_rows, priorities);
    guint count = find_low_rows(self, priorities, batch->n_rows, rows);
    if (truth) {
        guint met = 0;
        for (guint i = 0; i < count; i++)
            if (truth->values[rows[i]])
                rows[met++] = rows[i];
        count = met;
    }
    if (self->kind == RF_SAMPLE_ANOMALY)
        count = keep_anomalies(self, batch, rows, count);
    add_rows(self, rf_row_pool_copy(&self->pool, batch, rows, count), count, first, priorities, NULL);
}

static guint count_strata_locked(Sampler *self, const guint32 *classes, guint n_rows, guint64 first,
                                 const guint64 *priorities, guint32 *rows)
{
    guint64 highest = self->highest;
    guint count = 0;
    for (guint row = 0; row < n_rows; row++) {
        if (classes[row] == self->strata->len)
            g_array_append_vals(self->strata, &(Stratum){0, first + row, priorities[row]}, 1);
        Stratum *stratum = stratum_at(self, classes[row]);
        stratum->n_rows++;
        stratum->best = MIN(stratum->best, priorities[row]);
        rows[count] = row;
        count += priorities[row] <= MAX(highest, stratum->best);
    }
    if (self->strata->len > self->room.rows)
        g_clear_pointer(&self->values, rf_key_table_free);
    return count;
}

static void push_stratified(Sampler *self, RfTask *task, RfBatch *batch, guint64 *priorities, guint32 *rows)
{
    g_autoptr(RfColumn) keys = rf_keys_encode(batch, &(RfKeyPart){(guint)self->column}, 1);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    g_autofree guint32 *classes = g_new0(guint32, batch->n_rows);
    guint64 first = take_positions(self, task, batch);
    draw_priorities(self, first, batch->n_rows, priorities);
    pthread_mutex_lock(&self->lock);
    if (self->values)
        rf_key_table_add(self->values, keys, hashes, classes);
    guint count = self->values ? count_strata_locked(self, classes, batch->n_rows, first, priorities, rows)
                               : find_low_rows(self, priorities, batch->n_rows, rows);
    pthread_mutex_unlock(&self->lock);
    rf_task_leave(task);
    add_rows(self, rf_row_pool_copy(&self->pool, batch, rows, count), count, first, priorities, classes);
}

/* What is pruned depends on when, so the rows are added in turn. */
static void push_clustered(Sampler *self, RfTask *task, RfBatch *batch, guint64 *priorities, guint32 *rows)
{
    g_autoptr(RfColumn) keys = rf_keys_encode(batch, &(RfKeyPart){(guint)self->column}, 1);
    for (guint row = 0; row < batch->n_rows; row++)
        priorities[row] =
            rf_draw_priority(&self->draw, XXH3_64bits(keys->texts[row].bytes, keys->texts[row].length));
    guint count = find_low_rows(self, priorities, batch->n_rows, rows);
    RfPooledRow *copies = rf_row_pool_copy(&self->pool, batch, rows, count);
    add_rows(self, copies, count, take_positions(self, task, batch), priorities, NULL);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Sampler *self = (Sampler *)op;
    g_autofree guint64 *priorities = g_new(guint64, batch->n_rows);
    g_autofree guint32 *rows = g_new(guint32, batch->n_rows);
    if (self->kind == RF_SAMPLE_FIRST)
        push_first(self, task, batch, priorities, rows);
    else if (self->kind == RF_SAMPLE_STRATIFIED)
        push_stratified(self, task, batch, priorities, rows);
    else if (self->kind == RF_SAMPLE_CLUSTER)
        push_clustered(self, task, batch, priorities, rows);
    else
        push_drawn(self, task, batch, priorities, rows);
    return TRUE;
}

static RfExtent widen(RfExtent room, guint times, RfExtent spare)
{
    guint64 most = G_MAXUINT64 / 2 / times;
    return rf_extent_add((RfExtent){MIN(room.rows, most) * times, MIN(room.bytes, most) * times}, spare);
}

RfOperator *rf_sampler_new(const RfSampleOptions *options, RfExtent room, const RfScope *scope,
                           _Atomic guint64 *rows_seen, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Sampler), .push = push, .clear = clear};
    g_autoptr(RfOperator) op = rf_operator_new(&class, &scope->schema, 1, 0);
    Sampler *self = (Sampler *)op;
    self->kind = options->kind;
    self->room = self->pool_room = room;
    self->draw = rf_draw_new(options->seed, (RfNumber){0});
    self->rows_seen = rows_seen;
    self->highest = G_MAXUINT64;
    pthread_mutex_init(&self->lock, NULL);
    rf_row_pool_init(&self->pool, scope->schema);
    self->strata = g_array_new(FALSE, FALSE, sizeof(Stratum));
    self->oversized = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    if (self->kind == RF_SAMPLE_STRATIFIED) {
        self->values = rf_key_table_new();
        self->pool_room = widen(room, STRATA_TIMES, (RfExtent){STRATA_SPARE_ROWS, STRATA_SPARE_BYTES});
    } else if (self->kind == RF_SAMPLE_CLUSTER) {
        self->pool_room = widen(room, CLUSTERS_TIMES, (RfExtent){CLUSTERS_SPARE_ROWS, CLUSTERS_SPARE_BYTES});
    }

    self->column = options->column ? rf_schema_find(scope->schema, options->column, error) : -1;
    if (options->column && self->column < 0)
        return NULL;
    if (options->where && !(self->condition = rf_formula_new_condition(options->where, scope, error)))
        return NULL;
    return g_steal_pointer(&op);
}

/* Adams's method of apportionment: a stratum's row number r, from 0, comes at r / its rows. That takes one of
 * each first, and then keeps to their proportions however many are taken. Returns whether all are there. */
static gboolean apportion_strata(Sampler *self)
{
    g_array_sort(self->pool.rows, compare_priorities);
    g_autofree guint64 *ranks = g_new0(guint64, self->strata->len + 1);
    for (guint i = 0; i < self->pool.rows->len; i++) {
        RfPooledRow *row = rf_row_pool_at(&self->pool, i);
        row->priority =
            (guint64)(((RfBound)ranks[row->class]++ << 64) / stratum_at(self, row->class)->n_rows);
    }
    g_array_sort(self->pool.rows, compare_priorities);
    for (guint i = 0; i < self->pool.rows->len; i++)
        rf_row_pool_at(&self->pool, i)->priority = i;
    g_clear_pointer(&self->values, rf_key_table_free);
    self->highest = G_MAXUINT64;
    prune_locked(self, self->room);
    return self->pool.extent.rows >= self->strata->len;
}

RfTable *rf_sampler_finish(RfOperator *op, gboolean *whole, GPtrArray *warnings, GError **error)
{
    Sampler *self = (Sampler *)op;
    prune_locked(self, self->pool_room);
    if (self->kind == RF_SAMPLE_STRATIFIED && !(self->values && apportion_strata(self)))
        g_ptr_array_add(warnings,
                        g_strdup_printf(RF_STRATA_LEFT_OUT,
                                        rf_schema_field(self->pool.schema, (guint)self->column)->name));
    if (self->kind == RF_SAMPLE_CLUSTER)
        drop_oversized_locked(self, TRUE);
    prune_locked(self, self->room);

    guint64 kept = self->pool.extent.rows;
    if (self->kind == RF_SAMPLE_CLUSTER && !kept && *self->rows_seen) {
        rf_fail(error, RF_ERROR_LIMIT, RF_CLUSTERS_TOO_LARGE,
                rf_schema_field(self->pool.schema, (guint)self->column)->name);
        return NULL;
    }
    if (self->n_errors)
        g_ptr_array_add(warnings,
                        g_strdup_printf("The condition has an error in %" G_GUINT64_FORMAT " %s left out. %s",
                                        self->n_errors,
                                        self->n_errors == 1 ? "row, which is" : "rows, which are",
                                        self->first_error));
    if (self->kind != RF_SAMPLE_CLUSTER && self->pruned && self->room.rows < G_MAXUINT64 &&
        kept < self->room.rows)
        g_ptr_array_add(warnings, g_strdup_printf(RF_FEWER_ROWS_FIT, kept));
    if (self->stopped)
        *self->rows_seen = kept;
    *whole = !self->stopped && kept == *self->rows_seen;
    return rf_row_pool_take_table(&self->pool);
}
