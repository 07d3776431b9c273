/* Makes a block of rows that the scan has found, if they are text and fit the table's columns. */

#include "base/utf8.h"
#include "formats/csv-scan.h"

/* Whether there is anything but separators and spaces from `at` to `end`. Empty quotes count only at first.
 */
static gboolean has_value(const char *at, const char *end, RfCsvDialect dialect)
{
    for (; at < end; at++) {
        if (at[0] == dialect.quote && at[1] == dialect.quote && at[2] != dialect.quote)
            at++;
        else if (*at != dialect.delimiter && *at != '\r' && !(dialect.trim && (*at == ' ' || *at == '\t')))
            return TRUE;
    }
    return FALSE;
}

static inline gboolean is_blank(const char *start, const char *end, RfCsvDialect dialect)
{
    return G_UNLIKELY((guint8)*start <= ' ' || *start == dialect.delimiter) &&
           !has_value(start, end, dialect);
}

/* Every row has as many fields, no value past the columns, and some value. */
static gboolean rows_are_regular(const RfCsvScan *index, const char *bytes, const RfCsvLayout *layout)
{
    gsize stride = index->n_ends / index->n_rows;
    if (stride * index->n_rows != index->n_ends || stride < layout->n_columns)
        return FALSE;
    RfCsvDialect dialect = layout->dialect;
    gboolean extra_fields = stride > layout->n_columns;
    for (const gint32 *row = index->ends; row < index->ends + index->n_ends; row += stride) {
        const char *start = bytes + row[0] + 1;
        const char *end = bytes + row[stride];
        if (*end == dialect.delimiter || is_blank(start, end, dialect) ||
            (extra_fields && has_value(bytes + row[layout->n_columns], end, dialect)))
            return FALSE;
    }
    return TRUE;
}

/* Copies one row, with a field for each column, and returns where its `ends` stop. */
static gint32 *copy_row(RfBuffer *to, gint32 *ends, const char *bytes, const gint32 *row, guint n_fields,
                        const RfCsvLayout *layout)
{
    guint n_columns = layout->n_columns;
    guint count = MIN(n_fields, n_columns);
    gint32 shift = (gint32)to->length - row[0] - 1;
    RfText text = {bytes + row[0] + 1, (gsize)(row[count] - row[0] - 1)};
    text.length -= text.length && text.bytes[text.length - 1] == '\r';
    char *at = rf_text_put(to->bytes + to->length, text);
    for (guint i = 1; i < count; i++)
        *ends++ = row[i] + shift;
    for (guint i = count; i <= n_columns; i++) {
        *ends++ = (gint32)(at - to->bytes);
        *at++ = (char)(i < n_columns ? layout->dialect.delimiter : '\n');
    }
    to->length = (gsize)(at - to->bytes);
    return ends;
}

/* Makes the rows regular, in a copy: drops the blank ones and pads the short ones. FALSE if that is not
 * enough, or if the last may be cut off. */
static gboolean even_out(RfCsvBlock *block, RfCsvScan *index, const RfCsvWindow *window, gsize length)
{
    RfCsvDialect dialect = block->layout->dialect;
    guint n_columns = block->layout->n_columns;
    gsize most_cells = (gsize)index->n_rows * n_columns;
    if (most_cells >= RF_CSV_MOST_PADDED_CELLS)
        return FALSE;
    const char *bytes = window->bytes;
    g_auto(RfBuffer) copy = {0};
    rf_buffer_reserve(&copy, length + most_cells);
    g_autofree gint32 *ends = g_new(gint32, most_cells + 1);
    g_autoptr(GArray) breaks = g_array_new(FALSE, FALSE, sizeof(guint32));
    gint32 *next_end = ends;
    *next_end++ = -1;
    guint32 n_rows = 0;
    guint short_rows = 0;
    const gint32 *row = index->ends;
    for (guint line = 0, quoted = 0; line < index->n_rows; line++) {
        guint n_fields = 1;
        while (bytes[row[n_fields]] == dialect.delimiter)
            n_fields++;
        const char *end = bytes + row[n_fields];
        if (is_blank(bytes + row[0] + 1, end, dialect)) {
            g_array_append_val(breaks, n_rows);
        } else if (n_fields > n_columns
                       ? has_value(bytes + row[n_columns], end, dialect)
                       : n_fields < n_columns && window->added_end && end + 1 == bytes + window->length) {
            return FALSE;
        } else {
            next_end = copy_row(&copy, next_end, bytes, row, n_fields, block->layout);
            short_rows += n_fields < n_columns;
            n_rows++;
        }
        for (; quoted < index->breaks->len && g_array_index(index->breaks, guint32, quoted) == line + 1;
             quoted++)
            g_array_append_val(breaks, n_rows);
        row += n_fields;
    }
    memset(copy.bytes + copy.length, 0, RF_PADDING);
    block->buffer = copy;
    copy = (RfBuffer){0};
    block->blank_rows = index->n_rows - n_rows;
    block->short_rows = short_rows;
    g_array_append_vals(g_array_set_size(index->breaks, 0), breaks->data, breaks->len);
    g_free(index->ends);
    index->ends = g_steal_pointer(&ends);
    index->n_ends = (gsize)n_rows * n_columns;
    index->n_rows = n_rows;
    index->has_returns = FALSE;
    return TRUE;
}

gsize rf_csv_index(RfCsvBlock *block, const RfCsvWindow *window, gsize boundary, gboolean portable)
{
    RfCsvScan index = {block->breaks};
    gsize length =
        rf_csv_scan(&index, window, MIN(boundary, window->length), block->layout->dialect, portable);
    if (!length || (length < boundary && !window->last) || !rf_is_text(window->bytes, length) ||
        !(rows_are_regular(&index, window->bytes, block->layout) ||
          even_out(block, &index, window, length))) {
        g_array_set_size(block->breaks, 0);
        g_free(index.ends);
        return 0;
    }
    block->bytes = block->buffer.bytes ? block->buffer.bytes : window->bytes;
    block->ends = g_renew(gint32, index.ends, index.n_ends + 1);
    block->stride = index.n_rows ? (guint)(index.n_ends / index.n_rows) : block->layout->n_columns;
    block->n_rows = index.n_rows;
    block->n_lines = index.n_rows + block->breaks->len;
    block->indexed = TRUE;
    block->has_quotes = index.has_quotes;
    block->has_doubled_quotes = index.has_doubled_quotes;
    block->has_returns = index.has_returns;
    return length;
}
