#pragma once

#include <glib.h>

/* One XML document, parsed as its bytes come. One thread at a time. */
typedef struct RfXml RfXml;

/* Elements are named without their prefix. Each function may be NULL. */
typedef struct {
    void (*start)(gpointer data, const char *name, const char **attributes);
    void (*end)(gpointer data, const char *name);
    void (*text)(gpointer data, const char *bytes, gsize length);
} RfPartHandlers;

RfXml *rf_xml_new(const RfPartHandlers *handlers, gpointer data);
void rf_xml_free(RfXml *xml);

/* Before each advance: where up to `*wanted` more bytes go, or NULL if it has enough. Adding 0 ends them. */
char *rf_xml_room(RfXml *xml, gsize *wanted);
void rf_xml_add(RfXml *xml, gsize count);

/* Parses a few more kilobytes, or up to where a handler pauses. Returns NULL, or what is wrong with the
 * document. Not after that, or once it has ended. */
const char *rf_xml_advance(RfXml *xml);
gboolean rf_xml_has_ended(const RfXml *xml);
/* For handlers. `fault` is static. */
void rf_xml_pause(RfXml *xml);
void rf_xml_stop(RfXml *xml, const char *fault);

/* The attribute of this name, under any prefix; or NULL. */
const char *rf_attribute(const char **attributes, const char *name);
