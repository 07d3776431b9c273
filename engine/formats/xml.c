/* Expat reads the document, but for the plain elements that xml-quick.c takes first. An element that is whole
 * leaves a parser as it found it, so expat never misses them. */
#include "formats/xml.h"

#include "base/buffer.h"
#include "base/error.h"
#include "formats/xml-quick.h"

#include <expat.h>

enum {
    PIECE_BYTES = 64 << 10,
    LONGEST_PIECE = 8 << 20,
    SHORTEST_STRIDE = 16,
    DEEPEST = 1000,
};

struct RfXml {
    RfPartHandlers handlers;
    gpointer data;
    guint depth;
    gboolean paused;
    const char *fault;

    RfBuffer buffer; /* with a NUL after it */
    gsize position;  /* in it, of what neither parser has had */
    gboolean has_all_bytes;

    XML_Parser parser;
    guint64 fed, parsed;
    gsize stride; /* the least that it is fed next; this grows while nothing is plain */
    gboolean is_parsing, is_suspended, had_last;
    gboolean is_utf8;
    gboolean is_between; /* all that it was fed is parsed, and ends with an element inside the root */

    RfXmlQuick quick;
    guint next_event;
};

static inline const char *without_prefix(const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *rf_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (g_str_equal(without_prefix(*attributes), name) && !g_str_has_prefix(*attributes, "xmlns:"))
            return attributes[1];
    return NULL;
}

void rf_xml_pause(RfXml *self)
{
    self->paused = TRUE;
    if (self->is_parsing)
        XML_StopParser(self->parser, XML_TRUE);
}

void rf_xml_stop(RfXml *self, const char *fault)
{
    self->fault = self->fault ? self->fault : fault;
    if (self->is_parsing)
        XML_StopParser(self->parser, XML_FALSE);
}

static void on_start(void *data, const char *name, const char **attributes)
{
    RfXml *self = data;
    if (++self->depth > DEEPEST)
        rf_xml_stop(self, "its XML is nested too deeply");
    else if (self->handlers.start)
        self->handlers.start(self->data, without_prefix(name), attributes);
}

static void on_end(void *data, const char *name)
{
    RfXml *self = data;
    self->depth--;
    if (self->is_parsing)
        self->is_between = self->is_utf8 && self->depth &&
                           XML_GetCurrentByteIndex(self->parser) + XML_GetCurrentByteCount(self->parser) ==
                               (XML_Index)self->fed;
    if (self->handlers.end)
        self->handlers.end(self->data, without_prefix(name));
}

static void on_text(void *data, const char *bytes, int length)
{
    RfXml *self = data;
    if (self->handlers.text)
        self->handlers.text(self->data, bytes, (gsize)length);
}

static void on_declaration(void *data, const char *version, const char *encoding, int standalone)
{
    ((RfXml *)data)->is_utf8 &= !encoding || g_ascii_strcasecmp(encoding, "UTF-8") == 0;
}

/* The format forbids it, and without it there are no entities to expand. */
static void on_doctype(void *data, const char *name, const char *system, const char *public, int has_subset)
{
    rf_xml_stop(data, "it has a document type declaration, which workbooks may not have");
}

RfXml *rf_xml_new(const RfPartHandlers *handlers, gpointer data)
{
    RfXml *self = g_new(RfXml, 1);
    *self = (RfXml){*handlers, data, .parser = XML_ParserCreate(NULL), .stride = SHORTEST_STRIDE,
                    .is_utf8 = TRUE};
    XML_SetUserData(self->parser, self);
    XML_SetElementHandler(self->parser, on_start, on_end);
    XML_SetCharacterDataHandler(self->parser, on_text);
    XML_SetXmlDeclHandler(self->parser, on_declaration);
    XML_SetStartDoctypeDeclHandler(self->parser, on_doctype);
    return self;
}

void rf_xml_free(RfXml *self)
{
    XML_ParserFree(self->parser);
    rf_xml_quick_clear(&self->quick);
    rf_buffer_clear(&self->buffer);
    g_free(self);
}

static gsize bytes_left(const RfXml *self)
{
    return self->buffer.length - self->position;
}

/* Expat starts an unfinished tag again with every piece, so the pieces grow with it. */
static gsize unfinished_bytes(const RfXml *self)
{
    return MIN(self->fed - self->parsed, LONGEST_PIECE);
}

static gboolean lacks_bytes(const RfXml *self)
{
    return !self->has_all_bytes && bytes_left(self) < MAX(unfinished_bytes(self), PIECE_BYTES);
}

char *rf_xml_room(RfXml *self, gsize *wanted)
{
    if (self->is_suspended || self->next_event < self->quick.n_events || !lacks_bytes(self))
        return NULL;
    if (self->position)
        memmove(self->buffer.bytes, self->buffer.bytes + self->position, bytes_left(self));
    self->buffer.length = bytes_left(self);
    self->position = 0;
    *wanted = MAX(unfinished_bytes(self), 2 * (gsize)PIECE_BYTES) - self->buffer.length;
    return rf_buffer_reserve(&self->buffer, *wanted);
}

void rf_xml_add(RfXml *self, gsize count)
{
    self->buffer.length += count;
    self->buffer.bytes[self->buffer.length] = '\0';
    self->has_all_bytes = !count;
    /* UTF-16 need not be declared, but shows in the first character. */
    self->is_utf8 &= self->fed || !memchr(self->buffer.bytes, '\0', MIN(self->buffer.length, 4));
}

static void hand_on_events(RfXml *self)
{
    while (self->next_event < self->quick.n_events && !self->paused && !self->fault) {
        const RfXmlEvent *event = &self->quick.events[self->next_event++];
        if (event->kind == RF_XML_START)
            on_start(self, event->text.bytes, self->quick.attributes + event->first_attribute);
        else if (event->kind == RF_XML_END)
            on_end(self, event->text.bytes);
        else
            on_text(self, event->text.bytes, (int)event->text.length);
    }
}

static gboolean read_quickly(RfXml *self)
{
    gsize length = rf_xml_quick_read(&self->quick, self->buffer.bytes + self->position);
    self->next_event = 0;
    self->position += length;
    self->stride = length ? SHORTEST_STRIDE : self->stride;
    return length != 0;
}

static void conclude(RfXml *self, enum XML_Status status)
{
    self->is_parsing = FALSE;
    self->parsed = (guint64)MAX(XML_GetCurrentByteIndex(self->parser), (XML_Index)self->parsed);
    self->is_suspended = status == XML_STATUS_SUSPENDED;
    if (status == XML_STATUS_ERROR)
        rf_xml_stop(self, XML_ErrorString(XML_GetErrorCode(self->parser)));
}

/* How much expat should have next: up to an end tag, after which the next element may be plain. */
static gsize measure_piece(RfXml *self)
{
    const char *start = self->buffer.bytes + self->position;
    const char *end = start + bytes_left(self);
    const char *from = start;
    if (!self->is_between || !g_str_has_prefix(start, "</")) {
        from += MIN(MAX(self->stride, unfinished_bytes(self)), bytes_left(self));
        self->stride = MIN(2 * self->stride, PIECE_BYTES);
    }
    const char *tag = memmem(from, (gsize)(end - from), "</", 2);
    const char *closing = tag ? memchr(tag, '>', (gsize)(end - tag)) : NULL;
    return (gsize)((closing ? closing + 1 : end) - start);
}

static void feed_expat(RfXml *self)
{
    if (self->fed - self->parsed >= RF_MAX_ROW_BYTES) {
        rf_xml_stop(self, "a tag is longer than the limit of 64 MB");
        return;
    }
    const char *piece = self->buffer.bytes + self->position;
    gsize length = measure_piece(self);
    self->position += length;
    self->fed += length;
    self->had_last = !length;
    self->is_between = FALSE;
    self->is_parsing = TRUE;
    conclude(self, XML_Parse(self->parser, piece, (int)length, self->had_last));
}

const char *rf_xml_advance(RfXml *self)
{
    self->paused = FALSE;
    if (self->is_suspended) {
        self->is_parsing = TRUE;
        conclude(self, XML_ResumeParser(self->parser));
    }
    for (hand_on_events(self); !self->paused && !self->fault && !self->had_last && !lacks_bytes(self);
         hand_on_events(self))
        if (!self->is_between || !read_quickly(self))
            feed_expat(self);
    return self->fault;
}

gboolean rf_xml_has_ended(const RfXml *self)
{
    return self->had_last && !self->is_suspended;
}
