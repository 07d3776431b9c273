/* Reading and building the JSON of what Riffle itself stores. */
#include "flow/json.h"

const char *rf_json_get_text(JsonNode *object, const char *name)
{
    JsonNode *member = rf_json_member(object, name);
    return rf_json_is_text(member) ? json_node_get_string(member) : NULL;
}

gint64 rf_json_get_integer(JsonNode *object, const char *name)
{
    JsonNode *member = rf_json_member(object, name);
    return rf_json_is_integer(member) ? json_node_get_int(member) : 0;
}

double rf_json_get_seconds(JsonNode *object, const char *name)
{
    JsonNode *member = rf_json_member(object, name);
    g_autofree char *written = rf_json_is_number(member) ? rf_json_written(member) : NULL;
    double seconds = written ? g_ascii_strtod(written, NULL) : 0;
    return seconds >= 0 && seconds <= G_MAXINT32 ? seconds : 0;
}

gboolean rf_json_get_boolean(JsonNode *object, const char *name)
{
    JsonNode *member = rf_json_member(object, name);
    return rf_json_is_boolean(member) && json_node_get_boolean(member);
}

guint rf_json_length(JsonNode *array)
{
    return array && JSON_NODE_HOLDS_ARRAY(array) ? json_array_get_length(json_node_get_array(array)) : 0;
}

JsonNode *rf_json_element(JsonNode *array, guint index)
{
    return index < rf_json_length(array) ? json_array_get_element(json_node_get_array(array), index) : NULL;
}

void rf_json_set_text(JsonObject *object, const char *name, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        json_object_set_member(object, name, rf_json_new_text(valid));
}

void rf_json_set_integer(JsonObject *object, const char *name, gint64 value)
{
    json_object_set_member(object, name, rf_json_new_integer(value));
}

void rf_json_set_seconds(JsonObject *object, const char *name, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    json_object_set_member(object, name,
                           rf_json_new_number(g_ascii_formatd(text, sizeof text, "%.4f", seconds)));
}

JsonNode *rf_schema_to_json(const RfSchema *schema)
{
    JsonArray *columns = json_array_new();
    for (guint i = 0; i < rf_schema_length(schema); i++) {
        const RfField *field = rf_schema_field(schema, i);
        JsonObject *column = json_object_new();
        rf_json_set_text(column, "name", field->name);
        rf_json_set_text(column, "type", rf_type_name(field->type));
        if (field->untyped)
            json_object_set_member(column, "untyped", rf_json_new_boolean(TRUE));
        rf_json_set_text(column, "doubt", rf_doubt_name(field->doubt));
        json_array_add_element(columns, rf_json_seal_object(column));
    }
    return rf_json_seal_array(columns);
}

RfSchema *rf_schema_from_json(JsonNode *columns)
{
    if (!columns || !JSON_NODE_HOLDS_ARRAY(columns))
        return NULL;
    g_autoptr(RfSchema) schema = rf_schema_new();
    for (guint i = 0; i < rf_json_length(columns); i++) {
        JsonNode *column = rf_json_element(columns, i);
        RfField field = {rf_json_get_text(column, "name"), .untyped = rf_json_get_boolean(column, "untyped")};
        field.doubt = rf_doubt_from_name(rf_json_get_text(column, "doubt"));
        if (!field.name || !rf_type_from_name(rf_json_get_text(column, "type"), &field.type))
            return NULL;
        rf_schema_add(schema, &field);
    }
    return g_steal_pointer(&schema);
}
