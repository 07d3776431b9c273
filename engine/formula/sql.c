/* The walk over a formula, and the operators that compare and choose. */
#include "base/error.h"
#include "formula/equality.h"
#include "formula/operators.h"
#include "formula/sql-terms.h"

/* SQLite's parser and its trees are the shallowest. */
enum {
    SAFE_DEPTH = 12,
    SAFE_ARGUMENTS = 60,
};

typedef struct {
    RfSqlWriter *writer;
    RfSqlCells cells;
} Walk;

/* With `loosely`, a condition may be NULL where it is false. */
static RfSqlCell write_node(const Walk *walk, const RfNode *node, gboolean loosely);

static RfSqlCell write_cell(const Walk *walk, const RfNode *node)
{
    return write_node(walk, node, FALSE);
}

/* A node that is evaluated only where `taken` (may be NULL) is true. */
static RfSqlCell write_branch(const Walk *walk, const RfNode *node, const char *taken, gboolean loosely)
{
    RfSqlWriter *self = walk->writer;
    const char *outer = self->branch;
    self->branch = rf_sql_share(self, rf_sql_and(self, outer, taken));
    RfSqlCell cell = write_node(walk, node, loosely);
    self->branch = outer;
    return cell;
}

static RfSqlCell truth(const char *sql)
{
    return rf_sql_of(RF_TYPE_BOOLEAN, sql);
}

static gboolean is_valid_constant(const RfNode *node)
{
    return node->kind == RF_NODE_CONSTANT && node->value.state == RF_VALID;
}

/* The SQL of a constant that can only equal valid cells of `type`, as a value of that type; else NULL. */
static const char *write_key(RfSqlWriter *self, const RfNode *node, RfType type)
{
    if (!is_valid_constant(node))
        return NULL;
    g_auto(RfArena) arena = {0};
    RfValue key = node->value;
    if (key.type == RF_TYPE_TEXT)
        key = rf_value_read(key.text, type, RF_READ_STRICTLY, &arena);
    return key.state == RF_VALID && key.type == type ? rf_sql_constant(self, &key).value : NULL;
}

/* In a form that an index can serve. */
static const char *write_among(RfSqlWriter *self, RfSqlCell subject, const GPtrArray *keys, gboolean loosely)
{
    const char *value = rf_sql_valued(self, subject).value;
    const char *test =
        RF_SQL(self, keys->len > 1 ? "($1 IN ($2))" : "($1 = $2)", value, rf_sql_join(self, keys, ", "));
    return loosely ? test : rf_sql_and(self, test, RF_SQL(self, "$1 IS NOT NULL", value));
}

/* Text that does not read as `type`, or is a code or a marker, equals only the same text. */
static RfSqlCell as_key(RfSqlWriter *self, RfSqlCell cell, RfType type)
{
    if (cell.type != RF_TYPE_TEXT || type == RF_TYPE_TEXT)
        return rf_sql_valued(self, rf_sql_blend(self, cell, type));
    RfSqlCell key =
        rf_sql_read(self, cell.value, type, type == RF_TYPE_NUMBER ? RF_READ_STRICTLY : RF_READ_DECLARED);
    key.text = rf_sql_nulled(self, cell);
    key.may_mismatch = TRUE;
    return rf_sql_valued(self, key);
}

static const char *compare_cells(RfSqlWriter *self, RfSqlCell a, RfSqlCell b)
{
    RfType type = a.type == b.type || b.type == RF_TYPE_TEXT ? a.type
                  : a.type == RF_TYPE_TEXT                   ? b.type
                                                             : RF_TYPE_DATETIME;
    a = as_key(self, a, type);
    b = as_key(self, b, type);
    if (!a.may_mismatch && !b.may_mismatch)
        return RF_SQL_FORM(self, "same", rf_sql_nulled(self, a), rf_sql_nulled(self, b));
    return RF_SQL(self, "coalesce($1 = $2, $3)", a.value, b.value,
                  RF_SQL_FORM(self, "same", rf_sql_written(self, a), rf_sql_written(self, b)));
}

static const char *write_equal(const Walk *walk, RfSqlCell subject, const RfNode *other, gboolean loosely)
{
    RfSqlWriter *self = walk->writer;
    if (other->kind == RF_NODE_CONSTANT && rf_state_is_empty(other->value.state))
        return RF_SQL(self, "($1 IS NULL)", rf_sql_presence(self, subject));
    GPtrArray *keys = rf_sql_list(self);
    rf_sql_add(keys, write_key(self, other, subject.type));
    if (keys->len)
        return write_among(self, subject, keys, loosely);
    if (other->kind == RF_NODE_CONSTANT && other->value.state == RF_MISMATCHED && self->dialect->exact)
        return RF_SQL_FORM(self, "same", rf_sql_written(self, subject), write_cell(walk, other).text);
    return compare_cells(self, subject, write_cell(walk, other));
}

static RfSqlCell write_equality(const Walk *walk, const RfNode *node, gboolean loosely)
{
    RfSqlWriter *self = walk->writer;
    guint first = node->arguments[0]->kind == RF_NODE_CONSTANT;
    RfSqlCell subject = write_cell(walk, node->arguments[first]);
    const RfNode *other = node->arguments[!first];
    if (node->function == &rf_operator_equal)
        return truth(write_equal(walk, subject, other, loosely));
    const char *key = write_key(self, other, subject.type);
    if (key)
        return truth(RF_SQL_FORM(self, "differs", rf_sql_valued(self, subject).value, key));
    return truth(RF_SQL_FORM(self, "not", write_equal(walk, subject, other, FALSE)));
}

static RfSqlCell write_in(const Walk *walk, const RfNode *node, gboolean loosely)
{
    RfSqlWriter *self = walk->writer;
    RfSqlCell subject = write_cell(walk, node->arguments[0]);
    g_autoptr(GPtrArray) constants = rf_in_constants(node);
    GPtrArray *keys = rf_sql_list(self);
    GPtrArray *tests = rf_sql_list(self);
    for (guint i = 1; i < node->n_arguments + constants->len; i++) {
        RfNode constant = {RF_NODE_CONSTANT};
        if (i >= node->n_arguments) {
            constant.value = *(const RfValue *)constants->pdata[i - node->n_arguments];
            constant.type = constant.value.type;
        }
        const RfNode *choice = i < node->n_arguments ? node->arguments[i] : &constant;
        const char *key = write_key(self, choice, subject.type);
        rf_sql_add(key ? keys : tests, key ? key : write_equal(walk, subject, choice, loosely));
    }
    if (keys->len)
        rf_sql_add(tests, write_among(self, subject, keys, loosely));
    if (tests->len > SAFE_ARGUMENTS)
        rf_sql_differ(self, RF_SQL_SLIGHT);
    return truth(rf_sql_fill(self, tests->len == 1 ? "$1" : "(${ OR })", RF_SQL_ITEMS(tests)));
}

static RfSqlCell write_connective(const Walk *walk, const RfNode *node, gboolean loosely)
{
    RfSqlWriter *self = walk->writer;
    gboolean either = node->function == &rf_operator_or;
    /* What follows a NULL is still evaluated, and so would meet errors that it does not after a false. */
    gboolean strict = FALSE;
    g_autoptr(GPtrArray) below = rf_node_list(node);
    for (guint i = 0; i < below->len; i++) {
        const RfNode *each = below->pdata[i];
        strict |= !either && each->kind == RF_NODE_FUNCTION && each->type != RF_TYPE_BOOLEAN &&
                  (each->function != &rf_operator_require || each->arguments[0]->type == RF_TYPE_TEXT);
    }
    GPtrArray *operands = rf_sql_list(self);
    const char *open = NULL;
    for (guint i = 0; i < node->n_arguments; i++) {
        gboolean last = i + 1 == node->n_arguments;
        const char *operand = write_branch(walk, node->arguments[i], open,
                                           loosely && (last || !(strict || self->dialect->exact)))
                                  .value;
        open = rf_sql_share(
            self,
            rf_sql_and(self, open, RF_SQL(self, either ? "$1 IS NOT TRUE" : "$1 IS NOT FALSE", operand)));
        rf_sql_add(operands,
                   strstr(operand, either ? " AND " : " OR ") ? operand : rf_sql_bare(self, operand));
    }
    return truth(rf_sql_fill(self, either ? "(${ OR })" : "(${ AND })", RF_SQL_ITEMS(operands)));
}

static RfSqlCell write_case(const Walk *walk, const RfNode *node)
{
    RfSqlWriter *self = walk->writer;
    guint first = node->function == &rf_operator_case_of;
    RfSqlCell subject = first ? write_cell(walk, node->arguments[0]) : truth(NULL);
    const char **tests = RF_SQL_NEW(self, const char *, node->n_arguments);
    RfSqlCell *results = RF_SQL_NEW(self, RfSqlCell, node->n_arguments);
    const char *outer = self->branch;
    guint count = 0;
    for (guint i = first; i + 1 < node->n_arguments; i += 2, count++) {
        tests[count] = first ? write_equal(walk, subject, node->arguments[i], TRUE)
                             : write_node(walk, node->arguments[i], TRUE).value;
        results[count] = write_branch(walk, node->arguments[i + 1], tests[count], FALSE);
        self->branch =
            rf_sql_share(self, rf_sql_and(self, self->branch, RF_SQL(self, "$1 IS NOT TRUE", tests[count])));
    }
    results[count] = write_cell(walk, node->arguments[node->n_arguments - 1]);
    self->branch = outer;
    return rf_sql_choose(self, tests, results, count + 1);
}

static RfSqlCell write_coalesce(const Walk *walk, const RfNode *node)
{
    RfSqlWriter *self = walk->writer;
    RfSqlCell *cells = RF_SQL_NEW(self, RfSqlCell, node->n_arguments);
    const char *open = NULL;
    for (guint i = 0; i < node->n_arguments; i++) {
        cells[i] = write_branch(walk, node->arguments[i], open, FALSE);
        open = rf_sql_and(self, open, RF_SQL(self, "$1 IS NULL", rf_sql_presence(self, cells[i])));
    }
    return rf_sql_first_filled(self, cells, node->n_arguments);
}

static RfSqlCell write_extreme(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    guint count = call->node->n_arguments;
    RfSqlCell *cells = call->arguments;
    rf_sql_unify(self, cells, count);
    GPtrArray *values = rf_sql_list(self);
    for (guint i = 0; i < count; i++)
        rf_sql_add(values, rf_sql_nulled(self, cells[i]));
    /* SQLite's min() and max() give NULL for any NULL, so each stands in for the others. */
    gboolean native = rf_sql_find_form(self->dialect, call->name, count) != NULL;
    GPtrArray *operands = rf_sql_list(self);
    for (guint i = 0; i < count; i++) {
        const char *value =
            native ? values->pdata[i]
                   : RF_SQL(self, "coalesce($1, $2)", values->pdata[i], rf_sql_join(self, values, ", "));
        rf_sql_add(operands, cells[i].type == RF_TYPE_TEXT ? RF_SQL_FORM(self, "ordered", value) : value);
    }
    RfSqlCell best = cells[0];
    rf_sql_differ(self, RF_SQL_SLIGHT);
    if (count > 1)
        best.value =
            native ? rf_sql_apply(self, call->name, RF_SQL_ITEMS(operands))
                   : rf_sql_fill(self, *call->name == 'l' ? "min($*)" : "max($*)", RF_SQL_ITEMS(operands));
    best.value = rf_sql_share(self, best.value);
    GPtrArray *texts = rf_sql_list(self);
    for (guint i = 0; best.text && i < count; i++)
        rf_sql_add(texts,
                   RF_SQL(self, "CASE WHEN $1 = $2 THEN $3 END", cells[i].value, best.value, cells[i].text));
    best.text = rf_sql_coalesce(self, texts);
    return best;
}

static RfSqlCell write_comparison(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    GPtrArray *operands = rf_sql_list(self);
    for (guint i = 0; i < call->node->n_arguments; i++) {
        const char *value = rf_sql_nulled(self, call->arguments[i]);
        rf_sql_add(operands, !i && call->arguments[i].type == RF_TYPE_TEXT
                                 ? RF_SQL_FORM(self, "ordered", value)
                                 : value);
    }
    return truth(rf_sql_apply(self, call->name, RF_SQL_ITEMS(operands)));
}

static gboolean is_of_family(const RfNode *node, const char *family)
{
    return g_strcmp0(node->function->info.family, family) == 0;
}

/* For what evaluates all its arguments. */
static RfSqlCell write_call(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfNode *node = call->node;
    const RfFunction *function = node->function;
    if (is_of_family(node, "Date") ||
        (strchr("+-", *call->name) && rf_type_is_time(node->arguments[0]->type)))
        return rf_sql_date_function(call);
    RfSqlCell first = call->arguments[0];
    if (function == &rf_operator_blend)
        return rf_sql_blend(self, first, node->type);
    if (function == &rf_operator_require)
        return rf_sql_require(self, first, node->type, rf_node_name(node->arguments[0]));
    if (is_of_family(node, "Conversion"))
        return rf_sql_convert(self, first, node->type, node->prepared, rf_node_name(node->arguments[0]));
    if (function == &rf_operator_is_empty)
        return truth(RF_SQL(self, "($1 IS NULL)", rf_sql_presence(self, first)));
    if (g_str_equal(call->name, "is_mismatched")) {
        rf_sql_differ(self, "a typed table has no mismatched cells");
        return truth(rf_sql_is_mismatched(self, first));
    }
    for (guint i = 0; i < node->n_arguments; i++)
        rf_sql_valued(self, call->arguments[i]);
    if (is_of_family(node, "Logic"))
        return write_extreme(call);
    if (function == &rf_operator_not || function->bind == rf_operator_less.bind)
        return write_comparison(call);
    if (is_of_family(node, "Number") || strchr("+-*/%", *call->name))
        return rf_sql_number_function(call);
    return g_str_has_prefix(call->name, "regex_") ? rf_sql_regex_function(call) : rf_sql_text_function(call);
}

static RfSqlCell write_function(const Walk *walk, const RfNode *node, gboolean loosely)
{
    RfSqlWriter *self = walk->writer;
    const RfFunction *function = node->function;
    const char *name = function->info.name;
    if (function == &rf_operator_equal || function == &rf_operator_unequal)
        return write_equality(walk, node, loosely);
    if (function == &rf_operator_in)
        return write_in(walk, node, loosely);
    if (function == &rf_operator_and || function == &rf_operator_or)
        return write_connective(walk, node, loosely);
    if (function == &rf_operator_case || function == &rf_operator_case_of)
        return write_case(walk, node);
    if (g_str_equal(name, "coalesce"))
        return write_coalesce(walk, node);
    if (g_str_equal(name, "nullif")) {
        RfSqlCell subject = write_cell(walk, node->arguments[0]);
        return rf_sql_map(self, subject, "CASE WHEN $2 IS NOT TRUE THEN $1 END",
                          write_equal(walk, subject, node->arguments[1], TRUE));
    }

    RfSqlCall call = {self, node, name, RF_SQL_NEW(self, RfSqlCell, node->n_arguments)};
    for (guint i = 0; i < node->n_arguments; i++) {
        const RfNode *argument = node->arguments[i];
        call.arguments[i] = write_cell(walk, argument);
        if (rf_function_parameter(function, i) == 'T' && !is_valid_constant(argument))
            call.arguments[i].value = argument->kind == RF_NODE_CONSTANT
                                          ? "''"
                                          : RF_SQL(self, "coalesce($1, '')", call.arguments[i].value);
    }
    return write_call(&call);
}

static RfSqlCell write_node(const Walk *walk, const RfNode *node, gboolean loosely)
{
    RfSqlWriter *self = walk->writer;
    if (self->error || node->kind == RF_NODE_INTERVAL)
        return rf_sql_of(node->type, "NULL");
    if (node->kind == RF_NODE_CONSTANT)
        return rf_sql_constant(self, &node->value);
    if (node->kind != RF_NODE_FUNCTION) {
        const RfSqlCell *known = node->kind == RF_NODE_COLUMN ? walk->cells.columns : walk->cells.calls;
        g_assert(known);
        RfSqlCell cell = known[node->index];
        cell.type = node->type;
        if (!cell.value)
            cell.value = rf_sql_refuse(self, "%s", rf_sql_keep(self, rf_text_quote(rf_node_name(node))));
        return cell;
    }
    if (self->depth == RF_MAX_NESTING)
        return rf_sql_of(node->type, rf_sql_refuse(self, "a formula of this depth"));
    if (self->depth >= SAFE_DEPTH ||
        (node->n_arguments > SAFE_ARGUMENTS && node->function != &rf_operator_in))
        rf_sql_differ(self, RF_SQL_SLIGHT);
    self->depth++;
    RfSqlCell cell = rf_sql_share_cell(self, write_function(walk, node, loosely));
    self->depth--;
    return cell;
}

RfSqlCell rf_sql_formula(RfSqlWriter *self, const RfFormula *formula, RfSqlCells cells)
{
    return rf_sql_conclude(self, write_cell(&(Walk){self, cells}, formula->root));
}

const char *rf_sql_condition(RfSqlWriter *self, const RfFormula *formula, RfSqlCells cells,
                             const char *branch)
{
    return rf_sql_conclude(self, write_branch(&(Walk){self, cells}, formula->root, branch, TRUE)).value;
}

char *rf_formula_to_sql(const RfFormula *formula, const RfSqlScope *scope, const char **difference,
                        GError **error)
{
    g_auto(RfSqlWriter) writer;
    rf_sql_writer_init(&writer, scope->dialect);
    g_autoptr(GPtrArray) nodes = rf_node_list(formula->root);
    g_autoptr(GArray) columns = g_array_new(FALSE, TRUE, sizeof(RfSqlCell));
    for (guint i = 0; i < nodes->len; i++) {
        const RfNode *node = nodes->pdata[i];
        if (node->kind != RF_NODE_COLUMN)
            continue;
        g_array_set_size(columns, MAX(columns->len, node->index + 1));
        g_array_index(columns, RfSqlCell, node->index) = rf_sql_of(node->type, scope->columns[node->index]);
    }
    const char *sql = rf_sql_condition(&writer, formula, (RfSqlCells){(gconstpointer)columns->data}, NULL);
    *difference = writer.differences->len ? writer.differences->pdata[0] : NULL;
    if (!writer.error)
        return g_strdup(sql);
    g_propagate_error(error, g_steal_pointer(&writer.error));
    return NULL;
}
