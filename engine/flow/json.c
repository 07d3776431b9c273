#include "flow/json.h"

#include <string.h>

/* Starts the string that holds a number's spelling. No UTF-8 has this byte. */
#define NUMBER_MARK '\xff'

static JsonNode *seal(JsonNode *node)
{
    json_node_seal(node);
    return node;
}

static gboolean holds(JsonNode *node, GType type)
{
    return node && JSON_NODE_HOLDS_VALUE(node) && json_node_get_value_type(node) == type;
}

static gboolean holds_spelling(JsonNode *node)
{
    return holds(node, G_TYPE_STRING) && json_node_get_string(node)[0] == NUMBER_MARK;
}

static gboolean skip_digits(const char **at)
{
    gsize count = strspn(*at, "0123456789");
    *at += count;
    return count > 0;
}

static gboolean spells_number(const char *at)
{
    at += *at == '-';
    if (*at == '0')
        at++;
    else if (!skip_digits(&at))
        return FALSE;
    if (*at == '.') {
        at++;
        if (!skip_digits(&at))
            return FALSE;
    }
    if (*at == 'e' || *at == 'E') {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        if (!skip_digits(&at))
            return FALSE;
    }
    return *at == '\0';
}

JsonNode *rf_json_new_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return seal(json_node_init_string(json_node_alloc(), valid));
}

JsonNode *rf_json_new_boolean(gboolean value)
{
    return seal(json_node_init_boolean(json_node_alloc(), value));
}

JsonNode *rf_json_new_integer(gint64 value)
{
    return seal(json_node_init_int(json_node_alloc(), value));
}

JsonNode *rf_json_new_number(const char *spelling)
{
    if (!spells_number(spelling))
        return NULL;

    gint64 integer;
    if (!g_str_equal(spelling, "-0") &&
        g_ascii_string_to_signed(spelling, 10, G_MININT64, G_MAXINT64, &integer, NULL))
        return rf_json_new_integer(integer);

    g_autofree char *marked = g_strdup_printf("%c%s", NUMBER_MARK, spelling);
    return seal(json_node_init_string(json_node_alloc(), marked));
}

JsonNode *rf_json_from_typed(const char *typed)
{
    if (g_str_equal(typed, "true") || g_str_equal(typed, "false"))
        return rf_json_new_boolean(typed[0] == 't');
    /* The like of 12E3 is more often a code than a number. */
    JsonNode *number = strpbrk(typed, "eE") ? NULL : rf_json_new_number(typed);
    return number ? number : rf_json_new_text(typed);
}

gboolean rf_json_is_text(JsonNode *node)
{
    return holds(node, G_TYPE_STRING) && !holds_spelling(node);
}

gboolean rf_json_is_number(JsonNode *node)
{
    return rf_json_is_integer(node) || holds_spelling(node);
}

gboolean rf_json_is_integer(JsonNode *node)
{
    return holds(node, G_TYPE_INT64);
}

gboolean rf_json_is_boolean(JsonNode *node)
{
    return holds(node, G_TYPE_BOOLEAN);
}

gboolean rf_json_is_empty(JsonNode *node)
{
    if (!node || JSON_NODE_HOLDS_NULL(node))
        return TRUE;
    if (JSON_NODE_HOLDS_ARRAY(node))
        return json_array_get_length(json_node_get_array(node)) == 0;
    if (JSON_NODE_HOLDS_OBJECT(node))
        return json_object_get_size(json_node_get_object(node)) == 0;
    return rf_json_is_text(node) && json_node_get_string(node)[0] == '\0';
}

char *rf_json_written(JsonNode *node)
{
    if (holds(node, G_TYPE_STRING))
        return g_strdup(json_node_get_string(node) + holds_spelling(node));
    if (rf_json_is_boolean(node))
        return g_strdup(json_node_get_boolean(node) ? "true" : "false");
    return rf_json_is_integer(node) ? g_strdup_printf("%" G_GINT64_FORMAT, json_node_get_int(node)) : NULL;
}

gboolean rf_json_equal(JsonNode *a, JsonNode *b)
{
    if (!a || !b || a == b)
        return a == b;
    g_autofree char *a_text = rf_json_to_line(a);
    g_autofree char *b_text = rf_json_to_line(b);
    return g_str_equal(a_text, b_text);
}

JsonNode *rf_json_seal_object(JsonObject *object)
{
    JsonNode *node = json_node_new(JSON_NODE_OBJECT);
    json_node_take_object(node, object);
    return seal(node);
}

JsonNode *rf_json_seal_array(JsonArray *array)
{
    JsonNode *node = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(node, array);
    return seal(node);
}

static JsonNode *copy_scalar(JsonNode *node, const GPtrArray *numbers)
{
    if (numbers && rf_json_is_integer(node))
        return rf_json_new_number(numbers->pdata[json_node_get_int(node)]);
    if (rf_json_is_boolean(node))
        return rf_json_new_boolean(json_node_get_boolean(node));

    g_autofree char *written = rf_json_written(node);
    if (!written)
        return seal(json_node_init_null(json_node_alloc()));
    return rf_json_is_number(node) ? rf_json_new_number(written) : rf_json_new_text(written);
}

JsonNode *rf_json_seal_copy(JsonNode *node, const GPtrArray *numbers)
{
    if (JSON_NODE_HOLDS_ARRAY(node)) {
        JsonArray *from = json_node_get_array(node);
        JsonArray *copy = json_array_sized_new(json_array_get_length(from));
        for (guint i = 0; i < json_array_get_length(from); i++)
            json_array_add_element(copy, rf_json_seal_copy(json_array_get_element(from, i), numbers));
        return rf_json_seal_array(copy);
    }
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return copy_scalar(node, numbers);

    JsonObject *copy = json_object_new();
    RF_JSON_FOR_MEMBERS (member, node)
        json_object_set_member(copy, member.name, rf_json_seal_copy(member.value, numbers));
    return rf_json_seal_object(copy);
}

JsonNode *rf_json_member(JsonNode *object, const char *name)
{
    if (!object || !JSON_NODE_HOLDS_OBJECT(object))
        return NULL;
    return json_object_get_member(json_node_get_object(object), name);
}

JsonNode *rf_json_with_member(JsonNode *object, const char *name, JsonNode *value)
{
    JsonObject *copy = json_object_new();
    RF_JSON_FOR_MEMBERS (member, object) {
        JsonNode *kept = g_str_equal(member.name, name) ? value : member.value;
        if (kept)
            json_object_set_member(copy, member.name, json_node_ref(kept));
    }
    if (value && !json_object_has_member(copy, name))
        json_object_set_member(copy, name, json_node_ref(value));
    return rf_json_seal_object(copy);
}

gboolean rf_json_next_member(JsonNode *object, RfJsonMember *member)
{
    if (!object)
        return FALSE;
    if (!member->name)
        json_object_iter_init_ordered(&member->iter, json_node_get_object(object));
    return json_object_iter_next_ordered(&member->iter, &member->name, &member->value);
}
