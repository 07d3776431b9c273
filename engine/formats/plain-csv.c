#include "formats/plain-csv.h"

#include "base/error.h"
#include "formats/text-rows.h"

typedef struct {
    RfCsvBlock *block;
    GArray *ends;
    guint n_values; /* of the row at hand */
} Parsing;

static void clear_layout(gpointer data)
{
    g_free(((RfCsvLayout *)data)->rules);
}

RfCsvLayout *rf_plain_csv_layout_new(guint n_columns)
{
    RfCsvLayout *layout = rf_shared_new(sizeof *layout, clear_layout);
    layout->dialect = (RfCsvDialect){',', '"'};
    layout->n_columns = n_columns;
    layout->rules = g_new0(RfRule, n_columns);
    return layout;
}

static void fail(RfCsvBlock *block, const char *failure)
{
    if (!block->failure)
        block->failure = g_strdup(failure);
}

static void take_value(void *bytes, size_t length, void *data)
{
    Parsing *self = data;
    RfCsvBlock *block = self->block;
    guint n_columns = block->layout->n_columns;
    RfText text = length ? (RfText){bytes, length} : RF_NO_TEXT;
    if (!rf_cell_is_utf8(text))
        fail(block, "is not valid UTF-8");
    else if (self->n_values == (n_columns ? n_columns : RF_MAX_COLUMNS))
        fail(block, n_columns ? "has more values than its header" : "is past the limit of 100,000 columns");
    if (block->failure)
        return;
    rf_buffer_append(&block->buffer, text.bytes, text.length);
    g_array_append_vals(self->ends, &(gint32){(gint32)block->buffer.length}, 1);
    rf_buffer_append(&block->buffer, "", 1);
    self->n_values++;
}

static void take_row(int terminator, void *data)
{
    Parsing *self = data;
    RfCsvBlock *block = self->block;
    if (block->failure)
        return;
    block->short_rows += self->n_values < block->layout->n_columns;
    while (self->n_values < block->layout->n_columns)
        take_value(NULL, 0, self);
    block->stride = self->n_values;
    block->n_rows++;
    self->n_values = 0;
}

static int is_never_space(unsigned char byte)
{
    return FALSE;
}

static gboolean is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Where the line at `at` ends, after its line end, or else where the window does. */
static gsize find_line_end(const RfCsvWindow *window, gsize at)
{
    for (; at < window->length; at++)
        if (is_line_end(window->bytes[at]))
            return at + 1 + (at + 1 < window->length && memcmp(window->bytes + at, "\r\n", 2) == 0);
    return at;
}

/* Moves the block's `end` past one row or blank line. FALSE if the window ends first. */
static gboolean parse_row(Parsing *self, struct csv_parser *parser, const RfCsvWindow *window)
{
    RfCsvBlock *block = self->block;
    gsize at = block->end;
    do {
        gsize end = find_line_end(window, at);
        if (end == at && window->last)
            fail(block, "has a quote that is never closed");
        else if (end == at)
            return FALSE;
        else if (end - block->end > RF_MAX_ROW_BYTES)
            fail(block, "is longer than the limit of 64 MB");
        else if (csv_parse(parser, window->bytes + at, end - at, take_value, take_row, self) < end - at)
            fail(block, "is not CSV: a value with a quote in it must be in quotes, with that one doubled");
        at = end;
    } while (!block->failure && (parser->quoted || !is_line_end(window->bytes[at - 1])));
    block->end = at;
    return TRUE;
}

static RfCsvBlock *parse(RfCsvLayout *layout, const RfCsvWindow *window, gsize boundary)
{
    g_autoptr(RfCsvBlock) block = rf_csv_block_new(layout);
    Parsing self = {block, g_array_new(FALSE, FALSE, sizeof(gint32))};
    g_array_append_vals(self.ends, &(gint32){-1}, 1);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    csv_set_space_func(&parser, is_never_space);
    csv_set_blk_size(&parser, 1 << 16);
    gboolean whole = TRUE;
    while (whole && !block->failure && block->end < MIN(boundary, window->length) &&
           self.ends->len < RF_CSV_MOST_PADDED_CELLS && (layout->n_columns || !block->n_rows))
        whole = parse_row(&self, &parser, window);
    csv_free(&parser);
    block->ends = (gint32 *)g_array_free(self.ends, FALSE);
    block->bytes = block->buffer.bytes;
    return whole ? g_steal_pointer(&block) : NULL;
}

RfCsvBlock *rf_plain_csv_read(RfCsvLayout *layout, const RfCsvWindow *window, gsize boundary)
{
    g_autoptr(RfCsvBlock) block = rf_csv_block_new(layout);
    if (layout->n_columns && window->length <= RF_MAX_ROW_BYTES)
        block->end = rf_csv_index(block, window, boundary, FALSE);
    /* The index mends rows as a file's reader should: in a copy, or by passing over empty extra values. */
    gboolean regular = block->end && !block->buffer.bytes && block->stride == layout->n_columns;
    return regular ? g_steal_pointer(&block) : parse(layout, window, boundary);
}
