#pragma once

#include "formats/csv.h"
#include "formats/totals.h"

#include <csv.h>

/* Some bytes of a file, from the start of a row. */
typedef struct {
    const char *bytes; /* padded */
    gsize length;
    gboolean last;      /* the file ends here, and so does a line */
    gboolean added_end; /* that last line end is not in the file */
} RfCsvWindow;

/* Reads up to `length` bytes at `offset` into `buffer`. The file ends at the footer of `layout` (may be
 * NULL). */
gboolean rf_csv_window_read(RfCsvWindow *window, RfBuffer *buffer, RfInput *input, const RfCsvLayout *layout,
                            guint64 offset, gsize length, GError **error);

/* Sets the layout's dialect and all that says where its data starts. */
gboolean rf_csv_read_head(RfCsvLayout *layout, RfOutline *outline, RfInput *input,
                          const RfCsvOptions *options, GError **error);

/* Reads the whole file to set the layout's `end` before its last `count` rows. */
gboolean rf_csv_cut_footer(RfCsvLayout *layout, RfInput *input, guint64 count, GCancellable *cancellable,
                           GError **error);
/* Where in the file one of the block's rows starts. */
gboolean rf_csv_locate_row(RfInput *input, const RfCsvBlock *block, guint row, guint64 *offset,
                           GError **error);
gboolean rf_csv_block_ends_in_label(const RfCsvBlock *block);
/* Compares the block's last row with the sums of all the file's rows above it. */
gboolean rf_csv_match_totals(RfCsvBlock *block, RfInput *input, RfTotalsMatch *match,
                             GCancellable *cancellable, GError **error);
/* Sets `not_data_rows` and its example; `last_is_one` if the last row is known to count. */
void rf_csv_block_count_not_data(RfCsvBlock *block, gboolean last_is_one);

RfCsvBlock *rf_csv_block_new(RfCsvLayout *layout);
/* NULL if the cells are something else. */
RfCsvBlock *rf_csv_block_of(RfCells *cells);

/* The bytes of one row from the start of a field to the end of a later one, as they are in the block. */
static inline RfText rf_csv_block_span(const RfCsvBlock *block, gsize row, guint first, guint last)
{
    const gint32 *ends = block->ends + row * block->stride;
    return (RfText){block->bytes + ends[first] + 1, (gsize)(ends[last + 1] - ends[first] - 1)};
}

/* The same for several rows (NULL: the first `count`), without the return of a line end. Free with g_free().
 */
RfText *rf_csv_block_spans(const RfCsvBlock *block, const guint32 *rows, guint count, guint first,
                           guint last);

/* Fills `block` with the rows that start before `boundary` and returns how many bytes they take; or returns 0
 * and leaves it alone if anything in them is irregular, or the window ends first. The block's `bytes` are the
 * window's, unless it has filled its `buffer` with a copy without blank or short rows. */
gsize rf_csv_index(RfCsvBlock *block, const RfCsvWindow *window, gsize boundary, gboolean portable);

/* A block ends early where padding short rows would make it far larger than its bytes. */
#define RF_CSV_MOST_PADDED_CELLS (4u << 20)

/* libcsv, a row at a time. */
typedef enum {
    RF_CSV_ROW,
    RF_CSV_BLANK,  /* a line with no values, separators aside */
    RF_CSV_END,    /* of the file */
    RF_CSV_MORE,   /* the window ends inside a row */
    RF_CSV_FAILED, /* see `failure` */
} RfCsvStep;

typedef struct {
    struct csv_parser libcsv;
    RfCsvWindow window;
    const char *encoding;
    gboolean plain; /* may be set: a quote inside an unquoted value is a failure, and a NUL byte is none */
    gsize position; /* after the last row */
    guint line;     /* how many have ended */

    RfBuffer values; /* each followed by a NUL */
    GArray *ends;    /* of gint32, as a block's; the caller may take values off the end between rows */
    guint n_values;  /* of the last row */
    guint row_line;
    char *failure;
    const char *fault; /* the same without advice; it goes on from "Row 3 " */
    guint failure_line;

    guint field_line;
    gboolean row_has_value;
    gboolean row_ended;
} RfCsvParser;

void rf_csv_parser_init(RfCsvParser *parser, const RfCsvDialect *dialect, const RfCsvWindow *window,
                        const char *encoding);
void rf_csv_parser_clear(RfCsvParser *parser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfCsvParser, rf_csv_parser_clear)

/* Adds the next row's values. A blank row's are taken off again. */
RfCsvStep rf_csv_parser_next(RfCsvParser *parser);
/* After RF_CSV_MORE in a window that holds the longest row allowed: sets `failure`. */
void rf_csv_parser_give_up(RfCsvParser *parser);

/* One of the last row's values. */
RfText rf_csv_parser_value(const RfCsvParser *parser, guint index);
/* Cuts or pads the last row to `count` values. */
void rf_csv_parser_resize_row(RfCsvParser *parser, guint count);
/* Gives the block all the rows' values. The parser can then only be cleared. */
void rf_csv_parser_hand_over(RfCsvParser *parser, RfCsvBlock *block);

gboolean rf_csv_fail(RfInput *input, guint64 line, const char *failure, GError **error);
