#include "base/vector.h"
#include "formats/csv-private.h"
#include "table/spelling.h"

static void clear_block(gpointer data)
{
    RfCsvBlock *block = data;
    rf_unref(block->layout);
    rf_buffer_clear(&block->buffer);
    g_free(block->ends);
    g_array_unref(block->breaks);
    for (guint i = 0; block->problems && i < block->problems->len; i++)
        g_free(g_array_index(block->problems, RfCsvProblem, i).message);
    g_clear_pointer(&block->problems, g_array_unref);
    g_free(block->failure);
    g_free(block->not_data_example);
}

static inline gboolean has_quote(RfText text, char quote)
{
    if (text.length > 32)
        return memchr(text.bytes, quote, text.length) != NULL;
    guint64 found = rf_vector_find(rf_vector_load(text.bytes), quote) |
                    rf_vector_find(rf_vector_load(text.bytes + 16), quote) << 16;
    return (found & ~(G_MAXUINT64 << text.length)) != 0;
}

static RfText undouble_quotes(RfText text, char quote, RfArena *arena)
{
    char *to = rf_arena_reserve(arena, text.length);
    gsize length = 0;
    for (gsize i = 0; i < text.length; i += 1 + (text.bytes[i] == quote))
        to[length++] = text.bytes[i];
    return rf_arena_keep(arena, length);
}

/* Rids a field of what surrounds its value in the file. */
static inline RfText unwrap(const RfCsvBlock *block, RfText text, gboolean last, RfArena *arena)
{
    RfCsvDialect dialect = block->layout->dialect;
    if (last && text.length)
        text.length -= text.bytes[text.length - 1] == '\r';
    if (text.bytes[0] != dialect.quote)
        return dialect.trim ? rf_text_trim(text) : text;
    text = (RfText){text.bytes + 1, text.length - 2};
    return block->has_doubled_quotes && has_quote(text, dialect.quote)
               ? undouble_quotes(text, dialect.quote, arena)
               : text;
}

static void drop_empty_values(RfColumn *texts, GStrv empty_values)
{
    for (; *empty_values; empty_values++) {
        RfText empty = rf_text(*empty_values);
        for (guint row = 0; row < texts->length; row++)
            if (rf_text_equal(texts->texts[row], empty))
                rf_column_set_empty(texts, row);
    }
}

/* For files that quote every value. Returns FALSE at the first field that is not quoted. */
static gboolean take_quoted(RfColumn *result, const RfCsvBlock *block, guint column, const guint32 *rows)
{
    const RfCsvBlock own = *block; /* which no store below can change */
    const char quote = own.layout->dialect.quote;
    const gboolean returns = own.has_returns && column == own.stride - 1;
    RfText *texts = result->texts;
    guint8 *states = result->states;
    for (guint i = 0, count = result->length; i < count; i++) {
        RfText text = rf_csv_block_span(&own, rows ? rows[i] : i, column, column);
        if (G_UNLIKELY(text.bytes[0] != quote)) {
            memset(states, RF_VALID, i);
            return FALSE;
        }
        text = (RfText){text.bytes + 1, text.length - 2 - (returns && text.bytes[text.length - 1] == '\r')};
        /* Unless it is doubled, the first quote is the closing one. */
        if (own.has_doubled_quotes &&
            (guint)__builtin_ctz(rf_vector_find(rf_vector_load(text.bytes), quote) | 1u << 16) <
                text.length &&
            has_quote(text, quote))
            text = undouble_quotes(text, quote, &result->arena);
        texts[i] = text;
        states[i] = text.length ? RF_VALID : RF_MISSING;
    }
    return TRUE;
}

static void take_any(RfColumn *result, const RfCsvBlock *block, guint column, const guint32 *rows)
{
    guint count = result->length;
    RfText *texts = result->texts;
    const RfCsvBlock own = *block; /* which no store below can change */
    guint8 is_edge[256] = {0};     /* the bytes that a field with something to unwrap starts or ends with */
    is_edge[(guint8)own.layout->dialect.quote] = is_edge['\r'] = own.indexed;
    is_edge[' '] = is_edge['\t'] = own.indexed && own.layout->dialect.trim;
    guint8 edges = 0;
    gsize shortest = 1;
    for (guint i = 0; i < count; i++) {
        texts[i] = rf_csv_block_span(&own, rows ? rows[i] : i, column, column);
        shortest = MIN(shortest, texts[i].length);
        edges |=
            is_edge[(guint8)texts[i].bytes[0]] | is_edge[(guint8)texts[i].bytes[MAX(texts[i].length, 1) - 1]];
    }
    for (guint i = 0; edges && i < count; i++)
        texts[i] = unwrap(&own, texts[i], column == own.stride - 1, &result->arena);
    guint8 *states = result->states;
    for (guint i = 0; (edges || !shortest) && i < count; i++)
        states[i] = texts[i].length ? RF_VALID : RF_MISSING;
}

RfColumn *rf_csv_block_texts(RfCsvBlock *block, guint column, const guint32 *rows, guint count)
{
    RfColumn *result = rf_column_new(RF_TYPE_TEXT, count);
    rf_column_borrow(result, block);
    if (!block->indexed || !take_quoted(result, block, column, rows))
        take_any(result, block, column, rows);
    if (block->layout->empty_values)
        drop_empty_values(result, block->layout->empty_values);
    return result;
}

RfText *rf_csv_block_spans(const RfCsvBlock *block, const guint32 *rows, guint count, guint first, guint last)
{
    const RfCsvBlock own = *block; /* which no store below can change */
    RfText *spans = g_new(RfText, count + 1);
    for (guint i = 0; i < count; i++)
        spans[i] = rf_csv_block_span(&own, rows ? rows[i] : i, first, last);
    for (guint i = 0; own.has_returns && last == own.stride - 1 && i < count; i++)
        spans[i].length -= spans[i].length && spans[i].bytes[spans[i].length - 1] == '\r';
    return spans;
}

static RfColumn *read_origins(const RfCsvBlock *block, const guint32 *rows, guint count)
{
    RfColumn *origins = rf_column_new(RF_TYPE_NUMBER, count);
    const guint32 *breaks = (const guint32 *)block->breaks->data;
    guint before = 0;
    for (guint i = 0; i < count; i++) {
        guint32 row = rows ? rows[i] : i;
        while (before && breaks[before - 1] > row)
            before--;
        while (before < block->breaks->len && breaks[before] <= row)
            before++;
        origins->values[i] = block->origin + row + before;
    }
    return rf_column_seal(origins);
}

/* Plain numbers have nothing around them to look for, so they are read straight from the block. */
static RfColumn *read_numbers(RfCsvBlock *block, guint field, const guint32 *rows, guint count, char mark)
{
    g_autofree RfText *spans = rf_csv_block_spans(block, rows, count, field, field);
    g_autofree guint32 *missed = g_new(guint32, count);
    RfColumn *numbers = rf_column_new(RF_TYPE_NUMBER, count);
    guint n_missed = rf_plain_numbers_read(numbers, spans, mark, missed);
    if (!n_missed)
        return rf_column_seal(numbers);

    g_autofree guint32 *in_block = rows ? g_new(guint32, n_missed) : NULL;
    for (guint i = 0; rows && i < n_missed; i++)
        in_block[i] = rows[missed[i]];
    g_autoptr(RfColumn) texts = rf_csv_block_texts(block, field, rows ? in_block : missed, n_missed);
    g_autoptr(RfColumn) others = rf_column_read_by(texts, &block->layout->rules[field]);
    for (guint i = 0; i < n_missed; i++) {
        RfValue value = rf_column_get(others, i);
        rf_column_set_view(numbers, missed[i], &value);
    }
    if (others->texts)
        rf_column_borrow(numbers, others);
    return rf_column_seal(numbers);
}

static RfColumn *read_field(RfCells *cells, guint field, const guint32 *rows, guint count, gboolean written)
{
    RfCsvBlock *block = (RfCsvBlock *)cells;
    if (field == RF_ORIGIN)
        return read_origins(block, rows, count);
    RfRule rule = block->layout->rules[field];
    if (!written && rule.type == RF_TYPE_NUMBER && rf_rule_plain_mark(&rule) && count &&
        !block->layout->empty_values &&
        rf_csv_block_span(block, 0, field, field).bytes[0] != block->layout->dialect.quote)
        return read_numbers(block, field, rows, count, rf_rule_plain_mark(&rule));
    g_autoptr(RfColumn) texts = rf_csv_block_texts(block, field, rows, count);
    if (!written && rule.type != RF_TYPE_TEXT)
        return rf_column_read_by(texts, &rule);
    rf_column_respell(texts, &rule);
    return rf_column_seal(g_steal_pointer(&texts));
}

RfCsvBlock *rf_csv_block_new(RfCsvLayout *layout)
{
    RfCsvBlock *block = rf_shared_new(sizeof *block, clear_block);
    block->cells.read = read_field;
    block->layout = rf_ref(layout);
    block->breaks = g_array_new(FALSE, FALSE, sizeof(guint32));
    return block;
}

RfCsvBlock *rf_csv_block_of(RfCells *cells)
{
    return cells && cells->read == read_field ? (RfCsvBlock *)cells : NULL;
}

RfBatch *rf_csv_block_batch(RfCsvBlock *block, const guint8 *needed)
{
    RfBatch *batch = rf_batch_new(block->n_rows, block->layout->n_columns);
    for (guint column = 0; column < batch->n_columns; column++)
        if (!needed || needed[column])
            rf_batch_defer(batch, column, &block->cells, column);
    rf_batch_defer(batch, RF_ORIGIN, &block->cells, RF_ORIGIN);
    return batch;
}

gboolean rf_csv_block_fail(const RfCsvBlock *block, RfInput *input, guint64 first_line, GError **error)
{
    return rf_csv_fail(input, first_line + block->failure_line, block->failure, error);
}
