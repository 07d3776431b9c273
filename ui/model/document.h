#pragma once

#include "model/session.h"

/* A session's flow and its file: saving it, and knowing whether another program has changed it. The file is
 * read and written in the background.
 *
 *   "changed"                 the file's state is another
 *   "saved" (const GError *)  the saves that were asked for have ended; the error is NULL after success */
#define RF_TYPE_DOCUMENT (rf_document_get_type())
G_DECLARE_FINAL_TYPE(RfDocument, rf_document, RF, DOCUMENT, GObject)

typedef enum {
    RF_FILE_KNOWN, /* it holds what was last opened or saved here, or the flow has none yet */
    RF_FILE_CHANGED,
    RF_FILE_DAMAGED, /* changed into what does not open */
    RF_FILE_GONE,
} RfFileState;

/* The session keeps it. */
RfDocument *rf_document_of(RfSession *session);

/* To `path`, whatever is there. With NULL it saves to the flow's own file, and fails with
 * G_IO_ERROR_WRONG_ETAG rather than overwrite another program's changes. The flow keeps its trust. */
void rf_document_save(RfDocument *self, const char *path);
gboolean rf_document_is_saving(RfDocument *self);
/* A frozen copy of the flow as it was last opened or saved; NULL while it has no file. */
RfFlow *rf_document_saved(RfDocument *self);

/* Whether closing the flow would lose anything. */
gboolean rf_document_has_unsaved_work(RfDocument *self);
/* The flow as it is now only shows a data file, and is not worth saving. */
void rf_document_mark_trivial(RfDocument *self);

RfFileState rf_document_state(RfDocument *self);
/* Finds out the state anew. */
void rf_document_look(RfDocument *self);
/* Takes what the file holds now, as an edit that can be undone. */
void rf_document_reload(RfDocument *self);
