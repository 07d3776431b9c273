#pragma once

#include "base/buffer.h"
#include "table/value.h"

/* How a workbook spells what is in a cell, both ways. */

#define RF_EXCEL_ROWS 1048576u
#define RF_EXCEL_COLUMNS 16384u

/* What a number format shows of a number. */
typedef enum {
    RF_SHOWS_NUMBER = 0,
    RF_SHOWS_DATE = 1 << 0,
    RF_SHOWS_TIME = 1 << 1,
    RF_SHOWS_ELAPSED = 1 << 2, /* hours that go past 24 */
} RfShows;

/* `code` is NULL for one of Excel's own formats. */
RfShows rf_excel_format_shows(guint id, const char *code);

/* Appends the written form of a stored number, which ends in a NUL, and returns its RfCellKind. */
guint rf_excel_read_number(RfBuffer *to, RfText stored, RfShows shows, gboolean from_1904);
/* The same for a date that is stored as text. */
guint rf_excel_read_date(RfBuffer *to, RfText stored, RfShows shows);

/* The number that stands for a valid number, date or datetime; FALSE if Excel would lose some of it. */
gboolean rf_excel_number_of(const RfValue *value, double *number);

/* Characters that XML cannot hold are spelled _x001F_. Unescaping is in place, and returns the new length. */
gsize rf_excel_unescape(char *bytes, gsize length);
void rf_excel_escape(RfBuffer *to, RfText text);

/* Cells from 0; the ends are included. */
typedef struct {
    guint top, left, bottom, right;
} RfRange;

#define RF_WHOLE_SHEET ((RfRange){0, 0, G_MAXUINT, G_MAXUINT})

/* Reads the like of B3, B or 3, leaves what is absent as it was, and returns the end; NULL if it is none. */
const char *rf_excel_read_reference(const char *text, guint *row, guint *column);
/* B3:F20, B:F, 3:20, B3:F, or B3 for all from there on. */
gboolean rf_range_parse(const char *text, RfRange *range);
char *rf_excel_reference(guint64 row, guint column);
