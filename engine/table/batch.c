#include "table/batch.h"

#include "table/spelling.h"
#include "table/watch.h"

enum {
    CELLS_IN_A_BATCH = 32768,
    MOST_ROWS = 4096,
    FEWEST_ROWS = 16,
    REMEMBERED = 8
};

typedef struct {
    RfShared shared;
    guint32 rows[];
} Selection;

/* One column of a batch, and the ways to come by its cells. A selection of NULL is all the rows. */
struct RfSlot {
    RfShared shared;
    guint length;
    RfCells *cells; /* what it is read from, if anything */
    guint field;
    Selection *cell_rows;
    RfColumn *base; /* decoded values that it has some rows of, if any */
    Selection *base_rows;
    RfColumn *values; /* these two are set once, atomically */
    RfColumn *written;
};

static guint forced_rows;

guint rf_batch_rows_for(guint n_columns)
{
    return forced_rows ? forced_rows : CLAMP(CELLS_IN_A_BATCH / MAX(n_columns, 1), FEWEST_ROWS, MOST_ROWS);
}

void rf_batch_force_rows(guint rows)
{
    forced_rows = rows;
}

guint rf_batch_forced_rows(void)
{
    return forced_rows;
}

gint64 rf_origin(const char *file, guint64 line)
{
    return g_quark_from_string(file) * (RF_ORIGIN_LINE_MASK + 1) + (gint64)line;
}

const char *rf_origin_file(gint64 origin)
{
    return g_quark_to_string((GQuark)(origin / (RF_ORIGIN_LINE_MASK + 1)));
}

char *rf_origin_describe(gint64 origin)
{
    return g_strdup_printf("%s, line %" G_GINT64_FORMAT, rf_origin_file(origin),
                           origin & RF_ORIGIN_LINE_MASK);
}

static void clear_slot(gpointer data)
{
    RfSlot *slot = data;
    rf_unref(slot->cells);
    rf_unref(slot->cell_rows);
    rf_unref(slot->base);
    rf_unref(slot->base_rows);
    rf_unref(slot->values);
    rf_unref(slot->written);
}

static RfSlot *new_slot(guint length)
{
    RfSlot *slot = rf_shared_new(sizeof *slot, clear_slot);
    slot->length = length;
    return slot;
}

/* The origin is first, where RF_ORIGIN wraps to. */
static inline guint place_of(const RfBatch *batch, guint index)
{
    g_assert(index + 1 <= batch->n_columns);
    return index + 1;
}

static void put_slot(RfBatch *batch, guint index, RfSlot *slot)
{
    RfSlot **place = &batch->slots[place_of(batch, index)];
    rf_unref(*place);
    *place = slot;
}

static void clear_batch(gpointer data)
{
    RfBatch *batch = data;
    for (guint i = 0; i <= batch->n_columns; i++)
        if (batch->slots[i])
            rf_unref(batch->slots[i]);
}

RfBatch *rf_batch_new(guint n_rows, guint n_columns)
{
    RfBatch *batch = rf_shared_new(sizeof *batch + sizeof(gpointer) * ((gsize)n_columns + 1), clear_batch);
    batch->n_rows = n_rows;
    batch->n_columns = n_columns;
    return batch;
}

RfBatch *rf_batch_new_from(RfBatch *from, guint n_columns)
{
    RfBatch *batch = rf_batch_new(from->n_rows, n_columns);
    for (guint i = 0; i <= MIN(n_columns, from->n_columns); i++)
        if (from->slots[i])
            batch->slots[i] = rf_ref(from->slots[i]);
    return batch;
}

void rf_batch_set(RfBatch *batch, guint index, RfColumn *column)
{
    g_assert(column->length == batch->n_rows);
    RfSlot *slot = new_slot(batch->n_rows);
    slot->values = column;
    put_slot(batch, index, slot);
}

void rf_batch_share(RfBatch *batch, guint index, RfBatch *from, guint from_index)
{
    g_assert(batch->n_rows == from->n_rows);
    put_slot(batch, index, rf_ref(from->slots[place_of(from, from_index)]));
}

void rf_batch_defer(RfBatch *batch, guint index, RfCells *cells, guint field)
{
    RfSlot *slot = new_slot(batch->n_rows);
    slot->cells = rf_ref(cells);
    slot->field = field;
    put_slot(batch, index, slot);
}

RfCells *rf_batch_cells(const RfBatch *batch, guint index, guint *field, const guint32 **rows)
{
    const RfSlot *slot = batch->slots[place_of(batch, index)];
    *field = slot->field;
    *rows = slot->cell_rows ? slot->cell_rows->rows : NULL;
    return slot->cells;
}

gboolean rf_batch_has(const RfBatch *batch, guint index)
{
    return batch->slots[place_of(batch, index)] != NULL;
}

/* Two threads may decode a column at once; both go on with the one that was there first. */
static RfColumn *publish(RfColumn **place, RfColumn *column)
{
    if (!g_atomic_pointer_compare_and_exchange(place, NULL, column))
        rf_unref(column);
    return g_atomic_pointer_get(place);
}

static RfColumn *read_cells(RfSlot *slot, gboolean written)
{
    return slot->cells->read(slot->cells, slot->field, slot->cell_rows ? slot->cell_rows->rows : NULL,
                             slot->length, written);
}

static RfColumn *values_of(RfSlot *slot)
{
    RfColumn *values = g_atomic_pointer_get(&slot->values);
    if (values)
        return values;
    return publish(&slot->values, slot->base ? rf_column_take(slot->base, slot->base_rows->rows, slot->length)
                                             : read_cells(slot, FALSE));
}

/* Whether `part` is `whole`, or some of its rows. */
static gboolean comes_from(const RfSlot *part, RfSlot *whole)
{
    if (part->cells)
        return part->cells == whole->cells && part->field == whole->field;
    return part == whole ||
           (part->base && (part->base == whole->base || part->base == g_atomic_pointer_get(&whole->values)));
}

static void tell_watch(const RfSlot *slot, const RfColumn *values)
{
    const RfBatch *watched = rf_watched_batch();
    for (guint index = 0; watched && index < watched->n_columns; index++) {
        RfSlot *whole = watched->slots[place_of(watched, index)];
        if (whole && comes_from(slot, whole)) {
            rf_watch_values(index, values);
            return;
        }
    }
}

RfColumn *rf_batch_column(RfBatch *batch, guint index)
{
    RfSlot *slot = batch->slots[place_of(batch, index)];
    g_assert(slot);
    RfColumn *values = values_of(slot);
    if (G_UNLIKELY(!values->all_valid && values->texts && values->type != RF_TYPE_TEXT))
        tell_watch(slot, values);
    return values;
}

RfColumn *rf_batch_written(RfBatch *batch, guint index)
{
    RfSlot *slot = batch->slots[place_of(batch, index)];
    g_assert(slot);
    RfColumn *written = g_atomic_pointer_get(&slot->written);
    if (written)
        return written;
    RfColumn *values = g_atomic_pointer_get(&slot->values);
    if (values && values->type == RF_TYPE_TEXT)
        return values;
    return publish(&slot->written, slot->cells ? read_cells(slot, TRUE) : rf_column_write(values_of(slot)));
}

/* Columns that came the same way share a selection, so each is narrowed once. */
typedef struct {
    Selection *rows;
    guint count;
    guint n_remembered;
    const Selection *before[REMEMBERED];
    Selection *after[REMEMBERED]; /* held by the new slots */
} Narrowing;

static Selection *new_selection(guint count)
{
    return rf_shared_new_with_tail(sizeof(Selection), sizeof(guint32) * count, NULL);
}

static Selection *narrow(Narrowing *narrowing, const Selection *before)
{
    if (!before)
        return rf_ref(narrowing->rows);
    for (guint i = 0; i < MIN(narrowing->n_remembered, REMEMBERED); i++)
        if (narrowing->before[i] == before)
            return rf_ref(narrowing->after[i]);
    Selection *after = new_selection(narrowing->count);
    const guint32 *rows = narrowing->rows->rows;
    for (guint i = 0, count = narrowing->count; i < count; i++)
        after->rows[i] = before->rows[rows[i]];
    guint place = narrowing->n_remembered++ % REMEMBERED;
    narrowing->before[place] = before;
    narrowing->after[place] = after;
    return after;
}

/* Takes over `rows`. */
static RfBatch *select_rows(RfBatch *batch, Selection *rows, guint count)
{
    RfBatch *taken = rf_batch_new(count, batch->n_columns);
    Narrowing narrowing = {rows, count};
    for (guint i = 0; i <= batch->n_columns; i++) {
        RfSlot *from = batch->slots[i];
        if (!from)
            continue;
        RfSlot *slot = taken->slots[i] = new_slot(count);
        if (from->cells) {
            slot->cells = rf_ref(from->cells);
            slot->field = from->field;
            slot->cell_rows = narrow(&narrowing, from->cell_rows);
        }
        RfColumn *values = g_atomic_pointer_get(&from->values);
        if (values || from->base) {
            slot->base = rf_ref(values ? values : from->base);
            slot->base_rows = narrow(&narrowing, values ? NULL : from->base_rows);
        }
    }
    rf_unref(rows);
    return taken;
}

RfBatch *rf_batch_take(RfBatch *batch, const guint32 *rows, guint count)
{
    Selection *selection = new_selection(count);
    if (count)
        memcpy(selection->rows, rows, sizeof(guint32) * count);
    return select_rows(batch, selection, count);
}

RfBatch *rf_batch_slice(RfBatch *batch, guint first, guint count)
{
    Selection *selection = new_selection(count);
    for (guint i = 0; i < count; i++)
        selection->rows[i] = first + i;
    return select_rows(batch, selection, count);
}

gsize rf_batch_footprint(RfBatch *batch, GHashTable *counted)
{
    gsize size = sizeof *batch + sizeof(gpointer) * batch->n_columns;
    for (guint i = 0; i <= batch->n_columns; i++) {
        RfSlot *slot = batch->slots[i];
        if (!slot || !g_hash_table_add(counted, slot))
            continue;
        size += sizeof *slot;
        if (slot->cells && g_hash_table_add(counted, slot->cells))
            size += slot->cells->footprint;
        Selection *selections[] = {slot->cell_rows, slot->base_rows};
        for (guint j = 0; j < G_N_ELEMENTS(selections); j++)
            if (selections[j] && g_hash_table_add(counted, selections[j]))
                size += sizeof(guint32) * slot->length;
        RfColumn *columns[] = {slot->base, g_atomic_pointer_get(&slot->values),
                               g_atomic_pointer_get(&slot->written)};
        for (guint j = 0; j < G_N_ELEMENTS(columns); j++)
            if (columns[j] && g_hash_table_add(counted, columns[j]))
                size += rf_column_footprint(columns[j]);
    }
    return size;
}
