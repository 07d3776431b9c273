#pragma once

#include "model/session.h"

/* Watches a session's flow file, and the files and sub-flows that the flow reads. The document is told of the
 * first; for the others the session previews again, once they have stopped changing.
 *
 *   "changed" (const GPtrArray *paths)  files that the flow reads were changed, added or removed */
#define RF_TYPE_FILE_WATCH (rf_file_watch_get_type())
G_DECLARE_FINAL_TYPE(RfFileWatch, rf_file_watch, RF, FILE_WATCH, GObject)

/* The session keeps it. */
RfFileWatch *rf_file_watch_of(RfSession *session);
/* For changes that the system does not report, such as those on a network drive. */
void rf_file_watch_look(RfFileWatch *self);
