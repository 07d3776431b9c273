#include "model/table-part.h"

#include "algorithms/fold.h"

static void clear_part(gpointer data)
{
    RfTablePart *self = data;
    rf_unref(self->table);
    g_array_unref(self->columns);
    g_free(self->text);
}

RfTablePart *rf_table_part_new(RfTable *table, guint column)
{
    RfTablePart *self = rf_shared_new(sizeof *self, clear_part);
    self->table = rf_ref(table);
    self->columns = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), &column, 1);
    return self;
}

static void append_cell(GString *text, RfText cell, gboolean alone)
{
    gboolean quoted = FALSE;
    for (gsize i = 0; i < cell.length && !alone && !quoted; i++)
        quoted = strchr("\t\r\n\"", cell.bytes[i]) != NULL;
    if (!quoted) {
        g_string_append_len(text, cell.bytes, (gssize)cell.length);
        return;
    }
    g_string_append_c(text, '"');
    for (gsize i = 0; i < cell.length; i++) {
        if (cell.bytes[i] == '"')
            g_string_append_c(text, '"');
        g_string_append_c(text, cell.bytes[i]);
    }
    g_string_append_c(text, '"');
}

gpointer rf_table_part_to_text(gpointer part, GCancellable *cancellable, GError **error)
{
    const RfTablePart *self = part;
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean alone = self->columns->len == 1 && self->end_row == self->row + 1;
    for (gint64 row = self->row; row < self->end_row && !g_cancellable_is_cancelled(cancellable); row++) {
        for (guint i = 0; i < self->columns->len; i++) {
            guint column = g_array_index(self->columns, guint, i);
            append_cell(text,
                        row < 0 ? rf_text(rf_schema_field(self->table->schema, column)->name)
                                : rf_table_cell(self->table, row, column, NULL),
                        alone);
            if (!alone)
                g_string_append_c(text, i + 1 < self->columns->len ? '\t' : '\n');
        }
    }
    return g_utf8_make_valid(text->str, (gssize)text->len);
}

static RfColumn *fold_one(const char *text)
{
    RfValue value = rf_value_of_text(rf_text(text));
    g_autoptr(RfColumn) column = rf_column_new_repeated(&value, 1);
    return rf_fold_texts(column, TRUE);
}

static gboolean has(const RfColumn *folded, guint row, RfText wanted)
{
    return !rf_state_is_empty(folded->states[row]) &&
           memmem(folded->texts[row].bytes, folded->texts[row].length, wanted.bytes, wanted.length);
}

/* Cells are numbered row by row, the names first. Returns G_MAXINT64 if there is none from `start` on. */
static gint64 find_from(RfTable *table, RfText wanted, gint64 start, GCancellable *cancellable)
{
    guint width = rf_schema_length(table->schema);
    for (gint64 column = start; column < width; column++) {
        g_autoptr(RfColumn) name = fold_one(rf_schema_field(table->schema, column)->name);
        if (has(name, 0, wanted))
            return column;
    }
    gint64 found = G_MAXINT64;
    gint64 first = width;
    for (guint i = 0; i < table->batches->len && found == G_MAXINT64; i++) {
        RfBatch *batch = table->batches->pdata[i];
        gint64 end = first + (gint64)batch->n_rows * width;
        for (guint column = 0; column < width && end > start && !g_cancellable_is_cancelled(cancellable);
             column++) {
            g_autoptr(RfColumn) folded = rf_fold_texts(rf_batch_written(batch, column), TRUE);
            guint row = 0;
            for (gint64 cell = first + column; cell < MIN(end, found); cell += width, row++)
                if (cell >= start && has(folded, row, wanted))
                    found = cell;
        }
        first = end;
    }
    return found;
}

gpointer rf_table_part_find(gpointer part, GCancellable *cancellable, GError **error)
{
    const RfTablePart *self = part;
    g_autoptr(RfColumn) wanted = fold_one(self->text);
    guint width = rf_schema_length(self->table->schema);
    gint64 start = (self->row + 1) * width + rf_table_part_column(self);
    gint64 cell = find_from(self->table, wanted->texts[0], start, cancellable);
    if (cell == G_MAXINT64 && start)
        cell = find_from(self->table, wanted->texts[0], 0, cancellable);
    if (cell == G_MAXINT64 || !width)
        return NULL;
    RfTablePart *found = rf_table_part_new(self->table, cell % width);
    found->row = cell / width - 1;
    return found;
}
