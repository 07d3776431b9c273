#include "model/clauses.h"

#include "formula/formula.h"

#include <glib/gi18n.h>

#define TEXT (1u << RF_TYPE_TEXT)
#define NUMBERS (1u << RF_TYPE_NUMBER)
#define DATES ((1u << RF_TYPE_DATE) | (1u << RF_TYPE_DATETIME))
#define ALL ((1u << RF_N_TYPES) - 1)

const RfPhrase rf_comparisons[] = {
    {N_("is"), "%c = %v", ALL},
    {N_("is not"), "%c <> %v", ALL},
    {N_("is more than"), "%c > %v", NUMBERS},
    {N_("is at least"), "%c >= %v", NUMBERS},
    {N_("is less than"), "%c < %v", NUMBERS},
    {N_("is at most"), "%c <= %v", NUMBERS},
    {N_("is after"), "%c > %v", DATES | TEXT},
    {N_("is from"), "%c >= %v", DATES | TEXT},
    {N_("is before"), "%c < %v", DATES | TEXT},
    {N_("is up to"), "%c <= %v", DATES | TEXT},
    {N_("is in the last N days"), "date_diff('day', %c, today()) between 0 and %n - 1", DATES},
    {N_("contains"), "contains(%c, %t)", TEXT},
    {N_("does not contain"), "not contains(%c || '', %t)", TEXT},
    {N_("starts with"), "starts_with(%c, %t)", TEXT},
    {N_("ends with"), "ends_with(%c, %t)", TEXT},
    {N_("is empty"), "%c is null", ALL},
    {N_("is not empty"), "%c is not null", ALL},
    {N_("is mismatched"), "is_mismatched(%c)", ALL & ~TEXT},
    {N_("is not mismatched"), "not is_mismatched(%c)", ALL & ~TEXT},
    {NULL},
};

#define N_WINDOW_ONLY 6

const RfPhrase rf_window_totals[] = {
    {N_("Running sum"), "running_sum(%c)", ALL, "running"},
    {N_("Row number"), "row_number()", ALL, "row_number"},
    {N_("Rank"), "rank()", ALL, "rank"},
    {N_("Rank, no gaps"), "dense_rank()", ALL, "rank"},
    {N_("Previous"), "lag(%c)", ALL, "previous"},
    {N_("Next"), "lead(%c)", ALL, "next"},
    {N_("Sum"), "sum(%c)", ALL, "sum"},
    {N_("Average"), "avg(%c)", ALL, "average"},
    {N_("Count rows"), "count(*)", ALL, "rows"},
    {N_("Count values"), "count(%c)", ALL, "count"},
    {N_("Count distinct"), "count_distinct(%c)", ALL, "distinct"},
    {N_("Minimum"), "min(%c)", ALL, "min"},
    {N_("Maximum"), "max(%c)", ALL, "max"},
    {N_("Median"), "median(%c)", ALL, "median"},
    {N_("Standard deviation"), "stddev(%c)", ALL, "stddev"},
    {N_("First"), "first(%c)", ALL, "first"},
    {N_("Last"), "last(%c)", ALL, "last"},
    {N_("List values"), "string_agg(%c, ', ')", ALL, "list"},
    {NULL},
};

const RfPhrase *const rf_totals = rf_window_totals + N_WINDOW_ONLY;

gboolean rf_phrase_takes_column(const RfPhrase *phrase)
{
    return strstr(phrase->pattern, "%c") != NULL;
}

gboolean rf_phrase_takes_value(const RfPhrase *phrase)
{
    return strstr(phrase->pattern, "%v") || strstr(phrase->pattern, "%t") || rf_phrase_takes_days(phrase);
}

gboolean rf_phrase_takes_days(const RfPhrase *phrase)
{
    return strstr(phrase->pattern, "%n") != NULL;
}

gboolean rf_phrase_suits(const RfPhrase *phrase, RfType type)
{
    return (phrase->types & (1u << type)) != 0;
}

void rf_clause_clear(RfClause *clause)
{
    g_clear_pointer(&clause->column, g_free);
    g_clear_pointer(&clause->literal, g_free);
}

static char *spell(const char *typed, RfType type)
{
    g_auto(RfArena) arena = {0};
    char scratch[RF_WRITTEN_MAX];
    RfValue value = rf_value_read(rf_text_trim(rf_text(typed)), type, RF_READ_STRICTLY, &arena);
    if (type == RF_TYPE_TEXT || value.state != RF_VALID)
        return rf_formula_quote_text(typed);

    RfText written = rf_value_written(&value, scratch);
    const char *format = type == RF_TYPE_DATE ? "date '" : type == RF_TYPE_DATETIME ? "timestamp '" : "";
    return g_strdup_printf("%s%.*s%s", format, (int)written.length, written.bytes, *format ? "'" : "");
}

void rf_clause_set_value(RfClause *clause, const char *value, RfType type, gboolean is_parameter)
{
    g_clear_pointer(&clause->literal, g_free);
    if (is_parameter)
        clause->literal = g_strdup(value);
    else if (*value && rf_phrase_takes_days(clause->phrase))
        clause->literal = spell(value, RF_TYPE_NUMBER);
    else if (*value)
        clause->literal = spell(value, strstr(clause->phrase->pattern, "%t") ? RF_TYPE_TEXT : type);
}

/* Reads from an opening quote past `closing`, which stands for itself when doubled. */
static char *read_quoted(const char **cursor, char closing)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = *cursor + 1; *at; at++) {
        if (*at == closing && *++at != closing) {
            *cursor = at;
            return g_string_free(g_steal_pointer(&text), FALSE);
        }
        g_string_append_c(text, *at);
    }
    return NULL;
}

char *rf_clause_dup_value(const RfClause *clause)
{
    const char *quote = clause->literal ? strchr(clause->literal, '\'') : NULL;
    return quote ? read_quoted(&quote, '\'') : g_strdup(clause->literal);
}

static gboolean is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (guchar)c >= 0x80;
}

static void skip_spaces(const char **cursor)
{
    while (g_ascii_isspace(**cursor))
        (*cursor)++;
}

static gsize word_length(const char *text)
{
    gsize length = 0;
    while (is_word(text[length]))
        length++;
    return length;
}

static gboolean skip_word(const char **cursor, const char *word, gsize length)
{
    if (word_length(*cursor) != length || g_ascii_strncasecmp(*cursor, word, length) != 0)
        return FALSE;
    *cursor += length;
    return TRUE;
}

#define SKIP_KEYWORD(cursor, word) skip_word(cursor, word, sizeof(word) - 1)

static char *read_column(const char **cursor)
{
    if (**cursor == '"' || **cursor == '[')
        return read_quoted(cursor, **cursor == '[' ? ']' : '"');

    g_autofree char *name = g_strndup(*cursor, word_length(*cursor));
    g_autofree char *spelled = rf_formula_quote_column(name);
    *cursor += strlen(name);
    /* A keyword or a number would have needed quotes. */
    return *name && g_str_equal(name, spelled) ? g_steal_pointer(&name) : NULL;
}

static char *read_literal(const char **cursor)
{
    const char *start = *cursor;
    if (SKIP_KEYWORD(cursor, "date") || SKIP_KEYWORD(cursor, "timestamp") || **cursor == '\'') {
        skip_spaces(cursor);
        g_autofree char *text = **cursor == '\'' ? read_quoted(cursor, '\'') : NULL;
        if (!text || !*text)
            return NULL;
    } else if (**cursor == '$') {
        *cursor += 1 + word_length(*cursor + 1);
    } else if (!SKIP_KEYWORD(cursor, "true") && !SKIP_KEYWORD(cursor, "false")) {
        *cursor += **cursor == '-';
        if (!g_ascii_isdigit(**cursor))
            return NULL;
        *cursor += strspn(*cursor, "0123456789.");
    }
    return is_word(**cursor) ? NULL : g_strndup(start, *cursor - start);
}

static gboolean read_part(const char **cursor, const char **pattern, RfClause *clause)
{
    const char *part = *pattern;
    gsize length = *part == '%' ? 2 : word_length(part);
    if (*part == '\'')
        length = strchr(part + 1, '\'') + 1 - part;
    else if (!length)
        length = MAX(1, strspn(part, "<>=|"));
    *pattern += length;

    if (*part == '%' && part[1] == 'c')
        return (clause->column = read_column(cursor)) != NULL;
    if (*part == '%')
        return (clause->literal = read_literal(cursor)) != NULL;
    if (is_word(*part))
        return skip_word(cursor, part, length);
    if (strncmp(*cursor, part, length) != 0)
        return FALSE;
    *cursor += length;
    return TRUE;
}

static gboolean read_clause(const char **cursor, const RfPhrase *phrases, RfClause *clause)
{
    for (clause->phrase = phrases; clause->phrase->label; clause->phrase++) {
        const char *at = *cursor;
        const char *pattern = clause->phrase->pattern;
        while (read_part(&at, &pattern, clause)) {
            skip_spaces(&at);
            skip_spaces(&pattern);
            if (!*pattern) {
                *cursor = at;
                return TRUE;
            }
        }
        rf_clause_clear(clause);
    }
    return FALSE;
}

GArray *rf_clauses_parse(const char *formula, const RfPhrase *phrases, gboolean *any)
{
    g_autoptr(GArray) clauses = g_array_new(FALSE, TRUE, sizeof(RfClause));
    g_array_set_clear_func(clauses, (GDestroyNotify)rf_clause_clear);
    *any = FALSE;
    skip_spaces(&formula);
    while (*formula) {
        if (clauses->len) {
            gboolean is_or = SKIP_KEYWORD(&formula, "or");
            if (phrases != rf_comparisons || (!is_or && !SKIP_KEYWORD(&formula, "and")) ||
                (clauses->len > 1 && is_or != *any))
                return NULL;
            *any = is_or;
            skip_spaces(&formula);
        }
        RfClause clause = {0};
        if (!read_clause(&formula, phrases, &clause))
            return NULL;
        g_array_append_val(clauses, clause);
    }
    return g_steal_pointer(&clauses);
}

void rf_clause_append(const RfClause *clause, gboolean any, GString *formula)
{
    const RfPhrase *phrase = clause->phrase;
    if ((rf_phrase_takes_column(phrase) && !clause->column) ||
        (rf_phrase_takes_value(phrase) && !clause->literal))
        return;

    g_autofree char *column = clause->column ? rf_formula_quote_column(clause->column) : NULL;
    if (formula->len)
        g_string_append(formula, any ? " or " : " and ");
    for (const char *at = phrase->pattern; *at; at++) {
        if (*at == '%')
            g_string_append(formula, *++at == 'c' ? column : clause->literal);
        else
            g_string_append_c(formula, *at);
    }
}

char *rf_total_name(const char *formula)
{
    gboolean any;
    g_autoptr(GArray) clauses = rf_clauses_parse(formula, rf_window_totals, &any);
    if (!clauses || !clauses->len)
        return NULL;
    const RfClause *total = &g_array_index(clauses, RfClause, 0);
    return g_strjoin("_", total->phrase->prefix, total->column, NULL);
}
