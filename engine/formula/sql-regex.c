/* PCRE2's patterns as Java's, for Spark, or as PostgreSQL's. Only what is known to mean the same is taken. */
#include "formula/characters.h"
#include "formula/regex.h"
#include "formula/sql-terms.h"

#define WORD "\\p{L}\\p{N}_"
#define EDGE "(?:(?<=[" WORD "])(?![" WORD "])|(?<![" WORD "])(?=[" WORD "]))"

typedef struct {
    const char *at;
    GString *out;
    gboolean java;
    gboolean picks;
    gboolean in_class;
} Respelling;

/* The length of what `regex` matches at the start of `text`; 0 if it does not. */
static gsize match_length(const char *regex, const char *text)
{
    g_autoptr(GRegex) compiled = g_regex_new(regex, G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(compiled, text, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return (gsize)end;
}

/* If the pattern goes on with a match of `regex`, writes `instead` for it or, if that is NULL, itself. */
static gboolean take(Respelling *self, const char *regex, const char *instead)
{
    gsize length = match_length(regex, self->at);
    if (length)
        g_string_append_len(self->out, instead ? instead : self->at, instead ? -1 : (gssize)length);
    self->at += length;
    return length > 0;
}

static gboolean take_escape(Respelling *self)
{
    if (take(self, "\\\\[dDsStnrf[:punct:] ]", NULL))
        return TRUE;
    if (!self->java)
        return take(self, "\\\\[wW]", NULL) ||
               (!self->in_class && (take(self, "\\\\b", "\\y") || take(self, "\\\\B", "\\Y") ||
                                    take(self, "\\\\A", NULL) || take(self, "\\\\z", "\\Z")));
    if (take(self, "\\\\w", "[" WORD "]") || take(self, "\\\\W", "[^" WORD "]") ||
        take(self, "\\\\(x[[:xdigit:]]{2}|x\\{[[:xdigit:]]+\\}|[pP]\\{[LMNPSZ][a-z]?\\}|[pP][LMNPSZ])", NULL))
        return TRUE;
    return !self->in_class && (take(self, "\\\\b", EDGE) || take(self, "\\\\B", "(?!" EDGE ")") ||
                               take(self, "\\\\([AzZ]|[1-9](?!\\d))", NULL));
}

static gboolean take_in_class(Respelling *self)
{
    self->in_class = *self->at != ']';
    if (!self->java)
        return take(self, "\\[:(alpha|digit|alnum|upper|lower|space):\\]|(?s)[^[]|\\[(?![:.=])", NULL);
    return take(self, "\\[:alpha:\\]", "\\p{L}") || take(self, "\\[:digit:\\]", "\\d") ||
           take(self, "\\[:alnum:\\]", "\\p{L}\\p{N}") || take(self, "\\[:upper:\\]", "\\p{Lu}") ||
           take(self, "\\[:lower:\\]", "\\p{Ll}") || take(self, "\\[:space:\\]", "\\s") ||
           take(self, "\\[(?![:.=])", "\\[") || take(self, "&", "\\&") || take(self, "(?s)[^[]", NULL);
}

/* PostgreSQL takes the longest of alternatives, and makes a whole pattern lazy by its first quantifier. */
static gboolean take_outside_class(Respelling *self)
{
    if (take(self, "\\[\\^?", NULL)) {
        take(self, "\\]", "\\]");
        return self->in_class = TRUE;
    }
    if (*self->at == '(')
        return take(self, "\\((\\?([:=!]|<[=!])|(?![?*]))", NULL) || take(self, "\\(\\?P?<\\w+>", "(") ||
               (self->java && take(self, "\\(\\?(>|[is]*-?[is]+[:)])", NULL));
    if (take(self, "[*+?]|\\{\\d+(,\\d*)?\\}", NULL))
        return self->java || !(*self->at == '+' || (*self->at == '?' && self->picks));
    if (*self->at == '|' && !self->java && self->picks)
        return FALSE;
    return take(self, "\\{(?!,)", "\\{") || (!self->java && take(self, "[.]", "[^\\n]")) ||
           take(self, "(?s)[^{]", NULL);
}

const char *rf_sql_regex(RfSqlWriter *writer, RfText pattern, gboolean picks)
{
    g_autofree char *text = g_strndup(pattern.bytes, pattern.length);
    Respelling self = {text, g_string_new(NULL), rf_sql_is_spark(writer->dialect), picks};
    /* Classes are Unicode's, and only LF ends a line. */
    if (self.java)
        g_string_append(self.out, "(?Ud)");
    else
        take(&self, "\\(\\?i\\)", NULL);
    while (*self.at && !writer->error) {
        const char *start = self.at;
        if (!(*start == '\\'  ? take_escape(&self)
              : self.in_class ? take_in_class(&self)
                              : take_outside_class(&self))) {
            g_autofree char *part = rf_text_quote(rf_text_head(rf_text(start), 4));
            g_autofree char *whole = rf_text_quote(pattern);
            rf_sql_refuse(writer, "what starts with %s in the pattern %s", part, whole);
        }
    }
    if (strlen(text) != pattern.length)
        rf_sql_refuse(writer, "a pattern with a NUL in it");
    return rf_sql_keep(writer, g_string_free(self.out, FALSE));
}

/* In Java a group is $1, and takes any further digits that are not escaped. In PostgreSQL it is \1. */
static const char *respell_replacement(RfSqlWriter *self, RfText replacement, guint n_groups)
{
    gboolean java = rf_sql_is_spark(self->dialect);
    g_autoptr(GString) out = g_string_new(NULL);
    for (gsize i = 0; i < replacement.length; i++) {
        char sign = replacement.bytes[i];
        char next = (char)(i + 1 < replacement.length ? replacement.bytes[i + 1] : ' ');
        int group = sign == '\\' || sign == '$' ? g_ascii_digit_value(next) : -1;
        if (sign == '\\' ? group >= 0 : group > 0 && (guint)group <= n_groups) {
            if ((guint)group > n_groups)
                return rf_sql_refuse(self, "a replacement with group %d, which the pattern lacks", group);
            g_string_append_printf(out, "%c%c", java ? '$' : '\\', java || group ? next : '&');
            i++;
            continue;
        }
        i += sign == '\\' && (next == '\\' || next == '$');
        char byte = replacement.bytes[i];
        if (byte == '\\' || (java && (byte == '$' || g_ascii_isdigit(byte))))
            g_string_append_c(out, '\\');
        g_string_append_c(out, byte);
    }
    return rf_sql_constant(self, &(RfValue){RF_TYPE_TEXT, RF_VALID, .text = {out->str, out->len}}).value;
}

RfSqlCell rf_sql_regex_function(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfNode *node = call->node;
    gboolean matches = node->type == RF_TYPE_BOOLEAN;
    if (!rf_sql_find_form(self->dialect, call->name, matches ? 2 : 3))
        return rf_sql_of(node->type, rf_sql_refuse(self, "“%s”", call->name));
    for (guint i = 1; i < node->n_arguments; i++)
        if (node->arguments[i]->kind != RF_NODE_CONSTANT)
            return rf_sql_of(node->type,
                             rf_sql_refuse(self,
                                           "“%s” with a pattern, group or replacement that varies by row",
                                           call->name));

    const char *pattern = rf_sql_text(self, rf_sql_regex(self, node->arguments[1]->value.text, !matches));
    const char *last = NULL;
    gint64 group = 0;
    guint n_groups = rf_regex_n_groups(node->prepared);
    if (g_str_equal(call->name, "regex_replace"))
        last = respell_replacement(self, node->arguments[2]->value.text, n_groups);
    else if (node->n_arguments > 2 &&
             (!rf_sql_call_integer(call, 2, &group) || group < 0 || group > n_groups))
        rf_sql_refuse(self, "a group that the pattern lacks");
    else if (!matches)
        last = rf_sql_integer(self, group);
    const char *text = matches ? call->arguments[0].value : rf_sql_nulled(self, call->arguments[0]);
    return rf_sql_of(node->type, RF_SQL_FORM(self, call->name, text, pattern, last));
}
