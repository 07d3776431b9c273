#include "formats/json-parser.h"

#include "base/utf8.h"

#include <yajl/yajl_parse.h>

static void free_key(gpointer data)
{
    RfJsonKey *key = data;
    g_free(key->path);
    g_free(key);
}

static RfJsonKey *find_key(RfJsonParser *self, RfJsonKey *parent, RfText name)
{
    gsize start = strlen(parent->path) + 1;
    g_autofree char *path = g_malloc0(start + name.length + RF_PADDING);
    memcpy(path, parent->path, start - 1);
    path[start - 1] = RF_JSON_SEPARATOR;
    gboolean plain = TRUE;
    for (gsize i = 0; i < name.length; i++) {
        char byte = name.bytes[i];
        plain &= (guint8)byte >= ' ' && byte != '"' && byte != '\\';
        path[start + i] = (char)(byte ? byte : ' ');
    }
    RfJsonKey *key = g_hash_table_lookup(self->keys, path);
    GPtrArray *keys = self->block->keys;
    if (key || keys->len >= 2 * RF_MAX_COLUMNS ||
        (self->path_bytes += start + name.length) > RF_MAX_ROW_BYTES)
        return key;
    key = g_new(RfJsonKey, 1);
    *key = (RfJsonKey){path, {path + start, name.length}, parent, .index = keys->len, .plain = plain};
    parent->nesting = TRUE;
    g_ptr_array_add(keys, key);
    g_hash_table_insert(self->keys, g_steal_pointer(&path), key);
    return key;
}

RfJsonKey *rf_json_parser_key(RfJsonParser *self, RfJsonKey *parent, RfText name)
{
    /* A key or two may have been left out. */
    RfJsonKey *key = self->last->next;
    for (int tries = 3; key && !(key->parent == parent && rf_text_equal(key->name, name));)
        key = --tries ? key->next : NULL;
    if (!key && !(key = self->last->next = find_key(self, parent, name)))
        return NULL;
    return self->last = key;
}

void rf_json_parser_add_array(RfJsonParser *self, RfJsonKey *key, const char *start, const char *end)
{
    RfBuffer *text = &self->grid->text;
    char *copy = text->bytes + text->length;
    char *to = copy;
    gboolean quoted = FALSE;
    for (const char *at = start; at < end; at++) {
        quoted ^= *at == '"';
        if (*at == '\\')
            *to++ = *at++;
        if (quoted || !rf_json_is_space(*at))
            *to++ = *at;
    }
    text->length += (gsize)(to - copy);
    rf_json_parser_add(self, key, RF_CELL_ODD, copy, to);
}

/* One object on its way through yajl. */
typedef struct {
    RfJsonParser *parser;
    yajl_handle handle;
    const char *start;
    RfJsonKey *key; /* that the next value belongs to */
    RfJsonKey *object;
    guint depth;
    guint array_depth; /* of the outermost array that is open, or 0 */
    const char *array;
    const char *fault;
    gboolean closed;
} Walk;

static const char *position(const Walk *walk)
{
    return walk->start + yajl_get_bytes_consumed(walk->handle);
}

static int add_value(Walk *walk, guint kind, const void *bytes, gsize length)
{
    RfBuffer *text = &walk->parser->grid->text;
    if (walk->array_depth)
        return TRUE;
    char *to = text->bytes + text->length;
    text->length += length;
    rf_json_parser_add(walk->parser, walk->key, kind, to, mempcpy(to, bytes, length));
    return TRUE;
}

static int on_boolean(void *walk, int value)
{
    return add_value(walk, RF_TYPE_BOOLEAN, value ? "true" : "false", value ? 4 : 5);
}

static int on_number(void *walk, const char *bytes, size_t length)
{
    return add_value(walk, RF_TYPE_NUMBER, bytes, length);
}

static int on_string(void *walk, const unsigned char *bytes, size_t length)
{
    return add_value(walk, RF_TYPE_TEXT, bytes, length);
}

static int on_key(void *data, const unsigned char *bytes, size_t length)
{
    Walk *walk = data;
    if (!walk->array_depth &&
        !(walk->key = rf_json_parser_key(walk->parser, walk->object, (RfText){(const char *)bytes, length})))
        walk->fault = "there are more keys than the limit of 100,000 columns";
    return !walk->fault;
}

static int descend(Walk *walk)
{
    if (++walk->depth > RF_MAX_NESTING)
        walk->fault = "values are nested deeper than the limit of 200";
    return !walk->fault;
}

static int on_object(void *data)
{
    Walk *walk = data;
    if (!walk->array_depth)
        walk->object = walk->key;
    return descend(walk);
}

static int on_object_end(void *data)
{
    Walk *walk = data;
    if (!walk->array_depth)
        walk->object = walk->object->parent;
    walk->closed = !--walk->depth;
    return !walk->closed;
}

static int on_array(void *data)
{
    Walk *walk = data;
    if (!walk->array_depth) {
        walk->array_depth = walk->depth;
        walk->array = position(walk) - 1;
    }
    return descend(walk);
}

static int on_array_end(void *data)
{
    Walk *walk = data;
    if (--walk->depth == walk->array_depth) {
        walk->array_depth = 0;
        rf_json_parser_add_array(walk->parser, walk->key, walk->array, position(walk));
    }
    return TRUE;
}

static gboolean fail_at(const RfJsonParser *self, const char *at, RfError code, const char *fault,
                        GError **error)
{
    const char *bytes = self->grid->text.bytes;
    guint64 line = self->block->line + rf_json_count_lines(bytes, (gsize)(MAX(at, bytes) - bytes));
    return rf_fail(error, code, "%s, line %" G_GUINT64_FORMAT ": %s", self->block->name, line, fault);
}

static gboolean fail_near(const RfJsonParser *self, const char *at, const char *fault, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(at, (gssize)MIN(strcspn(at, "\r\n"), 200));
    g_autofree char *shown = rf_text_quote(rf_text(valid));
    g_autofree char *message = *valid ? g_strdup_printf("%s at %s", fault, shown) : g_strdup(fault);
    return fail_at(self, at, RF_ERROR_DATA, message, error);
}

static gboolean fail_unfinished(const RfJsonParser *self, const char *at, GError **error)
{
    if (self->block->too_long)
        return fail_at(self, at, RF_ERROR_LIMIT, "an object is longer than the limit of 64 MB for a row",
                       error);
    return fail_at(self, at, RF_ERROR_DATA,
                   *at == '{' ? "the object that starts here is never closed; the file may be cut off"
                              : "the array is never closed; the file may be cut off",
                   error);
}

static int surrogate_half(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u' || (at[2] | 0x20) != 'd')
        return 0;
    int digit = g_ascii_xdigit_value(at[3]);
    return digit >= 0xc ? 2 : digit >= 8;
}

/* Yajl would put in a question mark, or bytes that are not UTF-8. */
static gboolean check_surrogates(const RfJsonParser *self, const char *at, const char *end, GError **error)
{
    const gsize escape = strlen("\\ud800");
    for (; at < end && (at = memchr(at, '\\', (gsize)(end - at))); at += 2) {
        int half = surrogate_half(at);
        if (half == 1 && surrogate_half(at + escape) == 2)
            at += escape;
        else if (half)
            return fail_near(self, at, "a string has half of a character", error);
    }
    return TRUE;
}

/* The start of the word that yajl stopped in, or after. */
static const char *find_word(const char *start, const char *at)
{
    while (at > start && !strchr(" \t\r\n,:[{", at[-1]))
        at--;
    return at;
}

static const char *parse_with_yajl(RfJsonParser *self, const char *at, GError **error)
{
    static const yajl_callbacks callbacks = {NULL,          on_boolean, NULL,        NULL,
                                             on_number,     on_string,  on_object,   on_key,
                                             on_object_end, on_array,   on_array_end};
    Walk walk = {self, .start = at, .key = &self->root};
    walk.handle = yajl_alloc(&callbacks, NULL, &walk);
    yajl_config(walk.handle, yajl_dont_validate_strings, TRUE);
    yajl_status status = yajl_parse(walk.handle, (const unsigned char *)at, (gsize)(self->end - at));
    const char *end = MIN(position(&walk), self->end);
    if (status == yajl_status_ok) {
        fail_unfinished(self, at, error);
    } else if (walk.fault) {
        fail_at(self, end - 1, RF_ERROR_LIMIT, walk.fault, error);
    } else if (!walk.closed) {
        unsigned char *reason = yajl_get_error(walk.handle, FALSE, NULL, 0);
        const char *words = strstr((char *)reason, ": ");
        g_autofree char *trimmed = g_strchomp(g_strdup(words ? words + 2 : (char *)reason));
        g_autofree char *message = g_strdup_printf("this is not valid JSON: %s", trimmed);
        yajl_free_error(walk.handle, reason);
        if (g_str_has_suffix(message, "."))
            message[strlen(message) - 1] = '\0';
        fail_near(self, find_word(at, end), message, error);
    }
    yajl_free(walk.handle);
    self->line_ends = rf_json_count_lines(at, (gsize)(end - at));
    return walk.closed && check_surrogates(self, at, end, error) ? end : NULL;
}

static const char *parse_row(RfJsonParser *self, const char *at, guint64 *line, GError **error)
{
    RfGrid *grid = self->grid;
    guint n_cells = grid->n_cells;
    gsize length = grid->text.length;
    self->last = &self->root;
    self->line_ends = 0;
    const char *end = rf_json_parse_quickly(self, at);
    if (!end) {
        grid->n_cells = n_cells;
        grid->text.length = length;
        self->last = &self->root;
        end = parse_with_yajl(self, at, error);
    }
    rf_grid_end_row(grid, *line);
    *line += self->line_ends;
    return end;
}

static const char *skip_spaces(const char *at, guint64 *line)
{
    for (; rf_json_is_space(*at); at++)
        *line += *at == '\n';
    return at;
}

static gboolean parse_rows(RfJsonParser *self, GError **error)
{
    const RfJsonBlock *block = self->block;
    guint64 line = block->line;
    const char *at = skip_spaces(self->grid->text.bytes, &line);
    gboolean closed = block->in_array && block->first && *at == ']';
    while (at < self->end && !closed) {
        if (*at != '{')
            return fail_near(self, at, "an object, {…}, is expected for the next row", error);
        if (!(at = parse_row(self, at, &line, error)))
            return FALSE;
        at = skip_spaces(at, &line);
        closed = block->in_array && *at == ']';
        if (block->in_array && *at == ',')
            at = skip_spaces(at + 1, &line);
        else if (block->in_array && !closed && (at < self->end || !block->last))
            return fail_near(self, at, "this is not valid JSON: a comma is missing", error);
    }
    if (closed && (at = skip_spaces(at + 1, &line)) < self->end)
        return fail_near(self, at, "there is more after the end of the array", error);
    return block->too_long || (block->in_array && block->last && !closed) ? fail_unfinished(self, at, error)
                                                                          : TRUE;
}

gboolean rf_json_block_parse(RfJsonBlock *block, GError **error)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    const char *bytes = block->grid->text.bytes;
    RfJsonParser parser = {block, block->grid, bytes + block->length, {""}, .keys = keys};
    block->keys = g_ptr_array_new_with_free_func(free_key);
    const char *invalid = NULL;
    if (!block->too_long && !rf_is_text(bytes, block->length) &&
        !g_utf8_validate_len(bytes, block->length, &invalid))
        return fail_at(&parser, invalid, RF_ERROR_ENCODING,
                       "the text is not valid in its encoding. Set encoding to the one that it was saved in",
                       error);
    return parse_rows(&parser, error);
}
