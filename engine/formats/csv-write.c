#include "formats/csv-write.h"

#include "base/vector.h"

static inline gboolean is_space(char byte)
{
    return (byte == ' ') | (byte == '\t');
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
    return is_space(text.bytes[0]) | is_space(text.bytes[text.length - 1]);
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

/* The column's cells as they go in the file: its own, or a copy that is added to `copies`. */
static const RfText *prepare(const RfColumn *written, char delimiter, gboolean alone, RfArena *arena,
                             GPtrArray *copies)
{
    const RfText *texts = written->texts;
    RfText *copy = NULL;
    for (guint row = 0; row < written->length; row++) {
        if (!needs_quotes(texts[row], delimiter, alone))
            continue;
        if (!copy) {
            copy = g_memdup2(texts, sizeof *texts * written->length);
            g_ptr_array_add(copies, copy);
        }
        copy[row] = quote(texts[row], arena);
    }
    return copy ? copy : texts;
}

static void write_lines(RfBuffer *buffer, const RfText *const *columns, guint n_columns, guint n_rows,
                        char delimiter)
{
    gsize size = (gsize)n_rows * (n_columns + 3);
    for (guint column = 0; column < n_columns; column++)
        for (guint row = 0; row < n_rows; row++)
            size += columns[column][row].length;
    char *to = rf_buffer_reserve(buffer, size);
    for (guint row = 0; row < n_rows; row++) {
        char *line = to;
        for (guint column = 0; column < n_columns; column++) {
            to = rf_text_put(to, columns[column][row]);
            *to++ = delimiter;
        }
        /* A reader skips a row of bare separators. */
        if (G_UNLIKELY(to == line + n_columns)) {
            memset(line + 2, delimiter, n_columns);
            line[0] = line[1] = '"';
            to += n_columns ? 2 : 3;
        }
        to[-1] = '\n';
    }
    buffer->length = (gsize)(to - buffer->bytes);
}

void rf_csv_write_header(RfBuffer *to, const RfSchema *schema, char delimiter)
{
    guint n_columns = rf_schema_length(schema);
    g_auto(RfArena) arena = {0};
    g_autofree RfText *names = g_new(RfText, n_columns + 1);
    g_autofree const RfText **columns = g_new(const RfText *, n_columns + 1);
    for (guint i = 0; i < n_columns; i++) {
        names[i] = rf_arena_copy(&arena, rf_text(rf_schema_field(schema, i)->name));
        if (needs_quotes(names[i], delimiter, n_columns == 1))
            names[i] = quote(names[i], &arena);
        columns[i] = &names[i];
    }
    write_lines(to, columns, n_columns, 1, delimiter);
}

void rf_csv_write_rows(RfBuffer *to, const RfSchema *schema, RfBatch *batch, char delimiter)
{
    guint n_columns = rf_schema_length(schema);
    g_auto(RfArena) arena = {0};
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    g_autofree const RfText **columns = g_new(const RfText *, n_columns + 1);
    gboolean in_no_value = strchr(",;\t|", delimiter) != NULL;
    for (guint i = 0; i < n_columns; i++) {
        const RfColumn *written = rf_batch_written(batch, i);
        gboolean safe = in_no_value && rf_schema_field(schema, i)->type != RF_TYPE_TEXT &&
                        !memchr(written->states, RF_MISMATCHED, written->length);
        columns[i] = safe ? written->texts : prepare(written, delimiter, n_columns == 1, &arena, copies);
    }
    write_lines(to, columns, n_columns, batch->n_rows, delimiter);
}
