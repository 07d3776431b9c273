#include "formats/sheet-table.h"

#include "base/error.h"

enum {
    LABEL_CELLS = 3
};

void rf_sheet_row_texts(const RfGrid *grid, guint row, guint left, guint width, RfText *cells)
{
    for (guint column = 0; column < width; column++)
        cells[column] = RF_NO_TEXT;
    for (guint i = rf_grid_row(grid, row)->first; i < rf_grid_row(grid, row)->end; i++)
        if (grid->cells[i].column - left < width)
            cells[grid->cells[i].column - left] = rf_grid_text(grid, &grid->cells[i]);
}

void rf_sheet_watch_clear(RfSheetWatch *self)
{
    g_clear_pointer(&self->all, rf_totals_free);
    g_clear_pointer(&self->section, rf_totals_free);
    g_clear_pointer(&self->example, g_free);
}

/* One of the row's first cells that may make it a total or a header; or NULL. */
static const RfGridCell *find_suspect(const RfSheetLayout *layout, const RfGrid *grid, const RfGridRow *row)
{
    for (guint i = row->first; i < MIN(row->end, row->first + LABEL_CELLS); i++) {
        const RfGridCell *cell = &grid->cells[i];
        int column = layout->columns[cell->column];
        RfText text = rf_grid_text(grid, cell);
        if (column >= 0 && cell->kind == RF_TYPE_TEXT &&
            ((i == row->first && rf_text_equal(text, rf_text(layout->names->pdata[column]))) ||
             rf_is_total_label(text)))
            return cell;
    }
    return NULL;
}

static RfTotalsMatch match_totals(const RfSheetLayout *layout, RfTotals *totals, const RfGrid *grid,
                                  guint row)
{
    g_auto(RfArena) arena = {0};
    g_autofree RfValue *values = g_new0(RfValue, layout->rules->n_columns);
    for (guint i = rf_grid_row(grid, row)->first; i < rf_grid_row(grid, row)->end; i++) {
        int column = layout->columns[grid->cells[i].column];
        if (column >= 0)
            values[column] = rf_grid_value(grid, &grid->cells[i], layout->rules, (guint)column, &arena);
    }
    return totals ? rf_totals_match(totals, values) : RF_TOTALS_DIFFER;
}

static RfText *texts_of(const RfSheetLayout *layout, const RfGrid *grid, guint row)
{
    RfText *cells = g_new(RfText, layout->rules->n_columns);
    rf_sheet_row_texts(grid, row, layout->left, layout->rules->n_columns, cells);
    return cells;
}

gboolean rf_sheet_watch_is_total(RfSheetWatch *self, const RfGrid *grid, guint row)
{
    g_autofree RfText *cells = texts_of(self->layout, grid, row);
    return rf_row_has_total_label((RfTextRow){cells, self->layout->rules->n_columns}) &&
           match_totals(self->layout, self->all, grid, row) == RF_TOTALS_EQUAL;
}

/* Returns whether the row ends a section. */
static gboolean check_suspect(RfSheetWatch *self, const RfGrid *grid, guint row, RfText label)
{
    g_autofree RfText *cells = texts_of(self->layout, grid, row);
    RfTextRow texts = {cells, self->layout->rules->n_columns};
    self->after_subtotal = rf_row_has_total_label(texts) &&
                           (self->after_subtotal || match_totals(self->layout, self->section, grid, row));
    if (!self->after_subtotal && !rf_row_repeats_header(texts, self->layout->names))
        return FALSE;
    self->not_data_rows++;
    if (!self->example)
        self->example = g_strndup(label.bytes, label.length);
    rf_totals_free(self->section);
    self->section = rf_totals_new(texts.n_cells);
    return TRUE;
}

void rf_sheet_watch_add(RfSheetWatch *self, RfGridRows rows)
{
    const RfSheetLayout *layout = self->layout;
    const RfGrid *grid = rows.grid;
    g_auto(RfArena) arena = {0};
    if (!self->all) {
        self->all = rf_totals_new(layout->rules->n_columns);
        self->section = rf_totals_new(layout->rules->n_columns);
    }
    for (guint row = rows.first; row < rows.first + rows.count; row++) {
        const RfGridRow *cells = rf_grid_row(grid, row);
        const RfGridCell *suspect = find_suspect(layout, grid, cells);
        gboolean ends_section = suspect && check_suspect(self, grid, row, rf_grid_text(grid, suspect));
        self->after_subtotal &= ends_section;
        for (guint i = cells->first; i < cells->end; i++) {
            int column = layout->columns[grid->cells[i].column];
            if (column < 0 || layout->rules->rules[column].type != RF_TYPE_NUMBER)
                continue;
            RfValue value = rf_grid_value(grid, &grid->cells[i], layout->rules, (guint)column, &arena);
            rf_totals_add_value(self->all, (guint)column, &value);
            if (!ends_section)
                rf_totals_add_value(self->section, (guint)column, &value);
        }
    }
}

gboolean rf_sheet_table_pull(RfSheetTable *self, GError **error)
{
    g_autoptr(RfGrid) grid = rf_sheet_reader_next(self->reader, error);
    if (!grid)
        return FALSE;
    RfGridRows rows = {grid, 0, grid->rows->len};
    while (rows.count && rf_grid_row(grid, rows.first)->line <= self->last_line) {
        rows.first++;
        rows.count--;
    }
    self->bytes += grid->text.length + grid->n_cells;
    self->n_queued += rows.count;
    if (rows.count && rf_ref(grid))
        g_array_append_val(self->queue, rows);
    return TRUE;
}

void rf_sheet_table_drop(RfSheetTable *self, guint64 count)
{
    self->n_queued -= count;
    while (count) {
        RfGridRows *head = &g_array_index(self->queue, RfGridRows, 0);
        guint taken = (guint)MIN(count, head->count);
        count -= taken;
        head->first += taken;
        if (!(head->count -= taken))
            g_array_remove_index(self->queue, 0);
    }
}

static void clear_rows(gpointer data)
{
    rf_unref(((RfGridRows *)data)->grid);
}

static gboolean open_reader(RfSheetTable *self, const RfSheetChoice *choice, GError **error)
{
    RfRange range = choice->range;
    range.top += (guint)CLAMP(choice->options.skip_rows, 0, G_MAXINT);
    for (guint i = 0; i < self->workbook->sheets->len; i++) {
        const RfSheet *sheet = self->workbook->sheets->pdata[i];
        if (sheet->part && g_str_equal(sheet->name, choice->sheet))
            return (self->reader = rf_sheet_reader_new(self->workbook, sheet, range, choice->name,
                                                       choice->cancellable, error)) != NULL;
    }
    return rf_fail(error, RF_ERROR_DATA, "%s changed while it was being read", rf_input_name(choice->input));
}

RfSheetTable *rf_sheet_table_open(const RfSheetChoice *choice, RfSheetLayout *layout, gboolean *whole,
                                  GError **error)
{
    g_autoptr(RfSheetTable) self = g_new0(RfSheetTable, 1);
    self->queue = g_array_new(FALSE, FALSE, sizeof(RfGridRows));
    g_array_set_clear_func(self->queue, clear_rows);
    self->drops_total = choice->options.skip_footer == RF_DETECT;
    self->skip_footer = self->drops_total ? 1 : (guint64)choice->options.skip_footer;
    self->watch.layout = layout;
    if (!(self->workbook = rf_workbook_open(choice->input, error)) || !open_reader(self, choice, error) ||
        (!layout->schema && !rf_sheet_layout_find(layout, self, choice, whole, error)))
        return NULL;
    self->last_line = layout->last_header_line;
    return g_steal_pointer(&self);
}

void rf_sheet_table_free(RfSheetTable *self)
{
    g_clear_pointer(&self->reader, rf_sheet_reader_free);
    g_clear_pointer(&self->workbook, rf_workbook_free);
    rf_sheet_watch_clear(&self->watch);
    g_array_unref(self->queue);
    g_free(self);
}

static RfGridRows head_of(const RfSheetTable *self)
{
    return self->queue->len ? g_array_index(self->queue, RfGridRows, 0) : (RfGridRows){0};
}

/* The last rows are held back until it is known that they are not the footer. */
gboolean rf_sheet_table_next(RfSheetTable *self, RfGridRows *rows, GError **error)
{
    while (!rf_sheet_reader_has_ended(self->reader) &&
           self->n_queued < MAX(head_of(self).count, 1) + self->skip_footer)
        if (!rf_sheet_table_pull(self, error))
            return FALSE;
    *rows = head_of(self);
    if (self->n_queued > self->skip_footer) {
        rows->count = (guint)MIN(rows->count, self->n_queued - self->skip_footer);
        rows->count = MIN(rows->count, rf_batch_rows_for(self->watch.layout->rules->n_columns));
    } else if (!self->drops_total || !rows->count ||
               rf_sheet_watch_is_total(&self->watch, rows->grid, rows->first)) {
        *(self->drops_total ? &self->totals_rows : &self->footer_rows) += self->n_queued;
        rf_sheet_table_drop(self, self->n_queued);
        *rows = (RfGridRows){0};
        return TRUE;
    }
    guint64 line = rf_grid_row(rows->grid, rows->first + rows->count - 1)->line;
    self->blank_rows += line - MIN(line, self->last_line + rows->count);
    self->last_line = line;
    rf_sheet_watch_add(&self->watch, *rows);
    rf_ref(rows->grid);
    rf_sheet_table_drop(self, rows->count);
    return TRUE;
}
