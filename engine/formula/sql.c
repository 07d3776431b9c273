#include "base/error.h"
#include "formula/equality.h"
#include "formula/operators.h"
#include "formula/sql-dialect.h"
#include "table/calendar.h"
#include "table/number.h"

enum {
    FLOAT_DIGITS = 15,
    /* SQLite rounds a literal twice, which can give the wrong float from this many places on. */
    RISKY_PLACES = 5,
    /* SQLite's parser and its trees are the shallowest. */
    SAFE_DEPTH = 12,
    SAFE_ARGUMENTS = 60,
    LONGEST_SQL = 1 << 20,
};

/* After a failure the writing goes on with empty text, so no step of it has to check. */
typedef struct {
    const RfSqlScope *scope;
    GPtrArray *texts; /* owns all that the functions below return */
    const char *difference;
    GError *error;
    guint depth;
} Writer;

static char *quote(RfText text, char mark, gboolean backslashes)
{
    GString *quoted = g_string_append_c(g_string_sized_new(text.length + 2), mark);
    for (gsize i = 0; i < text.length; i++) {
        if (backslashes ? text.bytes[i] == mark || text.bytes[i] == '\\' : text.bytes[i] == mark)
            g_string_append_c(quoted, backslashes ? '\\' : mark);
        g_string_append_c(quoted, text.bytes[i]);
    }
    return g_string_free(g_string_append_c(quoted, mark), FALSE);
}

char *rf_sql_name(const RfSqlDialect *dialect, const char *name)
{
    return quote(rf_text(name), dialect->name_quote, FALSE);
}

static char *fill(const char *pattern, const char *const *arguments)
{
    GString *text = g_string_new(NULL);
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            g_string_append_c(text, *at);
        } else if (g_ascii_isdigit(*++at)) {
            g_string_append(text, arguments[*at - '1']);
        } else {
            const char *end = *at == '{' ? strchrnul(at, '}') : at;
            g_autofree char *between = end > at ? g_strndup(at + 1, (gsize)(end - at - 1)) : g_strdup(", ");
            g_autofree char *all = g_strjoinv(between, (char **)arguments);
            g_string_append(text, all);
            at = end;
        }
    }
    return g_string_free(text, FALSE);
}

static gboolean is_short_number(const RfValue *value)
{
    return !value->text.length && ABS(value->value) < rf_powers_of_ten[FLOAT_DIGITS] && value->detail >= 0 &&
           value->detail <= FLOAT_DIGITS;
}

char *rf_sql_literal(const RfSqlDialect *dialect, const RfValue *value)
{
    if (rf_state_is_empty(value->state)) {
        g_autofree char *name = g_strconcat("null ", rf_type_name(value->type), NULL);
        return g_strdup(rf_sql_find_form(dialect, name, 0)->pattern);
    }
    RfValue shown = *value;
    if (shown.type == RF_TYPE_DATETIME)
        shown.detail &= RF_NANOSECONDS_MASK; /* the instant, on the clock of UTC */
    char scratch[RF_WRITTEN_MAX];
    RfText text = rf_value_written(&shown, scratch);
    if (value->type == RF_TYPE_TEXT || value->state == RF_MISMATCHED)
        return memchr(text.bytes, 0, text.length) ? NULL : quote(text, '\'', dialect->escapes_backslash);
    g_autofree char *written = g_strndup(text.bytes, text.length);
    if (value->type != RF_TYPE_NUMBER)
        return fill(rf_sql_find_form(dialect, rf_type_name(value->type), 1)->pattern,
                    (const char *[]){written, NULL});
    if (dialect->binary_numbers && is_short_number(value) && value->detail >= RISKY_PLACES)
        return g_strdup_printf("(%" G_GINT64_FORMAT " / 1e%d)", value->value, value->detail);
    return g_steal_pointer(&written);
}

static const char *fail(Writer *self, const char *what)
{
    if (!self->error)
        rf_fail(&self->error, RF_ERROR_FORMULA, "%s has no translation for %s", self->scope->dialect->label,
                what);
    return "";
}

static const char *keep(Writer *self, char *text)
{
    g_ptr_array_add(self->texts, text);
    return strlen(text) > LONGEST_SQL ? fail(self, "a formula of this length") : text;
}

#define PRINT(self, ...) keep(self, g_strdup_printf(__VA_ARGS__))

static void differ(Writer *self, const char *difference)
{
    if (!self->difference)
        self->difference = difference;
}

static const char *apply(Writer *self, const char *name, const char *const *arguments)
{
    const RfSqlForm *form = rf_sql_find_form(self->scope->dialect, name, g_strv_length((char **)arguments));
    if (!form)
        return fail(self, PRINT(self, "“%s”", name));
    differ(self, form->difference);
    return keep(self, fill(form->pattern, arguments));
}

static const char *write_value(Writer *self, const RfValue *value)
{
    if (value->state == RF_MISMATCHED)
        return fail(self, "a mismatched value");
    if (value->type == RF_TYPE_NUMBER && self->scope->dialect->binary_numbers && !is_short_number(value))
        differ(self, "the database keeps 15 digits of a number");
    if (value->type == RF_TYPE_DATETIME && (value->detail & RF_NANOSECONDS_MASK))
        differ(self, "the database keeps no nanoseconds");
    char *literal = rf_sql_literal(self->scope->dialect, value);
    return literal ? keep(self, literal) : fail(self, "text with a NUL in it");
}

static const char *write_node(Writer *self, const RfNode *node);

static gboolean is_valid_constant(const RfNode *node)
{
    return node->kind == RF_NODE_CONSTANT && node->value.state == RF_VALID;
}

/* With NULL for every empty cell. */
static const char *write_nulled(Writer *self, const RfNode *node)
{
    const char *sql = write_node(self, node);
    return node->type != RF_TYPE_TEXT || is_valid_constant(node) ? sql : PRINT(self, "nullif(%s, '')", sql);
}

/* Text with '' for every empty cell. */
static const char *write_filled(Writer *self, const RfNode *node)
{
    const char *sql = write_node(self, node);
    return is_valid_constant(node) ? sql : PRINT(self, "coalesce(%s, '')", sql);
}

static const char *convert(Writer *self, const char *sql, RfType from, RfType to)
{
    if (from == to)
        return sql;
    return apply(self, PRINT(self, "%s to %s", rf_type_name(from), rf_type_name(to)),
                 (const char *[]){sql, NULL});
}

/* The SQL of a constant that can only equal valid cells of `type`, as a value of that type; else NULL. */
static const char *write_key(Writer *self, const RfValue *constant, RfType type)
{
    g_auto(RfArena) arena = {0};
    RfValue key = *constant;
    if (key.state == RF_VALID && key.type == RF_TYPE_TEXT)
        key = rf_value_read(key.text, type, RF_READ_STRICTLY, &arena);
    return key.state == RF_VALID && key.type == type ? write_value(self, &key) : NULL;
}

/* Never NULL, and in a form that an index can serve. */
static const char *write_among(Writer *self, const RfNode *subject, const char *const *keys)
{
    const char *arguments[] = {write_node(self, subject), keep(self, fill("$*", keys)), NULL};
    return keep(
        self, fill(keys[1] ? "($1 IN ($2) AND $1 IS NOT NULL)" : "($1 = $2 AND $1 IS NOT NULL)", arguments));
}

static const char *write_equal(Writer *self, const RfNode *a, const RfNode *b)
{
    if (a->kind == RF_NODE_CONSTANT && b->kind != RF_NODE_CONSTANT)
        return write_equal(self, b, a);
    if (b->kind == RF_NODE_CONSTANT && rf_state_is_empty(b->value.state))
        return PRINT(self, "(%s IS NULL)", write_nulled(self, a));
    const char *key = b->kind == RF_NODE_CONSTANT ? write_key(self, &b->value, a->type) : NULL;
    if (key)
        return write_among(self, a, (const char *[]){key, NULL});
    RfType type = a->type == b->type                                   ? a->type
                  : a->type == RF_TYPE_TEXT || b->type == RF_TYPE_TEXT ? RF_TYPE_TEXT
                                                                       : RF_TYPE_DATETIME;
    if (type == RF_TYPE_TEXT && a->type != b->type)
        differ(self, "text is compared with another type");
    return apply(self, "same",
                 (const char *[]){convert(self, write_nulled(self, a), a->type, type),
                                  convert(self, write_nulled(self, b), b->type, type), NULL});
}

static GPtrArray *new_list(void)
{
    return g_ptr_array_new_null_terminated(1, NULL, TRUE);
}

static void add(GPtrArray *list, const char *sql)
{
    g_ptr_array_add(list, (gpointer)sql);
}

static const char *write_in(Writer *self, const RfNode *node)
{
    const RfNode *subject = node->arguments[0];
    g_autoptr(GPtrArray) constants = rf_in_constants(node);
    g_autoptr(GPtrArray) keys = new_list();
    g_autoptr(GPtrArray) tests = new_list();
    for (guint i = 1; i < node->n_arguments + constants->len; i++) {
        RfNode constant = {RF_NODE_CONSTANT};
        if (i >= node->n_arguments) {
            constant.value = *(const RfValue *)constants->pdata[i - node->n_arguments];
            constant.type = constant.value.type;
        }
        const RfNode *choice = i < node->n_arguments ? node->arguments[i] : &constant;
        const char *key =
            choice->kind == RF_NODE_CONSTANT ? write_key(self, &choice->value, subject->type) : NULL;
        add(key ? keys : tests, key ? key : write_equal(self, subject, choice));
    }
    if (keys->len)
        add(tests, write_among(self, subject, (const char *const *)keys->pdata));
    if (tests->len > SAFE_ARGUMENTS)
        differ(self, "the database may refuse a list of this length");
    return tests->len == 1 ? tests->pdata[0] : apply(self, "or", (const char *const *)tests->pdata);
}

static const char *write_case(Writer *self, const RfNode *node)
{
    RfNode *const *arguments = node->arguments;
    guint first = node->function == &rf_operator_case_of;
    GString *sql = g_string_new("(CASE");
    for (guint i = first; i + 1 < node->n_arguments; i += 2) {
        const char *test =
            first ? write_equal(self, arguments[0], arguments[i]) : write_node(self, arguments[i]);
        g_string_append_printf(sql, " WHEN %s THEN %s", test, write_node(self, arguments[i + 1]));
    }
    g_string_append_printf(sql, " ELSE %s END)", write_node(self, arguments[node->n_arguments - 1]));
    return keep(self, g_string_free(sql, FALSE));
}

static const char *write_glob(Writer *self, const RfNode *pattern)
{
    if (pattern->kind != RF_NODE_CONSTANT)
        return fail(self, "a pattern that varies by row");
    g_autoptr(GString) glob = g_string_new(NULL);
    for (gsize i = 0; i < pattern->value.text.length; i++) {
        char byte = pattern->value.text.bytes[i];
        if (byte && strchr("*?[", byte))
            g_string_append_printf(glob, "[%c]", byte);
        else
            g_string_append_c(glob, (char)(byte == '%' ? '*' : byte == '_' ? '?' : byte));
    }
    if (glob->len > RF_MAX_NESTING)
        differ(self, "the database may refuse a pattern of this length");
    return write_value(self, &(RfValue){RF_TYPE_TEXT, RF_VALID, .text = {glob->str, glob->len}});
}

static const char *write_argument(Writer *self, const RfNode *node, guint index)
{
    const RfNode *argument = node->arguments[index];
    if (node->function == &rf_operator_like && index == 1 && self->scope->dialect->globs)
        return write_glob(self, argument);
    if (rf_function_parameter(node->function, index) == 'T')
        return write_filled(self, argument);
    const char *sql = write_nulled(self, argument);
    gboolean orders = node->function->bind == rf_operator_less.bind && argument->type == RF_TYPE_TEXT;
    return orders && index == 0 ? apply(self, "ordered", (const char *[]){sql, NULL}) : sql;
}

static const char *write_function(Writer *self, const RfNode *node)
{
    const RfFunction *function = node->function;
    const char *name = function->info.name;
    const RfNode *first = node->n_arguments ? node->arguments[0] : NULL;
    if (!first)
        return fail(self, PRINT(self, "“%s”", name));
    if (function == &rf_operator_require || function == &rf_operator_blend)
        return convert(self, write_node(self, first), first->type, node->type);
    if (function == &rf_operator_equal)
        return write_equal(self, first, node->arguments[1]);
    if (function == &rf_operator_unequal)
        return PRINT(self, "(NOT %s)", write_equal(self, first, node->arguments[1]));
    if (function == &rf_operator_in)
        return write_in(self, node);
    if (function == &rf_operator_is_empty)
        return PRINT(self, "(%s IS NULL)", write_nulled(self, first));
    if (function == &rf_operator_case || function == &rf_operator_case_of)
        return write_case(self, node);
    if (g_str_equal(name, "nullif"))
        return PRINT(self, "(CASE WHEN NOT %s THEN %s END)", write_equal(self, first, node->arguments[1]),
                     write_node(self, first));
    if ((function == &rf_operator_add || function == &rf_operator_subtract) && first->type != RF_TYPE_NUMBER)
        return fail(self, "arithmetic on dates");

    g_autoptr(GPtrArray) arguments = new_list();
    for (guint i = 0; i < node->n_arguments; i++)
        add(arguments, write_argument(self, node, i));
    if (g_str_equal(name, "coalesce"))
        return keep(self,
                    fill(arguments->len > 1 ? "coalesce($*)" : "$1", (const char *const *)arguments->pdata));
    return apply(self, name, (const char *const *)arguments->pdata);
}

static const char *write_node(Writer *self, const RfNode *node)
{
    if (self->error)
        return "";
    if (node->kind == RF_NODE_CONSTANT)
        return write_value(self, &node->value);
    if (node->kind == RF_NODE_INTERVAL)
        return fail(self, "an interval");
    if (node->kind != RF_NODE_FUNCTION) {
        const char *const *known = node->kind == RF_NODE_COLUMN ? self->scope->columns : self->scope->calls;
        return known && known[node->index] ? known[node->index]
                                           : fail(self, keep(self, rf_text_quote(rf_node_name(node))));
    }
    if (self->depth == RF_MAX_NESTING)
        return fail(self, "a formula of this depth");
    if (self->depth >= SAFE_DEPTH ||
        (node->n_arguments > SAFE_ARGUMENTS && node->function != &rf_operator_in))
        differ(self, "the database may refuse a formula of this size");
    self->depth++;
    const char *sql = write_function(self, node);
    self->depth--;
    return sql;
}

char *rf_formula_to_sql(const RfFormula *formula, const RfSqlScope *scope, const char **difference,
                        GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    Writer writer = {scope, texts};
    const char *sql = write_node(&writer, formula->root);
    *difference = writer.difference;
    if (!writer.error)
        return g_strdup(sql);
    g_propagate_error(error, writer.error);
    return NULL;
}
