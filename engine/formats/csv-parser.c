#include "base/error.h"
#include "formats/csv-private.h"
#include "formats/text-rows.h"

enum {
    OPTIONS = CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL,
    VALUE_GROWTH = 256 << 10
};

#define NOT_TEXT "this is not "
#define TOO_LONG "is longer than the limit of 64 MB"

static int is_never_space(unsigned char byte)
{
    return 0;
}

void rf_csv_parser_init(RfCsvParser *self, const RfCsvDialect *dialect, const RfCsvWindow *window,
                        const char *encoding)
{
    *self = (RfCsvParser){.window = *window, .encoding = encoding};
    csv_init(&self->libcsv, OPTIONS);
    csv_set_delim(&self->libcsv, (unsigned char)dialect->delimiter);
    csv_set_quote(&self->libcsv, (unsigned char)dialect->quote);
    csv_set_blk_size(&self->libcsv, VALUE_GROWTH);
    if (!dialect->trim)
        csv_set_space_func(&self->libcsv, is_never_space);
    self->ends = g_array_new(FALSE, FALSE, sizeof(gint32));
    gint32 before_first = -1;
    g_array_append_val(self->ends, before_first);
    rf_buffer_reserve(&self->values, window->length);
}

void rf_csv_parser_clear(RfCsvParser *self)
{
    csv_free(&self->libcsv);
    rf_buffer_clear(&self->values);
    g_clear_pointer(&self->ends, g_array_unref);
    g_clear_pointer(&self->failure, g_free);
}

static void add_value(RfCsvParser *self, const void *bytes, gsize length)
{
    char *to = rf_buffer_reserve(&self->values, length + 1);
    if (length)
        memcpy(to, bytes, length);
    to[length] = '\0';
    gint32 end = (gint32)(self->values.length + length);
    self->values.length += length + 1;
    g_array_append_val(self->ends, end);
    self->n_values++;
}

/* `bytes` is NULL for an empty value that was not quoted. */
static void on_value(void *bytes, size_t length, void *data)
{
    RfCsvParser *self = data;
    /* A plain row of so many is refused, so the rest need no memory. */
    if (self->plain && self->n_values > RF_MAX_COLUMNS)
        return;
    add_value(self, bytes, length);
    self->row_has_value |= length || (bytes && self->n_values == 1);
    self->field_line = self->line;
}

static void on_row(int terminator, void *data)
{
    ((RfCsvParser *)data)->row_ended = TRUE;
}

RfText rf_csv_parser_value(const RfCsvParser *self, guint index)
{
    const gint32 *ends = &g_array_index(self->ends, gint32, self->ends->len - 1 - self->n_values + index);
    return (RfText){self->values.bytes + ends[0] + 1, (gsize)(ends[1] - ends[0] - 1)};
}

void rf_csv_parser_resize_row(RfCsvParser *self, guint count)
{
    while (self->n_values < count)
        add_value(self, NULL, 0);
    if (self->n_values == count)
        return;
    g_array_set_size(self->ends, self->ends->len - (self->n_values - count));
    self->values.length = (gsize)((gssize)g_array_index(self->ends, gint32, self->ends->len - 1) + 1);
    self->n_values = count;
}

void rf_csv_parser_hand_over(RfCsvParser *self, RfCsvBlock *block)
{
    block->ends = (gint32 *)g_array_free(g_steal_pointer(&self->ends), FALSE);
    block->buffer = self->values;
    block->bytes = block->buffer.bytes;
    self->values = (RfBuffer){0};
}

static RfCsvStep fail(RfCsvParser *self, guint line, const char *fault, char *failure)
{
    self->fault = fault;
    self->failure = failure;
    self->failure_line = line;
    return RF_CSV_FAILED;
}

static RfCsvStep fail_quote(RfCsvParser *self, const char *fault, const char *what)
{
    return fail(
        self, self->field_line, fault,
        g_strdup_printf("a quote opens a value here and %s. Mend the file or, if its quotes are ordinary "
                        "characters, set quote to \"\" (none)",
                        what));
}

void rf_csv_parser_give_up(RfCsvParser *self)
{
    if (self->libcsv.quoted)
        fail_quote(self, TOO_LONG, "is not closed within 64 MB, the limit for a row");
    else
        fail(self, self->row_line, TOO_LONG, g_strdup("the row " TOO_LONG));
}

/* Strict parsing keeps one open quote from merging rows, but refuses `5" pipe`: such a quote is fed
 * leniently. */
static gboolean feed(RfCsvParser *self, const char *bytes, gsize length)
{
    for (gsize done = 0;; done++) {
        done += csv_parse(&self->libcsv, bytes + done, length - done, on_value, on_row, self);
        if (done == length)
            return TRUE;
        if (self->libcsv.quoted || self->plain)
            return FALSE;
        csv_set_opts(&self->libcsv, CSV_EMPTY_IS_NULL);
        csv_parse(&self->libcsv, bytes + done, 1, on_value, on_row, self);
        csv_set_opts(&self->libcsv, OPTIONS);
    }
}

/* The length of the line at `position` with its end, or 0 if the window ends first. */
static gsize measure_line(const RfCsvWindow *window, gsize position)
{
    for (gsize at = position; at < window->length; at++) {
        if (window->bytes[at] == '\n')
            return at + 1 - position;
        if (window->bytes[at] == '\r' &&
            (at + 1 < window->length ? window->bytes[at + 1] != '\n' : window->last))
            return at + 1 - position;
    }
    return 0;
}

RfCsvStep rf_csv_parser_next(RfCsvParser *self)
{
    if (self->position == self->window.length)
        return self->window.last ? RF_CSV_END : RF_CSV_MORE;
    self->n_values = 0;
    self->row_has_value = self->row_ended = FALSE;
    self->row_line = self->field_line = self->line;
    gsize position = self->position;
    do {
        const char *line = self->window.bytes + position;
        gsize length = measure_line(&self->window, position);
        if (!length)
            return self->window.last ? fail_quote(self, "has a quote that is never closed", "is never closed")
                                     : RF_CSV_MORE;
        if (self->plain ? !rf_cell_is_utf8((RfText){line, length}) : !g_utf8_validate_len(line, length, NULL))
            return fail(
                self, self->line, "is not valid UTF-8",
                g_strdup_printf(
                    NOT_TEXT
                    "%s text, or holds a NUL byte. Set encoding to the one that the file was saved in, "
                    "such as windows-1252 or UTF-16",
                    self->encoding));
        if (!feed(self, line, length))
            return fail_quote(
                self, "is not CSV: a value with a quote in it must be in quotes, with that one doubled",
                "text follows its closing quote");
        position += length;
        if (position - self->position > RF_MAX_ROW_BYTES)
            return rf_csv_parser_give_up(self), RF_CSV_FAILED;
        /* A return alone inside a value is a character. */
        self->line += line[length - 1] == '\n' || !self->libcsv.quoted;
    } while (!self->row_ended && self->libcsv.quoted);

    self->position = position;
    if (self->row_has_value)
        return RF_CSV_ROW;
    rf_csv_parser_resize_row(self, 0);
    return RF_CSV_BLANK;
}

gboolean rf_csv_fail(RfInput *input, guint64 line, const char *failure, GError **error)
{
    RfError code = g_str_has_prefix(failure, NOT_TEXT) ? RF_ERROR_ENCODING : RF_ERROR_DATA;
    return rf_fail(error, code, "%s, line %" G_GUINT64_FORMAT ": %s", rf_input_name(input), line, failure);
}
