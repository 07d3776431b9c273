#include "algorithms/fold.h"

#include "base/buffer.h"

static gboolean fold_ascii(RfText text, char *to)
{
    guint8 seen = 0;
    for (gsize i = 0; i < text.length; i++) {
        guint8 byte = (guint8)text.bytes[i];
        seen |= byte;
        to[i] = (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
    }
    return seen < 0x80;
}

/* Only the block of diacritics: the marks of other scripts are vowels as often as not. */
static gboolean is_accent(gunichar character)
{
    return character >= 0x300 && character <= 0x36f;
}

/* Unicode takes apart neither letters with a stroke nor these ligatures. */
static const struct {
    gunichar letter;
    const char *plain;
} whole_letters[] = {
    {U'æ', "ae"}, {U'ð', "d"}, {U'ø', "o"},  {U'đ', "d"}, {U'ħ', "h"},
    {U'ı', "i"},  {U'ł', "l"}, {U'œ', "oe"}, {U'ŧ', "t"},
};

static void append_bare_letter(RfBuffer *folded, gunichar character)
{
    for (guint i = 0; character >= 0x80 && i < G_N_ELEMENTS(whole_letters); i++) {
        if (whole_letters[i].letter == character) {
            rf_buffer_append(folded, whole_letters[i].plain, strlen(whole_letters[i].plain));
            return;
        }
    }
    folded->length += g_unichar_to_utf8(character, rf_buffer_reserve(folded, 6));
}

static void append_without_accents(RfBuffer *folded, const char *string)
{
    for (; *string; string = g_utf8_next_char(string)) {
        gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
        gsize count = g_unichar_fully_decompose(g_utf8_get_char(string), FALSE, parts, G_N_ELEMENTS(parts));
        for (gsize i = 0; i < count; i++)
            if (!is_accent(parts[i]))
                append_bare_letter(folded, parts[i]);
    }
}

static RfText fold_unicode(RfText text, gboolean accents, RfBuffer *folded)
{
    folded->length = 0;
    /* GLib stops at a NUL, so it gets the pieces between them. */
    for (gsize at = 0; at < text.length;) {
        gsize length = strnlen(text.bytes + at, text.length - at);
        g_autofree char *piece = g_utf8_casefold(text.bytes + at, (gssize)length);
        if (accents)
            append_without_accents(folded, piece);
        else
            rf_buffer_append(folded, piece, strlen(piece));
        at += length;
        if (at < text.length)
            rf_buffer_append(folded, text.bytes + at++, 1);
    }
    return folded->length ? (RfText){folded->bytes, folded->length} : text;
}

RfColumn *rf_fold_texts(const RfColumn *column, gboolean accents)
{
    RfColumn *result = rf_column_new(RF_TYPE_TEXT, column->length);
    g_auto(RfBuffer) scratch = {0};

    for (guint row = 0; row < column->length; row++) {
        RfText text = column->texts[row];
        if (fold_ascii(text, rf_arena_reserve(&result->arena, text.length)))
            text = rf_arena_keep(&result->arena, text.length);
        else
            text = rf_arena_copy(&result->arena, fold_unicode(text, accents, &scratch));
        rf_column_set_text(result, row, text);
    }
    return rf_column_seal(result);
}
