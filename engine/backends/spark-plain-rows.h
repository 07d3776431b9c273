#pragma once

#include "formats/csv.h"

/* A *plain row* of a CSV file is one whose reading leaves nothing to judge: it is one line, has a value for
 * each column, and each value is empty or in a common spelling of its column's type. */

/* A Java pattern that only the plain rows of such a file match; NULL if the file has none. */
char *rf_plain_rows_pattern(const RfCsvLayout *layout, gboolean is_utf8);

/* Expressions over such a row, which is `line`: the array of its values, */
char *rf_plain_rows_values(const RfCsvLayout *layout);
/* and from that, as `cells`, the written form of one, for a column of the source that has the type `united`.
 */
char *rf_plain_rows_cell(const RfCsvLayout *layout, guint column, RfType united);
