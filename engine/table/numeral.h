#pragma once

#include "table/rule.h"

/* A number as people write it, taken apart: (£1,200.00), 1 234,5 €, −12.5%. */
typedef struct {
    RfText digits; /* with their marks and any exponent */
    char sign;     /* '-', '+' or 0 */
    guint unit;
} RfNumeral;

/* FALSE if trimmed `text` cannot be a number, whatever its marks are. */
gboolean rf_numeral_split(RfText text, RfNumeral *numeral);

/* Spells it for rf_number_read(), given the decimal mark. Zero-length if its marks do not suit that. */
RfText rf_numeral_plain(const RfNumeral *numeral, char mark, char scratch[RF_WRITTEN_MAX]);

typedef enum {
    RF_MARKS_WRONG,
    RF_MARKS_NEUTRAL,     /* 1234, 1 234 */
    RF_MARKS_POINT,       /* 1.5, 1,234,567 */
    RF_MARKS_COMMA,       /* 1,5, 1.234.567 */
    RF_MARKS_THOUSANDTHS, /* 1.234 */
    RF_MARKS_AMBIGUOUS,   /* 1,234 */
} RfMarks;

/* What it shows of the decimal mark. */
RfMarks rf_numeral_marks(const RfNumeral *numeral);
