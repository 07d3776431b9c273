/* g_utf8_strup() and g_utf8_strdown() follow the locale (in Turkish, i becomes İ) and stop at a NUL, so case
 * is changed here a character at a time. */

#include "formula/letters.h"

#include "formula/characters.h"

#include <stdatomic.h>

#define CAPITAL_DOTTED_I 0x130
#define COMBINING_DOT 0x307
#define CAPITAL_SIGMA 0x3a3
#define FINAL_SIGMA 0x3c2
#define RIGHT_QUOTE 0x2019

static inline gunichar character_at(const char *at)
{
    return (guint8)*at < 0x80 ? (gunichar)*at : g_utf8_get_char(at);
}

static inline gboolean is_word_character(gunichar character)
{
    if (character < 0x80)
        return g_ascii_isalnum(character);
    return g_unichar_isalnum(character) || g_unichar_ismark(character);
}

static void append_upper(RfBuffer *to, const char *at)
{
    gunichar character = character_at(at);
    gunichar upper = character < 0x80 ? (gunichar)g_ascii_toupper(*at) : g_unichar_toupper(character);
    /* A few, such as ß, become several letters. None of those depends on the locale. */
    gboolean several = character >= 0x80 && ((upper == character && g_unichar_islower(character)) ||
                                             g_unichar_istitle(upper) || g_unichar_istitle(character));
    if (several) {
        g_autofree char *letters = g_utf8_strup(at, g_utf8_next_char(at) - at);
        rf_buffer_append(to, letters, strlen(letters));
    } else {
        rf_buffer_append_character(to, upper);
    }
}

static gboolean ends_word(RfText text, const char *at)
{
    const char *end = text.bytes + text.length;
    const char *next = g_utf8_next_char(at);
    while (next < end && g_unichar_ismark(character_at(next)))
        next = g_utf8_next_char(next);
    if (at == text.bytes || (next < end && g_unichar_isalpha(character_at(next))))
        return FALSE;
    gunichar before = character_at(g_utf8_prev_char(at));
    return g_unichar_isalpha(before) || g_unichar_ismark(before);
}

static void append_lower(RfBuffer *to, RfText text, const char *at)
{
    gunichar character = character_at(at);
    if (character < 0x80) {
        *rf_buffer_reserve(to, 1) = g_ascii_tolower(*at);
        to->length++;
    } else if (character == CAPITAL_SIGMA && ends_word(text, at)) {
        rf_buffer_append_character(to, FINAL_SIGMA);
    } else {
        rf_buffer_append_character(to, g_unichar_tolower(character));
        if (character == CAPITAL_DOTTED_I)
            rf_buffer_append_character(to, COMBINING_DOT);
    }
}

/* Whether three more letters follow, as after the apostrophe of O'Neil but not that of I'll. */
static gboolean name_follows(const char *at, const char *end)
{
    for (int count = 0; count < 3; count++, at = g_utf8_next_char(at))
        if (at >= end || !is_word_character(character_at(at)))
            return FALSE;
    return TRUE;
}

static void append_proper(RfBuffer *to, RfText text)
{
    const char *end = text.bytes + text.length;
    gsize letters = 0; /* of this word so far */
    for (const char *at = text.bytes; at < end; at = g_utf8_next_char(at)) {
        gunichar character = character_at(at);
        if (letters)
            append_lower(to, text, at);
        else
            rf_buffer_append_character(to, character < 0x80 ? (gunichar)g_ascii_toupper(*at)
                                                            : g_unichar_totitle(character));
        gboolean apostrophe = character == '\'' || character == RIGHT_QUOTE;
        if (is_word_character(character))
            letters++;
        else if (!apostrophe || (letters == 1 && name_follows(g_utf8_next_char(at), end)))
            letters = 0;
    }
}

/* What a character of up to three bytes becomes: those bytes, with their number in the fourth. 0 until it is
 * first met, and for one that must be worked out each time. Threads can only store the same. */
static _Atomic guint32 known[2][0x10000];

static G_GNUC_NO_INLINE void append_and_learn(RfBuffer *to, RfText text, const char *at, gboolean upper)
{
    gsize start = to->length;
    if (upper)
        append_upper(to, at);
    else
        append_lower(to, text, at);
    gunichar character = character_at(at);
    guint32 length = (guint32)(to->length - start), bytes = 0;
    if (character >= G_N_ELEMENTS(known[0]) || character == CAPITAL_SIGMA || length > 3)
        return;
    memcpy(&bytes, to->bytes + start, length);
    atomic_store_explicit(&known[upper][character], GUINT32_FROM_LE(bytes) | length << 24,
                          memory_order_relaxed);
}

/* `text` is padded. */
static void append_recased(RfBuffer *to, RfText text, RfCase wanted)
{
    if (wanted == RF_CASE_PROPER) {
        append_proper(to, text);
        return;
    }
    gboolean upper = wanted == RF_CASE_UPPER;
    /* No character grows more than threefold. */
    char *next = rf_buffer_reserve(to, 3 * text.length + 6);
    for (const guint8 *at = (const guint8 *)text.bytes, *end = at + text.length; at < end;) {
        gsize length = at[0] < 0x80 ? 1 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
        guint character = length == 1   ? at[0]
                          : length == 2 ? (at[0] & 0x1fU) << 6 | (at[1] & 0x3fU)
                                        : (at[0] & 0x0fU) << 12 | (at[1] & 0x3fU) << 6 | (at[2] & 0x3fU);
        guint32 form = length < 4 ? atomic_load_explicit(&known[upper][character], memory_order_relaxed) : 0;
        if (G_LIKELY(form)) {
            memcpy(next, &(guint32){GUINT32_TO_LE(form)}, sizeof form);
            next += form >> 24;
        } else {
            to->length = (gsize)(next - to->bytes);
            append_and_learn(to, text, (const char *)at, upper);
            next = to->bytes + to->length;
        }
        at += length;
    }
    to->length = (gsize)(next - to->bytes);
}

/* Flips the case of the 26 letters from `first` on, eight bytes at a time, reading and writing into the
 * padding. FALSE if the text is not ASCII. */
static inline gboolean flip_ascii(RfText text, char first, char *to)
{
    const guint64 ones = G_MAXUINT64 / 0xff;
    const guint64 high = ones * 0x80;
    for (gsize i = 0; i < text.length; i += 8) {
        guint64 word;
        memcpy(&word, text.bytes + i, 8);
        word &= GUINT64_TO_LE(G_MAXUINT64 >> 8 * (8 - MIN(text.length - i, 8)));
        if (word & high)
            return FALSE;
        word ^= ((word + ones * (0x80 - first)) & ~(word + ones * (0x80 - first - 26)) & high) >> 2;
        memcpy(to + i, &word, 8);
    }
    return TRUE;
}

/* FALSE for text that needs append_recased(). */
static inline gboolean recase_ascii(RfText text, RfCase wanted, char *to)
{
    if (!flip_ascii(text, wanted == RF_CASE_UPPER ? 'a' : 'A', to))
        return FALSE;
    if (wanted != RF_CASE_PROPER)
        return TRUE;
    gboolean in_word = FALSE;
    for (gsize i = 0; i < text.length; i++) {
        if (to[i] == '\'')
            return FALSE;
        to[i] = (char)(to[i] - (!in_word & g_ascii_islower(to[i])) * ('a' - 'A'));
        in_word = g_ascii_isalnum(to[i]);
    }
    return TRUE;
}

RfColumn *rf_texts_recase(RfColumn *texts, RfCase wanted)
{
    RfColumn *result = rf_column_new(RF_TYPE_TEXT, texts->length);
    memcpy(result->states, texts->states, texts->length);
    g_auto(RfBuffer) buffer = {0};
    for (guint row = 0; row < texts->length; row++) {
        RfText text = texts->texts[row];
        char *to = rf_arena_reserve(&result->arena, text.length);
        if (recase_ascii(text, wanted, to)) {
            result->texts[row] = rf_arena_keep(&result->arena, text.length);
        } else {
            buffer.length = 0;
            rf_buffer_reserve(&buffer, text.length);
            append_recased(&buffer, text, wanted);
            result->texts[row] = rf_arena_copy(&result->arena, (RfText){buffer.bytes, buffer.length});
        }
    }
    return rf_column_seal(result);
}

static inline gboolean is_space_at(const char *at)
{
    return (guint8)*at < 0x80 ? g_ascii_isspace(*at) : g_unichar_isspace(g_utf8_get_char(at));
}

static RfText trim(RfText text)
{
    while (text.length && is_space_at(text.bytes))
        text = rf_text_skip(text, rf_text_head(text, 1).length);
    for (RfText last; text.length && (last = rf_text_tail(text, 1), is_space_at(last.bytes));)
        text.length -= last.length;
    return text;
}

RfColumn *rf_texts_trim(RfColumn *texts)
{
    RfColumn *result = rf_column_new(RF_TYPE_TEXT, texts->length);
    rf_column_borrow(result, texts);
    for (guint row = 0; row < texts->length; row++) {
        rf_column_set_text(result, row, trim(texts->texts[row]));
        if (texts->states[row] == RF_MISSING)
            result->states[row] = RF_MISSING;
    }
    return rf_column_seal(result);
}
