#pragma once

#include "model/session.h"

/* `rows` is NULL with an error; `all` says whether they are all that fail. */
typedef void (*RfFailingRowsFound)(gpointer owner, RfTable *rows, gboolean all, const GError *error);

/* Samples the full data for the rows that fail at the selected step, each with its error. They are taken from
 * a copy of the flow in which the step rejects them. `found` is not called once it is cancelled. */
void rf_failing_rows_find(RfSession *session, GCancellable *cancellable, RfFailingRowsFound found,
                          gpointer owner);
