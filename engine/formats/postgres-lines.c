#include "formats/postgres-lines.h"

#include "base/vector.h"
#include "formats/row-place.h"
#include "formats/shortest.h"
#include "table/calendar.h"

#include <float.h>

#define LOSES_DIGITS "would lose digits in the table's column"

enum {
    MODIFIER_HEADER = 4,
    MICROSECOND_PLACES = 6,
};

/* How many decimal places the column keeps; negative if it rounds to tens or more. */
static int places_kept(RfPostgresColumn column)
{
    if (column.type == RF_PG_NUMERIC)
        return column.modifier < 0 ? G_MAXINT : (((column.modifier - MODIFIER_HEADER) & 0x7ff) ^ 1024) - 1024;
    if (column.type == RF_PG_TIMESTAMP || column.type == RF_PG_TIMESTAMPTZ)
        return column.modifier < 0 ? MICROSECOND_PLACES : column.modifier;
    return 0;
}

/* Whether the digits past so many places are all zeros. */
static gboolean fits_places(RfText text, int places)
{
    const char *end = text.bytes + text.length;
    const char *point = memchr(text.bytes, '.', text.length);
    if (places >= 0 && (!point || places >= end - point))
        return TRUE;
    gssize first = (point ? point : end) - text.bytes + places + (places >= 0);
    for (const char *at = text.bytes + MAX(first, 0);
         at < end && (g_ascii_isdigit(*at) || at <= point || at == text.bytes); at++)
        if (*at > '0')
            return FALSE;
    return TRUE;
}

static gboolean fits_float(RfText text, RfPostgresType type, RfArena *arena)
{
    if (text.length <= (type == RF_PG_REAL ? FLT_DIG : DBL_DIG))
        return TRUE;
    g_autofree char *digits = g_strndup(text.bytes, text.length);
    double number = g_ascii_strtod(digits, NULL);
    char kept[RF_DOUBLE_MAX];
    rf_double_write(number, kept);
    for (int count = FLT_DIG; type == RF_PG_REAL && count <= FLT_DECIMAL_DIG; count++) {
        char format[] = {'%', '.', (char)('0' + count), 'g', 0};
        if ((float)g_ascii_strtod(g_ascii_formatd(kept, sizeof kept, format, (float)number), NULL) ==
            (float)number)
            break;
    }
    RfValue before = rf_value_read(text, RF_TYPE_NUMBER, RF_READ_DECLARED, arena);
    RfValue after = rf_value_read(rf_text(kept), RF_TYPE_NUMBER, RF_READ_DECLARED, arena);
    return after.state == RF_VALID && rf_value_compare(&before, &after) == 0;
}

/* Why the column cannot keep a value of its type, in written form; or NULL. It may shorten the text. */
static const char *fit_value(RfText *text, RfType type, RfPostgresColumn column, RfArena *arena)
{
    if (type == RF_TYPE_DATETIME && column.type == RF_PG_TIMESTAMP && text->bytes[10] == 'T')
        return "has an offset, which the table's column does not keep; a timestamptz column keeps the "
               "instant";
    if (column.type == RF_PG_REAL || column.type == RF_PG_DOUBLE)
        return fits_float(*text, column.type, arena) ? NULL : LOSES_DIGITS;
    if (!fits_places(*text, places_kept(column)))
        return LOSES_DIGITS;
    const char *point = type == RF_TYPE_NUMBER && column.type != RF_PG_NUMERIC
                            ? memchr(text->bytes, '.', text->length)
                            : NULL;
    if (point)
        text->length = (gsize)(point - text->bytes);
    return NULL;
}

static gboolean is_infinity(RfText text)
{
    gsize sign = text.bytes[0] == '-';
    return text.length - sign == strlen("infinity") &&
           g_ascii_strncasecmp(text.bytes + sign, "infinity", text.length - sign) == 0;
}

/* The server would guess at 01/02/2024, and take 007 for 7. */
static const char *fit_other(RfText *text, RfType type, RfPostgresColumn column, RfArena *arena)
{
    static const char *const problems[RF_N_TYPES] = {
        [RF_TYPE_NUMBER] = "is not a number, as the table's column needs",
        [RF_TYPE_DATE] = "is not a date, as the table's column needs",
        [RF_TYPE_DATETIME] = "is not a datetime, as the table's column needs",
    };
    if (type == RF_TYPE_BOOLEAN || is_infinity(*text))
        return NULL;
    RfValue value =
        rf_value_read(*text, type, type == RF_TYPE_NUMBER ? RF_READ_STRICTLY : RF_READ_DECLARED, arena);
    if (value.state != RF_VALID)
        return problems[type];
    char scratch[RF_WRITTEN_MAX];
    RfText written = rf_arena_copy(arena, rf_value_written(&value, scratch));
    const char *problem = fit_value(&written, type, column, arena);
    if (!problem)
        *text = written;
    return problem;
}

static inline guint find_specials(RfText text, gsize at)
{
    RfVector bytes = rf_vector_load(text.bytes + at);
    return rf_vector_bits((RfVector)((bytes <= '\r') | (bytes == '\\'))) &
           ((1u << MIN(text.length - at, 16)) - 1);
}

static const char *escape(RfText *text, RfArena *arena)
{
    gsize plain = 0;
    while (plain < text->length && !find_specials(*text, plain))
        plain += sizeof(RfVector);
    if (plain >= text->length)
        return NULL;
    char *start = rf_arena_reserve(arena, 2 * text->length);
    char *to = start;
    for (gsize i = 0; i < text->length; i++) {
        char byte = text->bytes[i];
        if (!byte)
            return "has a NUL character, which PostgreSQL cannot keep";
        char letter = (char)(byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte == '\t' ? 't' : byte);
        if (letter != byte || byte == '\\')
            *to++ = '\\';
        *to++ = letter;
    }
    *text = rf_arena_keep(arena, (gsize)(to - start));
    return NULL;
}

gboolean rf_postgres_write_lines(RfBuffer *to, const RfSchema *schema, RfBatch *batch,
                                 const RfPostgresColumn *columns, const RfType *types, GError **error)
{
    static const char null[RF_PADDING] = "\\N";
    guint n_columns = rf_schema_length(schema);
    guint n_rows = batch->n_rows;
    g_auto(RfArena) arena = {0};
    g_autofree RfText *fields = g_new(RfText, (gsize)n_rows * n_columns + 1);
    gsize size = 0;
    for (guint i = 0; i < n_columns; i++) {
        const RfField *field = rf_schema_field(schema, i);
        const RfColumn *written = rf_batch_written(batch, i);
        RfType type = types[i];
        for (guint row = 0; row < n_rows; row++) {
            RfText text = written->texts[row];
            RfState state = written->states[row];
            const char *problem = NULL;
            if (state == RF_MISSING || (state == RF_BLANK && type != RF_TYPE_TEXT))
                text = (RfText){null, 2};
            else if (state == RF_VALID && type == field->type && type != RF_TYPE_TEXT)
                problem = type == RF_TYPE_NUMBER || type == RF_TYPE_DATETIME
                              ? fit_value(&text, type, columns[i], &arena)
                              : NULL;
            else if (type == RF_TYPE_TEXT || !(problem = fit_other(&text, type, columns[i], &arena)))
                problem = escape(&text, &arena);
            if (problem)
                return rf_fail_cell(error, batch, row, field->name, text, problem);
            fields[(gsize)row * n_columns + i] = text;
            size += text.length + 1;
        }
    }
    char *at = rf_buffer_reserve(to, size);
    const RfText *field = fields;
    for (guint row = 0; row < n_rows; row++) {
        for (guint i = 0; i < n_columns; i++) {
            at = rf_text_put(at, *field++);
            *at++ = i + 1 < n_columns ? '\t' : '\n';
        }
    }
    to->length += size;
    return TRUE;
}
