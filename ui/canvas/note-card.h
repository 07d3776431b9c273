#pragma once

#include "widgets.h"

/* A note on the canvas. While it has the focus, its keys activate "canvas.edit-note" and
 * "canvas.delete-note". */
#define RF_TYPE_NOTE_CARD (rf_note_card_get_type())
G_DECLARE_FINAL_TYPE(RfNoteCard, rf_note_card, RF, NOTE_CARD, GtkWidget)

RfNoteCard *rf_note_card_new(void);
void rf_note_card_set_text(RfNoteCard *self, const char *text);
