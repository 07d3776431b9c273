/* Finds a file's delimiter and quote by trying each on its first rows. */

#include "formats/csv-dialect.h"

#include "base/cancel.h"
#include "base/error.h"

enum {
    JUDGED_VALUES = 32
};

/* The comma is last, since it is the one that most often occurs in values: it loses a tie. */
static const char delimiters[] = "\t;|,";

void rf_csv_trial_clear(RfCsvTrial *trial)
{
    rf_csv_parser_clear(&trial->parser);
    g_array_unref(trial->rows);
    g_array_unref(trial->places);
    g_free(trial->cells);
    rf_outline_clear(&trial->outline);
}

void rf_csv_trial_init(RfCsvTrial *trial, const RfCsvWindow *window, const RfCsvDialect *dialect,
                       const RfTableOptions *options, const char *encoding)
{
    *trial = (RfCsvTrial){.rows = g_array_new(FALSE, FALSE, sizeof(RfTextRow)),
                          .places = g_array_new(FALSE, FALSE, sizeof(RfCsvPlace))};
    RfCsvParser *parser = &trial->parser;
    rf_csv_parser_init(parser, dialect, window, encoding);
    for (;;) {
        g_array_append_vals(trial->places, &(RfCsvPlace){parser->position, parser->line}, 1);
        if (trial->n_filled >= RF_OUTLINE_ROWS + MAX(options->header_rows, 0) ||
            trial->rows->len == RF_CSV_MOST_TRIAL_ROWS || rf_thread_is_cancelled() ||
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
        row->quoted = window->bytes[g_array_index(trial->places, RfCsvPlace, i).position] == dialect->quote;
        for (guint j = 0; j < row->n_cells; j++, ends++)
            *cell++ = (RfText){parser->values.bytes + ends[0] + 1, (gsize)(ends[1] - ends[0] - 1)};
    }
    /* A footer has no say, unless nothing else is there. */
    for (gint64 left = options->skip_footer; trial->step == RF_CSV_END && left > 0 && trial->n_filled > 1;) {
        gboolean filled = rf_csv_trial_row(trial, --trial->rows->len).n_cells > 0;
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
static double share_of_whole_values(const RfCsvTrial *trial)
{
    guint values = 0, whole = 0;
    for (guint i = trial->outline.first; i < trial->rows->len; i++) {
        RfTextRow row = rf_csv_trial_row(trial, i);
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
static gboolean has_commas_in_values(const RfCsvTrial *trial)
{
    guint top = trial->outline.first;
    if (top && rf_csv_trial_row(trial, top).n_cells > 1)
        top--;
    if (top >= trial->rows->len || rf_csv_trial_row(trial, top).n_cells != 1 || trial->outline.plain_header)
        return FALSE;
    gboolean numbers = TRUE, prose = TRUE;
    for (guint i = top + 1; i < trial->rows->len; i++) {
        const RfCsvPlace *place = &g_array_index(trial->places, RfCsvPlace, i);
        g_autofree char *line =
            g_strndup(trial->parser.window.bytes + place->position, place[1].position - place->position);
        if (rf_csv_trial_row(trial, i).n_cells < 2)
            continue;
        numbers = numbers && rf_kind_of_text(rf_text(g_strchomp(line))) != RF_TYPE_TEXT;
        prose = prose && rf_csv_trial_row(trial, i).n_cells == 2 && strstr(line, ", ") &&
                rf_kind_of_text(rf_csv_trial_row(trial, i).cells[1]) == RF_TYPE_TEXT;
    }
    return numbers || prose;
}

/* Higher for a dialect that makes more of a table of the rows; 0 for a delimiter that most of them lack. */
static double rate(const RfCsvTrial *trial)
{
    const RfOutline *outline = &trial->outline;
    guint rows = 0, split = 0, alike = 0, width = outline->names->len;
    for (guint i = outline->first; i < trial->rows->len; i++) {
        guint count = rf_csv_trial_row(trial, i).n_cells;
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
static gboolean shows_single_quotes(const RfCsvTrial *trial)
{
    guint quoted = 0;
    const char *bytes = trial->parser.window.bytes;
    for (guint i = trial->outline.first; i < trial->rows->len; i++) {
        const RfCsvPlace *place = &g_array_index(trial->places, RfCsvPlace, i);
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

gboolean rf_csv_opens_single_quote(const RfCsvWindow *window, char delimiter)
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
    g_auto(RfCsvTrial) usual;
    rf_csv_trial_init(&usual, window, dialect, options, "");
    double rating = rate(&usual);
    if (!open || !rf_csv_opens_single_quote(window, dialect->delimiter))
        return rating;

    g_auto(RfCsvTrial) single;
    rf_csv_trial_init(&single, window, &(RfCsvDialect){dialect->delimiter, '\'', dialect->trim}, options, "");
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
        g_auto(RfCsvTrial) trial;
        rf_csv_trial_init(&trial, window, &dialect, options, "");
        guint top = 0, widest = 0;
        for (guint i = 0; i < trial.rows->len; i++) {
            top = top ? top : rf_csv_trial_row(&trial, i).n_cells;
            widest = MAX(widest, rf_csv_trial_row(&trial, i).n_cells);
        }
        if (*candidate == ',' && top > 1)
            return ',';
        if (!unused && widest <= 1)
            unused = *candidate;
    }
    return (char)(unused ? unused : ',');
}

RfCsvDialect rf_csv_detect_dialect(const RfCsvWindow *window, RfCsvDialect given,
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
