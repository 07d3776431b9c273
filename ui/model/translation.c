#include "model/translation.h"

#include <glib/gi18n.h>
#include <locale.h>

/* Longer text is someone's data or a script's output, and is not worth matching. */
#define MOST_BYTES 4000
#define MOST_DEPTH 8
/* A format with less text of its own, such as "%s to %s", also fits sentences that were not made from it. */
#define LEAST_TELLING_BYTES 10

#define CONVERSION "%(?:(\\d+)\\$)?[-0-9.*]*(?:ll?|z)?([a-zA-Z%])"

/* A message of the catalogue that has arguments. */
typedef struct {
    const char *one, *many; /* `many` is NULL unless it has plural forms */
    const char *format;     /* the one of those that is matched */
    char *longest;          /* of the pieces between its arguments */
    gsize n_fixed;          /* the bytes in all those pieces */
    GRegex *pattern;        /* made when first needed */
} Template;

static GRegex *conversion;
static GArray *templates; /* most specific first; NULL without a catalogue */
static GHashTable *translations;
G_LOCK_DEFINE_STATIC(translations);

/* Text, position, letter, text, position, letter, …, text. */
static GStrv split_format(const char *format)
{
    return g_regex_split(conversion, format, G_REGEX_MATCH_DEFAULT);
}

static void add_template(const char *one, const char *many, const char *format)
{
    g_auto(GStrv) parts = split_format(format);
    guint n_parts = g_strv_length(parts);
    Template template = {one, many, format};
    const char *longest = "";
    for (guint i = 0; i < n_parts; i += 3) {
        template.n_fixed += strlen(parts[i]);
        longest = strlen(parts[i]) > strlen(longest) ? parts[i] : longest;
    }
    if (n_parts > 1 && *longest) {
        template.longest = g_strdup(longest);
        g_array_append_val(templates, template);
    }
}

/* A message is taken apart from its start, so formats that begin with an argument come last. */
static int by_specificity(gconstpointer first, gconstpointer second)
{
    const Template *a = first, *b = second;
    int order = (*a->format == '%') - (*b->format == '%');
    return order ? order : (int)b->n_fixed - (int)a->n_fixed;
}

/* gettext cannot list its messages, so their table is read from the file, which msgfmt wrote in this
 * machine's byte order. The file stays in memory, for the templates point into it. */
static void read_templates(const char *file, gsize size)
{
    const guint32 *words = (gconstpointer)file;
    if (size < 16 || words[0] != 0x950412de || words[3] + 8 * (guint64)words[2] > size)
        return;
    for (const guint32 *entry = words + words[3] / 4, *end = entry + 2 * (gsize)words[2]; entry < end;
         entry += 2) {
        if ((guint64)entry[0] + entry[1] >= size)
            return;
        const char *one = file + entry[1];
        const char *many = strlen(one) < entry[0] ? one + strlen(one) + 1 : NULL;
        add_template(one, many, one);
        if (many)
            add_template(one, many, many);
    }
    g_array_sort(templates, by_specificity);
}

void rf_translation_init(const char *locale_folder)
{
    setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, locale_folder);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);

    static char *file;
    gsize size = 0;
    for (const char *const *language = g_get_language_names(); *language && !file; language++) {
        g_autofree char *path =
            g_build_filename(locale_folder, *language, "LC_MESSAGES", GETTEXT_PACKAGE ".mo", NULL);
        g_file_get_contents(path, &file, &size, NULL);
    }
    if (!file)
        return;
    conversion = g_regex_new(CONVERSION, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
    templates = g_array_new(FALSE, FALSE, sizeof(Template));
    translations = g_hash_table_new(g_str_hash, g_str_equal);
    read_templates(file, size);
}

/* A group for each argument. One that is not in quotes never ends inside a quotation, so that the user's own
 * words are not taken for the message's. The second of a pair of groups is set for those. */
static GRegex *new_pattern(const Template *template)
{
    g_auto(GStrv) parts = split_format(template->format);
    g_autoptr(GString) pattern = g_string_new("\\A");
    gboolean counts = template->many != NULL;
    for (GStrv part = parts;; part += 3) {
        g_autofree char *literal = g_regex_escape_string(part[0], -1);
        g_string_append(pattern, literal);
        if (!part[1])
            break;
        if (*part[2] == '%')
            g_string_append_c(pattern, '%');
        else if (g_str_has_suffix(part[0], "“"))
            g_string_append(pattern, "([^”]*)(?:(?!)())?");
        else if (!strchr("sc", *part[2]) || (counts && part == parts && !*part[0]))
            g_string_append(pattern, "(-?[0-9][0-9.,]*)(?:(?!)())?");
        else
            g_string_append(pattern, "((?:[^“”]|“[^”]*”)*?)()");
    }
    g_string_append(pattern, "\\z");
    return g_regex_new(pattern->str, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
}

static char *translate(const char *text, guint depth);

/* Whether it is more than a name or a list of names. */
static gboolean is_phrase(const char *text)
{
    return g_regex_match_simple("(?<!,) ", text, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT) &&
           !g_regex_match_simple("^“[^”]*”$", text, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT);
}

/* FALSE if the argument is a phrase that stays in English. */
static gboolean append_argument(GString *result, const GMatchInfo *match, int index, guint depth)
{
    g_autofree char *argument = g_match_info_fetch(match, 2 * index + 1);
    int start = -1;
    gboolean is_message = argument && g_match_info_fetch_pos(match, 2 * index + 2, &start, NULL) &&
                          start >= 0 && is_phrase(argument);
    g_autofree char *translated = is_message ? translate(argument, depth + 1) : NULL;
    g_string_append(result, translated ? translated : argument ? argument : "");
    return translated || !is_message;
}

/* Puts the arguments in as text, so no translation can misread one. NULL if the result must be `whole` and
 * is not. */
static char *fill(const char *format, const GMatchInfo *match, gboolean whole, guint depth)
{
    g_auto(GStrv) parts = split_format(format);
    g_autoptr(GString) result = g_string_new(NULL);
    int next = 0;
    for (GStrv part = parts; *part; part += 3) {
        g_string_append(result, part[0]);
        if (!part[1])
            break;
        if (*part[2] == '%') {
            g_string_append_c(result, '%');
            continue;
        }
        int index = *part[1] ? (int)MIN(g_ascii_strtoull(part[1], NULL, 10) - 1, 99) : next++;
        if (!append_argument(result, match, index, depth) && whole)
            return NULL;
    }
    return g_strdup(result->str);
}

static gulong first_count(const GMatchInfo *match)
{
    g_autofree char *written = g_match_info_fetch(match, 1);
    gulong count = 0;
    for (const char *at = written; at && *at; at++)
        count = g_ascii_isdigit(*at) ? count * 10 + g_ascii_digit_value(*at) : count;
    return count;
}

static char *apply(Template *template, const char *text, guint depth)
{
    if (!strstr(text, template->longest))
        return NULL;
    if (!template->pattern)
        template->pattern = new_pattern(template);
    g_autoptr(GMatchInfo) match = NULL;
    if (!template->pattern || !g_regex_match(template->pattern, text, G_REGEX_MATCH_DEFAULT, &match))
        return NULL;
    const char *format =
        template->many ? ngettext(template->one, template->many, first_count(match)) : _(template->one);
    return fill(format, match, template->n_fixed < LEAST_TELLING_BYTES, depth);
}

/* NULL if the catalogue has nothing for it. A finding ends an error's message with a full stop. */
static char *translate(const char *text, guint depth)
{
    g_autofree char *bare = g_str_has_suffix(text, ".") && text[1] ? g_strndup(text, strlen(text) - 1) : NULL;
    if (_(text) != text)
        return g_strdup(_(text));
    if (bare && _(bare) != bare)
        return g_strconcat(_(bare), ".", NULL);
    for (guint i = 0; i < templates->len && depth < MOST_DEPTH; i++) {
        Template *template = &g_array_index(templates, Template, i);
        char *result = apply(template, text, depth);
        if (result)
            return result;
        g_autofree char *sentence = bare ? apply(template, bare, depth) : NULL;
        if (sentence)
            return g_strconcat(sentence, ".", NULL);
    }
    return NULL;
}

const char *rf_translated(const char *text)
{
    if (!templates || !text || !*text || strlen(text) > MOST_BYTES || !g_utf8_validate(text, -1, NULL))
        return text;
    G_LOCK(translations);
    char *result = g_hash_table_lookup(translations, text);
    if (!result && (result = translate(text, 0)))
        g_hash_table_insert(translations, g_strdup(text), result);
    G_UNLOCK(translations);
    return result ? result : text;
}
