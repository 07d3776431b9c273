#include "base/text.h"

enum {
    QUOTED_CHARACTERS = 80,
    COMPARED_CHARACTERS = 64
};

const char rf_no_text[RF_PADDING];

static gboolean is_space(char byte)
{
    return byte == ' ' || byte == '\t';
}

RfText rf_text_trim(RfText text)
{
    while (text.length && is_space(text.bytes[text.length - 1]))
        text.length--;
    while (text.length && is_space(text.bytes[0])) {
        text.bytes++;
        text.length--;
    }
    return text;
}

char *rf_text_quote(RfText text)
{
    gsize looked_at = MIN(text.length, (gsize)QUOTED_CHARACTERS * 4 + 4);
    g_autofree char *valid = g_utf8_make_valid(text.bytes, (gssize)looked_at);
    GString *quoted = g_string_new("“");
    const char *at = valid;
    for (int count = 0; *at && count < QUOTED_CHARACTERS; count++, at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\n' || character == '\r' || character == '\t')
            g_string_append(quoted, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
        else if (g_unichar_iscntrl(character))
            g_string_append_printf(quoted, "\\x%02x", character);
        else
            g_string_append_unichar(quoted, character);
    }
    g_string_append(quoted, *at ? "…”" : "”");
    return g_string_free(quoted, FALSE);
}

static guint fold(const char *name, gunichar folded[COMPARED_CHARACTERS])
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    guint length = 0;
    for (const char *at = valid; *at && length < COMPARED_CHARACTERS; at = g_utf8_next_char(at))
        folded[length++] = *at == '_' || *at == '-' ? ' ' : g_unichar_tolower(g_utf8_get_char(at));
    return length;
}

/* Insertions, deletions, replacements and swaps of neighbours count one each. */
static guint edit_distance(const gunichar *a, guint a_length, const gunichar *b, guint b_length)
{
    guint costs[COMPARED_CHARACTERS + 1][COMPARED_CHARACTERS + 1];
    for (guint i = 0; i <= a_length; i++) {
        for (guint j = 0; j <= b_length; j++) {
            guint cost = i + j;
            if (i && j) {
                cost = MIN(costs[i - 1][j], costs[i][j - 1]) + 1;
                cost = MIN(cost, costs[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = MIN(cost, costs[i - 2][j - 2] + 1);
            costs[i][j] = cost;
        }
    }
    return costs[a_length][b_length];
}

const char *rf_nearest_name(const char *name, const char *const *names, gsize count)
{
    gunichar typed[COMPARED_CHARACTERS];
    gunichar known[COMPARED_CHARACTERS];
    guint length = fold(name, typed);
    guint too_far = (length + 1) / 3 + 1;
    const char *nearest = NULL;
    for (gsize i = 0; i < count; i++) {
        guint distance = edit_distance(typed, length, known, fold(names[i], known));
        if (distance < too_far) {
            too_far = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

char *rf_format_count(guint64 count)
{
    GString *digits = g_string_new(NULL);
    g_string_printf(digits, "%" G_GUINT64_FORMAT, count);
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    return g_string_free(digits, FALSE);
}
