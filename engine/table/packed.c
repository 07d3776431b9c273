#include "table/packed.h"

#include "table/spelling.h"

/* The origin's cell holds its eight bytes, not its digits. */
enum {
    ORIGIN_BYTES = sizeof(gint64),
    ROWS_AHEAD = 8
};

static void clear_packing(gpointer data)
{
    RfPacking *packing = data;
    g_free(packing->columns);
    g_free(packing->types);
}

RfPacking *rf_packing_new(const RfSchema *schema, const guint8 *needed, gboolean origin)
{
    RfPacking *packing = rf_shared_new(sizeof *packing, clear_packing);
    packing->n_columns = rf_schema_length(schema);
    packing->columns = g_new(guint, packing->n_columns + 1);
    packing->types = g_new(RfType, packing->n_columns + 1);
    for (guint i = 0; i < packing->n_columns; i++) {
        if (!needed || needed[i]) {
            packing->columns[packing->n_cells] = i;
            packing->types[packing->n_cells++] = rf_schema_field(schema, i)->type;
        }
    }
    if (origin) {
        packing->columns[packing->n_cells] = RF_ORIGIN;
        packing->types[packing->n_cells++] = RF_TYPE_NUMBER;
    }
    return packing;
}

static gboolean has_origin(const RfPacking *packing)
{
    return packing->n_cells && packing->columns[packing->n_cells - 1] == RF_ORIGIN;
}

typedef struct {
    const RfText *texts;
    const guint8 *states;
} Cells;

RfColumn *rf_pack(const RfPacking *packing, RfBatch *batch)
{
    guint n_rows = batch->n_rows;
    gboolean origin = has_origin(packing);
    guint n_cells = packing->n_cells - origin;
    const RfColumn *origins =
        origin && rf_batch_has(batch, RF_ORIGIN) ? rf_batch_column(batch, RF_ORIGIN) : NULL;

    /* A varint takes one byte, and less than one more for every 32 of its text. */
    g_autofree Cells *cells = g_new(Cells, n_cells + 1);
    gsize size = 0;
    for (guint cell = 0; cell < n_cells; cell++) {
        const RfColumn *written = rf_batch_written(batch, packing->columns[cell]);
        cells[cell] = (Cells){written->texts, written->states};
        for (guint row = 0; row < n_rows; row++)
            size += written->texts[row].length;
    }
    size += size / 32 + (gsize)n_rows * (n_cells + (origin ? 1 + ORIGIN_BYTES : 0)) + RF_LONGEST_VARINT;

    RfColumn *packed = rf_column_new(RF_TYPE_TEXT, n_rows);
    char *first = rf_arena_reserve(&packed->arena, size);
    char *at = first;
    for (guint row = 0; row < n_rows; row++) {
        char *start = at;
        for (guint cell = 0; cell < n_cells; cell++) {
            RfText text = cells[cell].texts[row];
            at = rf_text_put(rf_varint_put(at, text.length << 2 | cells[cell].states[row]), text);
        }
        if (origins && origins->states[row] == RF_VALID) {
            gint64 stored = GINT64_TO_LE(origins->values[row]);
            *at++ = ORIGIN_BYTES << 2;
            at = mempcpy(at, &stored, ORIGIN_BYTES);
        } else if (origin) {
            *at++ = RF_PACKED_MISSING;
        }
        packed->texts[row] = (RfText){start, (gsize)(at - start)};
    }
    rf_arena_keep(&packed->arena, (gsize)(at - first));
    return rf_column_seal(packed);
}

/* Packed rows, cut into the written forms of their cells. */
typedef struct {
    RfCells cells;
    RfPacking *packing;
    RfColumn *written[];
} Unpacked;

static void clear_unpacked(gpointer data)
{
    Unpacked *self = data;
    for (guint cell = 0; cell < self->packing->n_cells; cell++)
        rf_unref(self->written[cell]);
    rf_unref(self->packing);
}

static RfColumn *read_origins(const RfColumn *stored)
{
    RfColumn *origins = rf_column_new(RF_TYPE_NUMBER, stored->length);
    for (guint row = 0; row < stored->length; row++) {
        gint64 origin = 0;
        if (stored->texts[row].length)
            memcpy(&origin, stored->texts[row].bytes, ORIGIN_BYTES);
        origins->values[row] = GINT64_FROM_LE(origin);
        origins->states[row] = stored->states[row];
    }
    return rf_column_seal(origins);
}

static RfColumn *read_unpacked(RfCells *cells, guint cell, const guint32 *rows, guint count, gboolean written)
{
    Unpacked *self = (Unpacked *)cells;
    g_autoptr(RfColumn) texts =
        rows ? rf_column_take(self->written[cell], rows, count) : rf_ref(self->written[cell]);
    if (self->packing->columns[cell] == RF_ORIGIN)
        return read_origins(texts);
    return written ? g_steal_pointer(&texts)
                   : rf_column_read(texts, self->packing->types[cell], RF_READ_DECLARED);
}

RfBatch *rf_unpack(RfPacking *packing, const char **rows, guint count, gpointer owner)
{
    Unpacked *self = rf_shared_new(sizeof *self + sizeof(gpointer) * packing->n_cells, clear_unpacked);
    self->cells.read = read_unpacked;
    self->packing = rf_ref(packing);
    RfBatch *batch = rf_batch_new(count, packing->n_columns);

    /* A column at a time: the rows' positions are then independent, and their loads overlap. */
    for (guint cell = 0; cell < packing->n_cells; cell++) {
        RfColumn *written = self->written[cell] = rf_column_new(RF_TYPE_TEXT, count);
        RfText *texts = written->texts;
        guint8 *states = written->states;
        gsize size = 0;
        for (guint row = 0; row < count; row++) {
            const char *at = rows[row];
            if (cell == 0 && row + ROWS_AHEAD < count)
                __builtin_prefetch(rows[row + ROWS_AHEAD]);
            guint64 head = rf_varint_get(&at);
            /* An empty cell may be in bytes that `owner` does not keep, as a join's row for no partner is. */
            texts[row] = (RfText){head >> 2 ? at : rf_no_text, head >> 2};
            states[row] = head & 3;
            rows[row] = at + (head >> 2);
            size += head >> 2;
        }
        if (owner)
            rf_column_borrow(written, owner);
        self->cells.footprint += size + rf_column_footprint(rf_column_seal(written));
        rf_batch_defer(batch, packing->columns[cell], &self->cells, cell);
    }
    rf_unref(self);
    return batch;
}

RfBatch *rf_unpack_page(RfPacking *packing, RfSpoolPage *page)
{
    g_autofree const char **rows = rf_spool_page_records(page);
    return rf_unpack(packing, rows, page->count, page);
}
