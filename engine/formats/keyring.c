#include "formats/keyring.h"

#include "formats/library.h"

#include <libsecret/secret.h>

#define FUNCTIONS(X) \
    X(secret_password_lookup_sync) \
    X(secret_password_store_sync) \
    X(secret_password_clear_sync)

static struct {
    FUNCTIONS(RF_LIBRARY_POINTER)
} secret;

static RfLibrary library = {"libsecret-1.so.0", (const char *const[]){FUNCTIONS(RF_LIBRARY_NAME) NULL},
                            &secret};

static const SecretSchema schema = {
    "org.riffle.Riffle.Database", SECRET_SCHEMA_NONE, {{"url", SECRET_SCHEMA_ATTRIBUTE_STRING}}};

char *rf_keyring_find(const char *url, GCancellable *cancellable)
{
    if (!rf_library_load(&library, NULL))
        return NULL;
    return secret.secret_password_lookup_sync(&schema, cancellable, NULL, "url", url, NULL);
}

gboolean rf_keyring_store(const char *url, const char *password, GCancellable *cancellable, GError **error)
{
    if (!rf_library_load(&library, error))
        return FALSE;
    g_autoptr(GError) failure = NULL;
    g_autofree char *label = g_strconcat("Riffle: ", url, NULL);
    if (password)
        secret.secret_password_store_sync(&schema, SECRET_COLLECTION_DEFAULT, label, password, cancellable,
                                          &failure, "url", url, NULL);
    else
        secret.secret_password_clear_sync(&schema, cancellable, &failure, "url", url, NULL);
    if (!failure)
        return TRUE;
    g_propagate_prefixed_error(error, g_steal_pointer(&failure), "The keyring could not be used: ");
    return FALSE;
}
