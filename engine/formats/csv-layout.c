#include "base/error.h"
#include "formats/csv-private.h"
#include "formats/type-votes.h"

enum {
    FIRST_WINDOW = 64 << 10,
    ROWS_FOR_DELIMITER = 200
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

static void clear_layout(gpointer data)
{
    RfCsvLayout *layout = data;
    g_free(layout->rules);
    g_strfreev(layout->empty_values);
    rf_unref(layout->schema);
}

/* Moves past the rows that the user asked to skip, as lines, so that a stray quote in a title does no harm.
 */
static gboolean skip_lines(RfCsvWindow *window, guint64 count)
{
    RfCsvDialect lines = {.delimiter = '\n', .quote = RF_CSV_NO_QUOTE};
    g_auto(RfCsvParser) parser;
    rf_csv_parser_init(&parser, &lines, window, "");
    RfCsvStep step = RF_CSV_ROW;
    for (guint64 i = 0; i < count && (step = rf_csv_parser_next(&parser)) <= RF_CSV_BLANK; i++)
        rf_csv_parser_resize_row(&parser, 0);
    window->bytes += parser.position;
    window->length -= parser.position;
    return step != RF_CSV_MORE;
}

/* Higher for a delimiter that gives more rows the first one's number of values, then for more values; 0 for
 * one that most rows lack. */
static double rate_delimiter(const RfCsvWindow *window, const RfCsvDialect *dialect)
{
    g_auto(RfCsvParser) parser;
    rf_csv_parser_init(&parser, dialect, window, "");
    guint rows = 0, split = 0, alike = 0, width = 0;
    RfCsvStep step = RF_CSV_ROW;
    while (rows < ROWS_FOR_DELIMITER && (step = rf_csv_parser_next(&parser)) <= RF_CSV_BLANK) {
        if (step == RF_CSV_BLANK)
            continue;
        width = rows++ ? width : parser.n_values;
        split += parser.n_values > 1;
        alike += parser.n_values == width && width > 1;
        rf_csv_parser_resize_row(&parser, 0);
    }
    if (split * 2 <= rows && (width <= 1 || split * 2 < rows))
        return 0;
    return (double)(alike + 1) / (rows + 1 + (step == RF_CSV_FAILED)) + 1e-9 * width;
}

static char detect_delimiter(const RfCsvWindow *window, RfCsvDialect dialect)
{
    char best = ',';
    double best_rating = 0;
    for (const char *candidate = ",;\t|"; *candidate; candidate++) {
        dialect.delimiter = *candidate;
        double rating = rate_delimiter(window, &dialect);
        if (rating > best_rating) {
            best = *candidate;
            best_rating = rating;
        }
    }
    return best;
}

/* Reads the first row that has values into `names`, and finds where the data starts. Returns RF_CSV_MORE if
 * the window is too short for that. */
static RfCsvStep read_first_row(RfCsvLayout *layout, RfInput *input, const RfCsvOptions *options,
                                RfCsvWindow window, GPtrArray *names, GError **error)
{
    const char *file_start = window.bytes;
    gsize file_length = window.length - window.added_end;
    gboolean may_grow = window.length <= RF_MAX_ROW_BYTES;
    if (g_str_has_prefix(window.bytes, byte_order_mark)) {
        window.bytes += strlen(byte_order_mark);
        window.length -= strlen(byte_order_mark);
    }
    if (!skip_lines(&window, (guint64)MAX(options->table.skip_rows, 0)) && may_grow)
        return RF_CSV_MORE;
    layout->dialect = options->dialect;
    layout->dialect.quote = options->dialect.quote ? options->dialect.quote : '"';
    if (!layout->dialect.delimiter)
        layout->dialect.delimiter = detect_delimiter(&window, layout->dialect);

    g_auto(RfCsvParser) parser;
    rf_csv_parser_init(&parser, &layout->dialect, &window, rf_input_encoding(input));
    RfCsvStep step = RF_CSV_BLANK;
    gsize row_start = 0;
    for (; step == RF_CSV_BLANK; step = rf_csv_parser_next(&parser))
        row_start = parser.position;
    if (step == RF_CSV_MORE && may_grow)
        return step;
    if (step == RF_CSV_MORE)
        rf_csv_parser_give_up(&parser);

    if (parser.failure)
        rf_csv_fail(input, 1 + (guint64)MAX(options->table.skip_rows, 0) + parser.failure_line,
                    parser.failure, error);
    else if (step == RF_CSV_END)
        rf_fail(error, RF_ERROR_DATA,
                (guint64)MAX(options->table.skip_rows, 0)
                    ? "%s is empty after the rows that skip_rows leaves out"
                    : "%s is empty",
                rf_input_name(input));
    else if (parser.n_values > RF_MAX_COLUMNS)
        rf_fail(error, RF_ERROR_LIMIT, "%s has %u columns; the limit is 100,000", rf_input_name(input),
                parser.n_values);
    if (step != RF_CSV_ROW || parser.n_values > RF_MAX_COLUMNS)
        return RF_CSV_FAILED;

    for (guint i = 0; i < parser.n_values; i++)
        g_ptr_array_add(
            names, g_strdup((options->table.header_rows != 0) ? rf_csv_parser_value(&parser, i).bytes : ""));
    layout->start = MIN((gsize)(window.bytes - file_start) +
                            ((options->table.header_rows != 0) ? parser.position : row_start),
                        file_length);
    layout->start_line = 1 + (guint64)MAX(options->table.skip_rows, 0) +
                         ((options->table.header_rows != 0) ? parser.line : parser.row_line);
    return RF_CSV_ROW;
}

static gboolean read_names(RfCsvLayout *layout, RfInput *input, const RfCsvOptions *options, GPtrArray *names,
                           GError **error)
{
    RfCsvStep step = RF_CSV_MORE;
    for (gsize length = FIRST_WINDOW; step == RF_CSV_MORE; length = MIN(length * 4, RF_MAX_ROW_BYTES + 2)) {
        g_auto(RfBuffer) buffer = {0};
        RfCsvWindow window;
        if (!rf_csv_window_read(&window, &buffer, input, 0, length, error))
            return FALSE;
        step = read_first_row(layout, input, options, window, names, error);
    }
    return step == RF_CSV_ROW;
}

/* Each column is judged on RF_DETECTED_BYTES: the file's first or, if it has no value there, from its first
 * value on. `ends` says where that ends, once it is known. A broken row further down is left to the run. */
static gboolean collect_votes(RfCsvLayout *layout, RfInput *input, RfTypeVotes *votes, guint64 *ends,
                              GCancellable *cancellable, GError **error)
{
    guint64 line = layout->start_line;
    for (guint64 start = layout->start;;) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        guint64 boundary = start + rf_csv_chunk_size(layout);
        gboolean in_first = start < RF_DETECTED_BYTES;
        g_autoptr(RfCsvBlock) block =
            rf_csv_read(input, layout, start, in_first ? MIN(boundary, RF_DETECTED_BYTES) : boundary, error);
        if (!block)
            return FALSE;
        if (block->failure && in_first)
            return rf_csv_block_fail(block, input, line, error);
        gboolean more = FALSE;
        for (guint column = 0; column < layout->n_columns; column++) {
            if (ends[column] && start >= ends[column])
                continue;
            g_autoptr(RfColumn) texts = rf_csv_block_texts(block, column, NULL, block->n_rows);
            rf_type_votes_add(&votes[column], texts);
            if (!ends[column] && votes[column].values)
                ends[column] = (in_first ? 0 : start) + RF_DETECTED_BYTES;
            more |= !ends[column] || block->end < ends[column];
        }
        if (!more || block->last || block->failure)
            return TRUE;
        start = block->end;
        line += block->n_lines;
    }
}

static RfSchema *name_columns(const GPtrArray *names, guint count)
{
    /* A name that is made up must not take one that the file has further right. */
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++)
        g_hash_table_add(given, names->pdata[i]);
    RfSchema *schema = rf_schema_new();
    g_autoptr(GHashTable) suffixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < count; i++) {
        const char *own = names->pdata[i];
        gboolean blank = !rf_text_trim(rf_text(own)).length;
        char *stem = blank ? g_strdup_printf("column_%u", i + 1) : g_strdup(own);
        g_autofree char *name = g_strdup(stem);
        guint suffix = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(suffixes, stem)), 1);
        while (rf_schema_find_exact(schema, name) >= 0 ||
               (!g_str_equal(name, own) && g_hash_table_contains(given, name))) {
            g_free(name);
            name = g_strdup_printf("%s_%u", stem, ++suffix);
        }
        g_hash_table_insert(suffixes, stem, GUINT_TO_POINTER(suffix));
        rf_schema_add(schema, &(RfField){name});
    }
    return schema;
}

static gboolean declare_types(RfCsvLayout *layout, GHashTable *types, guint64 *ends, GError **error)
{
    GHashTableIter each;
    gpointer name = NULL;
    gpointer type = NULL;
    for (g_hash_table_iter_init(&each, types); g_hash_table_iter_next(&each, &name, &type);) {
        int column = rf_schema_find(layout->schema, name, error);
        if (column < 0) {
            g_prefix_error(error, "In types: ");
            return FALSE;
        }
        layout->rules[column] = (RfRule){GPOINTER_TO_UINT(type), RF_READ_DECLARED};
        ends[column] = 1;
    }
    return TRUE;
}

RfCsvLayout *rf_csv_layout_new(RfInput *input, const RfCsvOptions *options, GCancellable *cancellable,
                               GError **error)
{
    g_autoptr(RfCsvLayout) layout = rf_shared_new(sizeof *layout, clear_layout);
    layout->skip_rows = (guint64)MAX(options->table.skip_rows, 0);
    layout->header = (options->table.header_rows != 0);
    layout->empty_values = g_strdupv((GStrv)options->table.empty_values);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!read_names(layout, input, options, names, error))
        return NULL;
    layout->n_columns = names->len;
    layout->rules = g_new0(RfRule, names->len);
    layout->schema = name_columns(names, names->len);

    g_autofree RfTypeVotes *votes = g_new0(RfTypeVotes, names->len);
    g_autofree guint64 *ends = g_new0(guint64, names->len);
    if ((options->table.types && !declare_types(layout, options->table.types, ends, error)) ||
        !collect_votes(layout, input, votes, ends, cancellable, error))
        return NULL;

    /* A separator at the end of each line makes no column. */
    for (guint last = names->len - 1; last && !*(char *)names->pdata[last] && !votes[last].cells &&
                                      layout->rules[last].reading != RF_READ_DECLARED;
         last--)
        layout->n_columns = last;
    if (layout->n_columns < names->len) {
        rf_unref(layout->schema);
        layout->schema = name_columns(names, layout->n_columns);
    }
    for (guint column = 0; column < layout->n_columns; column++) {
        RfRule *rule = &layout->rules[column];
        RfField field = rule->reading == RF_READ_DECLARED ? (RfField){.type = rule->type}
                                                          : rf_type_votes_result(&votes[column]);
        rule->type = field.type;
        rf_schema_set_type(layout->schema, column, field.type, field.untyped);
    }
    return g_steal_pointer(&layout);
}
