#include "formats/csv-write.h"

#include "base/utf8.h"
#include "formats/csv-private.h"
#include "formula/date-format.h"
#include "table/spelling.h"

static inline gboolean is_space(char byte)
{
    return (byte == ' ') | (byte == '\t');
}

/* A reader would trim the spaces at its ends, or might take apostrophes at both for quotes. */
static inline gboolean has_fragile_ends(RfText text)
{
    char first = text.bytes[0];
    char last = text.bytes[MAX(text.length, 1) - 1];
    return (is_space(first) | is_space(last) | ((first == '\'') & (last == '\''))) & (text.length > 0);
}

/* In a table of one column, any character that a reader could take for the delimiter needs quotes. */
static inline gboolean needs_quotes(RfText text, char delimiter, gboolean alone)
{
    if (!text.length)
        return FALSE;
    for (gsize at = 0; at < text.length; at += 16) {
        RfVector bytes = rf_vector_load(text.bytes + at);
        RfVector special =
            (RfVector)((bytes == (guint8)delimiter) | (bytes == '"') | (bytes == '\n') | (bytes == '\r'));
        if (alone)
            special |= (RfVector)((bytes == ',') | (bytes == ';') | (bytes == '\t') | (bytes == '|'));
        if (rf_vector_bits(special) & ((1u << MIN(text.length - at, 16)) - 1))
            return TRUE;
    }
    return has_fragile_ends(text);
}

static RfText quote(RfText text, RfArena *arena)
{
    char *start = rf_arena_reserve(arena, text.length * 2 + 2);
    char *to = start;
    *to++ = '"';
    for (const char *at = text.bytes, *end = at + text.length; at < end;) {
        RfVector bytes = rf_vector_load(at);
        guint plain = (guint)__builtin_ctz(rf_vector_find(bytes, '"') | 1u << MIN(end - at, 16));
        gboolean doubled = plain < MIN(end - at, 16);
        memcpy(to, &bytes, sizeof bytes);
        to[plain + 1] = '"';
        to += plain + 2 * doubled;
        at += plain + doubled;
    }
    *to++ = '"';
    return rf_arena_keep(arena, (gsize)(to - start));
}

static RfText guard_formula(RfText text, RfArena *arena)
{
    if (!text.length || !text.bytes[0] || !strchr("=+-@\t\r", text.bytes[0]))
        return text;
    char *to = rf_arena_reserve(arena, text.length + 1);
    *to = '\'';
    memcpy(to + 1, text.bytes, text.length);
    return rf_arena_keep(arena, text.length + 1);
}

static RfText with_decimal_comma(RfText text, RfArena *arena)
{
    const char *point = memchr(text.bytes, '.', text.length);
    if (!point)
        return text;
    char *to = rf_arena_reserve(arena, text.length);
    rf_text_put(to, text);
    to[point - text.bytes] = ',';
    return rf_arena_keep(arena, text.length);
}

static gboolean shows_time(const char *format)
{
    for (const char *at = format; (at = strchr(at, '%')) && at[1]; at += 2)
        if (strchr("HIMSTR", at[1 + (at[1] == '-')]))
            return TRUE;
    return FALSE;
}

/* A format for days alone must not lose a datetime's time, which follows it as it is written. */
static void format_dates(RfText *texts, const RfColumn *values, const char *format, RfArena *arena)
{
    const gsize day = strlen("2024-01-31T");
    gboolean adds_time = values->type == RF_TYPE_DATETIME && !shows_time(format);
    g_auto(RfBuffer) cell = {0};
    for (guint row = 0; row < values->length; row++) {
        RfValue value = rf_column_get(values, row);
        if (value.state != RF_VALID)
            continue;
        cell.length = 0;
        rf_date_format_write(rf_text(format), &value, &cell);
        if (adds_time) {
            rf_buffer_append(&cell, " ", 1);
            rf_buffer_append(&cell, texts[row].bytes + day, texts[row].length - day);
        }
        texts[row] = rf_arena_copy(arena, (RfText){cell.bytes, cell.length});
    }
}

/* Whether valid cells of the type may go in the file otherwise than in written form. */
static gboolean restyles(const RfCsvStyle *style, RfType type)
{
    return type == RF_TYPE_TEXT     ? style->for_excel
           : type == RF_TYPE_NUMBER ? style->decimal_comma
                                    : type != RF_TYPE_BOOLEAN && style->date_format;
}

/* The column's cells in the style, before quoting: a copy that is added to `copies`. */
static const RfText *restyle(RfBatch *batch, guint column, RfType type, const RfCsvStyle *style,
                             RfArena *arena, GPtrArray *copies)
{
    const RfColumn *written = rf_batch_written(batch, column);
    RfText *texts = g_memdup2(written->texts, sizeof *texts * written->length);
    g_ptr_array_add(copies, texts);
    for (guint row = 0; row < written->length; row++) {
        if (type == RF_TYPE_TEXT || written->states[row] == RF_MISMATCHED)
            texts[row] = style->for_excel ? guard_formula(texts[row], arena) : texts[row];
        else if (type == RF_TYPE_NUMBER && style->decimal_comma)
            texts[row] = with_decimal_comma(texts[row], arena);
    }
    if (style->date_format && (type == RF_TYPE_DATE || type == RF_TYPE_DATETIME))
        format_dates(texts, rf_batch_column(batch, column), style->date_format, arena);
    return texts;
}

/* The cells as they go in the file: `texts`, or a copy that is added to `copies`. */
static const RfText *prepare(const RfText *texts, guint count, char delimiter, gboolean alone, RfArena *arena,
                             GPtrArray *copies)
{
    RfText *copy = NULL;
    for (guint row = 0; row < count; row++) {
        if (!needs_quotes(texts[row], delimiter, alone))
            continue;
        if (!copy) {
            copy = g_memdup2(texts, sizeof *texts * count);
            g_ptr_array_add(copies, copy);
        }
        copy[row] = quote(texts[row], arena);
    }
    return copy ? copy : texts;
}

/* Each piece is one or more columns' part of every line. */
G_ALWAYS_INLINE static inline void put_lines(RfBuffer *buffer, const RfText *const *pieces, guint n_pieces,
                                             guint n_columns, guint n_rows, const RfCsvStyle *style,
                                             gsize *ends)
{
    char delimiter = style->delimiter;
    gboolean returns = style->for_excel;
    gsize size = (gsize)n_rows * (n_pieces + 4);
    for (guint piece = 0; piece < n_pieces; piece++)
        for (guint row = 0; row < n_rows; row++)
            size += pieces[piece][row].length;
    char *to = rf_buffer_reserve(buffer, size);
    for (guint row = 0; row < n_rows; row++) {
        char *line = to;
#pragma GCC unroll 4
        for (guint piece = 0; piece < n_pieces; piece++) {
            to = rf_text_put(to, pieces[piece][row]);
            *to++ = delimiter;
        }
        /* A reader skips a row of bare separators. */
        if (G_UNLIKELY(to == line + n_columns)) {
            memset(line + 2, delimiter, n_columns);
            line[0] = line[1] = '"';
            to += n_columns ? 2 : 3;
        }
        to[-1] = '\r';
        to += returns;
        to[-1] = '\n';
        if (ends)
            ends[row] = (gsize)(to - buffer->bytes);
    }
    buffer->length = (gsize)(to - buffer->bytes);
}

static void write_lines(RfBuffer *buffer, const RfText *const *pieces, guint n_pieces, guint n_columns,
                        guint n_rows, const RfCsvStyle *style, gsize *ends)
{
    /* Copies of the pointers, which no store can change, stay in registers. */
    if (n_pieces == 2)
        put_lines(buffer, (const RfText *[]){pieces[0], pieces[1]}, 2, n_columns, n_rows, style, ends);
    else if (n_pieces == 3)
        put_lines(buffer, (const RfText *[]){pieces[0], pieces[1], pieces[2]}, 3, n_columns, n_rows, style,
                  ends);
    else if (n_pieces == 4)
        put_lines(buffer, (const RfText *[]){pieces[0], pieces[1], pieces[2], pieces[3]}, 4, n_columns,
                  n_rows, style, ends);
    else
        put_lines(buffer, pieces, n_pieces, n_columns, n_rows, style, ends);
}

/* What a reader would take for a comment, a line that names the delimiter, or a byte-order mark. */
static gboolean misleads_at_start(const char *name)
{
    return (name[0] == '#' && name[1]) || g_ascii_strncasecmp(name, "sep=", strlen("sep=")) == 0 ||
           g_str_has_prefix(name, RF_BYTE_ORDER_MARK);
}

/* A header that only its own delimiter splits leaves no doubt about that. */
void rf_csv_write_styled_header(RfBuffer *to, const RfSchema *schema, const RfCsvStyle *style)
{
    guint n_columns = rf_schema_length(schema);
    g_auto(RfArena) arena = {0};
    g_autofree RfText *names = g_new(RfText, n_columns + 1);
    g_autofree const RfText **columns = g_new(const RfText *, n_columns + 1);
    for (guint i = 0; i < n_columns; i++) {
        const char *name = rf_schema_field(schema, i)->name;
        names[i] = rf_arena_copy(&arena, rf_text(name));
        if (style->for_excel)
            names[i] = guard_formula(names[i], &arena);
        if (needs_quotes(names[i], style->delimiter, TRUE) || (!i && misleads_at_start(name)))
            names[i] = quote(names[i], &arena);
        columns[i] = &names[i];
    }
    write_lines(to, columns, n_columns, n_columns, 1, style, NULL);
}

/* Neighbouring fields of a block that are written just as they were read, and so are copied as one. */
typedef struct {
    const RfCsvBlock *block;
    const guint32 *rows;
    guint first, last;
} Run;

static RfText *spans_of(const Run *run, guint n_rows)
{
    return rf_csv_block_spans(run->block, run->rows, n_rows, run->first, run->last);
}

static inline __attribute__((always_inline)) gboolean are_written(const RfText *spans, guint n_rows,
                                                                  RfType type, char delimiter)
{
    gboolean written = TRUE;
    for (guint row = 0; row < n_rows && written; row++) {
        RfText text = spans[row];
        if (type != RF_TYPE_TEXT)
            written = rf_is_written(text, type) | !text.length;
        else if (text.bytes[0] == '"')
            written = needs_quotes((RfText){text.bytes + 1, text.length - 2}, delimiter, FALSE);
        else
            written = !has_fragile_ends(text);
    }
    return written;
}

/* The run of just this column, or one without a block. */
static Run find_run(RfBatch *batch, guint column, const RfCsvStyle *style)
{
    char delimiter = style->delimiter;
    Run run = {0};
    run.block = rf_csv_block_of(rf_batch_cells(batch, column, &run.first, &run.rows));
    run.last = run.first;
    const RfCsvLayout *layout = run.block ? run.block->layout : NULL;
    if (!layout || !run.block->indexed || layout->empty_values || layout->dialect.delimiter != delimiter ||
        layout->dialect.quote != '"')
        return (Run){0};
    RfType type = layout->rules[run.first].type;
    if (restyles(style, type) || !rf_rule_keeps_written(&layout->rules[run.first]))
        return (Run){0};
    guint n_rows = batch->n_rows;
    /* In a file that quotes everything, the first row is enough to tell. */
    if (type != RF_TYPE_TEXT && rf_csv_block_span(run.block, 0, run.first, run.last).bytes[0] == '"')
        return (Run){0};
    g_autofree RfText *spans = spans_of(&run, n_rows);
    /* The common types each get a loop of their own. */
    gboolean written = type == RF_TYPE_TEXT     ? are_written(spans, n_rows, RF_TYPE_TEXT, delimiter)
                       : type == RF_TYPE_NUMBER ? rf_plain_numbers_skip(spans, 0, n_rows, '.') == n_rows
                                                : are_written(spans, n_rows, type, delimiter);
    return written ? run : (Run){0};
}

void rf_csv_write_styled_rows(RfBuffer *to, const RfSchema *schema, RfBatch *batch, const RfCsvStyle *style,
                              gsize *ends)
{
    char delimiter = style->delimiter;
    guint n_columns = rf_schema_length(schema);
    g_auto(RfArena) arena = {0};
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    g_autofree const RfText **pieces = g_new(const RfText *, n_columns + 1);
    guint n_pieces = 0;
    gboolean in_no_value = strchr(",;\t|", delimiter) != NULL;
    Run run = {0};
    for (guint i = 0; i <= n_columns; i++) {
        Run next = i < n_columns && n_columns > 1 && in_no_value && batch->n_rows ? find_run(batch, i, style)
                                                                                  : (Run){0};
        if (next.block && next.block == run.block && next.rows == run.rows && next.first == run.last + 1) {
            run.last++;
            continue;
        }
        if (run.block) {
            g_ptr_array_add(copies, spans_of(&run, batch->n_rows));
            pieces[n_pieces++] = copies->pdata[copies->len - 1];
        }
        run = next;
        if (run.block || i == n_columns)
            continue;
        const RfColumn *written = rf_batch_written(batch, i);
        RfType type = rf_schema_field(schema, i)->type;
        gboolean mismatched = memchr(written->states, RF_MISMATCHED, written->length) != NULL;
        gboolean restyled = restyles(style, type) || (mismatched && style->for_excel);
        const RfText *texts = restyled ? restyle(batch, i, type, style, &arena, copies) : written->texts;
        gboolean safe = in_no_value && type != RF_TYPE_TEXT && !mismatched && !restyled;
        pieces[n_pieces++] =
            safe ? texts : prepare(texts, batch->n_rows, delimiter, n_columns == 1, &arena, copies);
    }
    write_lines(to, pieces, n_pieces, n_columns, batch->n_rows, style, ends);
}

void rf_csv_write_header(RfBuffer *to, const RfSchema *schema, char delimiter)
{
    rf_csv_write_styled_header(to, schema, &(RfCsvStyle){delimiter});
}

void rf_csv_write_rows(RfBuffer *to, const RfSchema *schema, RfBatch *batch, char delimiter)
{
    rf_csv_write_styled_rows(to, schema, batch, &(RfCsvStyle){delimiter}, NULL);
}
