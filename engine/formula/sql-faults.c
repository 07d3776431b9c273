/* Row errors. No expression raises one as it goes: a formula lists its faults in the order in which it would
 * meet them, and the first that is true of a row is that row's error. */
#include "formula/arithmetic.h"
#include "formula/sql-terms.h"

enum {
    MOST_ARGUMENTS_SHOWN = 4
};

RfSqlMessage rf_sql_message(RfSqlWriter *self, const char *words)
{
    return (RfSqlMessage){g_string_new(words), rf_sql_list(self)};
}

void rf_sql_say(RfSqlMessage *message, const char *words)
{
    g_string_append(message->words, words);
}

static void end_words(RfSqlWriter *self, RfSqlMessage *message)
{
    if (message->words->len)
        rf_sql_add(message->parts, rf_sql_text(self, message->words->str));
    g_string_truncate(message->words, 0);
}

void rf_sql_show(RfSqlWriter *self, RfSqlMessage *message, const char *before, RfSqlCell cell)
{
    if (!self->dialect->exact)
        return;
    rf_sql_say(message, before);
    end_words(self, message);
    /* As rf_text_quote() has it. */
    rf_sql_add(message->parts,
               RF_SQL(self,
                      "if(length($1) > 0, concat('\\u201c', replace(replace(replace(left($1, 80), '\\n', "
                      "'\\\\n'), '\\r', '\\\\r'), '\\t', '\\\\t'), if(length($1) > 80, '\\u2026\\u201d', "
                      "'\\u201d')), 'empty')",
                      rf_sql_written(self, cell)));
}

const char *rf_sql_message_end(RfSqlWriter *self, RfSqlMessage *message)
{
    end_words(self, message);
    g_string_free(message->words, TRUE);
    return rf_sql_fill(self, message->parts->len > 1 ? "concat($*)" : "$1", RF_SQL_ITEMS(message->parts));
}

void rf_sql_fault(RfSqlWriter *self, const char *condition, const char *message)
{
    rf_sql_differ(self, RF_SQL_SLIGHT);
    g_string_append(self->faults,
                    RF_SQL(self, " WHEN $1 THEN $2", rf_sql_and(self, self->branch, condition), message));
}

RfSqlCell rf_sql_conclude(RfSqlWriter *self, RfSqlCell result)
{
    if (!self->faults->len)
        return result;
    const char *error = rf_sql_share(self, RF_SQL_PRINT(self, "CASE%s END", self->faults->str));
    g_string_truncate(self->faults, 0);
    if (self->raises)
        return rf_sql_map(self, result, "CASE WHEN $2 THEN $1 END", RF_SQL_FORM(self, "assert", error));
    rf_sql_add(self->row_errors, error);
    return rf_sql_share_cell(self, rf_sql_map(self, result, "CASE WHEN $2 IS NULL THEN $1 END", error));
}

static gboolean is_valid_constant(const RfNode *node)
{
    return node->kind == RF_NODE_INTERVAL ||
           (node->kind == RF_NODE_CONSTANT && node->value.state == RF_VALID);
}

static void add_call_fault(const RfSqlCall *call, const char *condition, int tested, const char *words)
{
    RfSqlWriter *self = call->writer;
    const RfNode *node = call->node;
    g_autofree char *source = rf_text_quote(node->source);
    RfSqlMessage message = rf_sql_message(self, RF_SQL_PRINT(self, "%s in %s", words, source));
    guint shown = 0;
    for (guint i = 0; i < node->n_arguments; i++) {
        const RfNode *argument = node->arguments[i];
        if (!is_valid_constant(argument) && (int)i != tested &&
            rf_function_parameter(node->function, i) >= 'a')
            condition = rf_sql_and(self, condition,
                                   RF_SQL(self, "$1 IS NOT NULL", rf_sql_nulled(self, call->arguments[i])));
        if (argument->literal || argument->kind == RF_NODE_INTERVAL || shown == MOST_ARGUMENTS_SHOWN)
            continue;
        g_autofree char *name = rf_text_quote(rf_node_name(argument));
        rf_sql_show(self, &message, RF_SQL_PRINT(self, "%s %s is ", shown++ ? " and" : ", where", name),
                    call->arguments[i]);
    }
    rf_sql_fault(self, condition, rf_sql_message_end(self, &message));
}

void rf_sql_call_fault(const RfSqlCall *call, const char *condition, const char *words)
{
    add_call_fault(call, condition, -1, words);
}

gboolean rf_sql_call_raises(const RfSqlCall *call)
{
    const RfSqlForm *form = rf_sql_find_form(call->writer->dialect, call->name, call->node->n_arguments);
    return call->writer->raises && form && form->raises;
}

void rf_sql_forbid(const RfSqlCall *call, guint index, RfSqlSigns signs, const char *words)
{
    static const char *const tests[] = {
        [RF_SQL_NEGATIVE] = "$1 < 0", [RF_SQL_ZERO] = "$1 = 0", [RF_SQL_NEGATIVE | RF_SQL_ZERO] = "$1 <= 0"};
    static const char *const guards[] = {[RF_SQL_NEGATIVE] = "CASE WHEN $1 >= 0 THEN $1 END",
                                         [RF_SQL_ZERO] = "nullif($1, 0)",
                                         [RF_SQL_NEGATIVE | RF_SQL_ZERO] = "CASE WHEN $1 > 0 THEN $1 END"};
    RfSqlWriter *self = call->writer;
    const RfNode *node = call->node->arguments[index];
    int sign = node->kind == RF_NODE_CONSTANT ? rf_value_sign(&node->value) : 0;
    if (rf_sql_call_raises(call) || sign > 0 || (sign < 0 && !(signs & RF_SQL_NEGATIVE)) ||
        (is_valid_constant(node) && !sign && !(signs & RF_SQL_ZERO)))
        return;
    RfSqlCell *cell = &call->arguments[index];
    add_call_fault(call, RF_SQL(self, tests[signs], cell->value), (int)index, words);
    if (!self->raises)
        cell->value = rf_sql_share(self, RF_SQL(self, guards[signs], cell->value));
}

gboolean rf_sql_call_integer(const RfSqlCall *call, guint index, gint64 *integer)
{
    const RfNode *node = call->node->arguments[index];
    return node->kind == RF_NODE_CONSTANT && node->value.state == RF_VALID && !node->value.text.length &&
           rf_decimal_to_integer(rf_number_of(&node->value), integer);
}

void rf_sql_make_whole(const RfSqlCall *call, guint index, gint64 limit, const char *words)
{
    RfSqlWriter *self = call->writer;
    RfSqlCell *cell = &call->arguments[index];
    const char *written = self->dialect->exact ? rf_sql_written(self, *cell) : NULL;
    gint64 integer;
    if (rf_sql_call_integer(call, index, &integer)) {
        *cell = (RfSqlCell){RF_TYPE_NUMBER, rf_sql_integer(self, CLAMP(integer, -limit, limit)), written};
        return;
    }
    if (cell->scale || !cell->digits)
        add_call_fault(
            call, RF_SQL(self, "$1 <> floor($1)", cell->value), (int)index,
            words ? words
                  : RF_SQL_PRINT(self, "Argument %u must be a whole number of at most 18 digits", index + 1));
    const char *held = cell->value;
    if (self->dialect->exact)
        held = RF_SQL(self, "CASE WHEN abs($1) > $2 THEN sign($1) * $2 ELSE $1 END", held,
                      rf_sql_integer(self, limit));
    *cell = (RfSqlCell){RF_TYPE_NUMBER, rf_sql_share(self, RF_SQL_FORM(self, "whole", held)), written};
}
