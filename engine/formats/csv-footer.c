/* Rows that are not data: a footer, a totals row, subtotals and a repeated header. */

#include "formats/csv-private.h"
#include "table/spelling.h"

enum {
    LABEL_COLUMNS = 3,
    MOST_CHECKS = 8, /* of labelled rows in one block; the rest are taken to be like those */
    PEEKED_BYTES = 4 << 10,
};

/* One row's cells, without their quotes but for doubled ones. Free them with g_free(). */
static RfText *cells_of(const RfCsvBlock *block, guint row)
{
    RfText *cells = g_new(RfText, block->layout->n_columns);
    for (guint column = 0; column < block->layout->n_columns; column++) {
        RfText text = rf_csv_block_span(block, row, column, column);
        text.length -= text.length && text.bytes[text.length - 1] == '\r';
        if (block->indexed && text.length >= 2 && text.bytes[0] == block->layout->dialect.quote)
            text = (RfText){text.bytes + 1, text.length - 2};
        cells[column] = rf_text_trim(text);
    }
    return cells;
}

gboolean rf_csv_block_ends_in_label(const RfCsvBlock *block)
{
    const GArray *problems = block->problems;
    if (!block->n_rows || block->failure ||
        (problems && g_array_index(problems, RfCsvProblem, problems->len - 1).row == block->n_rows - 1))
        return FALSE;
    g_autofree RfText *cells = cells_of(block, block->n_rows - 1);
    return rf_row_has_total_label((RfTextRow){cells, block->layout->n_columns});
}

/* The numbers of some rows; NULL if the column has none. Whichever way 1,234 is meant, it adds up as
 * thousands. */
static RfColumn *read_numbers(RfCsvBlock *block, guint column, guint first, guint count)
{
    RfRule rule = block->layout->rules[column];
    if (rf_schema_field(block->layout->schema, column)->doubt == RF_DOUBT_DECIMAL)
        rule = (RfRule){RF_TYPE_NUMBER, .decimal = RF_DECIMAL_POINT, .unit = RF_UNIT_ANY};
    if (rule.type != RF_TYPE_NUMBER)
        return NULL;
    g_autofree guint32 *rows = g_new(guint32, count + 1);
    for (guint i = 0; i < count; i++)
        rows[i] = first + i;
    g_autoptr(RfColumn) texts = rf_csv_block_texts(block, column, rows, count);
    return rf_column_read_by(texts, &rule);
}

/* Free them with g_free(). They keep no text. */
static RfValue *numbers_of(RfCsvBlock *block, guint row)
{
    RfValue *values = g_new(RfValue, block->layout->n_columns);
    for (guint column = 0; column < block->layout->n_columns; column++) {
        g_autoptr(RfColumn) numbers = read_numbers(block, column, row, 1);
        values[column] = numbers ? rf_column_get(numbers, 0) : rf_value_empty(RF_TYPE_TEXT);
        values[column].text = RF_NO_TEXT;
    }
    return values;
}

/* Adds up the columns in which `labelled` has a number. Returns whether there is one. */
static gboolean add_rows(RfTotals *totals, const RfValue *labelled, RfCsvBlock *block, guint first,
                         guint count)
{
    gboolean any = FALSE;
    for (guint column = 0; column < block->layout->n_columns; column++) {
        if (labelled[column].state == RF_VALID) {
            g_autoptr(RfColumn) numbers = read_numbers(block, column, first, count);
            rf_totals_add(totals, column, numbers);
            any = TRUE;
        }
    }
    return any;
}

static RfCsvBlock *read_next(RfInput *input, RfCsvLayout *layout, guint64 start, guint64 limit,
                             GCancellable *cancellable, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    return rf_csv_read(input, layout, start, MIN(start + rf_csv_chunk_size(layout), limit), error);
}

gboolean rf_csv_match_totals(RfCsvBlock *block, RfInput *input, RfTotalsMatch *match,
                             GCancellable *cancellable, GError **error)
{
    g_autoptr(RfTotals) totals = rf_totals_new(block->layout->n_columns);
    g_autofree RfValue *labelled = numbers_of(block, block->n_rows - 1);
    gboolean more = add_rows(totals, labelled, block, 0, block->n_rows - 1);
    for (guint64 start = block->layout->start; more && start < block->start;) {
        g_autoptr(RfCsvBlock) above =
            read_next(input, block->layout, start, block->start, cancellable, error);
        if (!above)
            return FALSE;
        add_rows(totals, labelled, above, 0, above->n_rows);
        start = above->end;
        more = !above->last && !above->failure;
    }
    *match = rf_totals_match(totals, labelled);
    return TRUE;
}

gboolean rf_csv_block_finish(RfCsvBlock *block, RfInput *input, GCancellable *cancellable, GError **error)
{
    if (!block->layout->totals_unknown || !rf_csv_block_ends_in_label(block))
        return TRUE;
    gboolean last = block->last;
    for (guint64 start = block->end; !last;) {
        g_autoptr(RfCsvBlock) next =
            read_next(input, block->layout, start, start + PEEKED_BYTES, cancellable, error);
        if (!next || next->n_rows || next->failure)
            return next != NULL;
        start = next->end;
        last = next->last;
    }
    RfTotalsMatch match = RF_TOTALS_DIFFER;
    if (!rf_csv_match_totals(block, input, &match, cancellable, error))
        return FALSE;
    if (match == RF_TOTALS_EQUAL) {
        block->n_rows--;
        block->totals_rows = 1;
        block->ends_short = FALSE;
    }
    rf_csv_block_count_not_data(block, match == RF_TOTALS_PARTLY);
    return TRUE;
}

gboolean rf_csv_locate_row(RfInput *input, const RfCsvBlock *block, guint row, guint64 *offset,
                           GError **error)
{
    g_auto(RfBuffer) buffer = {0};
    RfCsvWindow window;
    /* One more byte tells a last return from the start of CRLF. */
    if (!rf_csv_window_read(&window, &buffer, input, NULL, block->start, block->end - block->start + 1,
                            error))
        return FALSE;
    g_auto(RfCsvParser) parser;
    rf_csv_parser_init(&parser, &block->layout->dialect, &window, "");
    RfCsvStep step = RF_CSV_BLANK;
    for (guint seen = 0; seen <= row && step <= RF_CSV_BLANK; seen += step == RF_CSV_ROW) {
        *offset = block->start + parser.position;
        step = rf_csv_parser_next(&parser);
    }
    return TRUE;
}

gboolean rf_csv_cut_footer(RfCsvLayout *layout, RfInput *input, guint64 count, GCancellable *cancellable,
                           GError **error)
{
    /* Where the blocks are, and their rows: they themselves would take as much memory as the footer. */
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(RfCsvBlock));
    guint64 n_rows = 0;
    gboolean last = FALSE;
    for (guint64 start = layout->start, line = layout->start_line; !last;) {
        g_autoptr(RfCsvBlock) block = read_next(input, layout, start, G_MAXUINT64, cancellable, error);
        if (!block)
            return FALSE;
        if (block->failure)
            return rf_csv_block_fail(block, input, line, error);
        RfCsvBlock place = {.layout = layout, .start = start, .end = block->end, .n_rows = block->n_rows};
        g_array_append_val(blocks, place);
        n_rows += block->n_rows;
        line += block->n_lines;
        start = block->end;
        last = block->last;
    }
    layout->footer_rows = MIN(count, n_rows);
    guint64 kept = n_rows - layout->footer_rows;
    for (guint i = 0; i < blocks->len; i++) {
        const RfCsvBlock *place = &g_array_index(blocks, RfCsvBlock, i);
        if (kept < place->n_rows)
            return rf_csv_locate_row(input, place, (guint)kept, &layout->end, error);
        kept -= place->n_rows;
    }
    return TRUE;
}

static inline guint32 load_letters(const char *at)
{
    guint32 word;
    memcpy(&word, at, sizeof word);
    return word | 0x20202020;
}

/* A quick test of a field as it is in the block, which passes the usual labels and the column's name. */
static inline gboolean is_suspect(RfText text, char quote, RfText name)
{
    gboolean quoted = text.bytes[0] == quote;
    const char *at = text.bytes + (quoted || text.bytes[0] == ' ');
    if ((guint8)*at <= '9' && *at != name.bytes[0])
        return FALSE;
    guint32 start = load_letters(at);
    return start == load_letters("tota") || start == load_letters("subt") || start == load_letters("gran") ||
           start == load_letters("summ") || start == load_letters("gesa") || start == load_letters("zwis") ||
           (guint8)*at == 0xef ||
           (text.length > 6 && load_letters(text.bytes + text.length - 4 - quoted) == load_letters("otal")) ||
           (*at == name.bytes[0] && text.length - name.length <= 2 &&
            memcmp(at, name.bytes, name.length) == 0);
}

/* Whether a labelled row adds up those from `first` on, or has nothing but its label where they have text. */
static gboolean is_subtotal(RfCsvBlock *block, guint first, guint row, const RfText *cells)
{
    const RfCsvLayout *layout = block->layout;
    g_autofree RfValue *labelled = numbers_of(block, row);
    g_autoptr(RfTotals) totals = rf_totals_new(layout->n_columns);
    if (!add_rows(totals, labelled, block, first, row - first) || first == row)
        return FALSE;
    g_autofree RfText *above = cells_of(block, row - 1);
    guint own = 0, usual = 0;
    for (guint column = 0; column < layout->n_columns; column++) {
        own += layout->rules[column].type != RF_TYPE_NUMBER && cells[column].length;
        usual += layout->rules[column].type != RF_TYPE_NUMBER && above[column].length;
    }
    return (own == 1 && usual > 2) || rf_totals_match(totals, labelled) != RF_TOTALS_DIFFER;
}

static void note_not_data(RfCsvBlock *block, const RfText *cells)
{
    guint label = 0;
    for (guint column = block->layout->n_columns; column--;)
        label = rf_is_total_label(cells[column]) ? column : label;
    if (!block->not_data_rows++)
        block->not_data_example = g_strndup(cells[label].bytes, cells[label].length);
}

typedef struct {
    guint first; /* the row after the last labelled one */
    guint checks;
    gboolean found_last;
} Search;

static void check_suspect(RfCsvBlock *block, guint row, Search *search)
{
    g_autofree RfText *cells = cells_of(block, row);
    RfTextRow text = {cells, block->layout->n_columns};
    if (rf_row_repeats_header(text, block->layout->names)) {
        note_not_data(block, cells);
        search->first = row + 1;
    } else if (rf_row_has_total_label(text)) {
        /* A grand total follows the last subtotal. */
        if (search->checks++ < MOST_CHECKS && !(search->found_last && row == search->first))
            search->found_last = is_subtotal(block, search->first, row, cells);
        if (search->found_last)
            note_not_data(block, cells);
        search->first = row + 1;
    }
}

/* Such rows recur, so beyond the file's first bytes only the first column is watched. */
void rf_csv_block_count_not_data(RfCsvBlock *block, gboolean last_is_one)
{
    const RfCsvLayout *layout = block->layout;
    const RfCsvBlock own = *block;
    guint watched = block->start < RF_DETECTED_BYTES ? MIN(LABEL_COLUMNS, layout->n_columns) : 1;
    RfText names[LABEL_COLUMNS];
    for (guint column = 0; column < watched; column++)
        names[column] = rf_text(layout->names->pdata[column]);
    char quote = layout->dialect.quote;
    Search search = {0};
    block->not_data_rows = 0;
    g_clear_pointer(&block->not_data_example, g_free);
    for (guint row = 0;
         row < own.n_rows - last_is_one && (search.checks < MOST_CHECKS || block->not_data_rows); row++) {
        gboolean suspect = is_suspect(rf_csv_block_span(&own, row, 0, 0), quote, names[0]);
        for (guint column = 1; G_UNLIKELY(column < watched) && !suspect; column++)
            suspect = is_suspect(rf_csv_block_span(&own, row, column, column), quote, names[column]);
        if (G_UNLIKELY(suspect))
            check_suspect(block, row, &search);
    }
    if (last_is_one) {
        g_autofree RfText *cells = cells_of(block, own.n_rows - 1);
        note_not_data(block, cells);
    }
}
