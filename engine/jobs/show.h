#pragma once

#include "table/table.h"

#include <gio/gio.h>

/* Reads a data file as a source step with default settings does; `encoding` and `sheet` may be NULL. Prints
 * it to standard output as CSV or, with `json`, prints its columns, its number of rows and what was detected.
 */
gboolean rf_show_file(const char *path, const char *encoding, const char *sheet, gboolean json,
                      GCancellable *cancellable, GError **error);

/* Prints a table to standard output as CSV. */
gboolean rf_show_table(RfTable *table, GError **error);
