#pragma once

#include "base/arena.h"

typedef enum {
    RF_TYPE_TEXT,
    RF_TYPE_NUMBER,
    RF_TYPE_BOOLEAN,
    RF_TYPE_DATE,
    RF_TYPE_DATETIME,
    RF_N_TYPES,
} RfType;

const char *rf_type_name(RfType type);
gboolean rf_type_from_name(const char *name, RfType *type);

typedef enum {
    RF_VALID,      /* valid text is never zero-length */
    RF_MISSING,    /* empty */
    RF_BLANK,      /* empty too: zero-length text, which a database tells from NULL */
    RF_MISMATCHED, /* does not read as its column's type; never in a text column */
} RfState;

static inline gboolean rf_state_is_empty(RfState state)
{
    return state == RF_MISSING || state == RF_BLANK;
}

/* One cell. What a valid one holds:
 *
 *   type      value                          detail                 text
 *   text      0                              0                      the text
 *   number    coefficient (table/number.h)   scale                  all its digits, if over 18; else none
 *   boolean   0 or 1                         0                      none
 *   date      days since 1970-01-01          0                      none
 *   datetime  the instant, in microseconds   see table/calendar.h   none
 *
 * In any other cell value and detail are 0, and only a mismatched one has text. */
typedef struct {
    RfType type;
    RfState state;
    gint64 value;
    gint32 detail;
    RfText text;
} RfValue;

static inline RfValue rf_value_empty(RfType type)
{
    return (RfValue){type, RF_MISSING, 0, 0, RF_NO_TEXT};
}

static inline RfValue rf_value_of(RfType type, gint64 value, gint32 detail)
{
    return (RfValue){type, RF_VALID, value, detail, RF_NO_TEXT};
}

static inline RfValue rf_value_of_text(RfText text)
{
    return (RfValue){RF_TYPE_TEXT, text.length ? RF_VALID : RF_BLANK, 0, 0, text};
}

/* The room that any written form needs, but for those that a value keeps as text. */
#define RF_WRITTEN_MAX 400

/* The written form: a view of the value's own text, or of `scratch`. */
RfText rf_value_written(const RfValue *value, char scratch[RF_WRITTEN_MAX]);

/* NA, N/A, NULL, NaN or #N/A, in any case. */
gboolean rf_text_is_marker(RfText text);

typedef enum {
    RF_READ_STRICTLY, /* codes (007, +49, 12E3, over 18 digits) are not numbers */
    RF_READ_DECLARED, /* the user asked for this type: 007 is 7, and a datetime at midnight is a date */
} RfReading;

/* Reads `text` as `type`: valid, missing (blanks and markers, outside text) or mismatched. The result may be
 * a view of `text`, or of `arena` where a long number has to be spelled anew. `text` need not be padded. */
RfValue rf_value_read(RfText text, RfType type, RfReading reading, RfArena *arena);

/* Orders two valid values of one type, exactly. */
int rf_value_compare(const RfValue *a, const RfValue *b);
