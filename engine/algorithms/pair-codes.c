#include "algorithms/pair-codes.h"

#define MOST_KINDS 64
#define LARGEST_NUMBER ((gint64)1 << 52)
/* A cache that is still empty after so many rows has numbers that lie too far apart. */
#define ROWS_ON_TRIAL (1 << 20)

RfPairCodes *rf_pair_codes_new(const RfSchema *schema, const RfKeyPart *parts, guint n_parts)
{
    for (guint i = 0; n_parts == 2 && i < n_parts; i++) {
        RfType type = rf_schema_field(schema, parts[i].column)->type;
        if ((type == RF_TYPE_NUMBER || type == RF_TYPE_DATE) && !parts[i].flags)
            return g_memdup2(&(RfPairCodes){parts[i], parts[1 - i], rf_key_table_new(), 1, TRUE},
                             sizeof(RfPairCodes));
    }
    return NULL;
}

void rf_pair_codes_free(RfPairCodes *self)
{
    rf_key_table_free(self->kinds);
    g_free(self);
}

RfKinds rf_pair_codes_prepare(const RfPairCodes *self, RfBatch *rows)
{
    if (!self || !g_atomic_int_get(&self->serves))
        return (RfKinds){0};
    rf_batch_column(rows, self->number.column);
    RfColumn *keys = rf_keys_encode(rows, &self->kind, 1);
    return (RfKinds){keys, rf_keys_hash(keys)};
}

void rf_kinds_clear(RfKinds *kinds)
{
    rf_unref(kinds->keys);
    g_free(kinds->hashes);
}

/* A row that has no code is mismatched, which no cache keeps. */
static RfColumn *combine(const RfColumn *numbers, const guint32 *kinds, guint stride)
{
    RfColumn *codes = rf_column_new(RF_TYPE_NUMBER, numbers->length);
    for (guint row = 0; row < numbers->length; row++) {
        gint64 value = numbers->values[row];
        if (G_LIKELY(numbers->states[row] == RF_VALID && ABS(value) < LARGEST_NUMBER &&
                     !(numbers->texts && numbers->texts[row].length))) {
            codes->values[row] = value * stride + kinds[row];
            codes->details[row] = numbers->details[row];
        } else {
            codes->values[row] = 0;
            codes->states[row] = RF_MISMATCHED;
        }
    }
    return rf_column_seal(codes);
}

RfBatch *rf_pair_codes_add(RfPairCodes *self, RfBatch *rows, const RfKinds *kinds, RfIdCache *cache)
{
    if (!g_atomic_int_get(&self->serves))
        return NULL;
    g_autofree guint32 *ids = g_new(guint32, rows->n_rows);
    rf_key_table_add(self->kinds, kinds->keys, kinds->hashes, ids);
    guint n_kinds = rf_key_table_length(self->kinds);
    if (n_kinds > MOST_KINDS || (!cache->size && cache->n_rows > ROWS_ON_TRIAL)) {
        g_atomic_int_set(&self->serves, FALSE);
        g_clear_pointer(&self->kinds, rf_key_table_free);
        rf_id_cache_forget(cache);
        return NULL;
    }
    for (; self->stride < n_kinds; self->stride *= 2)
        rf_id_cache_forget(cache);
    RfBatch *coded = rf_batch_new_from(rows, rows->n_columns + 1);
    rf_batch_set(coded, rows->n_columns,
                 combine(rf_batch_column(rows, self->number.column), ids, self->stride));
    return coded;
}
