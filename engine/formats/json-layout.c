/* Any object may bring a new key, so finding the columns takes a pass over the whole file. */
#include "base/error.h"
#include "base/parallel.h"
#include "formats/json-read.h"

#include <pthread.h>

enum {
    LANES = 4
};

typedef struct {
    char *path;
    gboolean filled, nesting;
    gboolean settled; /* its votes are all in */
    RfTypeVotes votes;
    guint64 numbers, booleans; /* that are not strings */
} Key;

typedef struct {
    const RfTableOptions *options;
    guint64 limit;
    GCancellable *cancellable;
    pthread_mutex_t cutting; /* guards the next two */
    RfJsonCutter cutter;
    guint64 n_blocks;
    pthread_mutex_t merging; /* guards the rest */
    pthread_cond_t merged;
    guint64 n_merged;
    GPtrArray *keys;
    GHashTable *by_path;
    GError *error;
} Survey;

static void free_key(gpointer data)
{
    g_free(((Key *)data)->path);
    g_free(data);
}

static void vote(const Survey *self, const RfGrid *grid, Key *const *keys)
{
    for (const RfGridCell *cell = grid->cells; cell < grid->cells + grid->n_cells; cell++) {
        Key *key = keys[cell->column];
        if (key->settled)
            continue;
        guint64 before = key->votes.values;
        rf_grid_vote(grid, cell, self->options->empty_values, &key->votes);
        key->numbers += cell->kind == RF_TYPE_NUMBER && key->votes.values > before;
        key->booleans += cell->kind == RF_TYPE_BOOLEAN && key->votes.values > before;
    }
}

static gboolean merge_locked(Survey *self, const RfJsonBlock *block, GError **error)
{
    g_autofree Key **keys = g_new(Key *, block->keys->len + 1);
    gboolean voting = FALSE;
    for (guint i = 0; i < block->keys->len; i++) {
        const RfJsonKey *found = block->keys->pdata[i];
        Key *key = g_hash_table_lookup(self->by_path, found->path);
        if (!key) {
            key = g_new0(Key, 1);
            key->path = g_strdup(found->path);
            g_ptr_array_add(self->keys, key);
            g_hash_table_insert(self->by_path, key->path, key);
        }
        key->filled |= found->filled;
        key->nesting |= found->nesting;
        key->settled = block->offset >= RF_DETECTED_BYTES && key->votes.values;
        voting |= found->filled && !key->settled;
        keys[i] = key;
    }
    if (voting)
        vote(self, block->grid, keys);
    return self->keys->len <= RF_MAX_COLUMNS ||
           rf_fail(error, RF_ERROR_LIMIT, "%s has more keys than the limit of 100,000 columns", block->name);
}

/* Blocks are parsed at the same time and merged in order, so the first fault in the file is the one kept. */
static gboolean survey_blocks(gpointer data, gsize lane, GError **unused)
{
    Survey *self = data;
    for (gboolean more = TRUE; more;) {
        g_auto(RfJsonBlock) block = {0};
        g_autoptr(GError) error = NULL;
        pthread_mutex_lock(&self->cutting);
        more = !self->cutter.ended && self->cutter.offset < self->limit;
        guint64 turn = self->n_blocks;
        self->n_blocks += more;
        if (more && (g_cancellable_set_error_if_cancelled(self->cancellable, &error) ||
                     !rf_json_cut(&self->cutter, &block, &error)))
            self->cutter.ended = TRUE;
        pthread_mutex_unlock(&self->cutting);
        if (!more)
            break;
        if (!error)
            rf_json_block_parse(&block, &error);

        pthread_mutex_lock(&self->merging);
        while (self->n_merged != turn)
            pthread_cond_wait(&self->merged, &self->merging);
        if (!self->error && (error || !merge_locked(self, &block, &error)))
            self->error = g_steal_pointer(&error);
        more = !self->error;
        self->n_merged++;
        pthread_cond_broadcast(&self->merged);
        pthread_mutex_unlock(&self->merging);
    }
    return TRUE;
}

static gboolean is_declared(const RfTableOptions *options, RfSchema *schema, guint column)
{
    g_autoptr(GList) names = options->types ? g_hash_table_get_keys(options->types) : NULL;
    for (const GList *name = names; name; name = name->next)
        if (rf_schema_find(schema, name->data, NULL) == (int)column)
            return TRUE;
    return FALSE;
}

static void lay_out(RfJsonLayout *layout, const Survey *survey)
{
    layout->schema = rf_schema_new();
    layout->columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    layout->n_blocks = survey->n_blocks;
    layout->partial = !survey->cutter.ended;
    g_autofree RfTypeVotes *votes = g_new(RfTypeVotes, survey->keys->len + 1);
    for (guint i = 0; i < survey->keys->len; i++) {
        const Key *key = survey->keys->pdata[i];
        if (key->nesting && !key->filled)
            continue;
        g_autofree char *name =
            key->path[1] ? g_strdelimit(g_strdup(key->path + 1), (char[]){RF_JSON_SEPARATOR, 0}, '.')
                         : g_strdup_printf("column_%u", rf_schema_length(layout->schema) + 1);
        guint column = rf_schema_add(layout->schema, &(RfField){name});
        g_hash_table_insert(layout->columns, g_strdup(key->path), GUINT_TO_POINTER(column + 1));
        votes[column] = key->votes;
        if (is_declared(survey->options, layout->schema, column))
            continue;
        /* A string that looks like a number or a boolean is still a string. */
        votes[column].fits[RF_TYPE_NUMBER] = key->numbers;
        votes[column].fits[RF_TYPE_BOOLEAN] = key->booleans;
    }
    layout->rules = rf_grid_rules_new(layout->schema, votes, survey->options, &layout->conventions);
}

gboolean rf_json_layout_find(RfJsonLayout *layout, RfInput *input, const RfTableOptions *options,
                             guint64 limit, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(free_key);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    Survey survey = {options,
                     limit,
                     cancellable,
                     PTHREAD_MUTEX_INITIALIZER,
                     {input},
                     .merging = PTHREAD_MUTEX_INITIALIZER,
                     .merged = PTHREAD_COND_INITIALIZER,
                     .keys = keys,
                     .by_path = by_path};
    rf_parallel_for(LANES, survey_blocks, &survey, NULL);
    if (survey.error) {
        g_propagate_error(error, survey.error);
        return FALSE;
    }
    lay_out(layout, &survey);
    return TRUE;
}

RfJsonLayout rf_json_layout_share(const RfJsonLayout *layout)
{
    return (RfJsonLayout){rf_ref(layout->schema), rf_ref(layout->rules),
                          layout->conventions,    g_hash_table_ref(layout->columns),
                          layout->n_blocks,       layout->partial};
}

void rf_json_layout_clear(RfJsonLayout *layout)
{
    rf_unref(layout->schema);
    rf_unref(layout->rules);
    g_clear_pointer(&layout->columns, g_hash_table_unref);
}

int *rf_json_layout_columns(const RfJsonLayout *layout, const RfJsonBlock *block)
{
    int *columns = g_new(int, block->keys->len + 1);
    for (guint i = 0; i < block->keys->len; i++)
        columns[i] = GPOINTER_TO_INT(
                         g_hash_table_lookup(layout->columns, ((RfJsonKey *)block->keys->pdata[i])->path)) -
                     1;
    return columns;
}
