#pragma once

#include <glib.h>
#include <string.h>

/* Text in a column, an arena or a buffer is followed by this many readable bytes, so that short values can be
 * read and copied a whole vector at a time. */
#define RF_PADDING 64

/* A view of UTF-8 that someone else owns. It has no terminator and may hold NULs; `bytes` is never NULL. */
typedef struct {
    const char *bytes;
    gsize length;
} RfText;

extern const char rf_no_text[RF_PADDING];
#define RF_NO_TEXT ((RfText){rf_no_text, 0})

/* A view of a C string. It is not padded: copy it before it goes into a column. */
static inline RfText rf_text(const char *string)
{
    return (RfText){string, strlen(string)};
}

static inline gboolean rf_text_equal(RfText a, RfText b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

/* By code point. */
static inline int rf_text_compare(RfText a, RfText b)
{
    int order = memcmp(a.bytes, b.bytes, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* Copies padded text to a padded place, perhaps overwriting the padding, and returns the end of the copy. */
static inline char *rf_text_put(char *to, RfText text)
{
    if (G_LIKELY(text.length <= 32))
        memcpy(to, text.bytes, 32);
    else
        memcpy(to, text.bytes, text.length);
    return to + text.length;
}

/* Without the spaces and tabs around it. */
RfText rf_text_trim(RfText text);

/* `text` in quotation marks, on one line and cut to a length that suits a message. */
char *rf_text_quote(RfText text);

/* The one of `count` names that `name` is most likely a misspelling of, or NULL if none is close. */
const char *rf_nearest_name(const char *name, const char *const *names, gsize count);

/* With commas between the thousands. */
char *rf_format_count(guint64 count);
