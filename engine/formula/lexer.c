#include "formula/lexer.h"

#include "formula/formula.h"

static const char *const keywords[] = {"and",    "between", "case",  "distinct", "else", "end",
                                       "escape", "false",   "ilike", "in",       "is",   "like",
                                       "not",    "null",    "or",    "then",     "true", "when"};

static const char *const symbols[] = {"<=", ">=", "<>", "!=", "==", "||", "+", "-", "*",
                                      "/",  "%",  "=",  "<",  ">",  "(",  ")", ","};

static const struct {
    const char *spelling;
    const char *advice;
} foreign_symbols[] = {
    {"&&", "Write “and” instead of &&"},
    {"&", "Join text with || instead of &"},
    {"^", "Write power(x, y) instead of x ^ y"},
    {"!", "Write “not” instead of !"},
    {";", "Separate arguments with commas instead of semicolons"},
    {"‘", "Put text between straight quotes, as in 'paid'"},
    {"“", "Put text between straight single quotes, as in 'paid'"},
};

static RfToken token_between(RfTokenKind kind, const char *start, const char *end)
{
    return (RfToken){kind, {start, (gsize)(end - start)}, NULL};
}

static RfToken fault_at(const char *start, const char *fault)
{
    return (RfToken){RF_TOKEN_FAULT, {start, (gsize)(g_utf8_next_char(start) - start)}, fault};
}

static const char *skip_space(const char *at)
{
    for (;;) {
        const char *close;
        /* Without the space after it, 5--3 would silently be 5. */
        if (at[0] == '-' && at[1] == '-' && (!at[2] || g_ascii_isspace(at[2])))
            at += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*' && (close = strstr(at + 2, "*/")))
            at = close + 2;
        else if (g_unichar_isspace(g_utf8_get_char(at)))
            at = g_utf8_next_char(at);
        else
            return at;
    }
}

static const char *skip_word(const char *at)
{
    for (gunichar c; c = g_utf8_get_char(at), c == '_' || g_unichar_isalnum(c) || g_unichar_ismark(c);)
        at = g_utf8_next_char(at);
    return at;
}

static const char *skip_digits(const char *at)
{
    while (g_ascii_isdigit(*at))
        at++;
    return at;
}

static RfToken read_number(const char *start)
{
    const char *at = skip_digits(start);
    if (*at == '.')
        at = skip_digits(at + 1);
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
        if (g_ascii_isdigit(*exponent))
            at = skip_digits(exponent);
    }
    if (skip_word(at) != at)
        return fault_at(start, "A column whose name starts with a digit goes between brackets, as in [1st]");
    return token_between(RF_TOKEN_NUMBER, start, at);
}

/* Inside, the closing character is written twice. */
static RfToken read_quoted(RfTokenKind kind, const char *start, char close)
{
    for (const char *at = start + 1; (at = strchr(at, close)); at += 2)
        if (at[1] != close)
            return token_between(kind, start, at + 1);
    return fault_at(start, close == ']' ? "This bracket is never closed" : "This quote is never closed");
}

static RfToken read_symbol(const char *at)
{
    if (at[0] == '/' && at[1] == '*')
        return fault_at(at, "This comment is never closed");
    for (gsize i = 0; i < G_N_ELEMENTS(symbols); i++)
        if (strncmp(at, symbols[i], strlen(symbols[i])) == 0)
            return token_between(RF_TOKEN_SYMBOL, at, at + strlen(symbols[i]));
    for (gsize i = 0; i < G_N_ELEMENTS(foreign_symbols); i++)
        if (g_str_has_prefix(at, foreign_symbols[i].spelling))
            return fault_at(at, foreign_symbols[i].advice);
    return fault_at(at, NULL);
}

RfToken rf_token_read(const char *at)
{
    at = skip_space(at);
    if (!*at)
        return token_between(RF_TOKEN_END, at, at);
    if (g_ascii_isdigit(at[*at == '.']))
        return read_number(at);
    if (*at == '\'')
        return read_quoted(RF_TOKEN_TEXT, at, '\'');
    if (*at == '"' || *at == '[')
        return read_quoted(RF_TOKEN_NAME, at, *at == '[' ? ']' : '"');
    const char *word = at + (*at == '$');
    const char *end = skip_word(word);
    if (end > word)
        return token_between(word > at ? RF_TOKEN_PARAMETER : RF_TOKEN_WORD, at, end);
    return read_symbol(at);
}

gboolean rf_token_is(RfToken token, const char *spelling)
{
    return (token.kind == RF_TOKEN_WORD || token.kind == RF_TOKEN_SYMBOL) &&
           g_ascii_strncasecmp(token.source.bytes, spelling, token.source.length) == 0 &&
           !spelling[token.source.length];
}

gboolean rf_token_is_keyword(RfToken token)
{
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (rf_token_is(token, keywords[i]))
            return TRUE;
    return FALSE;
}

char *rf_token_contents(RfToken token)
{
    if (token.kind != RF_TOKEN_NAME && token.kind != RF_TOKEN_TEXT) {
        gsize skipped = token.kind == RF_TOKEN_PARAMETER;
        return g_strndup(token.source.bytes + skipped, token.source.length - skipped);
    }
    const char *close = rf_token_end(token) - 1;
    GString *contents = g_string_sized_new(token.source.length);
    for (const char *at = token.source.bytes + 1; at < close; at += 1 + (*at == *close))
        g_string_append_c(contents, *at);
    return g_string_free(contents, FALSE);
}

static char *quote(const char *contents, char open, char close)
{
    GString *quoted = g_string_new_len(&open, 1);
    for (const char *at = contents; *at; at++) {
        if (*at == close)
            g_string_append_c(quoted, close);
        g_string_append_c(quoted, *at);
    }
    g_string_append_c(quoted, close);
    return g_string_free(quoted, FALSE);
}

char *rf_formula_quote_column(const char *name)
{
    RfToken token = rf_token_read(name);
    if (token.kind == RF_TOKEN_WORD && token.source.length == strlen(name) && !rf_token_is_keyword(token))
        return g_strdup(name);
    return quote(name, '[', ']');
}

char *rf_formula_quote_text(const char *text)
{
    return quote(text, '\'', '\'');
}

gboolean rf_formula_text_uses_clock(const char *text)
{
    for (RfToken token = rf_token_read(text); token.kind != RF_TOKEN_END && token.kind != RF_TOKEN_FAULT;) {
        RfToken next = rf_token_read(rf_token_end(token));
        if ((rf_token_is(token, "now") || rf_token_is(token, "today")) && rf_token_is(next, "("))
            return TRUE;
        token = next;
    }
    return FALSE;
}

gboolean rf_formula_find_fault(const char *text, const char *message, int *first, int *count)
{
    static const char start[] = "At character ";
    const char *place = strstr(message, start);
    glong length = g_utf8_strlen(text, -1);
    if (!place || !length)
        return FALSE;
    /* What is missing at the end shows at the last character. */
    *first = (int)CLAMP(g_ascii_strtoll(place + strlen(start), NULL, 10), 1, length) - 1;
    const char *at = g_utf8_offset_to_pointer(text, *first);
    *count = (int)MAX(g_utf8_pointer_to_offset(at, rf_token_end(rf_token_read(at))), 1);
    return TRUE;
}
