#pragma once

#include <glib.h>

/* Reads "512M", "1.5G", "100MB" or "4096" (powers of 1024), or "25%" of the machine's memory. */
gboolean rf_size_parse(const char *text, guint64 *bytes, GError **error);

/* Reads "90s", "15m", "12h", "7d" or "2w". */
gboolean rf_duration_parse(const char *text, gint64 *microseconds, GError **error);
