#include "jobs/row-pool.h"

enum {
    ORIGIN_CELL = 1 + sizeof(gint64), /* which no size counts; a row without an origin has a shorter one */
    DIGIT_BITS = 8,
    N_DIGITS = 1 << DIGIT_BITS
};

void rf_row_pool_init(RfRowPool *self, RfSchema *schema)
{
    *self = (RfRowPool){rf_ref(schema), rf_packing_new(schema, NULL, TRUE),
                        g_array_new(FALSE, FALSE, sizeof(RfPooledRow))};
}

void rf_row_pool_clear(RfRowPool *self)
{
    rf_arena_clear(&self->arena);
    g_array_unref(self->rows);
    rf_unref(self->packing);
    rf_unref(self->schema);
}

RfPooledRow *rf_row_pool_copy(const RfRowPool *self, RfBatch *batch, const guint32 *rows, guint count)
{
    if (!count)
        return g_new(RfPooledRow, 1);
    g_autoptr(RfBatch) taken = count == batch->n_rows ? rf_ref(batch) : rf_batch_take(batch, rows, count);
    g_autoptr(RfColumn) packed = rf_pack(self->packing, taken);
    const RfColumn *origins = rf_batch_has(taken, RF_ORIGIN) ? rf_batch_column(taken, RF_ORIGIN) : NULL;
    RfPooledRow *copies = g_malloc((sizeof *copies + ORIGIN_CELL) * count + packed->arena.size);
    char *at = (char *)(copies + count);
    for (guint i = 0; i < count; i++) {
        RfText text = packed->texts[i];
        gsize size = text.length - (origins && origins->states[i] == RF_VALID ? ORIGIN_CELL : 1);
        copies[i] = (RfPooledRow){.position = rows[i], .size = (guint32)size, .packed = at};
        /* With what follows it, which is padding at worst, so that the size is all that need be kept. */
        at = mempcpy(at, text.bytes, size + ORIGIN_CELL);
    }
    return copies;
}

static void move_to(RfArena *arena, RfPooledRow *row)
{
    row->packed = rf_arena_copy(arena, (RfText){row->packed, row->size + ORIGIN_CELL}).bytes;
}

void rf_row_pool_add(RfRowPool *self, const RfPooledRow *row)
{
    g_array_append_vals(self->rows, row, 1);
    move_to(&self->arena, rf_row_pool_at(self, self->rows->len - 1));
    self->extent = rf_extent_add(self->extent, (RfExtent){1, row->size});
}

void rf_row_pool_retain(RfRowPool *self, gboolean (*keeps)(const RfPooledRow *row, gpointer data),
                        gpointer data)
{
    guint kept = 0;
    for (guint i = 0; i < self->rows->len; i++) {
        RfPooledRow *row = rf_row_pool_at(self, i);
        if (keeps(row, data))
            *rf_row_pool_at(self, kept++) = *row;
        else
            self->extent.bytes -= row->size;
    }
    g_array_set_size(self->rows, kept);
    self->extent.rows = kept;
    if (self->arena.size / 2 <= self->extent.bytes + self->extent.rows * ORIGIN_CELL)
        return;
    g_auto(RfArena) sparse = self->arena;
    self->arena = (RfArena){0};
    for (guint i = 0; i < kept; i++)
        move_to(&self->arena, rf_row_pool_at(self, i));
}

/* A radix selection: each pass settles one more digit of the bound, among the rows that share those before.
 */
gboolean rf_row_pool_find_bound(const RfRowPool *self, RfExtent room, guint64 *bound)
{
    if (rf_extent_fits(self->extent, room))
        return FALSE;
    guint count = self->rows->len;
    g_autofree const RfPooledRow **left = g_new(const RfPooledRow *, count);
    for (guint i = 0; i < count; i++)
        left[i] = rf_row_pool_at(self, i);
    RfExtent below = {0};
    *bound = 0;
    for (int shift = 64 - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        RfExtent extents[N_DIGITS] = {0};
        for (guint i = 0; i < count; i++) {
            RfExtent *extent = &extents[left[i]->priority >> shift & (N_DIGITS - 1)];
            *extent = rf_extent_add(*extent, (RfExtent){1, left[i]->size});
        }
        guint64 digit = 0;
        for (; digit < N_DIGITS - 1 && rf_extent_fits(rf_extent_add(below, extents[digit]), room); digit++)
            below = rf_extent_add(below, extents[digit]);
        *bound |= digit << shift;
        guint kept = 0;
        for (guint i = 0; i < count; i++)
            if (left[i]->priority >> shift == *bound >> shift)
                left[kept++] = left[i];
        count = kept;
    }
    return TRUE;
}

static int compare_positions(gconstpointer a, gconstpointer b)
{
    guint64 left = ((const RfPooledRow *)a)->position;
    guint64 right = ((const RfPooledRow *)b)->position;
    return (left > right) - (left < right);
}

static RfBatch *take_batch(RfRowPool *self, guint first, guint count)
{
    gsize size = 0;
    for (guint i = 0; i < count; i++)
        size += rf_row_pool_at(self, first + i)->size + ORIGIN_CELL;
    RfShared *page = rf_shared_new_with_tail(sizeof *page, size + RF_PADDING, NULL);
    g_autofree const char **rows = g_new(const char *, count);
    char *at = (char *)(page + 1);
    for (guint i = 0; i < count; i++) {
        RfPooledRow *row = rf_row_pool_at(self, first + i);
        rows[i] = at;
        at = mempcpy(at, row->packed, row->size + ORIGIN_CELL);
    }
    RfBatch *batch = rf_unpack(self->packing, rows, count, page);
    rf_unref(page);
    return batch;
}

RfTable *rf_row_pool_take_table(RfRowPool *self)
{
    g_array_sort(self->rows, compare_positions);
    RfTable *table = rf_table_new(self->schema);
    guint most = rf_batch_rows_for(rf_schema_length(self->schema));
    for (guint first = 0; first < self->rows->len; first += most) {
        g_autoptr(RfBatch) batch = take_batch(self, first, MIN(most, self->rows->len - first));
        rf_table_append(table, batch);
    }
    g_array_set_size(self->rows, 0);
    self->extent = (RfExtent){0};
    return table;
}
