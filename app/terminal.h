#pragma once

#include "base/text.h"

/* Writes a message and a line end to standard error. Control characters in it, which may come from data,
 * become spaces. */
void rf_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Valid UTF-8, with spaces for all control characters but line ends. */
char *rf_make_printable(const char *text);

/* How many cells of a terminal the text takes. */
guint rf_text_width(const char *text);
