#pragma once

#include "base/buffer.h"
#include "formats/input.h"
#include "formats/type-votes.h"
#include "table/batch.h"
#include "table/schema.h"

/* Reading CSV. A file is cut into chunks of bytes; the rows that start in a chunk make a block, whose cells
 * are views of those bytes until a step asks for them. libcsv defines the reading. A vector index stands in
 * for it wherever a block is regular. */

#define RF_CSV_NO_QUOTE ((char)0xff) /* never in UTF-8 */

typedef struct {
    char delimiter;
    char quote;
    gboolean trim;
} RfCsvDialect;

/* How one file is read. Immutable once rf_csv_layout_new() returns. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfCsvDialect dialect;
    guint64 skip_rows;       /* the lines above the table, as the setting would count them */
    guint header;            /* its rows; 0 if there is none */
    guint64 start;           /* the offset of the first row of data */
    guint64 start_line;      /* and its line, from 1 */
    guint64 end;             /* the offset of the footer, where the file ends for its blocks; 0 without one */
    gboolean seeks_totals;   /* skip_footer is not given */
    gboolean totals_unknown; /* and the file is too long to have been looked at for a totals row */
    /* No byte from here on had a say, a footer aside; G_MAXUINT64 if the file's end had. */
    guint64 detected_end;

    /* What is skipped, for the run's summary. The blocks count the blank rows among the data. */
    guint64 title_rows, blank_rows, footer_rows, totals_rows, empty_columns;

    GBytes *head; /* the bytes before `start`, if they end in a plain header of all the columns; else NULL */

    guint n_columns;
    RfRule *rules;             /* by column */
    RfConventions conventions; /* an ambiguous column has a `doubt` in the schema */
    GStrv empty_values;
    GPtrArray *names; /* of char *, as in the header */
    RfSchema *schema;
} RfCsvLayout;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfCsvLayout, rf_unref)

/* What the user has said of a file; the rest is detected. */
typedef struct {
    RfCsvDialect dialect; /* a delimiter or a quote of 0 is detected */
    RfTableOptions table; /* start from RF_DETECT_TABLE */
    /* Fewer bytes than RF_DETECTED_BYTES to go by, unless they leave a column ambiguous; or 0. */
    guint64 detected_bytes;
    /* NULL, or another file's layout from the same options. A file with the same `head` gets its dialect and
     * header without detection, which would take longer than reading a small file. */
    const RfCsvLayout *model;
} RfCsvOptions;

RfCsvLayout *rf_csv_layout_new(RfInput *input, const RfCsvOptions *options, GCancellable *cancellable,
                               GError **error);

/* For reading on in a file that has grown, as it was read before. A footer is not kept. Text that is not from
 * rf_csv_layout_to_json() gives NULL. */
char *rf_csv_layout_to_json(const RfCsvLayout *layout);
RfCsvLayout *rf_csv_layout_from_json(const char *json);

typedef struct {
    guint row;
    char *message;
} RfCsvProblem;

/* Lines are counted from the block's first, since where that is in the file is known only later. */
typedef struct {
    RfCells cells; /* its fields are the columns */
    RfCsvLayout *layout;
    guint64 start, end; /* offsets in the file */
    gboolean last;      /* the file ends at `end` */
    guint n_rows;
    guint n_lines;

    /* Field i is the bytes between bytes[ends[i]] and bytes[ends[i + 1]]; ends[0] is -1. */
    RfBuffer buffer;
    const char *bytes;
    gint32 *ends;
    guint stride;     /* fields a row; those past the columns are empty */
    gboolean indexed; /* its fields are as in the file: not trimmed yet, and with these */
    gboolean has_quotes, has_doubled_quotes, has_returns;

    /* Of guint32, ascending: for each line that starts no row, how many rows start before it. */
    GArray *breaks;
    gint64 origin; /* rf_origin() of the first line; the reader sets it */

    guint blank_rows;
    guint short_rows;
    guint totals_rows;      /* taken off by rf_csv_block_finish() */
    guint not_data_rows;    /* subtotals and repeated headers, which stay among the rows */
    char *not_data_example; /* the label of the first of them; or NULL */
    gboolean ends_short;    /* the last row is short, with two values or more, and has no line end */
    GArray *problems;       /* of RfCsvProblem, the row errors; or NULL */
    char *failure;          /* why nothing after these rows can be read; or NULL */
    guint failure_line;
} RfCsvBlock;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfCsvBlock, rf_unref)

/* A good size for the chunks of this file. */
gsize rf_csv_chunk_size(const RfCsvLayout *layout);

/* The rows that start from `start`, which is the start of one, up to before `boundary`. NULL on error. */
RfCsvBlock *rf_csv_read(RfInput *input, RfCsvLayout *layout, guint64 start, guint64 boundary, GError **error);

/* The same from where the first row at or after `from` seems to start. The block counts only if its `start`
 * turns out to be the `end` of the one before. NULL if there is no cheap guess. */
RfCsvBlock *rf_csv_guess(RfInput *input, RfCsvLayout *layout, guint64 from, guint64 boundary);

/* For each block that counts, before its rows are used: takes off the file's totals row, if that is the
 * block's last. Only a last row with such a label costs anything: the input is then read again from its
 * start. */
gboolean rf_csv_block_finish(RfCsvBlock *block, RfInput *input, GCancellable *cancellable, GError **error);

/* The block's `failure` as an error, given its first line. Returns FALSE. */
gboolean rf_csv_block_fail(const RfCsvBlock *block, RfInput *input, guint64 first_line, GError **error);

/* Its rows, with their origins and the columns flagged in `needed` (NULL: all). */
RfBatch *rf_csv_block_batch(RfCsvBlock *block, const guint8 *needed);

/* One column's cells as text, whatever its type; not sealed. `rows` is as for RfCells. */
RfColumn *rf_csv_block_texts(RfCsvBlock *block, guint column, const guint32 *rows, guint count);

/* For tests: which of the readers may be used. */
typedef enum {
    RF_CSV_FASTEST,
    RF_CSV_PORTABLE_INDEX,
    RF_CSV_LIBCSV,
} RfCsvReader;

void rf_csv_force_reader(RfCsvReader reader);
