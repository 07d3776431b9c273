#include "base/error.h"
#include "formats/csv-private.h"

enum {
    USUAL_CHUNK = 256 << 10,
    LARGEST_CHUNK = 4 << 20,
    BYTES_A_COLUMN = 1 << 10, /* a wide table gets larger chunks, so that its batches still have some rows */
    LOOKED_AT_FOR_QUOTES = 16 << 10,
};

static RfCsvReader forced_reader;

void rf_csv_force_reader(RfCsvReader reader)
{
    forced_reader = reader;
}

gsize rf_csv_chunk_size(const RfCsvLayout *layout)
{
    return CLAMP((gsize)layout->n_columns * BYTES_A_COLUMN, USUAL_CHUNK, LARGEST_CHUNK);
}

gboolean rf_csv_window_read(RfCsvWindow *window, RfBuffer *buffer, RfInput *input, const RfCsvLayout *layout,
                            guint64 offset, gsize length, GError **error)
{
    rf_buffer_clear(buffer);
    char *bytes = rf_buffer_reserve(buffer, length + 1);
    guint64 end = layout && (layout->footer_rows || layout->totals_rows) ? layout->end : G_MAXUINT64;
    gssize count = rf_input_read(input, offset, bytes, MIN(length, end - MIN(offset, end)), error);
    if (count < 0)
        return FALSE;
    *window = (RfCsvWindow){bytes, (gsize)count, (gsize)count < length};
    window->added_end = window->last && count && bytes[count - 1] != '\n';
    if (window->added_end)
        bytes[window->length++] = '\n';
    memset(bytes + window->length, 0, RF_PADDING);
    buffer->length = window->length;
    return TRUE;
}

static void note_extra_values(RfCsvBlock *block, const RfCsvParser *parser)
{
    guint n_columns = block->layout->n_columns;
    for (guint i = n_columns; i < parser->n_values; i++) {
        RfText value = rf_csv_parser_value(parser, i);
        if (!value.length)
            continue;
        g_autofree char *quoted = rf_text_quote(value);
        RfCsvProblem problem = {
            block->n_rows,
            g_strdup_printf("The row has %u values but the table has %u %s; the first extra value is %s",
                            parser->n_values, n_columns, n_columns == 1 ? "column" : "columns", quoted)};
        if (!block->problems)
            block->problems = g_array_new(FALSE, FALSE, sizeof problem);
        g_array_append_val(block->problems, problem);
        return;
    }
}

static void add_row(RfCsvBlock *block, RfCsvParser *parser)
{
    const RfCsvWindow *window = &parser->window;
    gboolean is_short = parser->n_values < block->layout->n_columns;
    block->short_rows += is_short;
    block->ends_short = is_short && parser->n_values >= 2 && parser->position == window->length &&
                        window->added_end && window->bytes[window->length - 2] != '\r';
    note_extra_values(block, parser);
    rf_csv_parser_resize_row(parser, block->layout->n_columns);
    block->n_rows++;
}

/* As rf_csv_index(), by libcsv. Returns FALSE if the window ends first and may still grow. */
static gboolean parse_rows(RfCsvBlock *block, RfInput *input, const RfCsvWindow *window, gsize boundary,
                           gsize *length)
{
    g_auto(RfCsvParser) parser;
    rf_csv_parser_init(&parser, &block->layout->dialect, window, rf_input_encoding(input));
    RfCsvStep step = RF_CSV_ROW;
    while (parser.position < boundary && parser.ends->len < RF_CSV_MOST_PADDED_CELLS &&
           (step = rf_csv_parser_next(&parser)) <= RF_CSV_BLANK) {
        if (step == RF_CSV_ROW)
            add_row(block, &parser);
        else
            block->blank_rows++;
        while (block->n_rows + block->breaks->len < parser.line)
            g_array_append_val(block->breaks, block->n_rows);
    }
    if (step == RF_CSV_MORE) {
        if (window->length - parser.position <= RF_MAX_ROW_BYTES)
            return FALSE;
        rf_csv_parser_give_up(&parser);
    }
    *length = parser.position;
    block->n_lines = parser.line;
    block->failure = g_steal_pointer(&parser.failure);
    block->failure_line = parser.failure_line;
    block->stride = block->layout->n_columns;
    rf_csv_parser_hand_over(&parser, block);
    return TRUE;
}

/* NULL if the window, which is in `buffer`, is too short. An indexed block takes the buffer. */
static RfCsvBlock *read_window(RfInput *input, RfCsvLayout *layout, RfBuffer *buffer,
                               const RfCsvWindow *window, guint64 start, guint64 boundary)
{
    g_autoptr(RfCsvBlock) block = rf_csv_block_new(layout);
    gsize length = 0;
    if (forced_reader != RF_CSV_LIBCSV && window->length <= RF_MAX_ROW_BYTES)
        length = rf_csv_index(block, window, boundary - start, forced_reader == RF_CSV_PORTABLE_INDEX);
    if (length && !block->buffer.bytes) {
        block->buffer = *buffer;
        *buffer = (RfBuffer){0};
    } else if (!length && !parse_rows(block, input, window, boundary - start, &length)) {
        return NULL;
    }
    block->start = start;
    block->last = window->last && length == window->length;
    block->end = start + length - (block->last && window->added_end);
    block->cells.footprint = block->buffer.length + sizeof(gint32) * block->n_rows * block->stride;
    if (layout->names)
        rf_csv_block_count_not_data(block, FALSE);
    return g_steal_pointer(&block);
}

/* Enough past the boundary for the row that crosses it, nearly always. */
static gsize usual_window(guint64 start, guint64 boundary)
{
    return (boundary - start) + (boundary - start) / 32 + 256;
}

RfCsvBlock *rf_csv_read(RfInput *input, RfCsvLayout *layout, guint64 start, guint64 boundary, GError **error)
{
    gsize longest = boundary - start + RF_MAX_ROW_BYTES + 2;
    for (gsize length = usual_window(start, boundary);; length = MIN(length * 4, longest)) {
        g_auto(RfBuffer) buffer = {0};
        RfCsvWindow window;
        if (!rf_csv_window_read(&window, &buffer, input, layout, start, length, error))
            return NULL;
        RfCsvBlock *block = read_window(input, layout, &buffer, &window, start, boundary);
        if (block)
            return block;
    }
}

static gboolean is_separator(char byte, const RfCsvDialect *dialect)
{
    return byte == dialect->delimiter || byte == '\n' || byte == '\r';
}

/* Judges by the first quote that plainly opens or closes a value. */
static gboolean seems_to_start_in_quotes(const RfCsvWindow *window, const RfCsvDialect *dialect)
{
    const char *end = window->bytes + MIN(window->length, LOOKED_AT_FOR_QUOTES);
    gboolean odd = FALSE;
    for (const char *at = window->bytes; (at = memchr(at, dialect->quote, (gsize)(end - at)));
         at++, odd = !odd) {
        if (at == window->bytes)
            continue;
        gboolean after = is_separator(at[-1], dialect);
        gboolean before = is_separator(at[1], dialect);
        if (after != before && at[-1] != dialect->quote && at[1] != dialect->quote)
            return after ? odd : !odd;
    }
    return FALSE;
}

RfCsvBlock *rf_csv_guess(RfInput *input, RfCsvLayout *layout, guint64 from, guint64 boundary)
{
    g_auto(RfBuffer) buffer = {0};
    RfCsvWindow window;
    if (!rf_csv_window_read(&window, &buffer, input, layout, from - 1, usual_window(from - 1, boundary),
                            NULL))
        return NULL;
    gboolean inside = seems_to_start_in_quotes(&window, &layout->dialect);
    for (gsize at = 0; at < MIN(window.length, boundary - from); at++) {
        char byte = window.bytes[at];
        inside ^= byte == layout->dialect.quote;
        if (!inside && (byte == '\n' || (byte == '\r' && window.bytes[at + 1] != '\n'))) {
            window.bytes += at + 1;
            window.length -= at + 1;
            return read_window(input, layout, &buffer, &window, from + at, boundary);
        }
    }
    return NULL;
}
