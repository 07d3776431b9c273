/* JsonParser recurses without limit, turns numbers into doubles, lets the later of two equal keys win, and
 * takes much that is not JSON. So the tokens are vetted first, and each number is swapped for an index. */
#include "base/error.h"
#include "base/text.h"
#include "flow/flow-private.h"
#include "flow/json.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define STEPS_KEY "\"steps\""

typedef struct {
    const char *at; /* in terminated text */
    guint line;
    guint depth;
    gboolean after_value;
    gboolean in_steps; /* the last text in the outermost object is "steps" */
    guint n_steps, most_steps;
    GString *vetted;
    GPtrArray *numbers;
} Scan;

static gboolean fail_at(guint line, const char *problem, GError **error)
{
    return rf_fail(error, RF_ERROR_FLOW, "Line %u is not valid JSON: %s", line, problem);
}

static gboolean fail_unexpected(const Scan *scan, gsize length, GError **error)
{
    g_autofree char *quoted = rf_text_quote((RfText){scan->at, length});
    g_autofree char *problem = g_strdup_printf("%s was not expected", quoted);
    return fail_at(scan->line, problem, error);
}

/* The number in \uXXXX, or 0. */
static guint read_code_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u')
        return 0;
    guint unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return 0;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* 0 unless it stands for a character that a C string can hold. */
static gsize escape_length(const char *at)
{
    if (at[1] && strchr("\"\\/bfnrt", at[1]))
        return 2;
    guint unit = read_code_unit(at);
    if ((unit & 0xfc00) == 0xd800)
        return (read_code_unit(at + 6) & 0xfc00) == 0xdc00 ? 12 : 0;
    return unit && (unit & 0xfc00) != 0xdc00 ? 6 : 0;
}

static void pass(Scan *scan, gsize length)
{
    g_string_append_len(scan->vetted, scan->at, (gssize)length);
    scan->at += length;
}

static gboolean scan_text(Scan *scan, GError **error)
{
    const char *end = scan->at + 1;
    while (*end != '"') {
        if (*end == '\0' || *end == '\n')
            return fail_at(scan->line, "a quote is not closed", error);
        gsize length = *end == '\\' ? escape_length(end) : 1;
        if (length == 0)
            return fail_at(scan->line, "a backslash stands for no character; write \\\\ for a backslash",
                           error);
        end += length;
    }
    if (scan->depth == 1)
        scan->in_steps = strncmp(scan->at, STEPS_KEY, strlen(STEPS_KEY)) == 0;
    pass(scan, end + 1 - scan->at);
    return TRUE;
}

static gboolean scan_word(Scan *scan, GError **error)
{
    gsize length = strcspn(scan->at, " \t\r\n,:[]{}\"");
    g_autofree char *word = g_strndup(scan->at, length);
    if (g_strv_contains((const char *const[]){"true", "false", "null", NULL}, word)) {
        pass(scan, length);
        return TRUE;
    }
    g_autoptr(JsonNode) number = rf_json_new_number(word);
    if (!number)
        return fail_unexpected(scan, length, error);
    g_string_append_printf(scan->vetted, "%u", scan->numbers->len);
    g_ptr_array_add(scan->numbers, g_steal_pointer(&word));
    scan->at += length;
    return TRUE;
}

static gboolean scan_token(Scan *scan, GError **error)
{
    char first = *scan->at;
    gboolean closes = first == ']' || first == '}';
    if (closes || first == ',' || first == ':') {
        if (scan->depth == 0 || (!closes && !scan->after_value))
            return fail_unexpected(scan, 1, error);
        scan->depth -= closes;
        scan->after_value = closes;
        pass(scan, 1);
        return TRUE;
    }

    if (scan->after_value)
        return fail_at(scan->line, scan->depth ? "a comma or a colon is missing" : "it goes on past the end",
                       error);
    if (scan->in_steps && scan->depth == 2 && ++scan->n_steps > scan->most_steps)
        return rf_fail(error, RF_ERROR_LIMIT, "The flow has more steps than the limit of 10,000");
    scan->after_value = first != '[' && first != '{';
    if (scan->after_value)
        return first == '"' ? scan_text(scan, error) : scan_word(scan, error);
    if (++scan->depth > RF_MAX_NESTING)
        return rf_fail(error, RF_ERROR_LIMIT, "Line %u is nested deeper than the limit of %u", scan->line,
                       RF_MAX_NESTING);
    pass(scan, 1);
    return TRUE;
}

static gboolean scan_all(Scan *scan, GError **error)
{
    while (*scan->at) {
        if (strchr(" \t\r\n", *scan->at)) {
            scan->line += *scan->at == '\n';
            pass(scan, 1);
        } else if (!scan_token(scan, error)) {
            return FALSE;
        }
    }
    if (scan->depth > 0)
        return fail_at(scan->line, "a bracket is not closed", error);
    return scan->after_value || rf_fail(error, RF_ERROR_FLOW, "The file is empty");
}

/* A key is repeated when setting it leaves its object no larger. */
typedef struct {
    guint sizes[RF_MAX_NESTING + 1];
    guint depth;
    GError *error;
} Keys;

static void on_object_start(JsonParser *parser, Keys *keys)
{
    keys->sizes[++keys->depth] = 0;
}

static void on_object_end(JsonParser *parser, JsonObject *object, Keys *keys)
{
    keys->depth--;
}

static void on_object_member(JsonParser *parser, JsonObject *object, const char *name, Keys *keys)
{
    if (++keys->sizes[keys->depth] == json_object_get_size(object) || keys->error)
        return;
    g_autofree char *quoted = rf_text_quote(rf_text(name));
    rf_fail(&keys->error, RF_ERROR_FLOW, "The key %s is given twice, near line %u", quoted,
            json_parser_get_current_line(parser));
}

static void on_error(JsonParser *parser, const GError *cause, Keys *keys)
{
    if (!keys->error)
        fail_at(json_parser_get_current_line(parser), "a comma, a colon or a bracket is out of place",
                &keys->error);
}

static JsonNode *parse_vetted(const GString *vetted, const GPtrArray *numbers, GError **error)
{
    Keys keys = {0};
    g_autoptr(JsonParser) parser = json_parser_new();
    g_signal_connect(parser, "object-start", G_CALLBACK(on_object_start), &keys);
    g_signal_connect(parser, "object-end", G_CALLBACK(on_object_end), &keys);
    g_signal_connect(parser, "object-member", G_CALLBACK(on_object_member), &keys);
    g_signal_connect(parser, "error", G_CALLBACK(on_error), &keys);

    if (!json_parser_load_from_data(parser, vetted->str, (gssize)vetted->len, NULL) && !keys.error)
        rf_fail(&keys.error, RF_ERROR_FLOW, "The file is not valid JSON");
    if (keys.error) {
        g_propagate_error(error, keys.error);
        return NULL;
    }
    return rf_json_seal_copy(json_parser_get_root(parser), numbers);
}

static JsonNode *parse(const char *text, gsize length, guint most_steps, GError **error)
{
    const char *invalid;
    if (!g_utf8_validate_len(text, length, &invalid)) {
        guint line = 1;
        for (const char *at = text; at < invalid; at++)
            line += *at == '\n';
        fail_at(line, "it is not UTF-8 text", error);
        return NULL;
    }

    g_autofree char *terminated = g_strndup(text, length);
    g_autoptr(GString) vetted = g_string_sized_new(length);
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    Scan scan = {.at = terminated, .line = 1, .most_steps = most_steps, .vetted = vetted, .numbers = numbers};
    if (g_str_has_prefix(scan.at, BYTE_ORDER_MARK))
        scan.at += strlen(BYTE_ORDER_MARK);
    return scan_all(&scan, error) ? parse_vetted(vetted, numbers, error) : NULL;
}

JsonNode *rf_json_parse(const char *text, gsize length, GError **error)
{
    return parse(text, length, G_MAXUINT, error);
}

JsonNode *rf_json_parse_flow(const char *text, gsize length, GError **error)
{
    return parse(text, length, RF_MAX_STEPS, error);
}
