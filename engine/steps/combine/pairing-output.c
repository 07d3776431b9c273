#include "exec/parts.h"
#include "steps/combine/combining.h"
#include "steps/combine/pairing-private.h"

const char rf_disagreement[] = "";

RfPairs rf_pairs_new(guint capacity)
{
    return (RfPairs){capacity, .rows = g_new(guint32, capacity), .partners = g_new(const char *, capacity)};
}

void rf_pairs_clear(RfPairs *pairs)
{
    g_free(pairs->rows);
    g_free((gpointer)pairs->partners);
}

guint rf_pairing_batch_rows(const RfPairing *self)
{
    return rf_batch_rows_for(self->packings[RF_LEFT]->n_cells + self->packings[RF_RIGHT]->n_cells);
}

gsize rf_pairing_row_bytes(const RfPairing *self, RfBatch *left)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    gsize average = rf_batch_footprint(left, counted) / left->n_rows;
    g_autofree guint8 *present = g_new(guint8, left->n_columns + 1);
    for (guint column = 0; column < left->n_columns; column++)
        present[column] = rf_batch_has(left, column);
    return average + rf_longest_row(left, self->op.inputs[RF_LEFT], present);
}

static RfBatch *take_rows(RfBatch *batch, const guint32 *rows, guint count)
{
    guint32 moved = count != batch->n_rows;
    for (guint i = 0; i < count; i++)
        moved |= rows[i] ^ i;
    return moved ? rf_batch_take(batch, rows, count) : rf_ref(batch);
}

static void emit_left_only(RfTask *task, RfBatch *left, const RfPairs *pairs)
{
    g_autofree guint32 *rows = g_new(guint32, pairs->count);
    guint count = 0;

    for (guint i = 0; i < pairs->count; i++)
        if (!pairs->partners[i])
            rows[count++] = pairs->rows[i];
    if (count)
        rf_task_emit(task, RF_PORT_LEFT_ONLY, take_rows(left, rows, count));
}

static void report_disagreement(const RfPairing *self, RfBatch *left, guint row, RfRowErrors *errors,
                                guint index)
{
    g_autoptr(GString) keys = g_string_new(NULL);

    for (guint i = 0; i < self->keys[RF_LEFT]->len; i++) {
        guint column = g_array_index(self->keys[RF_LEFT], RfKeyPart, i).column;
        const char *name = rf_schema_field(self->op.inputs[RF_LEFT], column)->name;
        g_autofree char *value = rf_text_quote(rf_batch_written(left, column)->texts[row]);
        g_string_append_printf(keys, "%s%s in column “%s”", i ? " and " : "", value, name);
    }
    rf_row_errors_add(errors, index, RF_DISAGREEMENT_START " %s" RF_DISAGREEMENT_END, keys->str);
}

/* Leaves the pairs that the main port has, each with a packed row. */
static void keep_result(const RfPairing *self, RfBatch *left, RfPairs *pairs, RfRowErrors *errors)
{
    guint count = pairs->count;

    pairs->count = 0;
    for (guint i = 0; i < count; i++) {
        const char *partner = pairs->partners[i];
        if (!(partner ? self->rule.pairs : self->rule.left_only))
            continue;
        if (G_UNLIKELY(partner == rf_disagreement)) {
            report_disagreement(self, left, pairs->rows[i], errors, pairs->count);
            partner = NULL;
        }
        rf_pairs_add(pairs, pairs->rows[i], partner ? partner : self->no_partner.bytes);
    }
}

static void share_added(const RfPairing *self, RfBatch *result, RfBatch *right)
{
    guint first = result->n_columns - self->added->len;
    for (guint i = 0; i < self->added->len; i++)
        rf_batch_share(result, first + i, right, g_array_index(self->added, RfKeyPart, i).column);
}

static gboolean is_needed(const RfOperator *op, guint column)
{
    return op->needed[RF_PORT_MAIN] && op->needed[RF_PORT_MAIN][column];
}

/* Gives a left column of the result the cells of a key of `side`, in the result's type. */
static void fill_key(const RfPairing *self, RfBatch *result, guint key, guint side, RfBatch *from)
{
    const RfOperator *op = &self->op;
    guint column = g_array_index(self->keys[RF_LEFT], RfKeyPart, key).column;
    guint source = g_array_index(self->keys[side], RfKeyPart, key).column;
    RfType type = rf_schema_field(op->schemas[RF_PORT_MAIN], column)->type;

    if (is_needed(op, column))
        rf_share_combined(result, column, type, from, source,
                          rf_schema_field(op->inputs[side], source)->type);
}

static gboolean emit_result(RfPairing *self, RfTask *task, RfBatch *left, RfPairs *pairs, gpointer owner,
                            GError **error)
{
    RfOperator *op = &self->op;
    g_auto(RfRowErrors) errors = {.n_rows = pairs->count};

    keep_result(self, left, pairs, &errors);
    if (!pairs->count)
        return TRUE;

    g_autoptr(RfBatch) taken = take_rows(left, pairs->rows, pairs->count);
    g_autoptr(RfBatch) result = rf_batch_new_from(taken, rf_schema_length(op->schemas[RF_PORT_MAIN]));
    if (op->needed[RF_PORT_MAIN] && self->added->len) {
        g_autoptr(RfBatch) right = rf_unpack(self->packings[RF_RIGHT], pairs->partners, pairs->count, owner);
        share_added(self, result, right);
    }
    for (guint key = 0; self->rule.right_only && key < self->keys[RF_LEFT]->len; key++)
        fill_key(self, result, key, RF_LEFT, taken);
    if (errors.count && !rf_task_settle(task, taken, &errors, &result, error))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN, g_steal_pointer(&result));
    return TRUE;
}

gboolean rf_pairing_emit(RfPairing *self, RfTask *task, RfBatch *left, RfPairs *pairs, gpointer owner,
                         GError **error)
{
    guint8 **needed = self->op.needed;

    if (needed[RF_PORT_LEFT_ONLY])
        emit_left_only(task, left, pairs);
    gboolean done = emit_result(self, task, left, pairs, owner, error);
    pairs->count = pairs->bytes = 0;
    return done && rf_task_check(task, error);
}

static RfBatch *without_left_rows(const RfPairing *self, RfBatch *right)
{
    const RfOperator *op = &self->op;
    const RfSchema *schema = op->schemas[RF_PORT_MAIN];
    RfBatch *result = rf_batch_new(right->n_rows, rf_schema_length(schema));

    for (guint column = 0; column < rf_schema_length(op->inputs[RF_LEFT]); column++) {
        int key = rf_keys_find(self->keys[RF_LEFT], column);
        RfValue empty = rf_value_empty(rf_schema_field(schema, column)->type);
        if (key >= 0)
            fill_key(self, result, key, RF_RIGHT, right);
        else if (is_needed(op, column))
            rf_batch_set(result, column, rf_column_new_repeated(&empty, right->n_rows));
    }
    share_added(self, result, right);
    rf_batch_share(result, RF_ORIGIN, right, RF_ORIGIN);
    return result;
}

void rf_pairing_emit_right_only(RfPairing *self, RfTask *task, const char **rows, guint count, gpointer owner)
{
    if (!count)
        return;

    RfBatch *right = rf_unpack(self->packings[RF_RIGHT], rows, count, owner);
    if (self->rule.right_only && self->op.needed[RF_PORT_MAIN])
        rf_task_emit(task, RF_PORT_MAIN, without_left_rows(self, right));
    rf_task_emit(task, RF_PORT_RIGHT_ONLY, right);
}
