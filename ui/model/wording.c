#include "model/wording.h"

#include "model/translation.h"

#include <glib/gi18n.h>

char *rf_word_number(guint64 number)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT, number);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

/* With a point whatever the locale, as the grid's numbers have. */
static char *with_unit(double amount, const char *format, const char *phrase)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf(phrase, g_ascii_formatd(digits, sizeof digits, format, amount));
}

char *rf_word_short_number(guint64 number)
{
    if (number < 10000)
        return rf_word_number(number);
    if (number < 999500)
        return with_unit((double)number / 1e3, "%.0f", C_("thousands", "%s k"));
    return with_unit((double)number / 1e6, "%.1f", C_("millions", "%s M"));
}

char *rf_word_counted(const char *phrase, guint64 number)
{
    g_autofree char *digits = rf_word_number(number);
    return g_strdup_printf(phrase, digits);
}

char *rf_word_rows(guint64 number)
{
    return rf_word_counted(ngettext("%s row", "%s rows", number), number);
}

char *rf_word_seconds(double seconds)
{
    if (seconds < 0.1)
        return with_unit(seconds * 1000, seconds < 0.01 ? "%.1f" : "%.0f", C_("milliseconds", "%s ms"));
    return with_unit(seconds, seconds < 10 ? "%.2f" : "%.1f", C_("seconds", "%s s"));
}

char *rf_word_bytes(guint64 bytes)
{
    gboolean small = bytes < (1 << 20);
    return with_unit((double)bytes / (small ? 1 << 10 : 1 << 20), "%.0f", small ? _("%s KB") : _("%s MB"));
}

const char *rf_word_type(RfType type)
{
    static const char *const names[RF_N_TYPES] = {N_("text"), N_("number"), N_("true or false"), N_("date"),
                                                  N_("date and time")};
    return _(names[type]);
}

const char *rf_word_type_mark(RfType type)
{
    static const char *const marks[RF_N_TYPES] = {NC_("type mark", "abc"), NC_("type mark", "123"),
                                                  NC_("type mark", "t/f"), NC_("type mark", "date"),
                                                  NC_("type mark", "time")};
    return g_dpgettext2(NULL, "type mark", marks[type]);
}

char *rf_word_one_line(RfText text, gsize most_bytes)
{
    gsize length = MIN(text.length, most_bytes);
    while (length && length < text.length && (text.bytes[length] & 0xC0) == 0x80)
        length--;

    g_autoptr(GString) line = g_string_sized_new(length);
    for (gsize i = 0; i < length; i++) {
        if (text.bytes[i] == '\n')
            g_string_append(line, "↵");
        else
            g_string_append_c(line, g_ascii_iscntrl(text.bytes[i]) ? ' ' : text.bytes[i]);
    }
    if (length < text.length)
        g_string_append(line, "…");
    return g_utf8_make_valid(line->str, (gssize)line->len);
}

char *rf_word_first_sentence(const char *text)
{
    const char *end = text ? strstr(text, ". ") : NULL;
    return end ? g_strndup(text, end - text + 1) : g_strdup(text);
}

static gboolean name_by_label(const GMatchInfo *match, GString *result, gpointer data)
{
    g_autofree char *label = g_match_info_fetch(match, 1);
    g_string_append_printf(result, "“%s”", rf_translated(label));
    return FALSE;
}

char *rf_word_problem(const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_autoptr(GRegex) setting =
        g_regex_new("“([^“”]*)” \\([a-z_]+\\)", G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
    g_autofree char *plain =
        g_regex_replace_eval(setting, valid, -1, 0, G_REGEX_MATCH_DEFAULT, name_by_label, NULL, NULL);
    return g_strdup(rf_translated(plain ? plain : valid));
}
