#pragma once

#include <glib.h>

/* Writes a message and a line end to standard error. Control characters in it, which may come from data,
 * become spaces. */
void rf_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* With commas between the thousands. */
char *rf_format_count(guint64 count);

/* How many cells of a terminal the text takes. */
guint rf_text_width(const char *text);
