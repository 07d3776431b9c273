#include "algorithms/key-table.h"
#include "steps/combine/pairing-private.h"
#include "table/watch.h"

#include <xxhash.h>

static guint n_left_columns(const RfPairing *self)
{
    return rf_schema_length(self->op.inputs[RF_LEFT]);
}

/* Flags the columns of one side that have to be kept for some port. */
static void flag_passed(RfPairing *self, guint side, guint8 *flags)
{
    RfOperator *op = &self->op;
    const guint8 *result = op->needed[RF_PORT_MAIN];

    if (side == RF_LEFT) {
        rf_operator_need_passed(op, RF_PORT_MAIN, RF_LEFT, flags);
        rf_operator_need_passed(op, RF_PORT_ERRORS, RF_LEFT, flags);
        rf_operator_need_passed(op, RF_PORT_LEFT_ONLY, RF_LEFT, flags);
        /* The message about matches that disagree quotes the keys. */
        if (self->rule.pick == RF_PICK_AGREED)
            rf_keys_need(self->keys[RF_LEFT], flags);
        return;
    }
    rf_operator_need_passed(op, RF_PORT_RIGHT_ONLY, RF_RIGHT, flags);
    for (guint i = 0; result && i < self->added->len; i++)
        flags[g_array_index(self->added, RfKeyPart, i).column] |= result[n_left_columns(self) + i];
    if (self->rule.right_only)
        rf_keys_need(self->keys[RF_RIGHT], flags);
}

static void need(RfOperator *op, guint8 **inputs)
{
    RfPairing *self = (RfPairing *)op;

    for (guint side = 0; side < RF_N_SIDES; side++) {
        flag_passed(self, side, inputs[side]);
        rf_keys_need(self->keys[side], inputs[side]);
    }
    /* Whether matches disagree does not depend on which of their columns are used. */
    if (self->rule.pick == RF_PICK_AGREED)
        rf_keys_need(self->added, inputs[RF_RIGHT]);
}

/* Dropping rows of one side can leave rows of the other unmatched, or with another first match. */
static int trace(RfOperator *op, guint input, guint column)
{
    RfPairing *self = (RfPairing *)op;
    guint n_left = n_left_columns(self);

    if (input == RF_LEFT)
        return column < n_left && !self->rule.right_only ? (int)column : -1;
    if (column < n_left || self->rule.left_only || self->rule.pick != RF_PICK_ALL)
        return -1;
    return (int)g_array_index(self->added, RfKeyPart, column - n_left).column;
}

static gboolean start(RfOperator *op, GError **error)
{
    RfPairing *self = (RfPairing *)op;

    self->wants_right_only =
        op->needed[RF_PORT_RIGHT_ONLY] || (self->rule.right_only && op->needed[RF_PORT_MAIN]);
    for (guint side = 0; side < RF_N_SIDES; side++) {
        RfSchema *schema = op->inputs[side];
        g_autofree guint8 *passed = g_new0(guint8, rf_schema_length(schema) + 1);
        flag_passed(self, side, passed);
        self->packings[side] = rf_packing_new(schema, passed, side == RF_LEFT || self->wants_right_only);
    }

    guint n_cells = self->packings[RF_RIGHT]->n_cells;
    memset(rf_buffer_reserve(&self->no_partner, n_cells), RF_PACKED_MISSING, n_cells);
    self->index = rf_pairing_recall_index(self);
    self->index_recalled = self->index != NULL;
    if (!self->index)
        self->index = rf_pairing_index_new(op->account);
    self->near_misses = rf_near_misses_new(op->inputs[RF_LEFT], self->keys[RF_LEFT]);
    return TRUE;
}

static RfColumn *pack_right(const RfPairing *self, RfBatch *batch)
{
    g_autoptr(RfColumn) packed = rf_pack(self->packings[RF_RIGHT], batch);
    if (self->rule.pick != RF_PICK_AGREED)
        return g_steal_pointer(&packed);

    g_autoptr(RfColumn) values = rf_keys_encode_array(batch, self->added);
    RfColumn *digested = rf_column_new(RF_TYPE_TEXT, batch->n_rows);
    for (guint row = 0; row < batch->n_rows; row++) {
        XXH128_hash_t digest = XXH3_128bits(values->texts[row].bytes, values->texts[row].length);
        gsize length = packed->texts[row].length + RF_DIGEST_BYTES;

        G_STATIC_ASSERT(sizeof digest == RF_DIGEST_BYTES);
        memcpy(rf_text_put(rf_arena_reserve(&digested->arena, length), packed->texts[row]), &digest,
               sizeof digest);
        digested->texts[row] = rf_arena_keep(&digested->arena, length);
    }
    return rf_column_seal(digested);
}

static gboolean give_up_index(RfPairing *self, RfTask *task, GError **error)
{
    RfOperator *op = &self->op;

    if (self->rule.keyless) {
        self->product = rf_spool_new(op->account);
    } else {
        self->by_key = rf_sorter_new(op->account, op->n_workers, op->cancellable);
        self->results = rf_sorter_new(op->account, 1, op->cancellable);
    }
    gboolean done = rf_pairing_index_hand_over(self, rf_task_worker(task), error);
    g_clear_pointer(&self->index, rf_pairing_index_free);
    return done;
}

static gboolean push_right(RfPairing *self, RfTask *task, RfBatch *batch, GError **error)
{
    g_autoptr(RfColumn) keys = rf_keys_encode_array(batch, self->keys[RF_RIGHT]);
    /* Its keys are read all the same, since inspection counts the mismatched cells that a step reads. */
    if (self->index_recalled) {
        rf_task_enter(task);
        self->n_rows[RF_RIGHT] += batch->n_rows;
        return TRUE;
    }
    g_autoptr(RfColumn) packed = pack_right(self, batch);
    g_autofree guint64 *hashes = rf_keys_hash(keys);

    rf_task_enter(task);
    guint64 first = self->n_rows[RF_RIGHT];
    self->n_rows[RF_RIGHT] += batch->n_rows;
    if (self->index && rf_pairing_index_add(self, batch, keys, hashes, packed))
        return TRUE;
    if (self->index && !give_up_index(self, task, error))
        return FALSE;
    if (self->product)
        return rf_spool_add(self->product, packed->texts, batch->n_rows, error);
    rf_task_leave(task);

    for (guint row = 0; row < batch->n_rows; row++) {
        const RfText *key = keys->states[row] == RF_MISSING ? NULL : &keys->texts[row];
        if (!rf_pairing_merge_add_right(self, rf_task_worker(task), key, first + row, packed->texts[row],
                                        error))
            return FALSE;
    }
    return TRUE;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    RfPairing *self = (RfPairing *)op;

    if (input == RF_RIGHT)
        return push_right(self, task, batch, error);
    self->n_left_rows += batch->n_rows;
    if (self->index)
        return rf_pairing_index_push(self, task, batch, error);
    if (self->product)
        return rf_pairing_product_push(self, task, batch, error);
    return rf_pairing_merge_push(self, task, batch, error);
}

void rf_pairing_measure_repeats(RfPairing *self, RfTask *task, guint64 count, RfBatch *left, guint row)
{
    if (!count || self->rule.keyless)
        return;
    guint column = g_array_index(self->keys[RF_LEFT], RfKeyPart, 0).column;
    g_autoptr(RfBatch) one = left ? rf_batch_slice(left, row, 1) : NULL;
    g_autofree char *example = one ? rf_example_new(rf_batch_written(one, column)->texts[0]) : NULL;
    rf_task_measure(task, RF_MEASURE_REPEATED_KEYS, rf_schema_field(self->op.inputs[RF_LEFT], column)->name,
                    count, example);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    RfPairing *self = (RfPairing *)op;

    if (input == RF_RIGHT)
        return !self->product || rf_spool_close(self->product, error);
    if (self->index)
        rf_pairing_index_find_near_misses(self, task);
    if (self->index && !self->wants_right_only)
        rf_pairing_leave_index(self);
    if (self->by_key && !rf_pairing_merge_finish(self, task, error))
        return FALSE;
    if (!self->rule.keyless) {
        rf_task_measure(task, RF_MEASURE_LEFT_ROWS, NULL, self->n_left_rows, NULL);
        rf_task_measure(task, RF_MEASURE_RIGHT_ROWS, NULL, self->n_rows[RF_RIGHT], NULL);
        rf_task_measure(task, RF_MEASURE_MATCHED_ROWS, NULL, self->n_matched, NULL);
    }
    return TRUE;
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    RfPairing *self = (RfPairing *)op;

    if (self->results)
        return rf_pairing_merge_produce(self, task, error);
    if (!self->wants_right_only)
        return RF_PRODUCE_DONE;
    return self->index ? rf_pairing_index_produce(self, task) : rf_pairing_product_produce(self, task, error);
}

static void clear(RfOperator *op)
{
    RfPairing *self = (RfPairing *)op;

    for (guint side = 0; side < RF_N_SIDES; side++) {
        g_array_unref(self->keys[side]);
        rf_unref(self->packings[side]);
    }
    g_array_unref(self->added);
    rf_buffer_clear(&self->no_partner);
    rf_pairing_index_free(self->index);
    rf_sorter_free(self->by_key);
    rf_cursor_free(self->cursor);
    rf_sorter_free(self->results);
    rf_unref(self->product);
    rf_near_misses_free(self->near_misses);
}

const RfOperatorClass rf_pairing_class = {
    .size = sizeof(RfPairing),
    .last_first = TRUE,
    .filters_gain = TRUE,
    .need = need,
    .trace = trace,
    .start = start,
    .push = push,
    .end_input = end_input,
    .produce = produce,
    .clear = clear,
};
