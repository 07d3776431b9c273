#pragma once

#include "formats/csv-private.h"

/* CSV as a program prints it, with commas and double quotes. Unlike in a file, nothing is trimmed or mended:
 * a row of bare commas is a row, and a stray quote or an extra value is a failure. */

/* Every column is text until the caller sets its rule. Without columns, it is for reading the header. */
RfCsvLayout *rf_plain_csv_layout_new(guint n_columns);

/* The rows that start in the window before `boundary`, or some of them; of a header, the one row, with its
 * width as `stride`. NULL if the window ends first and is not the last. The block's `end` is the length of
 * what it read, and its `failure` goes on from "Row 3 ". If it is `indexed`, its bytes are the window's. */
RfCsvBlock *rf_plain_csv_read(RfCsvLayout *layout, const RfCsvWindow *window, gsize boundary);
