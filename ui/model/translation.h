#pragma once

#include <glib.h>

/* The engine words everything in English, since its messages also end up in outputs, reports and run records,
 * which no locale may change. The window translates them as it shows them. */

/* Reads the catalogue of the user's language, if there is one. Call it once, before any other thread starts.
 */
void rf_translation_init(const char *locale_folder);

/* A label, a help text or a finished message of the engine, in the user's language. A message is recognised
 * by the format that it was made from; what it quotes stays as it is. The result is `text` itself, which may
 * be NULL, or else lasts as long as the process. Any thread may call it. */
const char *rf_translated(const char *text);
