#pragma once

#include "model/drafts.h"
#include "model/session.h"

/* Keeps a draft of a session's flow while that has unsaved work, at most a second behind, and finds the
 * drafts of editors that were killed.
 *
 *   "found"  the list of drafts that were left behind is another */
#define RF_TYPE_AUTOSAVE (rf_autosave_get_type())
G_DECLARE_FINAL_TYPE(RfAutosave, rf_autosave, RF, AUTOSAVE, GObject)

/* The session keeps it. */
RfAutosave *rf_autosave_of(RfSession *session);
/* The user has closed the flow, and wants no draft of it. */
void rf_autosave_end(RfAutosave *self);

void rf_autosave_search(RfAutosave *self);
/* Of RfDraft: what the last search found, but for those that were recovered or discarded since. */
const GPtrArray *rf_autosave_found(RfAutosave *self);
/* Gives the flow of `into` the draft's contents, as an edit. The draft goes once `into` has its own. */
void rf_autosave_recover(RfAutosave *self, RfDraft *draft, RfSession *into);
void rf_autosave_discard(RfAutosave *self, RfDraft *draft);
