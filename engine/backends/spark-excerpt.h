#pragma once

#include "formats/csv.h"

#include <stdio.h>

/* Some lines of a CSV file that Spark reads, as a file on this computer in which the other lines are blank.
 * So the local reader finds the layout in it, and gives each row its own line. */
typedef struct {
    const char *path;
    guint64 n_lines; /* of the whole file */
    gboolean ends_in_newline;
    guint64 skip_rows, skip_footer; /* as the settings have them, or 0 */

    /* At first it is only a head: the lines that detection looks at, and a few more. */
    guint64 detected_bytes;
    /* Later it is the head, the tail and all the lines that are not plain rows, as this layout has them. */
    const RfCsvLayout *layout;

    /* What was written. */
    guint64 last_line;
    guint64 bytes, blank_lines;
    gboolean full;     /* the head is long enough */
    gboolean unsound;  /* the lines between cannot be read apart from these */
    gboolean labelled; /* the last row may be a totals row */
    guint64 tail_rows; /* since the last line that was left out */

    FILE *file; /* the rest is private */
    gboolean in_quotes;
    guint64 spare_lines;
} RfExcerpt;

gboolean rf_excerpt_open(RfExcerpt *excerpt, GError **error);
/* In rising order of `number`, which is from 1. */
void rf_excerpt_add(RfExcerpt *excerpt, guint64 number, RfText line);
gboolean rf_excerpt_close(RfExcerpt *excerpt, GError **error);
