#include "base/error.h"
#include "formula/like.h"
#include "formula/operators.h"
#include "formula/sql-terms.h"

enum {
    /* Longer than any text, and still short of overflowing an INTEGER when added to a length. */
    LONGEST_TEXT = 1000000000,
    /* Without split_part(), each further part doubles the SQL. */
    MOST_PARTS = 6,
};

#define NEGATIVE_COUNT "The number of characters is negative"
#define LETTER "[\\p{L}\\p{N}\\p{M}]"

const char *rf_sql_tidy(RfSqlWriter *self, const char *name, const char *text)
{
    if (!g_str_equal(name, "proper"))
        return RF_SQL_FORM(self, name, text);
    /* The O' of O'Neil, a word with its apostrophes, or any other character. */
    static const char words[] = LETTER "['’]+(?=" LETTER "{3})|" LETTER "[\\p{L}\\p{N}\\p{M}'’]*|(?s:.)";
    return RF_SQL_FORM(self, name, text, rf_sql_text(self, words));
}

static const char *find(RfSqlWriter *self, const char *text, const char *separator)
{
    return RF_SQL(self, "nullif($1, 0)", RF_SQL_FORM(self, "position", text, separator));
}

const char *rf_sql_before(RfSqlWriter *self, const char *text, const char *separator)
{
    if (rf_sql_find_form(self->dialect, "split_part", 3))
        return RF_SQL_FORM(self, "split_part", text, separator, "1");
    return RF_SQL(self, "coalesce(substr($1, 1, $2 - 1), $1)", text, find(self, text, separator));
}

const char *rf_sql_after(RfSqlWriter *self, const char *text, const char *separator)
{
    return RF_SQL(self, "substr($1, $2 + length($3))", text, find(self, text, separator), separator);
}

static const char *split_part(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfSqlCell *arguments = call->arguments;
    rf_sql_forbid(call, 2, RF_SQL_ZERO, "Parts count from 1, but the part is 0");
    if (rf_sql_find_form(self->dialect, "split_part", 3))
        return RF_SQL_FORM(self, "split_part", arguments[0].value, arguments[1].value, arguments[2].value);
    const RfNode *separator = call->node->arguments[1];
    gint64 part = 0;
    if (!rf_sql_call_integer(call, 2, &part) || part < 1 || part > MOST_PARTS ||
        separator->kind != RF_NODE_CONSTANT || separator->value.state != RF_VALID)
        return rf_sql_refuse(self, "“split_part” other than with a fixed separator and a part from 1 to %d",
                             MOST_PARTS);
    const char *rest = arguments[0].value;
    while (--part)
        rest = rf_sql_after(self, rest, arguments[1].value);
    return rf_sql_before(self, rest, arguments[1].value);
}

static const char *substring(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfSqlCell *arguments = call->arguments;
    rf_sql_forbid(call, 1, RF_SQL_ZERO, "Characters count from 1, but the start is 0");
    if (call->node->n_arguments > 2)
        rf_sql_forbid(call, 2, RF_SQL_NEGATIVE, NEGATIVE_COUNT);
    gint64 fixed = 0;
    const char *start = arguments[1].value;
    if (!rf_sql_call_integer(call, 1, &fixed) || fixed < 0)
        start = RF_SQL(
            self, "CASE WHEN $2 > 0 THEN $2 WHEN 0 - $2 > length($1) THEN 1 ELSE length($1) + 1 + $2 END",
            arguments[0].value, start);
    return RF_SQL_FORM(self, "substr", arguments[0].value, start,
                       call->node->n_arguments > 2 ? arguments[2].value : NULL);
}

/* A fixed pattern for GLOB, or for LIKE with a backslash as its escape. */
static const char *respell_pattern(RfSqlWriter *self, RfText pattern, RfText escape, gboolean glob)
{
    g_autoptr(GString) spelled = g_string_new(NULL);
    g_auto(RfBuffer) prepared = {0};
    rf_like_prepare(&prepared, pattern, escape, FALSE);
    for (gsize i = 0; i < prepared.length; i++) {
        char byte = prepared.bytes[i];
        if (byte == RF_LIKE_ANY_RUN)
            g_string_append(spelled, glob ? "*" : "%");
        else if (byte == RF_LIKE_ANY_CHARACTER)
            g_string_append(spelled, glob ? "?" : "_");
        else if (byte && strchr(glob ? "*?[" : "%_\\", byte))
            g_string_append_printf(spelled, glob ? "[%c]" : "\\%c", byte);
        else
            g_string_append_c(spelled, byte);
    }
    if (spelled->len > RF_MAX_NESTING)
        rf_sql_differ(self, RF_SQL_SLIGHT);
    return rf_sql_constant(self, &(RfValue){RF_TYPE_TEXT, RF_VALID, .text = {spelled->str, spelled->len}})
        .value;
}

static const char *like(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfNode *node = call->node;
    const RfNode *pattern = node->arguments[1];
    gboolean glob = self->dialect->globs && node->function == &rf_operator_like;
    gboolean escapes =
        node->n_arguments > 2 || (self->dialect->escapes_backslash && pattern->kind == RF_NODE_CONSTANT);
    if (!glob && !escapes)
        return RF_SQL_FORM(self, call->name, call->arguments[0].value, call->arguments[1].value);
    if (pattern->kind != RF_NODE_CONSTANT)
        return rf_sql_refuse(self, "a LIKE pattern that varies by row%s", glob ? "" : " and has an escape");
    RfText escape = node->n_arguments > 2 ? node->arguments[2]->value.text : RF_NO_TEXT;
    return RF_SQL_FORM(self, escapes ? RF_SQL_PRINT(self, "%s escaped", call->name) : call->name,
                       call->arguments[0].value, respell_pattern(self, pattern->value.text, escape, glob));
}

static const char *write_call(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const char *name = call->name;
    if (g_str_has_suffix(name, "like"))
        return like(call);
    if (g_str_equal(name, "substr"))
        return substring(call);
    if (g_str_equal(name, "split_part"))
        return split_part(call);
    if (g_str_equal(name, "proper"))
        return rf_sql_tidy(self, name, call->arguments[0].value);
    if (call->node->n_arguments > 1 && rf_function_parameter(call->node->function, 1) == 'i')
        rf_sql_forbid(call, 1, RF_SQL_NEGATIVE, NEGATIVE_COUNT);

    GPtrArray *arguments = rf_sql_list(self);
    for (guint i = 0; i < call->node->n_arguments; i++)
        rf_sql_add(arguments, call->arguments[i].value);
    if (g_str_has_suffix(name, "pad") && arguments->len == 2)
        rf_sql_add(arguments, "' '");
    return rf_sql_apply(self, name, RF_SQL_ITEMS(arguments));
}

RfSqlCell rf_sql_text_function(const RfSqlCall *call)
{
    const RfNode *node = call->node;
    for (guint i = 0; i < node->n_arguments; i++)
        if (rf_function_parameter(node->function, i) == 'i')
            rf_sql_make_whole(call, i, LONGEST_TEXT, NULL);
    const char *sql = write_call(call);
    return node->type == RF_TYPE_NUMBER ? rf_sql_count(call->writer, sql, 10) : rf_sql_of(node->type, sql);
}
