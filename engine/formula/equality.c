#include "formula/equality.h"

#include "formula/decimal.h"
#include "formula/operators.h"
#include "formula/order.h"
#include "table/rule.h"

#include <xxhash.h>

/* Up to this many, comparing with each in turn is quicker than hashing. */
#define FEW_CHOICES 6

static RfType key_type(RfType a, RfType b)
{
    if (a == b || b == RF_TYPE_TEXT)
        return a;
    return a == RF_TYPE_TEXT ? b : RF_TYPE_DATETIME;
}

/* Text that does not read as `type`, or is a code such as 007, stays itself as a mismatched cell. */
static RfValue read_key(RfText text, RfType type, RfArena *arena)
{
    if (!text.length)
        return rf_value_empty(type);
    RfValue value =
        rf_value_read(text, type, type == RF_TYPE_NUMBER ? RF_READ_STRICTLY : RF_READ_DECLARED, arena);
    return value.state == RF_VALID ? value : (RfValue){type, RF_MISMATCHED, 0, 0, text};
}

static RfColumn *keys_as(RfColumn *column, RfType type)
{
    if (column->type == type)
        return rf_ref(column);
    if (column->type != RF_TYPE_TEXT)
        return rf_column_convert(column, type);
    RfColumn *keys = rf_column_new(type, column->length);
    rf_column_borrow(keys, column);
    for (guint row = 0; row < column->length; row++) {
        RfValue key = read_key(column->texts[row], type, &keys->arena);
        rf_column_set_view(keys, row, &key);
    }
    return rf_column_seal(keys);
}

static gboolean key_equal(gconstpointer first, gconstpointer second)
{
    const RfValue *a = first;
    const RfValue *b = second;
    if (a->state == RF_VALID && b->state == RF_VALID)
        return rf_value_compare(a, b) == 0;
    char scratch[2][RF_WRITTEN_MAX];
    return rf_text_equal(rf_value_written(a, scratch[0]), rf_value_written(b, scratch[1]));
}

static guint key_hash(gconstpointer data)
{
    RfValue key = *(const RfValue *)data;
    if (key.state == RF_MISMATCHED) {
        /* A long code equals the number that is written the same way. */
        g_auto(RfArena) arena = {0};
        RfValue value = rf_value_read(key.text, key.type, RF_READ_DECLARED, &arena);
        if (value.state == RF_VALID)
            key = rf_value_of(key.type, value.value, value.detail);
    }
    if (key.type == RF_TYPE_TEXT || key.state != RF_VALID)
        return (guint)XXH3_64bits(key.text.bytes, key.text.length);
    gint64 value = key.type == RF_TYPE_NUMBER ? rf_decimal_reduce(rf_number_of(&key)).coefficient : key.value;
    return (guint)XXH3_64bits(&value, sizeof value);
}

static inline guint64 load_word(const char *bytes)
{
    guint64 word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* For padded text and a constant of up to 16 bytes, without a branch. */
static void equal_short_text(RfArrays cells, RfText constant, gint64 *truths, guint n_rows)
{
    char mask[16] = {0};
    memset(mask, 0xff, constant.length);
    const guint64 masks[] = {load_word(mask), load_word(mask + 8)};
    const guint64 words[] = {load_word(constant.bytes), load_word(constant.bytes + 8)};
    for (guint row = 0; row < n_rows; row++) {
        RfText text = cells.texts[row & cells.mask];
        truths[row] = !((text.length ^ constant.length) | ((load_word(text.bytes) ^ words[0]) & masks[0]) |
                        ((load_word(text.bytes + 8) ^ words[1]) & masks[1]));
    }
}

static void equal_texts(RfArrays a, RfArrays b, gint64 *truths, guint n_rows)
{
    if (!b.mask && b.texts[0].length <= 16) {
        equal_short_text(a, b.texts[0], truths, n_rows);
        return;
    }
    for (guint row = 0; row < n_rows; row++)
        truths[row] = rf_text_equal(a.texts[row & a.mask], b.texts[row & b.mask]);
}

void rf_equal_rows(RfColumn *a, RfColumn *b, gint64 *truths, guint n_rows)
{
    RfType type = key_type(a->type, b->type);
    g_autoptr(RfColumn) first = keys_as(a->length == 1 ? b : a, type);
    g_autoptr(RfColumn) second = keys_as(a->length == 1 ? a : b, type);
    RfArrays x = rf_arrays(first);
    RfArrays y = rf_arrays(second);
    if (type == RF_TYPE_TEXT) {
        equal_texts(x, y, truths, n_rows);
    } else if (rf_keeps_text(first) || rf_keeps_text(second)) {
        for (guint row = 0; row < n_rows; row++) {
            RfValue pair[] = {rf_cell(first, row), rf_cell(second, row)};
            truths[row] = key_equal(&pair[0], &pair[1]);
        }
    } else {
        rf_compare_rows(first, second, RF_ORDER_SAME, truths, n_rows);
        gboolean all_valid = first->all_valid && second->all_valid;
        for (guint row = 0; !all_valid && row < n_rows; row++) {
            int empties = (x.states[row & x.mask] != RF_VALID) + (y.states[row & y.mask] != RF_VALID);
            truths[row] = (truths[row] & !empties) | (empties == 2);
        }
    }
}

static gboolean is_written_as_code(const RfNode *node)
{
    RfNumber number;
    return node->literal && node->type == RF_TYPE_NUMBER && node->source.bytes[0] == '0' &&
           rf_number_read(node->source, &number) & RF_NUMBER_CODE;
}

/* A date that is typed as its file spells it is that date, not text that equals none. */
static RfNode *bind_spelled_date(RfBinder *binder, RfNode *text)
{
    if (rf_ambiguity_advice(text->value.text, RF_TYPE_DATE))
        return rf_bind_fail(binder, text->source.bytes,
                            "The day or the month may be first here; write a date as date '2024-01-31'");
    RfRule rule = rf_conversion_rule(RF_TYPE_DATETIME);
    RfValue value = rf_rule_read(&rule, text->value.text, NULL);
    return value.state == RF_VALID ? rf_bind_constant(binder, &value, text->source) : text;
}

RfNode *rf_bind_key(RfBinder *binder, const RfNode *subject, RfNode *other)
{
    if ((subject->type != RF_TYPE_TEXT && !rf_bind_check_doubt(binder, other, rf_field_check_values)) ||
        (other->type != RF_TYPE_TEXT && !rf_bind_check_doubt(binder, subject, rf_field_check_values)))
        return NULL;
    if (!rf_bind_check_comparable(binder, subject, other))
        return NULL;
    if (subject->type == RF_TYPE_TEXT && !subject->untyped && is_written_as_code(other))
        return rf_bind_fail(binder, other->source.bytes,
                            "A number has no leading zeros; to compare with text, write '%.*s'",
                            (int)other->source.length, other->source.bytes);
    if (subject->type == RF_TYPE_TEXT || other->type != RF_TYPE_TEXT)
        return other;
    if (other->untyped || (rf_node_is_constant_text(other) && rf_text_is_marker(other->value.text)))
        return rf_bind_blend(binder, other, subject->type);
    if (subject->type == RF_TYPE_DATE && rf_node_time_type(other) == RF_TYPE_DATETIME)
        return rf_bind_blend(binder, other, RF_TYPE_DATETIME);
    if (rf_type_is_time(subject->type) && rf_node_is_constant_text(other) &&
        !rf_type_is_time(rf_node_time_type(other)))
        return bind_spelled_date(binder, other);
    return other;
}

static RfNode *bind_equal(RfBinder *binder, RfNode *node)
{
    RfNode **pair = node->arguments;
    return (pair[1] = rf_bind_key(binder, pair[0], pair[1])) &&
                   (pair[0] = rf_bind_key(binder, pair[1], pair[0]))
               ? node
               : NULL;
}

static void equal_columns(RfWork *work)
{
    gint64 *truths = work->result->values;
    rf_equal_rows(work->arguments[0], work->arguments[1], truths, work->n_rows);
    if (work->node->function == &rf_operator_unequal)
        for (guint row = 0, n_rows = work->n_rows; row < n_rows; row++)
            truths[row] ^= 1;
}

/* The constants of a long IN list: a set of RfValue for each type that the subject is compared in. */
typedef struct {
    GHashTable *sets[RF_N_TYPES];
} Choices;

static void choices_free(gpointer data)
{
    Choices *choices = data;
    for (RfType type = 0; type < RF_N_TYPES; type++)
        g_clear_pointer(&choices->sets[type], g_hash_table_unref);
    g_free(choices);
}

static void add_choice(RfBinder *binder, RfNode *node, RfNode *choice)
{
    if (!node->prepared) {
        node->prepared = g_new0(Choices, 1);
        node->free_prepared = choices_free;
    }
    RfType type = key_type(node->arguments[0]->type, choice->type);
    GHashTable **set = &((Choices *)node->prepared)->sets[type];
    if (!*set)
        *set = g_hash_table_new(key_hash, key_equal);
    if (choice->type == RF_TYPE_TEXT && type != RF_TYPE_TEXT) {
        RfValue key = read_key(choice->value.text, type, &binder->tree->arena);
        choice = rf_bind_constant(binder, &key, choice->source);
    }
    g_hash_table_add(*set, &rf_bind_blend(binder, choice, type)->value);
}

static RfNode *bind_in(RfBinder *binder, RfNode *node)
{
    guint count = node->n_arguments;
    node->n_arguments = 1;
    for (guint i = 1; i < count; i++) {
        RfNode *choice = rf_bind_key(binder, node->arguments[0], node->arguments[i]);
        if (!choice)
            return NULL;
        if (choice->kind == RF_NODE_CONSTANT && count - 1 > FEW_CHOICES)
            add_choice(binder, node, choice);
        else
            node->arguments[node->n_arguments++] = choice;
    }
    return node;
}

GPtrArray *rf_in_constants(const RfNode *node)
{
    GPtrArray *constants = g_ptr_array_new();
    const Choices *choices = node->prepared;
    for (RfType type = 0; choices && type < RF_N_TYPES; type++) {
        g_autoptr(GList) values = choices->sets[type] ? g_hash_table_get_keys(choices->sets[type]) : NULL;
        for (const GList *each = values; each; each = each->next)
            g_ptr_array_add(constants, each->data);
    }
    return constants;
}

static void find_in_set(RfColumn *subject, RfType type, GHashTable *set, RfColumn *result)
{
    g_autoptr(RfColumn) keys = keys_as(subject, type);
    for (guint row = 0; row < result->length; row++) {
        RfValue key = rf_cell(keys, row);
        result->values[row] |= g_hash_table_contains(set, &key);
    }
}

static void in_columns(RfWork *work)
{
    guint n_rows = work->n_rows;
    gint64 *found = work->result->values;
    memset(found, 0, n_rows * sizeof *found);
    const Choices *choices = work->node->prepared;
    for (RfType type = 0; choices && type < RF_N_TYPES; type++)
        if (choices->sets[type])
            find_in_set(work->arguments[0], type, choices->sets[type], work->result);

    g_autofree gint64 *truths = g_new(gint64, n_rows);
    for (guint i = 1; i < work->n_arguments; i++) {
        rf_equal_rows(work->arguments[0], work->arguments[i], truths, n_rows);
        for (guint row = 0; row < n_rows; row++)
            found[row] |= truths[row];
    }
}

const RfFunction rf_operator_equal = {
    {"="}, "VV", .type = RF_TYPE_BOOLEAN, .bind = bind_equal, .columns = equal_columns};
const RfFunction rf_operator_unequal = {
    {"<>"}, "VV", .type = RF_TYPE_BOOLEAN, .bind = bind_equal, .columns = equal_columns};
const RfFunction rf_operator_in = {
    {"in"}, "VV", .repeats = TRUE, .type = RF_TYPE_BOOLEAN, .bind = bind_in, .columns = in_columns};
