#include "formula/binder.h"

#include "base/error.h"
#include "formula/evaluate.h"
#include "formula/operators.h"

/* Longer text is made when a row needs it, not kept in the tree. */
#define LONGEST_FOLDED_TEXT 4096

RfNode *rf_bind_fail(RfBinder *binder, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    rf_fail(binder->error, RF_ERROR_FORMULA, "At character %ld: %s",
            g_utf8_pointer_to_offset(binder->tree->text, at) + 1, message);
    return NULL;
}

RfNode *rf_bind_fail_with(RfBinder *binder, const RfNode *node, const GError *cause)
{
    return rf_bind_fail(binder, node->source.bytes, "%s", cause->message);
}

static const char *type_phrase(RfType type)
{
    static const char *const phrases[RF_N_TYPES] = {
        [RF_TYPE_TEXT] = "text",   [RF_TYPE_NUMBER] = "a number",     [RF_TYPE_BOOLEAN] = "true or false",
        [RF_TYPE_DATE] = "a date", [RF_TYPE_DATETIME] = "a datetime",
    };
    return phrases[type];
}

char *rf_bind_describe(const RfNode *node)
{
    g_autofree char *name = rf_text_quote(rf_node_name(node));
    return g_strdup_printf("%s is %s", name, type_phrase(node->type));
}

RfNode *rf_bind_constant(RfBinder *binder, const RfValue *value, RfText source)
{
    RfNode *node = rf_tree_add(binder->tree, RF_NODE_CONSTANT, value->type, source);
    node->value = *value;
    node->value.text = value->text.length ? rf_arena_copy(&binder->tree->arena, value->text) : RF_NO_TEXT;
    node->untyped = value->type == RF_TYPE_TEXT && rf_state_is_empty(value->state);
    node->may_mismatch = value->state == RF_MISMATCHED;
    return node;
}

RfNode *rf_bind_null(RfBinder *binder, RfText source)
{
    RfValue null = rf_value_empty(RF_TYPE_TEXT);
    RfNode *node = rf_bind_constant(binder, &null, source);
    node->literal = true;
    return node;
}

static RfNode *fail_no_column(RfBinder *binder, const char *name, RfText source, const GError *missing)
{
    const RfScope *scope = binder->scope;
    g_autoptr(GError) missing_in_rows = NULL;
    if (scope->calls && scope->row_schema && !binder->in_call) {
        if (rf_schema_find(scope->row_schema, name, &missing_in_rows) >= 0) {
            g_autofree char *shown = rf_text_quote(rf_text(name));
            g_autofree char *spelled = rf_formula_quote_column(name);
            return rf_bind_fail(binder, source.bytes,
                                "Column %s has many values in a group: put it in an aggregate such as "
                                "sum(%s) or first(%s), or group by it",
                                shown, spelled, spelled);
        }
        missing = missing_in_rows;
    }
    return rf_bind_fail(
        binder, source.bytes, "%s%s", missing->message,
        source.bytes[0] == '"' ? " (double quotes name a column; text goes between single quotes)" : "");
}

RfNode *rf_bind_column(RfBinder *binder, const char *name, RfText source)
{
    RfSchema *schema = binder->in_call ? binder->scope->row_schema : binder->scope->schema;
    g_autoptr(GError) missing = NULL;
    int index = rf_schema_find(schema, name, &missing);
    if (index < 0)
        return fail_no_column(binder, name, source, missing);

    const RfField *field = rf_schema_field(schema, index);
    RfNode *node = rf_tree_add(binder->tree, RF_NODE_COLUMN, field->type, source);
    node->index = index;
    node->name = rf_arena_copy(&binder->tree->arena, (RfText){field->name, strlen(field->name) + 1}).bytes;
    node->untyped = field->untyped;
    node->doubt = field->doubt;
    node->may_mismatch = field->type != RF_TYPE_TEXT;
    return node;
}

RfNode *rf_bind_parameter(RfBinder *binder, const char *name, RfText source)
{
    GHashTable *parameters = binder->scope->parameters;
    const RfValue *value = parameters ? g_hash_table_lookup(parameters, name) : NULL;
    if (value)
        return rf_bind_constant(binder, value, source);

    guint count = 0;
    g_autofree const char **names =
        parameters ? (const char **)g_hash_table_get_keys_as_array(parameters, &count) : NULL;
    const char *nearest = rf_nearest_name(name, names, count);
    if (nearest)
        return rf_bind_fail(binder, source.bytes, "There is no parameter $%s. Did you mean $%s?", name,
                            nearest);
    return rf_bind_fail(binder, source.bytes, "There is no parameter $%s", name);
}

static RfNode *new_application(RfBinder *binder, const RfFunction *function, RfNode *const *arguments,
                               guint count, RfText source)
{
    RfNode *node = rf_tree_add(binder->tree, RF_NODE_FUNCTION, function->type, source);
    node->function = function;
    node->arguments = g_memdup2(arguments, count * sizeof *arguments);
    node->n_arguments = count;
    return node;
}

/* A function of constants as a constant. If that is a row error, the node stays, for a row to meet or not. */
static RfNode *fold(RfBinder *binder, RfNode *node)
{
    if (node->kind != RF_NODE_FUNCTION || !node->n_arguments)
        return node;
    for (guint i = 0; i < node->n_arguments; i++)
        if (node->arguments[i]->kind != RF_NODE_CONSTANT && node->arguments[i]->kind != RF_NODE_INTERVAL)
            return node;

    g_auto(RfRowErrors) errors = {.n_rows = 1};
    RfFrame frame = {.n_rows = 1, .tree = binder->tree, .errors = &errors, .room = &(gssize){G_MAXSSIZE}};
    g_autoptr(RfColumn) column = rf_evaluate(node, &frame);
    RfValue value = rf_column_get(column, 0);
    if (errors.count || value.text.length > LONGEST_FOLDED_TEXT)
        return node;
    RfNode *constant = rf_bind_constant(binder, &value, node->source);
    constant->untyped = node->untyped;
    constant->literal = true;
    for (guint i = 0; i < node->n_arguments; i++)
        constant->literal &= node->arguments[i]->literal;
    return constant;
}

/* A conversion stands for its argument in messages. */
static RfNode *add_conversion(RfBinder *binder, const RfFunction *conversion, RfNode *argument, RfType type)
{
    RfNode *node = new_application(binder, conversion, &argument, 1, argument->source);
    node->type = type;
    node->may_mismatch = conversion == &rf_operator_blend && type != RF_TYPE_TEXT;
    node = fold(binder, node);
    node->literal = argument->literal;
    return node;
}

RfNode *rf_bind_blend(RfBinder *binder, RfNode *node, RfType type)
{
    return node->type == type ? node : add_conversion(binder, &rf_operator_blend, node, type);
}

RfNode *rf_bind_not_interval(RfBinder *binder, RfNode *node)
{
    if (node->kind != RF_NODE_INTERVAL)
        return node;
    return rf_bind_fail(
        binder, node->source.bytes,
        "An interval can only be added to a date or taken from one; for a varying one, use date_add()");
}

static RfNode *fail_type(RfBinder *binder, const RfNode *node, RfType type)
{
    g_autofree char *found = rf_bind_describe(node);
    const char *advice = "";
    if (node->type == RF_TYPE_BOOLEAN && type == RF_TYPE_NUMBER)
        advice = "; if(…, 1, 0) makes a number of it";
    else if (node->type == RF_TYPE_NUMBER && rf_type_is_time(type))
        advice = "; write a date as date '2024-01-31', or make one with to_date()";
    return rf_bind_fail(binder, node->source.bytes, "Here %s is needed, but %s%s", type_phrase(type), found,
                        advice);
}

gboolean rf_bind_check_doubt(RfBinder *binder, const RfNode *node, RfFieldCheck check)
{
    if (!node->doubt)
        return TRUE;
    RfText name = rf_node_name(node);
    g_autofree char *own = g_strndup(name.bytes, name.length);
    g_autoptr(GError) error = NULL;
    return check(&(RfField){own, .doubt = node->doubt}, &error) || rf_bind_fail_with(binder, node, error);
}

RfNode *rf_bind_as(RfBinder *binder, RfNode *node, RfType type)
{
    if (!rf_bind_not_interval(binder, node))
        return NULL;
    if (type == RF_TYPE_TEXT)
        return rf_bind_blend(binder, node, type);
    if (!rf_bind_check_doubt(binder, node, rf_field_check_values))
        return NULL;
    if (node->type == type && !node->may_mismatch)
        return node;

    gboolean from_text = node->type == RF_TYPE_TEXT &&
                         (type != RF_TYPE_BOOLEAN || node->untyped || node->kind == RF_NODE_CONSTANT);
    if (node->type != type && !from_text && !(rf_type_is_time(node->type) && rf_type_is_time(type)))
        return fail_type(binder, node, type);
    RfNode *converted = add_conversion(binder, &rf_operator_require, node, type);
    if (node->literal && converted->kind != RF_NODE_CONSTANT)
        return fail_type(binder, node, type);
    return converted;
}

RfNode *rf_bind_arguments_as(RfBinder *binder, RfNode *node, guint first, RfType type)
{
    for (guint i = first; i < node->n_arguments; i++)
        if (!rf_bind_check_doubt(binder, node->arguments[i], rf_field_check_order) ||
            !(node->arguments[i] = rf_bind_as(binder, node->arguments[i], type)))
            return NULL;
    return node;
}

static RfNode *fit_argument(RfBinder *binder, const RfFunction *function, guint index, RfNode *argument)
{
    switch (g_ascii_tolower(rf_function_parameter(function, index))) {
    case 't':
        return rf_bind_as(binder, argument, RF_TYPE_TEXT);
    case 'n':
    case 'i':
        return rf_bind_as(binder, argument, RF_TYPE_NUMBER);
    case 'b':
        return rf_bind_as(binder, argument, RF_TYPE_BOOLEAN);
    case 'd':
        /* Text may have a time of day, and a date reads as its midnight. */
        return rf_bind_as(binder, argument,
                          argument->type == RF_TYPE_TEXT || argument->type == RF_TYPE_DATETIME
                              ? RF_TYPE_DATETIME
                              : RF_TYPE_DATE);
    default:
        if (function == &rf_operator_add || function == &rf_operator_subtract)
            return argument;
        return rf_bind_not_interval(binder, argument);
    }
}

RfNode *rf_bind_apply(RfBinder *binder, const RfFunction *function, RfNode *const *arguments, guint count,
                      RfText source)
{
    gsize declared = strlen(function->parameters);
    if (count < declared - function->optional || (count > declared && !function->repeats))
        return rf_bind_fail(binder, source.bytes, "Too %s arguments; write %s",
                            count > declared ? "many" : "few", function->info.signature);

    RfNode *node = new_application(binder, function, arguments, count, source);
    for (guint i = 0; i < count; i++)
        if (!(node->arguments[i] = fit_argument(binder, function, i, arguments[i])))
            return NULL;
    if (function->bind && !(node = function->bind(binder, node)))
        return NULL;
    node = fold(binder, node);
    return node;
}

gboolean rf_node_reads_as(const RfNode *node, RfType type)
{
    g_auto(RfArena) arena = {0};
    return rf_node_is_constant_text(node) &&
           rf_value_read(node->value.text, type, RF_READ_STRICTLY, &arena).state == RF_VALID;
}

RfType rf_node_time_type(const RfNode *node)
{
    if (rf_node_reads_as(node, RF_TYPE_DATE))
        return RF_TYPE_DATE;
    return rf_node_reads_as(node, RF_TYPE_DATETIME) ? RF_TYPE_DATETIME : node->type;
}
