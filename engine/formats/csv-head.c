/* The top of a file: its titles, its header and where its data starts. */

#include "base/cancel.h"
#include "base/error.h"
#include "base/utf8.h"
#include "formats/csv-dialect.h"

enum {
    FIRST_WINDOW = 64 << 10,
    AMPLE_WINDOW = 4 << 20,
    FEWEST_ROWS = 50, /* that are looked at, unless they are more than that window holds */
};

static void advance(RfCsvWindow *window, gsize length)
{
    window->bytes += length;
    window->length -= length;
}

/* The delimiter that a first line such as sep=; names, or 0. */
static char read_separator_line(const RfCsvWindow *window)
{
    const char *at = window->bytes + (window->bytes[0] == '"');
    if (g_ascii_strncasecmp(at, "sep=", 4) != 0 || (!g_ascii_ispunct(at[4]) && at[4] != '\t') || at[4] == '"')
        return 0;
    const char *after = at + 5 + strspn(at + 5, (const char[]){at[4], '"', '\0'});
    return (char)(*after == '\r' || *after == '\n' ? at[4] : 0);
}

/* Moves past rows as lines, so that a stray quote in a title does no harm. Returns FALSE if the window ends
 * first. A line that is not text is left for the parser to fail on. */
static gboolean skip_lines(RfCsvLayout *layout, RfCsvWindow *window, guint64 count)
{
    RfCsvDialect lines = {.delimiter = '\n', .quote = RF_CSV_NO_QUOTE};
    g_auto(RfCsvParser) parser;
    rf_csv_parser_init(&parser, &lines, window, "");
    RfCsvStep step = RF_CSV_ROW;
    layout->title_rows = layout->blank_rows = 0;
    for (guint64 i = 0;
         i < count && !rf_thread_is_cancelled() && (step = rf_csv_parser_next(&parser)) <= RF_CSV_BLANK;
         i++) {
        *(step == RF_CSV_ROW ? &layout->title_rows : &layout->blank_rows) += 1;
        rf_csv_parser_resize_row(&parser, 0);
    }
    advance(window, parser.position);
    layout->skip_rows = parser.line;
    return step != RF_CSV_MORE;
}

static gboolean check_trial(RfCsvTrial *trial, RfInput *input, guint64 skipped, GError **error)
{
    if (trial->rows->len == RF_CSV_MOST_TRIAL_ROWS && !trial->n_filled)
        return rf_fail(
            error, RF_ERROR_LIMIT,
            "%s starts with 250,000 lines that are blank or comments. Set skip_rows to pass over them",
            rf_input_name(input));
    if (trial->step == RF_CSV_MORE && trial->outline.first == trial->rows->len)
        rf_csv_parser_give_up(&trial->parser);
    if (trial->parser.failure)
        return rf_csv_fail(input, 1 + skipped + trial->parser.failure_line, trial->parser.failure, error);
    if (trial->outline.first == trial->rows->len)
        return rf_fail(error, RF_ERROR_DATA,
                       skipped ? "%s is empty after the rows that skip_rows leaves out" : "%s is empty",
                       rf_input_name(input));
    if (trial->outline.names->len > RF_MAX_COLUMNS)
        return rf_fail(error, RF_ERROR_LIMIT, "%s has more columns than the limit of 100,000",
                       rf_input_name(input));
    return TRUE;
}

/* Returns RF_CSV_MORE if the window is too short. */
static RfCsvStep read_head(RfCsvLayout *layout, RfOutline *outline, RfInput *input,
                           const RfCsvOptions *options, RfCsvWindow window, GError **error)
{
    const char *file_start = window.bytes;
    gsize file_length = window.length - window.added_end;
    gboolean may_grow = window.length <= RF_MAX_ROW_BYTES;
    if (g_str_has_prefix(window.bytes, RF_BYTE_ORDER_MARK))
        advance(&window, strlen(RF_BYTE_ORDER_MARK));
    RfCsvDialect given = options->dialect;
    char separator = read_separator_line(&window);
    given.delimiter = (char)(given.delimiter ? given.delimiter : separator);
    if (!skip_lines(layout, &window, (guint64)MAX(options->table.skip_rows, separator != 0))) {
        if (may_grow)
            return RF_CSV_MORE;
        rf_fail(error, RF_ERROR_LIMIT, "%s: the lines that skip_rows leaves out are past the limit of 64 MB",
                rf_input_name(input));
        return RF_CSV_FAILED;
    }
    layout->dialect = rf_csv_detect_dialect(&window, given, &options->table);

    g_auto(RfCsvTrial) trial;
    rf_csv_trial_init(&trial, &window, &layout->dialect, &options->table, rf_input_encoding(input));
    gint64 wanted = MAX(options->table.header_rows, 1) + (window.length < AMPLE_WINDOW ? FEWEST_ROWS : 0);
    if (trial.step == RF_CSV_MORE && trial.n_filled < wanted && may_grow)
        return RF_CSV_MORE;
    if (!check_trial(&trial, input, layout->skip_rows, error))
        return RF_CSV_FAILED;

    *outline = trial.outline;
    trial.outline.names = NULL;
    RfCsvPlace data = g_array_index(trial.places, RfCsvPlace, outline->data);
    layout->header = outline->header_rows;
    layout->title_rows += outline->titles;
    layout->blank_rows += outline->data - outline->titles - outline->header_rows;
    layout->start = MIN((gsize)(window.bytes - file_start) + data.position, file_length);
    layout->start_line = 1 + layout->skip_rows + data.line;
    layout->skip_rows += g_array_index(trial.places, RfCsvPlace, outline->first).line;
    if (outline->plain_header && outline->names->len > 1 && layout->start < FIRST_WINDOW)
        layout->head = g_bytes_new(file_start, layout->start);
    layout->detected_end =
        trial.step == RF_CSV_END ? G_MAXUINT64 : (guint64)(window.bytes - file_start) + trial.parser.position;
    return RF_CSV_ROW;
}

/* Values in single quotes are the one thing that the same header leaves open. */
static gboolean follow_model(RfCsvLayout *layout, RfOutline *outline, const RfCsvLayout *model,
                             const RfCsvWindow *window)
{
    if (!model || !model->head || model->empty_columns || model->dialect.quote != '"' ||
        window->length <= model->start || window->bytes[model->start - 1] != '\n' ||
        memcmp(window->bytes, g_bytes_get_data(model->head, NULL), model->start) != 0 ||
        rf_csv_opens_single_quote(window, model->dialect.delimiter))
        return FALSE;
    outline->names = g_ptr_array_copy(model->names, (GCopyFunc)(GCallback)g_strdup, NULL);
    layout->dialect = model->dialect;
    layout->skip_rows = model->skip_rows;
    layout->header = model->header;
    layout->title_rows = model->title_rows;
    layout->blank_rows = model->blank_rows;
    layout->start = model->start;
    layout->start_line = model->start_line;
    layout->detected_end = window->last ? G_MAXUINT64 : window->length;
    return TRUE;
}

gboolean rf_csv_read_head(RfCsvLayout *layout, RfOutline *outline, RfInput *input,
                          const RfCsvOptions *options, GError **error)
{
    RfCsvStep step = RF_CSV_MORE;
    for (gsize length = FIRST_WINDOW; step == RF_CSV_MORE; length = MIN(length * 4, RF_MAX_ROW_BYTES + 2)) {
        g_auto(RfBuffer) buffer = {0};
        RfCsvWindow window;
        if (!rf_csv_window_read(&window, &buffer, input, NULL, 0, length, error))
            return FALSE;
        step = follow_model(layout, outline, options->model, &window)
                   ? RF_CSV_ROW
                   : read_head(layout, outline, input, options, window, error);
    }
    return step == RF_CSV_ROW;
}
