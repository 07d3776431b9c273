#pragma once

#include "base/text.h"

/* Expat defines how XML is read. This stands in for it on an element that is plain: whole, well formed and
 * shallow, in UTF-8, with nothing but tags, text and the five named entities. Nearly all rows of a sheet are.
 */

typedef enum {
    RF_XML_START,
    RF_XML_END,
    RF_XML_TEXT,
} RfXmlKind;

typedef struct {
    RfXmlKind kind;
    guint first_attribute; /* of a start tag: where its names and values are in `attributes`, up to a NULL */
    RfText text;           /* a tag's name has a NUL after it */
} RfXmlEvent;

/* Starts zeroed. */
typedef struct {
    RfXmlEvent *events;
    guint n_events;
    const char **attributes;
    /* Private. */
    guint n_attributes, n_ends;
    char **ends;
    gsize capacity;
} RfXmlQuick;

void rf_xml_quick_clear(RfXmlQuick *quick);

/* Lists the events of the element that `bytes` start with, and returns its length. They are views of the
 * bytes, which it puts NULs in. Returns 0, with no events and no change to the bytes, unless the element is
 * plain. A NUL must follow the bytes. */
gsize rf_xml_quick_read(RfXmlQuick *quick, char *bytes);
