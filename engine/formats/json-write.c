#include "formats/json-write.h"

#include "base/vector.h"

enum {
    LONGEST_ESCAPE = 6
};

static char *put_escape(char *to, guint8 byte)
{
    static const char letters[] = {
        ['"'] = '"', ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    *to++ = '\\';
    if (letters[byte]) {
        *to++ = letters[byte];
        return to;
    }
    to = mempcpy(to, "u00", 3);
    *to++ = (char)('0' + (byte >> 4));
    *to++ = "0123456789abcdef"[byte & 15];
    return to;
}

/* `text` and `to` are padded. */
static inline char *put_string(char *to, RfText text)
{
    *to++ = '"';
    for (gsize at = 0; at < text.length;) {
        RfVector vector = rf_vector_load(text.bytes + at);
        guint special = rf_vector_bits((RfVector)((vector == '"') | (vector == '\\') | (vector < ' ')));
        gsize most = MIN(text.length - at, sizeof vector);
        gsize plain = (gsize)__builtin_ctz(special | 1u << most);
        memcpy(to, &vector, sizeof vector);
        to += plain;
        at += plain;
        if (G_UNLIKELY(plain < most))
            to = put_escape(to, (guint8)text.bytes[at++]);
    }
    *to++ = '"';
    return to;
}

typedef struct {
    RfText opening; /* all that comes before the value */
    const RfColumn *cells;
    gboolean bare;
} Member;

static RfText spell_opening(RfArena *arena, const char *before, char mark, const char *name)
{
    RfText padded = rf_arena_copy(arena, rf_text(name));
    char *start = rf_arena_reserve(arena, strlen(before) + padded.length * LONGEST_ESCAPE + 4);
    char *to = g_stpcpy(start, before);
    *to++ = mark;
    to = put_string(to, padded);
    *to++ = ':';
    return rf_arena_keep(arena, (gsize)(to - start));
}

void rf_json_write_rows(RfBuffer *buffer, const RfSchema *schema, RfBatch *batch, const char *before,
                        const char *after)
{
    guint n_columns = rf_schema_length(schema);
    g_auto(RfArena) arena = {0};
    g_autofree Member *members = g_new(Member, n_columns + 1);
    for (guint column = 0; column < n_columns; column++) {
        const RfField *field = rf_schema_field(schema, column);
        members[column] = (Member){
            spell_opening(&arena, column ? "" : before, column ? ',' : '{', field->name),
            rf_batch_written(batch, column), field->type == RF_TYPE_NUMBER || field->type == RF_TYPE_BOOLEAN};
    }
    g_autofree char *closing = g_strconcat(n_columns ? "" : before, n_columns ? "}" : "{}", after, NULL);
    gsize closing_length = strlen(closing);
    for (guint row = 0; row < batch->n_rows; row++) {
        for (const Member *member = members; member < members + n_columns; member++) {
            RfText text = member->cells->texts[row];
            RfState state = member->cells->states[row];
            char *to = rf_buffer_reserve(buffer, member->opening.length + text.length * LONGEST_ESCAPE + 4);
            to = rf_text_put(to, member->opening);
            if (state == RF_MISSING)
                to = mempcpy(to, "null", 4);
            else
                to = state == RF_VALID && member->bare ? rf_text_put(to, text) : put_string(to, text);
            buffer->length = (gsize)(to - buffer->bytes);
        }
        rf_buffer_append(buffer, closing, closing_length);
    }
}
