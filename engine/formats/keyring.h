#pragma once

#include <gio/gio.h>

/* Database passwords in the user's keyring, by their URL without a password. Both wait for the keyring. */

/* NULL if there is none, or no keyring. */
char *rf_keyring_find(const char *url, GCancellable *cancellable);
/* NULL forgets it. */
gboolean rf_keyring_store(const char *url, const char *password, GCancellable *cancellable, GError **error);
