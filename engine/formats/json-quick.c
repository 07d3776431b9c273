#include "base/vector.h"
#include "formats/json-parser.h"

enum {
    DEEPEST = 32
};

static inline const char *skip_spaces(RfJsonParser *self, const char *at)
{
    for (; G_UNLIKELY(rf_json_is_space(*at)); at++)
        self->line_ends += *at == '\n';
    return at;
}

/* The next quote, backslash or control character. */
static inline const char *find_special(const char *at)
{
    for (;; at += sizeof(RfVector)) {
        RfVector vector = rf_vector_load(at);
        guint found = rf_vector_bits((RfVector)((vector == '"') | (vector == '\\') | (vector < ' ')));
        if (found)
            return at + __builtin_ctz(found);
    }
}

static inline const char *skip_digits(const char *at)
{
    guint count = 0;
    do {
        count = (guint)__builtin_ctz(~rf_vector_find_digits(rf_vector_load(at)));
        at += count;
    } while (count == sizeof(RfVector));
    return at;
}

static inline const char *skip_number(const char *at)
{
    const char *digits = at + (*at == '-');
    at = skip_digits(digits);
    if (at == digits || (*digits == '0' && at > digits + 1))
        return NULL;
    if (*at == '.' && (digits = at + 1) && (at = skip_digits(digits)) == digits)
        return NULL;
    if ((*at | 0x20) != 'e')
        return at;
    digits = at + 1 + (at[1] == '+' || at[1] == '-');
    at = skip_digits(digits);
    return at > digits ? at : NULL;
}

/* The character of the escape at `*at`, which it passes; 0 for a surrogate or anything else that is unusual.
 */
static gunichar read_escape(const char **at)
{
    static const char simple[128] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                     ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    guint8 letter = (guint8)(*at)[1];
    *at += 2;
    if (letter != 'u')
        return letter < sizeof simple ? (gunichar)simple[letter] : 0;
    gunichar character = 0;
    for (int i = 0; i < 4; i++) {
        int digit = g_ascii_xdigit_value(*(*at)++);
        if (digit < 0)
            return 0;
        character = character << 4 | (gunichar)digit;
    }
    return g_unichar_validate(character) ? character : 0;
}

static const char *parse_escaped(RfJsonParser *self, RfJsonKey *key, const char *at)
{
    RfBuffer *text = &self->grid->text;
    char *start = text->bytes + text->length;
    for (char *to = start;;) {
        const char *special = find_special(at);
        to = mempcpy(to, at, (gsize)(special - at));
        at = special;
        if (*at == '"' && key) {
            text->length += (gsize)(to - start);
            rf_json_parser_add(self, key, RF_TYPE_TEXT, start, to);
        }
        if (*at != '\\')
            return *at == '"' ? at + 1 : NULL;
        gunichar character = read_escape(&at);
        if (!character)
            return NULL;
        to += g_unichar_to_utf8(character, to);
    }
}

static const char *parse_object(RfJsonParser *self, RfJsonKey *parent, const char *at, guint depth);
static const char *parse_array(RfJsonParser *self, RfJsonKey *key, const char *at, guint depth);

/* Inside an array there is no `key`, and values are only checked. */
G_ALWAYS_INLINE static inline const char *parse_value(RfJsonParser *self, RfJsonKey *key, const char *at,
                                                      guint depth)
{
    const char *end = NULL;
    guint kind = RF_TYPE_BOOLEAN;
    switch (*at) {
    case '"':
        end = find_special(++at);
        if (G_UNLIKELY(*end != '"'))
            return parse_escaped(self, key, at);
        if (key)
            rf_json_parser_add(self, key, RF_TYPE_TEXT, at, end);
        return end + 1;
    case '{':
        return depth < DEEPEST ? parse_object(self, key, at, depth + 1) : NULL;
    case '[':
        return depth < DEEPEST ? parse_array(self, key, at, depth + 1) : NULL;
    case 'n':
        return memcmp(at, "null", 4) == 0 ? at + 4 : NULL;
    case 't':
        end = memcmp(at, "true", 4) == 0 ? at + 4 : NULL;
        break;
    case 'f':
        end = memcmp(at, "false", 5) == 0 ? at + 5 : NULL;
        break;
    default:
        end = skip_number(at);
        kind = RF_TYPE_NUMBER;
    }
    if (end && key)
        rf_json_parser_add(self, key, kind, at, end);
    return end;
}

static const char *parse_array(RfJsonParser *self, RfJsonKey *key, const char *at, guint depth)
{
    const char *start = at;
    at = skip_spaces(self, at + 1);
    for (gboolean more = *at != ']'; more;) {
        if (!(at = parse_value(self, NULL, at, depth)))
            return NULL;
        at = skip_spaces(self, at);
        if ((more = *at == ','))
            at = skip_spaces(self, at + 1);
    }
    if (*at != ']')
        return NULL;
    if (key)
        rf_json_parser_add_array(self, key, start, at + 1);
    return at + 1;
}

/* `at` is after the opening quote. */
static inline gboolean is_at(const RfJsonKey *key, const RfJsonKey *parent, const char *at, const char *end)
{
    if (!key || key->parent != parent || !key->plain)
        return FALSE;
    gsize length = key->name.length;
    if (length >= sizeof(RfVector))
        return length < (gsize)(end - at) && memcmp(at, key->name.bytes, length) == 0 && at[length] == '"';
    guint differing = rf_vector_bits((RfVector)(rf_vector_load(at) != rf_vector_load(key->name.bytes)));
    return !(differing & ((1u << length) - 1)) && at[length] == '"';
}

static const char *parse_object(RfJsonParser *self, RfJsonKey *parent, const char *at, guint depth)
{
    at = skip_spaces(self, at + 1);
    if (*at == '}')
        return at + 1;
    for (;; at = skip_spaces(self, at + 1)) {
        if (*at++ != '"')
            return NULL;
        RfJsonKey *key = self->last->next;
        if (G_LIKELY(is_at(key, parent, at, self->end))) {
            self->last = key;
            at += key->name.length;
        } else {
            const char *name = at;
            at = find_special(at);
            key = parent && *at == '"' ? rf_json_parser_key(self, parent, (RfText){name, (gsize)(at - name)})
                                       : NULL;
            if (*at != '"' || (parent && !key))
                return NULL;
        }
        at = skip_spaces(self, at + 1);
        if (*at != ':' || !(at = parse_value(self, key, skip_spaces(self, at + 1), depth)))
            return NULL;
        at = skip_spaces(self, at);
        if (*at != ',')
            return *at == '}' ? at + 1 : NULL;
    }
}

const char *rf_json_parse_quickly(RfJsonParser *parser, const char *at)
{
    return parse_object(parser, &parser->root, at, 1);
}
