#pragma once

#include "flow/notes.h"
#include "model/session.h"
#include "widgets.h"

/* Edits a note as it is typed. A note without text does not exist. */
#define RF_TYPE_NOTE_EDITOR (rf_note_editor_get_type())
G_DECLARE_FINAL_TYPE(RfNoteEditor, rf_note_editor, RF, NOTE_EDITOR, GtkPopover)

void rf_note_editor_set_session(RfNoteEditor *self, RfSession *session);
void rf_note_editor_edit_step(RfNoteEditor *self, RfStep *step);
/* One past the last index makes a new note at x, y. */
void rf_note_editor_edit(RfNoteEditor *self, guint index, int x, int y);
