#include "formats/xml-quick.h"

/* Each function here returns where what it read ends, or NULL if that is not plain. */

enum {
    DEEPEST = 8,
    MOST_ATTRIBUTES = 16,
    ROOM_FOR_A_TAG = 2 * MOST_ATTRIBUTES + 2, /* in each of the lists */
};

enum {
    STARTS_NAME = 1 << 0,
    IN_NAME = 1 << 1,
    IN_VALUE = 1 << 2,
    IN_TEXT = 1 << 3,
    SPACE = 1 << 4,
    PRINTED = IN_VALUE | IN_TEXT,
    LETTER = STARTS_NAME | IN_NAME | PRINTED,
};

/* What is left out needs a closer look: a return becomes a line feed, and > may end ]]>. */
/* clang-format off */
static const guint8 classes[256] = {
    ['\t' ... '\n'] = IN_TEXT | SPACE,  [' '] = PRINTED | SPACE,  ['!'] = PRINTED,  ['"'] = IN_TEXT,
    ['#' ... '%'] = PRINTED,  ['\'' ... ','] = PRINTED,  ['-' ... '.'] = IN_NAME | PRINTED,  ['/'] = PRINTED,
    ['0' ... ':'] = IN_NAME | PRINTED,  [';'] = PRINTED,  ['='] = PRINTED,  ['?' ... '@'] = PRINTED,
    ['A' ... 'Z'] = LETTER,  ['[' ... '^'] = PRINTED,  ['_'] = LETTER,  ['`'] = PRINTED,
    ['a' ... 'z'] = LETTER,  ['{' ... '~'] = PRINTED,
};
/* clang-format on */

void rf_xml_quick_clear(RfXmlQuick *self)
{
    g_free(self->events);
    g_free(self->attributes);
    g_free(self->ends);
}

static inline char *skip(char *at, guint class)
{
    while (classes[(guint8)*at] & class)
        at++;
    return at;
}

static inline char *read_name(char *at)
{
    return classes[(guint8)*at] & STARTS_NAME ? skip(at + 1, IN_NAME) : NULL;
}

/* Names are too short for a call to pay. */
static inline gboolean starts_with(const char *at, RfText name)
{
    for (gsize i = 0; i < name.length; i++)
        if (at[i] != name.bytes[i])
            return FALSE;
    return TRUE;
}

static inline void add_event(RfXmlQuick *self, RfXmlKind kind, RfText text)
{
    self->events[self->n_events++] = (RfXmlEvent){kind, self->n_attributes, text};
}

/* `first` is where the tag's attributes start in the list. */
static inline char *read_attribute(RfXmlQuick *self, char *name, guint first)
{
    char *equals = read_name(name);
    if (!equals || equals[0] != '=' || equals[1] != '"' || self->n_attributes - first == 2 * MOST_ATTRIBUTES)
        return NULL;
    char *quote = skip(equals + 2, IN_VALUE);
    if (*quote != '"')
        return NULL;
    for (guint i = first; i < self->n_attributes; i += 2)
        if (starts_with(self->attributes[i], (RfText){name, (gsize)(equals + 1 - name)}))
            return NULL;
    self->attributes[self->n_attributes++] = name;
    self->attributes[self->n_attributes++] = equals + 2;
    self->ends[self->n_ends++] = equals;
    self->ends[self->n_ends++] = quote;
    return quote + 1;
}

/* From the name, up to the > or /> that should follow. */
static inline char *read_start(RfXmlQuick *self, char *at, RfText *name)
{
    char *end = read_name(at);
    if (!end)
        return NULL;
    *name = (RfText){at, (gsize)(end - at)};
    add_event(self, RF_XML_START, *name);
    self->ends[self->n_ends++] = end;
    guint first = self->n_attributes;
    while (end && *end == ' ')
        end = end[1] == '/' || end[1] == '>' ? end + 1 : read_attribute(self, end + 1, first);
    self->attributes[self->n_attributes++] = NULL;
    return end;
}

static char *read_entity(RfXmlQuick *self, char *at)
{
    static const char *const entities[] = {"&&amp;", "\"&quot;", "<&lt;", ">&gt;", "'&apos;"};
    for (gsize i = 0; i < G_N_ELEMENTS(entities); i++) {
        RfText spelled = rf_text(entities[i] + 1);
        if (starts_with(at, spelled)) {
            add_event(self, RF_XML_TEXT, (RfText){entities[i], 1});
            return at + spelled.length;
        }
    }
    return NULL;
}

static inline char *read_text(RfXmlQuick *self, char *start)
{
    char *at = skip(start, IN_TEXT);
    while ((guint8)*at >= 0x80) {
        gunichar character = g_utf8_get_char_validated(at, -1);
        if (character > 0x10ffff || (character | 1) == 0xffff)
            return NULL;
        at = skip(g_utf8_next_char(at), IN_TEXT);
    }
    add_event(self, RF_XML_TEXT, (RfText){start, (gsize)(at - start)});
    return at > start ? at : NULL;
}

static inline void make_room(RfXmlQuick *self)
{
    gsize wanted = (gsize)self->n_events + self->n_attributes + ROOM_FOR_A_TAG;
    if (G_LIKELY(wanted <= self->capacity))
        return;
    self->capacity = 2 * wanted;
    self->events = g_renew(RfXmlEvent, self->events, self->capacity);
    self->attributes = g_renew(const char *, self->attributes, self->capacity);
    self->ends = g_renew(char *, self->ends, self->capacity);
}

static char *read_element(RfXmlQuick *self, char *at)
{
    RfText open[DEEPEST] = {0};
    guint depth = 0;
    if (at[0] != '<' || at[1] == '/')
        return NULL;
    do {
        make_room(self);
        if (at[0] != '<') {
            at = at[0] == '&' ? read_entity(self, at) : read_text(self, at);
        } else if (at[1] == '/') {
            RfText name = open[--depth];
            add_event(self, RF_XML_END, name);
            at = starts_with(at + 2, name) && at[2 + name.length] == '>' ? at + 3 + name.length : NULL;
        } else if (depth == DEEPEST || !(at = read_start(self, at + 1, &open[depth]))) {
            return NULL;
        } else if (at[0] == '>') {
            depth++;
            at++;
        } else {
            add_event(self, RF_XML_END, open[depth]);
            at = at[0] == '/' && at[1] == '>' ? at + 2 : NULL;
        }
    } while (at && depth);
    return at;
}

gsize rf_xml_quick_read(RfXmlQuick *self, char *bytes)
{
    self->n_events = self->n_attributes = self->n_ends = 0;
    char *start = skip(bytes, SPACE);
    make_room(self);
    if (start > bytes)
        add_event(self, RF_XML_TEXT, (RfText){bytes, (gsize)(start - bytes)});
    const char *end = read_element(self, start);
    if (!end) {
        self->n_events = 0;
        return 0;
    }
    for (guint i = 0; i < self->n_ends; i++)
        *self->ends[i] = '\0';
    return (gsize)(end - bytes);
}
