#include "aggregates/distinct.h"

#include "algorithms/id-cache.h"
#include "algorithms/key-table.h"
#include "base/allocate.h"

/* A key is a cell and a block of this many groups, and has a bit for each of those. */
#define BLOCK 64
#define ROWS_AHEAD 32

struct RfDistinct {
    const RfAggregate *aggregate;
    RfAccount *account;
    gsize held;
    gboolean full;
    RfKeyTable *keys;
    RfIdCache cache; /* while there is only one block */
    gint many_blocks;
    guint64 *groups; /* by key */
    gsize capacity;
};

RfDistinct *rf_distinct_new(const RfAggregate *aggregate, RfAccount *account)
{
    RfDistinct *self = g_new(RfDistinct, 1);
    *self = (RfDistinct){aggregate, account, .keys = rf_key_table_new()};
    return self;
}

void rf_distinct_free(RfDistinct *self)
{
    rf_key_table_free(self->keys);
    rf_id_cache_clear(&self->cache);
    rf_free_large(self->groups, self->capacity * sizeof *self->groups);
    rf_account_reserve(self->account, &self->held, 0);
    g_free(self);
}

gboolean rf_distinct_wants_order(const RfDistinct *self)
{
    return !rf_id_cache_helps(&self->cache) || g_atomic_int_get(&self->many_blocks);
}

static RfColumn *make_keys(const RfDistinct *self, const RfListed *part, const RfMisses *misses)
{
    g_autoptr(RfColumn) order =
        part->order && !misses->rows ? rf_ref(part->order) : rf_lists_order(self->aggregate, misses->batch);
    RfColumn *keys = rf_column_new(RF_TYPE_TEXT, order->length);
    for (guint i = 0; i < keys->length; i++) {
        guint32 block = part->ids[misses->rows ? misses->rows[i] : i] / BLOCK;
        char *to = rf_arena_reserve(&keys->arena, sizeof block + order->texts[i].length);
        memcpy(to, &block, sizeof block);
        keys->texts[i] =
            rf_arena_keep(&keys->arena, (gsize)(rf_text_put(to + sizeof block, order->texts[i]) - to));
    }
    return rf_column_seal(keys);
}

static gboolean make_room(RfDistinct *self, const RfColumn *keys)
{
    gsize most = (gsize)rf_key_table_length(self->keys) + keys->length;
    gsize bytes = rf_key_table_footprint(self->keys, keys) + rf_id_cache_footprint(&self->cache) +
                  most * sizeof *self->groups;
    if (most >= RF_NO_KEY || !rf_aggregates_reserve(self->account, &self->held, bytes))
        return FALSE;
    if (most > self->capacity) {
        self->groups = rf_reallocate_large(self->groups, self->capacity * sizeof *self->groups,
                                           2 * most * sizeof *self->groups);
        self->capacity = 2 * most;
    }
    return TRUE;
}

/* Each cell's key, or RF_NO_KEY. */
static guint32 *number_cells(RfDistinct *self, RfBatch *arguments, const RfListed *part)
{
    guint32 *numbers = g_new(guint32, arguments->n_rows);
    g_auto(RfMisses) misses = rf_id_cache_find(rf_distinct_wants_order(self) ? NULL : &self->cache, arguments,
                                               (RfKeyPart){self->aggregate->column}, numbers);
    g_autoptr(RfColumn) keys = make_keys(self, part, &misses);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    guint32 before = rf_key_table_length(self->keys);
    self->full = self->full || !make_room(self, keys);
    if (self->full)
        rf_key_table_find(self->keys, keys, hashes, misses.ids);
    else
        rf_key_table_add(self->keys, keys, hashes, misses.ids);
    if (!self->full && !self->many_blocks)
        rf_id_cache_learn(&self->cache, &misses, rf_key_table_length(self->keys) - before);
    rf_misses_fill_in(&misses);
    return numbers;
}

void rf_distinct_count(RfDistinct *self, RfBatch *arguments, RfListed *part, guint32 n_groups,
                       RfStates *states)
{
    g_atomic_int_set(&self->many_blocks, n_groups > BLOCK);
    g_autofree guint32 *numbers = number_cells(self, arguments, part);
    g_autofree guint32 *counted = g_new(guint32, arguments->n_rows);
    guint n_counted = 0;
    for (guint row = 0, n_rows = arguments->n_rows; row < n_rows; row++) {
        if (row + ROWS_AHEAD < n_rows && numbers[row + ROWS_AHEAD] != RF_NO_KEY)
            __builtin_prefetch(&self->groups[numbers[row + ROWS_AHEAD]], 1);
        if (numbers[row] == RF_NO_KEY)
            continue;
        guint64 *groups = &self->groups[numbers[row]], own = G_GUINT64_CONSTANT(1) << part->ids[row] % BLOCK;
        counted[n_counted] = part->ids[row];
        n_counted += !(*groups & own) & !rf_state_is_empty(part->cells->states[row]);
        *groups |= own;
    }
    rf_states_update(states, part->index, NULL, counted, n_counted);
    if (self->full)
        part->skip = g_steal_pointer(&numbers);
    else
        part->ids = NULL;
}
