/* JsonGenerator respells numbers, and can write what is not JSON. */
#include "flow/json.h"

#define ONE_LINE G_MAXUINT
#define LONGEST_LINE 90

static void write_node(GString *out, JsonNode *node, guint depth);

static void write_text(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *at = valid; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_printf(out, "\\%c", *at);
        else if (*at == '\n' || *at == '\t')
            g_string_append(out, *at == '\n' ? "\\n" : "\\t");
        else if ((guchar)*at < ' ')
            g_string_append_printf(out, "\\u%04x", (guint)*at);
        else
            g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

static void break_line(GString *out, guint depth)
{
    g_string_append_printf(out, "\n%*s", (int)depth * 2, "");
}

/* `name` is NULL in an array. */
static void write_item(GString *out, guint index, const char *name, JsonNode *value, guint depth)
{
    if (index > 0)
        g_string_append(out, depth == ONE_LINE ? ", " : ",");
    if (depth != ONE_LINE)
        break_line(out, ++depth);
    if (name) {
        write_text(out, name);
        g_string_append(out, ": ");
    }
    write_node(out, value, depth);
}

static void write_container(GString *out, JsonNode *node, guint depth)
{
    gboolean is_array = JSON_NODE_HOLDS_ARRAY(node);
    guint count = 0;
    g_string_append_c(out, is_array ? '[' : '{');
    if (is_array) {
        JsonArray *array = json_node_get_array(node);
        for (; count < json_array_get_length(array); count++)
            write_item(out, count, NULL, json_array_get_element(array, count), depth);
    } else {
        RF_JSON_FOR_MEMBERS (member, node)
            write_item(out, count++, member.name, member.value, depth);
    }
    if (count > 0 && depth != ONE_LINE)
        break_line(out, depth);
    g_string_append_c(out, is_array ? ']' : '}');
}

static void write_node(GString *out, JsonNode *node, guint depth)
{
    if (rf_json_is_text(node)) {
        write_text(out, json_node_get_string(node));
        return;
    }
    if (JSON_NODE_HOLDS_VALUE(node) || JSON_NODE_HOLDS_NULL(node)) {
        g_autofree char *written = rf_json_written(node);
        g_string_append(out, written ? written : "null");
        return;
    }

    /* A step has a line for each setting, so that a diff shows which one changed; a short value shares it. */
    if (depth != ONE_LINE && depth >= (JSON_NODE_HOLDS_ARRAY(node) ? 2 : 3)) {
        gsize start = out->len;
        write_container(out, node, ONE_LINE);
        if (out->len - start <= LONGEST_LINE)
            return;
        g_string_truncate(out, start);
    }
    write_container(out, node, depth);
}

char *rf_json_to_text(JsonNode *node)
{
    GString *out = g_string_new(NULL);
    write_node(out, node, 0);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

char *rf_json_to_line(JsonNode *node)
{
    GString *out = g_string_new(NULL);
    write_node(out, node, ONE_LINE);
    return g_string_free(out, FALSE);
}
