#pragma once

#include "form/input.h"

#include <gtksourceview/gtksource.h>

/* Text of several lines. It grows with them, up to a point. */
#define RF_TYPE_TEXT_AREA (rf_text_area_get_type())
G_DECLARE_FINAL_TYPE(RfTextArea, rf_text_area, RF, TEXT_AREA, RfInput)

RfInput *rf_text_area_new(const char *label, int least_height);
/* Puts `before` and `after` around the selection, or the cursor, and takes the focus. */
void rf_text_area_surround(RfTextArea *self, const char *before, const char *after);
/* Replaces the selection, and takes the focus. */
void rf_text_area_insert(RfTextArea *self, const char *text);
/* Colours it as a language of GtkSourceView. A program gets line numbers and indentation too. */
GtkSourceView *rf_text_area_hold_code(RfTextArea *self, const char *language, gboolean is_program);
