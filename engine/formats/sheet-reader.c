#include "base/error.h"
#include "formats/workbook.h"

enum {
    GRID_BYTES = 128 << 10,
    FORCED_BYTES_A_ROW = 16,
    MOST_MERGES = 10000,
};

/* The text of a cell or a shared string: its runs, without the phonetic guides to them. */
typedef struct {
    RfBuffer text;
    gsize run; /* where the open run starts */
    gboolean open, phonetic;
} Runs;

/* They are read only as far as cells ask for them, so that a preview does not pay for all. */
typedef struct {
    RfPart *part;
    Runs runs;    /* of all of them, end to end */
    GArray *ends; /* of gsize, after a first 0 */
} Strings;

struct RfSheetReader {
    RfWorkbook *workbook;
    const char *name;
    RfRange range;
    GCancellable *cancellable;
    GByteArray *shows;
    Strings strings;
    RfPart *part;
    GArray *merges;
    guint64 doubtful_zeros;
    gboolean past_range;

    RfGrid *grid;
    gsize grid_bytes;
    gsize row_start; /* in the grid's text */
    guint row_cells; /* how many the grid had when the row began */
    guint row, column;
    guint64 line; /* of the last cell that was kept, from 1 */

    gboolean in_cell, has_formula, has_value;
    char type; /* the first letter of its attribute, but 't' for "str" */
    guint style;
    Runs value;
};

static inline gboolean is_named(const char *name, char letter)
{
    return name[0] == letter && !name[1];
}

static inline void start_in_runs(Runs *runs, const char *name)
{
    if (is_named(name, 't') || is_named(name, 'v')) {
        runs->open = !runs->phonetic;
        runs->run = runs->text.length;
    } else if (g_str_equal(name, "rPh")) {
        runs->phonetic = TRUE;
    }
}

static inline void end_in_runs(Runs *runs, const char *name)
{
    RfBuffer *text = &runs->text;
    if (runs->open && text->length > runs->run)
        text->length = runs->run + rf_excel_unescape(text->bytes + runs->run, text->length - runs->run);
    runs->open = FALSE;
    runs->phonetic = runs->phonetic && !g_str_equal(name, "rPh");
}

static void start_string(gpointer data, const char *name, const char **attributes)
{
    start_in_runs(&((Strings *)data)->runs, name);
}

static void end_string(gpointer data, const char *name)
{
    Strings *strings = data;
    end_in_runs(&strings->runs, name);
    if (g_str_equal(name, "si"))
        g_array_append_val(strings->ends, strings->runs.text.length);
}

static void add_to_string(gpointer data, const char *bytes, gsize length)
{
    Strings *strings = data;
    Runs *runs = &strings->runs;
    if (runs->text.length - g_array_index(strings->ends, gsize, strings->ends->len - 1) > RF_MAX_ROW_BYTES)
        rf_part_stop(strings->part, g_error_new(RF_ERROR, RF_ERROR_LIMIT,
                                                "A text of the workbook is longer than the limit of 64 MB"));
    else if (runs->open)
        rf_buffer_append(&runs->text, bytes, length);
}

static void refuse(RfSheetReader *self, const char *fault)
{
    GError *error = NULL;
    g_autofree char *message = g_strdup_printf("in row %u, %s", self->row + 1, fault);
    rf_package_fail(self->workbook->package, message, &error);
    rf_part_stop(self->part, error);
}

static void refuse_long_row(RfSheetReader *self)
{
    rf_part_stop(self->part,
                 g_error_new(RF_ERROR, RF_ERROR_LIMIT, "%s: row %u is longer than the limit of 64 MB",
                             self->name, self->row + 1));
}

static inline guint64 read_count(const char *text, const char **end)
{
    guint64 count = 0;
    for (*end = text; g_ascii_isdigit(**end) && count <= G_MAXUINT32; ++*end)
        count = count * 10 + (guint64)(**end - '0');
    return count;
}

static void append_shared(RfSheetReader *self, RfText stored)
{
    Strings *strings = &self->strings;
    const char *end = NULL;
    guint64 index = read_count(stored.bytes, &end);
    while (index + 1 >= strings->ends->len && strings->part && !rf_part_has_ended(strings->part)) {
        GError *error = NULL;
        if (g_cancellable_set_error_if_cancelled(self->cancellable, &error) ||
            !rf_part_advance(strings->part, &error)) {
            rf_part_stop(self->part, error);
            return;
        }
    }
    if (*end || index + 1 >= strings->ends->len) {
        refuse(self, "a cell refers to a text that is not there");
        return;
    }
    const gsize *ends = &g_array_index(strings->ends, gsize, index);
    if (ends[1] - ends[0] > RF_MAX_ROW_BYTES)
        refuse_long_row(self);
    else if (ends[1] > ends[0])
        rf_buffer_append(&self->grid->text, strings->runs.text.bytes + ends[0], ends[1] - ends[0]);
}

/* Appends the cell's text to the grid's, and returns its kind. */
static guint append_value(RfSheetReader *self)
{
    RfBuffer *to = &self->grid->text;
    gboolean is_text = self->type == 't' || self->type == 'i';
    *rf_buffer_reserve(&self->value.text, 1) = '\0';
    RfText stored = {self->value.text.bytes, self->value.text.length};
    if (!is_text &&
        G_UNLIKELY(stored.length && (stored.bytes[0] <= ' ' || stored.bytes[stored.length - 1] <= ' ')))
        stored = rf_text(g_strstrip(self->value.text.bytes));
    if (!stored.length)
        return self->has_formula && !(is_text && self->has_value) ? RF_CELL_UNCALCULATED : RF_TYPE_TEXT;
    self->doubtful_zeros +=
        self->has_formula && self->workbook->uncalculated && g_str_equal(stored.bytes, "0");
    RfShows shows = self->style < self->shows->len ? self->shows->data[self->style] : RF_SHOWS_NUMBER;
    switch (self->type) {
    case 'n':
        return rf_excel_read_number(to, stored, shows, self->workbook->from_1904);
    case 'd':
        return rf_excel_read_date(to, stored, shows);
    case 's':
        append_shared(self, stored);
        return RF_TYPE_TEXT;
    case 'b':
        stored = rf_text(strchr("0fF", stored.bytes[0]) ? "false" : "true");
        rf_buffer_append(to, stored.bytes, stored.length);
        return RF_TYPE_BOOLEAN;
    default:
        rf_buffer_append(to, stored.bytes, stored.length);
        return is_text ? RF_TYPE_TEXT : RF_CELL_ODD;
    }
}

static int compare_columns(const void *a, const void *b)
{
    return (int)((const RfGridCell *)a)->column - (int)((const RfGridCell *)b)->column;
}

/* The sheet is read as a stream, so a cell out of order would end up in another row than its own. */
static void keep_cell(RfSheetReader *self, guint kind, gsize start)
{
    RfGrid *grid = self->grid;
    guint64 line = (guint64)self->row + 1;
    if (grid->n_cells > self->row_cells ? line != self->line : line <= self->line)
        refuse(self, "the rows are out of order");
    self->line = line;
    rf_grid_add(grid, self->column, kind, start, grid->text.length - start);
}

static void end_cell(RfSheetReader *self)
{
    RfGrid *grid = self->grid;
    const RfRange *range = &self->range;
    self->in_cell = FALSE;
    if (self->past_range || self->row < range->top || self->row > range->bottom ||
        self->column < range->left || self->column > range->right)
        return;
    gsize start = grid->text.length;
    guint kind = append_value(self);
    if (grid->text.length - self->row_start > RF_MAX_ROW_BYTES ||
        grid->n_cells - self->row_cells > RF_EXCEL_COLUMNS)
        refuse_long_row(self);
    else if (kind == RF_CELL_UNCALCULATED ||
             rf_text_trim((RfText){grid->text.bytes + start, grid->text.length - start}).length)
        keep_cell(self, kind, start);
    else
        grid->text.length = start;
}

static void end_row(RfSheetReader *self)
{
    RfGrid *grid = self->grid;
    RfGridCell *cells = grid->cells;
    if (grid->n_cells == self->row_cells)
        return;
    for (guint i = self->row_cells + 1; i < grid->n_cells; i++) {
        if (G_UNLIKELY(cells[i].column < cells[i - 1].column)) {
            qsort(cells + self->row_cells, grid->n_cells - self->row_cells, sizeof *cells, compare_columns);
            break;
        }
    }
    rf_grid_end_row(grid, self->line);
    self->row_cells = grid->n_cells;
    self->row_start = grid->text.length;
    if (grid->text.length + grid->n_cells >= self->grid_bytes)
        rf_part_pause(self->part);
}

static void start_cell(RfSheetReader *self, const char **attributes)
{
    const char *end = "";
    self->in_cell = TRUE;
    self->has_formula = self->has_value = FALSE;
    self->type = 'n';
    self->style = 0;
    self->value.text.length = 0;
    self->column++;
    for (const char *unused = NULL; *attributes; attributes += 2) {
        const char *value = attributes[1];
        if (is_named(*attributes, 'r') && *value)
            end = rf_excel_read_reference(value, &self->row, &self->column);
        else if (is_named(*attributes, 's'))
            self->style = (guint)read_count(value, &unused);
        else if (is_named(*attributes, 't') && *value)
            self->type = (char)(value[0] == 's' && value[1] ? 't' : value[0]);
    }
    if (!end || *end || self->column >= RF_EXCEL_COLUMNS)
        refuse(self, "a cell has an address that no sheet has");
}

static void on_start(gpointer data, const char *name, const char **attributes)
{
    RfSheetReader *self = data;
    RfRange merge;
    if (self->in_cell) {
        self->has_formula |= is_named(name, 'f');
        self->has_value |= is_named(name, 'v') || is_named(name, 't');
        /* An inline string may have its text as a value too. */
        if (G_UNLIKELY(self->value.text.length) && (is_named(name, 'v') || g_str_equal(name, "is")))
            self->value.text.length = 0;
        start_in_runs(&self->value, name);
    } else if (is_named(name, 'c')) {
        start_cell(self, attributes);
    } else if (g_str_equal(name, "row")) {
        const char *number = rf_attribute(attributes, "r");
        self->row++;
        if (number)
            rf_excel_read_reference(number, &self->row, &self->column);
        self->column = G_MAXUINT;
        self->past_range |= self->row > self->range.bottom;
    } else if (g_str_equal(name, "mergeCell") && self->merges->len < MOST_MERGES) {
        const char *cells = rf_attribute(attributes, "ref");
        if (cells && rf_range_parse(cells, &merge) && merge.right != G_MAXUINT && merge.bottom != G_MAXUINT)
            g_array_append_val(self->merges, merge);
    }
}

static void on_end(gpointer data, const char *name)
{
    RfSheetReader *self = data;
    if (self->in_cell && is_named(name, 'c'))
        end_cell(self);
    else if (self->in_cell)
        end_in_runs(&self->value, name);
    else if (g_str_equal(name, "row"))
        end_row(self);
}

static void on_text(gpointer data, const char *bytes, gsize length)
{
    RfSheetReader *self = data;
    if (self->value.text.length > RF_MAX_ROW_BYTES)
        refuse_long_row(self);
    else if (self->value.open)
        rf_buffer_append(&self->value.text, bytes, length);
}

RfSheetReader *rf_sheet_reader_new(RfWorkbook *workbook, const RfSheet *sheet, RfRange range,
                                   const char *name, GCancellable *cancellable, GError **error)
{
    static const RfPartHandlers string_handlers = {start_string, end_string, add_to_string};
    static const RfPartHandlers handlers = {on_start, on_end, on_text};
    RfSheetReader *self = g_new(RfSheetReader, 1);
    *self = (RfSheetReader){workbook, name, range, cancellable, .row = G_MAXUINT};
    self->grid_bytes =
        rf_batch_forced_rows() ? (gsize)rf_batch_forced_rows() * FORCED_BYTES_A_ROW : GRID_BYTES;
    self->merges = g_array_new(FALSE, FALSE, sizeof(RfRange));
    self->strings.ends = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(gsize)), 1);
    if ((self->shows = rf_workbook_read_styles(workbook, error)) &&
        (!workbook->strings_part ||
         (self->strings.part = rf_part_open(workbook->package, workbook->strings_part, &string_handlers,
                                            &self->strings, error))) &&
        (self->part = rf_part_open(workbook->package, sheet->part, &handlers, self, error)))
        return self;
    rf_sheet_reader_free(self);
    return NULL;
}

void rf_sheet_reader_free(RfSheetReader *self)
{
    g_clear_pointer(&self->part, rf_part_free);
    g_clear_pointer(&self->strings.part, rf_part_free);
    g_clear_pointer(&self->shows, g_byte_array_unref);
    g_array_unref(self->strings.ends);
    g_array_unref(self->merges);
    rf_buffer_clear(&self->strings.runs.text);
    rf_buffer_clear(&self->value.text);
    g_free(self);
}

/* A part's checksum is only tried at its end. */
static gboolean finish_strings(RfSheetReader *self, GError **error)
{
    RfPart *part = self->strings.part;
    while (part && rf_part_has_ended(self->part) && !rf_part_has_ended(part))
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) || !rf_part_advance(part, error))
            return FALSE;
    return TRUE;
}

RfGrid *rf_sheet_reader_next(RfSheetReader *self, GError **error)
{
    g_autoptr(RfGrid) grid = self->grid = rf_grid_new();
    self->row_start = self->row_cells = 0;
    while (!rf_sheet_reader_has_ended(self) && self->row_start + self->row_cells < self->grid_bytes)
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) ||
            !rf_part_advance(self->part, error))
            return NULL;
    return finish_strings(self, error) ? g_steal_pointer(&grid) : NULL;
}

gboolean rf_sheet_reader_has_ended(const RfSheetReader *self)
{
    return self->past_range || rf_part_has_ended(self->part);
}

double rf_sheet_reader_progress(const RfSheetReader *self)
{
    return self->past_range ? 1 : rf_part_progress(self->part);
}

const GArray *rf_sheet_reader_merges(const RfSheetReader *self)
{
    return self->merges;
}

guint64 rf_sheet_reader_doubtful_zeros(const RfSheetReader *self)
{
    return self->doubtful_zeros;
}
