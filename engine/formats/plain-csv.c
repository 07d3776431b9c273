#include "formats/plain-csv.h"

#include "base/error.h"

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

/* The parser drops the values of a row that has nothing in them. An empty line has none. */
static guint count_blank_values(const RfCsvParser *parser, gsize start)
{
    guint commas = 0;
    for (gsize at = start; at < parser->position; at++)
        commas += parser->window.bytes[at] == ',';
    return commas ? commas + 1 : 0;
}

/* Returns what is wrong with the row, or NULL. */
static const char *add_row(RfCsvBlock *block, RfCsvParser *parser, guint n_values)
{
    guint n_columns = block->layout->n_columns;
    if (n_values > (n_columns ? n_columns : RF_MAX_COLUMNS))
        return n_columns ? "has more values than its header" : "is past the limit of 100,000 columns";
    block->short_rows += n_values < n_columns;
    block->stride = MAX(n_values, n_columns);
    block->n_rows++;
    rf_csv_parser_resize_row(parser, block->stride);
    return NULL;
}

static RfCsvBlock *parse(RfCsvLayout *layout, const RfCsvWindow *window, gsize boundary)
{
    g_autoptr(RfCsvBlock) block = rf_csv_block_new(layout);
    g_auto(RfCsvParser) parser;
    rf_csv_parser_init(&parser, &layout->dialect, window, "UTF-8");
    parser.plain = TRUE;
    const char *fault = NULL;
    while (!fault && parser.position < MIN(boundary, window->length) &&
           parser.ends->len < RF_CSV_MOST_PADDED_CELLS && (layout->n_columns || !block->n_rows)) {
        gsize start = parser.position;
        RfCsvStep step = rf_csv_parser_next(&parser);
        if (step == RF_CSV_MORE && window->length - start <= RF_MAX_ROW_BYTES)
            return NULL;
        if (step == RF_CSV_MORE)
            rf_csv_parser_give_up(&parser);
        guint n_values = step == RF_CSV_BLANK ? count_blank_values(&parser, start) : parser.n_values;
        fault = parser.fault || !n_values ? parser.fault : add_row(block, &parser, n_values);
    }
    block->failure = g_strdup(fault);
    block->end = parser.position;
    rf_csv_parser_hand_over(&parser, block);
    return g_steal_pointer(&block);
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
