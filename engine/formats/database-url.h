#pragma once

#include <glib.h>

/* A database's URL is sqlite:FILE, or postgresql://… as libpq reads it. */
#define RF_SQLITE_SCHEME "sqlite:"

/* The path in a SQLite URL; NULL for any other, and for NULL. */
const char *rf_url_sqlite_path(const char *url);
gboolean rf_url_is_postgres(const char *url);

typedef struct {
    char *url; /* without the others: the only form that may be shown, stored or hashed */
    char *password;
    char *key_password; /* libpq's sslpassword */
} RfSplitUrl;

/* It also finds a password that is not escaped as it should be, or in text that is no URL at all. */
RfSplitUrl rf_url_split(const char *url);
void rf_split_url_clear(RfSplitUrl *split);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfSplitUrl, rf_split_url_clear)

char *rf_url_without_password(const char *url);
/* A password that is just a ${parameter} does not count. */
gboolean rf_url_has_password(const char *url);
