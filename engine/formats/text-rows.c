#include "formats/text-rows.h"

#include "base/error.h"
#include "table/spelling.h"

enum {
    BATCH_BYTES = 256 << 10
};

static void clear_rows(gpointer data)
{
    RfTextRows *self = data;
    rf_buffer_clear(&self->bytes);
    g_array_unref(self->ends);
}

RfTextRows *rf_text_rows_new(void)
{
    RfTextRows *self = rf_shared_new(sizeof *self, clear_rows);
    self->ends = g_array_new(FALSE, FALSE, sizeof(gsize));
    rf_buffer_reserve(&self->bytes, 1);
    return self;
}

static gsize row_start(const RfTextRows *self, guint row)
{
    return row ? g_array_index(self->ends, gsize, row - 1) : 0;
}

gboolean rf_text_rows_end(RfTextRows *self, GError **error)
{
    if (self->bytes.length - row_start(self, self->ends->len) > RF_MAX_ROW_BYTES)
        return rf_fail(error, RF_ERROR_LIMIT, "A row is longer than the limit of %u MB",
                       RF_MAX_ROW_BYTES >> 20);
    g_array_append_val(self->ends, self->bytes.length);
    return TRUE;
}

gboolean rf_text_rows_are_full(const RfTextRows *self)
{
    return self->bytes.length >= BATCH_BYTES || self->ends->len >= rf_batch_rows_for(1);
}

typedef struct {
    RfCells cells;
    RfPacking *packing;
    RfBatch *texts; /* with the cells as they came, to be asked only for their "written" form */
} Cells;

static void clear_cells(gpointer data)
{
    rf_unref(((Cells *)data)->packing);
    rf_unref(((Cells *)data)->texts);
}

/* Not sealed. */
static RfColumn *copy_texts(RfColumn *all, const guint32 *rows, guint count)
{
    RfColumn *texts = rf_column_new(RF_TYPE_TEXT, count);
    rf_column_borrow(texts, all);
    for (guint i = 0; i < count; i++) {
        texts->texts[i] = all->texts[rows ? rows[i] : i];
        texts->states[i] = all->states[rows ? rows[i] : i];
    }
    return texts;
}

static RfColumn *read_cells(RfCells *cells, guint cell, const guint32 *rows, guint count, gboolean written)
{
    Cells *self = (Cells *)cells;
    RfType type = self->packing->types[cell];
    const RfRule rule = {type, RF_READ_DECLARED};
    g_autoptr(RfColumn) texts =
        copy_texts(rf_batch_written(self->texts, self->packing->columns[cell]), rows, count);
    for (guint row = 0; type == RF_TYPE_TEXT && row < count; row++)
        texts->states[row] = texts->states[row] == RF_MISMATCHED ? RF_VALID : texts->states[row];
    if (type == RF_TYPE_TEXT || (written && !memchr(texts->states, RF_MISMATCHED, count))) {
        rf_column_respell(texts, &rule);
        return rf_column_seal(g_steal_pointer(&texts));
    }
    g_autoptr(RfColumn) values = rf_column_read_by(texts, &rule);
    return written ? rf_column_write(values) : g_steal_pointer(&values);
}

static const char **list_starts(const RfTextRows *self)
{
    const char **starts = g_new(const char *, self->ends->len + 1);
    for (guint row = 0; row < self->ends->len; row++)
        starts[row] = self->bytes.bytes + row_start(self, row);
    return starts;
}

RfBatch *rf_text_rows_unpack(RfTextRows *self, RfPacking *packing)
{
    g_autofree const char **starts = list_starts(self);
    return rf_unpack(packing, starts, self->ends->len, self);
}

RfBatch *rf_text_rows_batch(RfTextRows *self, RfPacking *packing)
{
    Cells *cells = rf_shared_new(sizeof *cells, clear_cells);
    cells->cells.read = read_cells;
    cells->cells.footprint =
        self->bytes.capacity + (gsize)self->ends->len * packing->n_cells * sizeof(RfText);
    cells->packing = rf_ref(packing);
    cells->texts = rf_text_rows_unpack(self, packing);
    RfBatch *batch = rf_batch_new(self->ends->len, packing->n_columns);
    for (guint cell = 0; cell < packing->n_cells; cell++)
        rf_batch_defer(batch, packing->columns[cell], &cells->cells, cell);
    rf_unref(cells);
    return batch;
}

void rf_text_rows_fit(RfTextRows *self, RfTypeFit *fits, guint n_columns)
{
    guint count = self->ends->len;
    g_autofree const char **rows = list_starts(self);
    g_autofree RfText *cells = g_new(RfText, count + 1);
    for (guint column = 0; column < n_columns; column++) {
        for (guint row = 0; row < count; row++) {
            gsize length = rf_varint_get(&rows[row]) >> 2;
            cells[row] = (RfText){rows[row], length};
            rows[row] += length;
        }
        if (rf_type_fit_is_open(&fits[column]))
            rf_type_fit_add(&fits[column], cells, count);
    }
}

/* A record is the rows, their ends and then their count. */
gboolean rf_text_rows_spool(RfTextRows *self, RfSpool *spool, GError **error)
{
    gsize length = self->bytes.length;
    guint count = self->ends->len;
    if (!count)
        return TRUE;
    rf_buffer_append(&self->bytes, self->ends->data, count * sizeof(gsize));
    rf_buffer_append(&self->bytes, &count, sizeof count);
    RfText record = {self->bytes.bytes, self->bytes.length};
    self->bytes.length = length;
    return rf_spool_add(spool, &record, 1, error);
}

RfTextRows *rf_text_rows_from_record(RfText record)
{
    RfTextRows *self = rf_text_rows_new();
    guint count = 0;
    memcpy(&count, record.bytes + record.length - sizeof count, sizeof count);
    gsize length = record.length - sizeof count - count * sizeof(gsize);
    rf_buffer_append(&self->bytes, record.bytes, length);
    g_array_append_vals(self->ends, record.bytes + length, count);
    return self;
}

gboolean rf_cell_is_utf8(RfText text)
{
    guint8 bits = 0;
    for (gsize i = 0; i < text.length; i++)
        bits |= (guint8)text.bytes[i];
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; bits >= 0x80 && !g_utf8_validate_len(at, (gsize)(end - at), &at);)
        if (*at++)
            return FALSE;
    return TRUE;
}
