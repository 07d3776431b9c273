#pragma once

#include "flow/flow.h"

/* What the form of a database step asks for. Each works on another thread, with the step's URL as it is at
 * the call, and answers on the caller's main context. A server is contacted, so call them only for a trusted
 * flow, or when the user asks. */

/* The tables and views, in name order, each spelled as the setting `table` wants it. */
void rf_list_tables_async(RfFlow *flow, RfStep *step, GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer data);
GStrv rf_list_tables_finish(GAsyncResult *result, GError **error);

/* Keeps the password for the step's URL in the user's keyring; NULL forgets it. */
void rf_store_password_async(RfFlow *flow, RfStep *step, const char *password, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer data);
gboolean rf_store_password_finish(GAsyncResult *result, GError **error);
