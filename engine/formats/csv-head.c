/* The top of a file: its dialect, its titles and its header. */

#include "base/cancel.h"
#include "base/error.h"
#include "formats/csv-private.h"

enum {
    MOST_TRIAL_ROWS = 250000, /* blank ones too */
    FIRST_WINDOW = 64 << 10,
    AMPLE_WINDOW = 4 << 20,
    FEWEST_ROWS = 50, /* that are looked at, unless they are more than that window holds */
    JUDGED_VALUES = 32,
};

static const char byte_order_mark[] = "\xef\xbb\xbf";
/* The comma is last, since it is the one that most often occurs in values: it loses a tie. */
static const char delimiters[] = "\t;|,";

/* Where a row is in the window. */
typedef struct {
    gsize position;
    guint line;
} Place;

/* The first rows, as one dialect reads them. */
typedef struct {
    RfCsvParser parser;
    RfCsvStep step; /* the last */
    GArray *rows;   /* of RfTextRow */
    GArray *places; /* of Place: of each row, and of what follows */
    RfText *cells;
    guint n_filled; /* rows that are neither blank nor leading comments */
    RfOutline outline;
} Trial;

static void trial_clear(Trial *trial)
{
    rf_csv_parser_clear(&trial->parser);
    g_array_unref(trial->rows);
    g_array_unref(trial->places);
    g_free(trial->cells);
    rf_outline_clear(&trial->outline);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static RfTextRow row_at(const Trial *trial, guint index)
{
    return g_array_index(trial->rows, RfTextRow, index);
}

static void trial_init(Trial *trial, const RfCsvWindow *window, const RfCsvDialect *dialect,
                       const RfTableOptions *options, const char *encoding)
{
    *trial = (Trial){.rows = g_array_new(FALSE, FALSE, sizeof(RfTextRow)),
                     .places = g_array_new(FALSE, FALSE, sizeof(Place))};
    RfCsvParser *parser = &trial->parser;
    rf_csv_parser_init(parser, dialect, window, encoding);
    for (;;) {
        g_array_append_vals(trial->places, &(Place){parser->position, parser->line}, 1);
        if (trial->n_filled >= RF_OUTLINE_ROWS + MAX(options->header_rows, 0) ||
            trial->rows->len == MOST_TRIAL_ROWS || rf_thread_is_cancelled() ||
            (trial->step = rf_csv_parser_next(parser)) > RF_CSV_BLANK)
            break;
        rf_csv_parser_resize_row(parser, MIN(parser->n_values, RF_MAX_COLUMNS + 1));
        g_array_append_vals(trial->rows, &(RfTextRow){NULL, parser->n_values}, 1);
        trial->n_filled +=
            parser->n_values && (trial->n_filled || rf_csv_parser_value(parser, 0).bytes[0] != '#');
    }

    const gint32 *ends = (const gint32 *)parser->ends->data;
    RfText *cell = trial->cells = g_new(RfText, parser->ends->len);
    for (guint i = 0; i < trial->rows->len; i++) {
        RfTextRow *row = &g_array_index(trial->rows, RfTextRow, i);
        row->cells = cell;
        row->quoted = window->bytes[g_array_index(trial->places, Place, i).position] == dialect->quote;
        for (guint j = 0; j < row->n_cells; j++, ends++)
            *cell++ = (RfText){parser->values.bytes + ends[0] + 1, (gsize)(ends[1] - ends[0] - 1)};
    }
    /* A footer has no say, unless nothing else is there. */
    for (gint64 left = options->skip_footer; trial->step == RF_CSV_END && left > 0 && trial->n_filled > 1;) {
        gboolean filled = row_at(trial, --trial->rows->len).n_cells > 0;
        trial->n_filled -= filled;
        left -= filled;
    }
    rf_outline_find(&trial->outline, (const RfTextRow *)trial->rows->data, trial->rows->len, options);
}

static gboolean holds(RfText text, char byte)
{
    return memchr(text.bytes, byte, text.length) != NULL;
}

/* A comma with a space after it is punctuation. */
static gboolean seems_split(RfText cell, char delimiter)
{
    const char *found = memchr(cell.bytes, delimiter, cell.length);
    return found && (delimiter != ',' || found[1] != ' ');
}

/* The share of the table's values that do not look like several, run together. */
static double share_of_whole_values(const Trial *trial)
{
    guint values = 0, whole = 0;
    for (guint i = trial->outline.first; i < trial->rows->len; i++) {
        RfTextRow row = row_at(trial, i);
        for (guint j = 0; j < MIN(row.n_cells, JUDGED_VALUES); j++, values++) {
            RfText cell = row.cells[j];
            gboolean split = FALSE;
            for (const char *other = delimiters; *other; other++)
                split |= *other != (char)trial->parser.libcsv.delim_char && seems_split(cell, *other);
            whole += !split || rf_kind_of_text(cell) != RF_TYPE_TEXT;
        }
    }
    return (double)whole / MAX(values, 1);
}

/* Whether the commas are inside the values of one column, below a name that has none: 1,5 or Smith, John. */
static gboolean has_commas_in_values(const Trial *trial)
{
    guint top = trial->outline.first;
    if (top && row_at(trial, top).n_cells > 1)
        top--;
    if (top >= trial->rows->len || row_at(trial, top).n_cells != 1 || trial->outline.plain_header)
        return FALSE;
    gboolean numbers = TRUE, prose = TRUE;
    for (guint i = top + 1; i < trial->rows->len; i++) {
        const Place *place = &g_array_index(trial->places, Place, i);
        g_autofree char *line =
            g_strndup(trial->parser.window.bytes + place->position, place[1].position - place->position);
        if (row_at(trial, i).n_cells < 2)
            continue;
        numbers = numbers && rf_kind_of_text(rf_text(g_strchomp(line))) != RF_TYPE_TEXT;
        prose = prose && row_at(trial, i).n_cells == 2 && strstr(line, ", ") &&
                rf_kind_of_text(row_at(trial, i).cells[1]) == RF_TYPE_TEXT;
    }
    return numbers || prose;
}

/* Higher for a dialect that makes more of a table of the rows; 0 for a delimiter that most of them lack. */
static double rate(const Trial *trial)
{
    const RfOutline *outline = &trial->outline;
    guint rows = 0, split = 0, alike = 0, width = outline->names->len;
    for (guint i = outline->first; i < trial->rows->len; i++) {
        guint count = row_at(trial, i).n_cells;
        rows += count > 0;
        split += count > 1;
        alike += count > 1 && count == width;
    }
    /* Titles do not count against it above a plain header; else they may be the top of a single column. */
    guint lacking = outline->plain_header ? rows - split : MAX(trial->n_filled, split) - split;
    if (!split || split < lacking || (split == lacking && width <= 1) ||
        (trial->parser.libcsv.delim_char == ',' && has_commas_in_values(trial)))
        return 0;
    double all = MAX(rows, trial->n_filled) + (trial->step == RF_CSV_FAILED);
    return (alike + split) / all / 2 + 0.2 * share_of_whole_values(trial) +
           0.15 * (outline->header_rows && width > 1);
}

/* Whether most of the rows, or the first, have a value in single quotes, and none has one in double quotes.
 */
static gboolean shows_single_quotes(const Trial *trial)
{
    guint quoted = 0;
    const char *bytes = trial->parser.window.bytes;
    for (guint i = trial->outline.first; i < trial->rows->len; i++) {
        const Place *place = &g_array_index(trial->places, Place, i);
        gboolean single = FALSE, at_start = TRUE;
        for (gsize at = place->position; at < place[1].position; at++) {
            if (at_start && bytes[at] == '"')
                return FALSE;
            single |= at_start && bytes[at] == '\'';
            at_start = bytes[at] == (char)trial->parser.libcsv.delim_char || (at_start && bytes[at] == ' ');
        }
        quoted += single * (i == trial->outline.first ? trial->n_filled : 1);
    }
    return quoted * 2 > trial->n_filled;
}

static gboolean opens_single_quote(const RfCsvWindow *window, char delimiter)
{
    const char *end = window->bytes + window->length;
    for (const char *at = window->bytes; (at = memchr(at, '\'', (gsize)(end - at))); at++)
        if (at == window->bytes || at[-1] == delimiter || at[-1] == '\n' || at[-1] == '\r')
            return TRUE;
    return FALSE;
}

/* Chooses the quote, if that is open, for the dialect's delimiter. Returns the rating. */
static double try_delimiter(const RfCsvWindow *window, RfCsvDialect *dialect, const RfTableOptions *options)
{
    gboolean open = !dialect->quote;
    dialect->quote = (char)(open ? '"' : dialect->quote);
    g_auto(Trial) usual;
    trial_init(&usual, window, dialect, options, "");
    double rating = rate(&usual);
    if (!open || !opens_single_quote(window, dialect->delimiter))
        return rating;

    g_auto(Trial) single;
    trial_init(&single, window, &(RfCsvDialect){dialect->delimiter, '\'', dialect->trim}, options, "");
    double other = rate(&single);
    /* Two apostrophes far apart would swallow the rows between them. */
    gboolean same_rows = single.parser.line == single.rows->len || shows_single_quotes(&single);
    if (single.step == RF_CSV_FAILED || !same_rows ||
        !(other > rating || (other == rating && shows_single_quotes(&single))))
        return rating;
    dialect->quote = '\'';
    return other;
}

/* For a table that no delimiter divides well: the comma, unless it would split a single column's values. */
static char choose_fallback(const RfCsvWindow *window, RfCsvDialect dialect, const RfTableOptions *options)
{
    char unused = 0;
    dialect.quote = (char)(dialect.quote ? dialect.quote : '"');
    for (const char *candidate = ",;\t|"; *candidate; candidate++) {
        dialect.delimiter = *candidate;
        g_auto(Trial) trial;
        trial_init(&trial, window, &dialect, options, "");
        guint top = 0, widest = 0;
        for (guint i = 0; i < trial.rows->len; i++) {
            top = top ? top : row_at(&trial, i).n_cells;
            widest = MAX(widest, row_at(&trial, i).n_cells);
        }
        if (*candidate == ',' && top > 1)
            return ',';
        if (!unused && widest <= 1)
            unused = *candidate;
    }
    return (char)(unused ? unused : ',');
}

static RfCsvDialect detect_dialect(const RfCsvWindow *window, RfCsvDialect given,
                                   const RfTableOptions *options)
{
    RfCsvDialect best = given;
    double best_rating = 0;
    for (const char *candidate = delimiters; !given.delimiter && *candidate; candidate++) {
        RfCsvDialect dialect = {*candidate, given.quote, given.trim};
        if (*candidate == given.quote || !holds((RfText){window->bytes, window->length}, *candidate))
            continue;
        double rating = try_delimiter(window, &dialect, options);
        if (rating > best_rating) {
            best = dialect;
            best_rating = rating;
        }
    }
    if (!best.delimiter)
        best.delimiter = choose_fallback(window, given, options);
    if (!best.quote)
        try_delimiter(window, &best, options);
    return best;
}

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

static gboolean check_trial(Trial *trial, RfInput *input, guint64 skipped, GError **error)
{
    if (trial->rows->len == MOST_TRIAL_ROWS && !trial->n_filled)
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
    if (g_str_has_prefix(window.bytes, byte_order_mark))
        advance(&window, strlen(byte_order_mark));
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
    layout->dialect = detect_dialect(&window, given, &options->table);

    g_auto(Trial) trial;
    trial_init(&trial, &window, &layout->dialect, &options->table, rf_input_encoding(input));
    gint64 wanted = MAX(options->table.header_rows, 1) + (window.length < AMPLE_WINDOW ? FEWEST_ROWS : 0);
    if (trial.step == RF_CSV_MORE && trial.n_filled < wanted && may_grow)
        return RF_CSV_MORE;
    if (!check_trial(&trial, input, layout->skip_rows, error))
        return RF_CSV_FAILED;

    *outline = trial.outline;
    trial.outline.names = NULL;
    Place data = g_array_index(trial.places, Place, outline->data);
    layout->header = outline->header_rows;
    layout->title_rows += outline->titles;
    layout->blank_rows += outline->data - outline->titles - outline->header_rows;
    layout->start = MIN((gsize)(window.bytes - file_start) + data.position, file_length);
    layout->start_line = 1 + layout->skip_rows + data.line;
    layout->skip_rows += g_array_index(trial.places, Place, outline->first).line;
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
        opens_single_quote(window, model->dialect.delimiter))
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
