#include "formula/parser.h"

#include "base/error.h"
#include "formula/date-arithmetic.h"
#include "formula/lexer.h"
#include "formula/operators.h"

#define MOST_TOKENS 1000000u
/* All the arguments of || are in memory at once, so a longer chain is joined in parts. */
#define MOST_JOINED 64u

typedef struct {
    RfBinder *binder;
    RfToken token;
    const char *end; /* of the token before it */
    guint depth;
    guint n_tokens;
} Parser;

typedef RfNode *(*Rule)(Parser *parser);

typedef struct {
    const char *spelling;
    const RfFunction *function;
} Operator;

static const Operator products[] = {
    {"*", &rf_operator_multiply}, {"/", &rf_operator_divide}, {"%", &rf_operator_remainder}, {0}};
static const Operator sums[] = {{"+", &rf_operator_add}, {"-", &rf_operator_subtract}, {0}};
static const Operator signs[] = {{"-", &rf_operator_negate}, {"+", &rf_operator_plus}, {0}};
static const Operator likes[] = {{"like", &rf_operator_like}, {"ilike", &rf_operator_ilike}, {0}};
static const Operator comparisons[] = {
    {"=", &rf_operator_equal},    {"==", &rf_operator_equal},    {"<>", &rf_operator_unequal},
    {"!=", &rf_operator_unequal}, {"<", &rf_operator_less},      {"<=", &rf_operator_at_most},
    {">", &rf_operator_greater},  {">=", &rf_operator_at_least}, {0}};

static RfNode *parse_expression(Parser *parser);

static void advance(Parser *parser)
{
    parser->end = rf_token_end(parser->token);
    parser->token = rf_token_read(parser->end);
    if (++parser->n_tokens > MOST_TOKENS) {
        parser->token.kind = RF_TOKEN_FAULT;
        parser->token.fault = "A formula has at most a million words, values and signs";
    }
}

static const char *here(const Parser *parser)
{
    return parser->token.source.bytes;
}

static RfText since(const Parser *parser, const char *start)
{
    return (RfText){start, (gsize)(parser->end - start)};
}

static gboolean accept(Parser *parser, const char *spelling)
{
    if (!rf_token_is(parser->token, spelling))
        return FALSE;
    advance(parser);
    return TRUE;
}

static const RfFunction *accept_operator(Parser *parser, const Operator *operators)
{
    while (operators->spelling && !accept(parser, operators->spelling))
        operators++;
    return operators->function;
}

static RfNode *fail_expecting(Parser *parser, const char *expected)
{
    if (parser->token.fault)
        return rf_bind_fail(parser->binder, here(parser), "%s", parser->token.fault);
    if (parser->token.kind == RF_TOKEN_END)
        return rf_bind_fail(parser->binder, here(parser), "Expected %s, but the formula ends", expected);
    g_autofree char *found = rf_text_quote(parser->token.source);
    return rf_bind_fail(parser->binder, here(parser), "Expected %s, but found %s", expected, found);
}

static gboolean expect(Parser *parser, const char *spelling)
{
    if (accept(parser, spelling))
        return TRUE;
    g_autofree char *expected = rf_text_quote(rf_text(spelling));
    fail_expecting(parser, expected);
    return FALSE;
}

static RfNode *parse_nested(Parser *parser, Rule rule)
{
    if (parser->depth == RF_MAX_NESTING)
        return rf_bind_fail(parser->binder, here(parser), "The formula is nested more than %u levels deep",
                            RF_MAX_NESTING);
    parser->depth++;
    RfNode *node = rule(parser);
    parser->depth--;
    return node;
}

static gboolean add(GPtrArray *nodes, RfNode *node)
{
    g_ptr_array_add(nodes, node);
    return node != NULL;
}

static gboolean add_nested(Parser *parser, GPtrArray *nodes)
{
    return add(nodes, parse_nested(parser, parse_expression));
}

/* What follows an opening parenthesis. */
static gboolean add_list(Parser *parser, GPtrArray *nodes)
{
    do {
        if (!add_nested(parser, nodes))
            return FALSE;
    } while (accept(parser, ","));
    return expect(parser, ")");
}

static RfNode *apply(Parser *parser, const RfFunction *function, GPtrArray *arguments, const char *start)
{
    return rf_bind_apply(parser->binder, function, (RfNode **)arguments->pdata, arguments->len,
                         since(parser, start));
}

static RfNode *apply_to(Parser *parser, const RfFunction *function, RfNode *argument, const char *start)
{
    return argument ? rf_bind_apply(parser->binder, function, &argument, 1, since(parser, start)) : NULL;
}

/* Reads the current token as `type`. */
static RfNode *parse_literal(Parser *parser, RfType type, const char *start)
{
    g_autofree char *contents = rf_token_contents(parser->token);
    g_auto(RfArena) arena = {0};
    RfValue value = type == RF_TYPE_TEXT ? rf_value_of_text(rf_text(contents))
                                         : rf_value_read(rf_text(contents), type, RF_READ_DECLARED, &arena);
    if (type != RF_TYPE_TEXT && value.state != RF_VALID)
        return fail_expecting(parser, type == RF_TYPE_NUMBER ? "a number up to 1e308"
                                      : type == RF_TYPE_DATE ? "a date such as '2024-01-31'"
                                                             : "a datetime such as '2024-01-31 14:05:00'");
    advance(parser);
    RfNode *node = rf_bind_constant(parser->binder, &value, since(parser, start));
    node->literal = true;
    return node;
}

static RfNode *parse_interval(Parser *parser, const char *start)
{
    g_autofree char *contents = rf_token_contents(parser->token);
    RfInterval interval;
    if (!rf_interval_read(contents, &interval))
        return fail_expecting(parser, "whole years, quarters, months, weeks, days, hours, minutes or "
                                      "seconds, such as '1 year 6 months'");
    advance(parser);
    RfNode *node = rf_tree_add(parser->binder->tree, RF_NODE_INTERVAL, RF_TYPE_NUMBER, since(parser, start));
    node->interval = interval;
    node->literal = true;
    return node;
}

static RfNode *parse_case(Parser *parser, const char *start)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    gboolean has_subject = !rf_token_is(parser->token, "when");
    if ((has_subject && !add_nested(parser, arguments)) || !expect(parser, "when"))
        return NULL;
    do {
        if (!add_nested(parser, arguments) || !expect(parser, "then") || !add_nested(parser, arguments))
            return NULL;
    } while (accept(parser, "when"));
    if (!accept(parser, "else"))
        add(arguments, rf_bind_null(parser->binder, parser->token.source));
    else if (!add_nested(parser, arguments))
        return NULL;
    if (!expect(parser, "end"))
        return NULL;
    return apply(parser, has_subject ? &rf_operator_case_of : &rf_operator_case, arguments, start);
}

static gboolean may_call(Parser *parser, const RfFunctionInfo *info, const char *start)
{
    RfBinder *binder = parser->binder;
    if (info->kind == RF_FUNCTION_SCALAR)
        return TRUE;
    if (binder->in_call)
        rf_bind_fail(binder, start, "%s() cannot be inside another aggregate or window function", info->name);
    else if (info->kind == RF_FUNCTION_WINDOW && !binder->scope->window)
        rf_bind_fail(binder, start, "%s() works only in a window step", info->name);
    else if (!binder->scope->calls)
        rf_bind_fail(binder, start,
                     "%s() works on many rows, in a group, pivot or window step; within one row, use "
                     "row_sum(), row_avg(), least() or greatest()",
                     info->name);
    else
        return TRUE;
    return FALSE;
}

/* What follows a function's name and parenthesis. */
static RfNode *parse_call(Parser *parser, const char *name, const char *start)
{
    gboolean counts = g_ascii_strcasecmp(name, "count") == 0;
    if (counts && accept(parser, "distinct"))
        return parse_call(parser, "count_distinct", start);

    g_autoptr(GError) unknown = NULL;
    const RfFunction *function = rf_function_find(name, &unknown);
    if (!function)
        return rf_bind_fail(parser->binder, start, "%s", unknown->message);
    if (!may_call(parser, &function->info, start))
        return NULL;

    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    gboolean was_in_call = parser->binder->in_call;
    parser->binder->in_call |= function->info.kind != RF_FUNCTION_SCALAR;
    gboolean closed = counts && accept(parser, "*") ? expect(parser, ")")
                                                    : accept(parser, ")") || add_list(parser, arguments);
    parser->binder->in_call = was_in_call;
    return closed ? apply(parser, function, arguments, start) : NULL;
}

/* Where no keyword could stand, one such as "end" may name a column. */
static gboolean names_column(Parser *parser, const char *name)
{
    const RfScope *scope = parser->binder->scope;
    return rf_schema_find(parser->binder->in_call ? scope->row_schema : scope->schema, name, NULL) >= 0;
}

static RfNode *parse_word(Parser *parser)
{
    RfToken word = parser->token;
    const char *start = here(parser);
    g_autofree char *name = rf_token_contents(word);
    if (rf_token_is(word, "true") || rf_token_is(word, "false"))
        return parse_literal(parser, RF_TYPE_BOOLEAN, start);
    if (accept(parser, "null"))
        return rf_bind_null(parser->binder, word.source);
    if (accept(parser, "case"))
        return parse_case(parser, start);
    if (rf_token_is_keyword(word) && !names_column(parser, name))
        return fail_expecting(parser, "a value");

    advance(parser);
    if (accept(parser, "("))
        return parse_call(parser, name, start);
    if (parser->token.kind == RF_TOKEN_TEXT) {
        if (rf_token_is(word, "date"))
            return parse_literal(parser, RF_TYPE_DATE, start);
        if (rf_token_is(word, "datetime") || rf_token_is(word, "timestamp"))
            return parse_literal(parser, RF_TYPE_DATETIME, start);
        if (rf_token_is(word, "interval"))
            return parse_interval(parser, start);
    }
    if (parser->token.kind == RF_TOKEN_WORD && !rf_token_is_keyword(parser->token) &&
        !names_column(parser, name))
        return fail_expecting(parser,
                              "an operator (a name with spaces goes between brackets, as in [Unit price])");
    return rf_bind_column(parser->binder, name, word.source);
}

static RfNode *parse_operand(Parser *parser)
{
    RfToken token = parser->token;
    const char *start = here(parser);
    if (token.kind == RF_TOKEN_WORD)
        return parse_word(parser);
    if (token.kind == RF_TOKEN_NUMBER || token.kind == RF_TOKEN_TEXT)
        return parse_literal(parser, token.kind == RF_TOKEN_TEXT ? RF_TYPE_TEXT : RF_TYPE_NUMBER, start);
    if (token.kind == RF_TOKEN_NAME || token.kind == RF_TOKEN_PARAMETER) {
        g_autofree char *name = rf_token_contents(token);
        advance(parser);
        return (token.kind == RF_TOKEN_NAME ? rf_bind_column : rf_bind_parameter)(parser->binder, name,
                                                                                  token.source);
    }
    if (accept(parser, "(")) {
        RfNode *node = parse_nested(parser, parse_expression);
        return node && expect(parser, ")") ? node : NULL;
    }
    const RfFunction *sign = accept_operator(parser, signs);
    return sign ? apply_to(parser, sign, parse_nested(parser, parse_operand), start)
                : fail_expecting(parser, "a value");
}

/* Operands with operators between them, applied from the left. */
static RfNode *parse_chain(Parser *parser, const Operator *operators, Rule operand)
{
    const char *start = here(parser);
    RfNode *pair[2] = {operand(parser)};
    for (const RfFunction *function; pair[0] && (function = accept_operator(parser, operators));) {
        if (!(pair[1] = operand(parser)))
            return NULL;
        pair[0] = rf_bind_apply(parser->binder, function, pair, 2, since(parser, start));
    }
    return pair[0];
}

/* Operands with one operator between them, which takes up to `most` at once. */
static RfNode *parse_series(Parser *parser, const RfFunction *function, guint most, Rule operand)
{
    const char *start = here(parser);
    RfNode *node = operand(parser);
    while (node && rf_token_is(parser->token, function->info.name)) {
        g_autoptr(GPtrArray) arguments = g_ptr_array_new();
        add(arguments, node);
        while (arguments->len < most && accept(parser, function->info.name))
            if (!add(arguments, operand(parser)))
                return NULL;
        node = apply(parser, function, arguments, start);
    }
    return node;
}

static RfNode *parse_product(Parser *parser)
{
    return parse_chain(parser, products, parse_operand);
}

static RfNode *parse_sum(Parser *parser)
{
    return parse_chain(parser, sums, parse_product);
}

static RfNode *parse_joined(Parser *parser)
{
    return parse_series(parser, &rf_operator_join_text, MOST_JOINED, parse_sum);
}

/* What follows the subject of IN, BETWEEN, LIKE or ILIKE; the other arguments are added. NULL without an
 * error if it is none of them. */
static const RfFunction *parse_test(Parser *parser, GPtrArray *arguments, gboolean *complete)
{
    const RfFunction *function = accept_operator(parser, likes);
    if (function) {
        *complete = add(arguments, parse_joined(parser)) &&
                    (!accept(parser, "escape") || add(arguments, parse_joined(parser)));
    } else if (accept(parser, "in")) {
        function = &rf_operator_in;
        *complete = expect(parser, "(") && add_list(parser, arguments);
    } else if (accept(parser, "between")) {
        function = &rf_operator_between;
        *complete = add(arguments, parse_joined(parser)) && expect(parser, "and") &&
                    add(arguments, parse_joined(parser));
    }
    return function;
}

static RfNode *parse_comparison(Parser *parser)
{
    const char *start = here(parser);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    if (!add(arguments, parse_joined(parser)))
        return NULL;

    gboolean negated = accept(parser, "not");
    gboolean complete = FALSE;
    const RfFunction *function = parse_test(parser, arguments, &complete);
    if (!function && negated)
        return fail_expecting(parser, "in, between, like or ilike");
    if (!function) {
        if (!(function = accept_operator(parser, comparisons)))
            return arguments->pdata[0];
        complete = add(arguments, parse_joined(parser));
    }
    if (!complete)
        return NULL;

    RfNode *node = apply(parser, function, arguments, start);
    const char *next = here(parser);
    if (node && accept_operator(parser, comparisons))
        return rf_bind_fail(parser->binder, next,
                            "Comparisons cannot be chained: write a < b and b < c, or use between");
    return negated ? apply_to(parser, &rf_operator_not, node, start) : node;
}

static RfNode *parse_negation(Parser *parser)
{
    const char *start = here(parser);
    if (accept(parser, "not"))
        return apply_to(parser, &rf_operator_not, parse_nested(parser, parse_negation), start);

    RfNode *node = parse_comparison(parser);
    if (!node || !accept(parser, "is"))
        return node;
    gboolean negated = accept(parser, "not");
    if (!expect(parser, "null"))
        return NULL;
    node = apply_to(parser, &rf_operator_is_empty, node, start);
    return negated ? apply_to(parser, &rf_operator_not, node, start) : node;
}

static RfNode *parse_conjunction(Parser *parser)
{
    return parse_series(parser, &rf_operator_and, G_MAXUINT, parse_negation);
}

static RfNode *parse_expression(Parser *parser)
{
    return parse_series(parser, &rf_operator_or, G_MAXUINT, parse_conjunction);
}

RfNode *rf_parse(RfBinder *binder)
{
    Parser parser = {.binder = binder, .token = rf_token_read(binder->tree->text)};
    /* A habit from spreadsheets. */
    accept(&parser, "=");
    if (parser.token.kind == RF_TOKEN_END && !parser.token.fault)
        return rf_bind_fail(binder, here(&parser), "The formula is empty");
    RfNode *root = parse_expression(&parser);
    if (root && parser.token.kind != RF_TOKEN_END)
        return fail_expecting(&parser, "an operator or the end of the formula");
    return root ? rf_bind_not_interval(binder, root) : NULL;
}
