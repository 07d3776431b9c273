#include "formats/database-url.h"

#include <string.h>

#define WORD_CHARACTERS G_CSET_a_2_z "_%" G_CSET_DIGITS

const char *rf_url_sqlite_path(const char *url)
{
    return url && g_str_has_prefix(url, RF_SQLITE_SCHEME) ? url + strlen(RF_SQLITE_SCHEME) : NULL;
}

gboolean rf_url_is_postgres(const char *url)
{
    return g_str_has_prefix(url, "postgresql://") || g_str_has_prefix(url, "postgres://");
}

static void keep_secret(char **secret, const char *start, const char *end)
{
    if (start == end)
        return;
    g_free(*secret);
    *secret = g_uri_unescape_segment(start, end, NULL);
    if (!*secret)
        *secret = g_strndup(start, (gsize)(end - start));
}

/* A question mark that no "name=" follows may be part of a password. */
static const char *find_options(const char *url)
{
    const char *at = url;
    while (*(at = strchrnul(at, '?')) && at[1 + strspn(at + 1, WORD_CHARACTERS)] != '=')
        at++;
    return at;
}

static void split_options(RfSplitUrl *split, GString *rest, const char *at)
{
    for (char separator = '?'; *at++;) {
        const char *end = strchrnul(at, '&');
        const char *equals = memchr(at, '=', (gsize)(end - at));
        g_autofree char *name = equals ? g_uri_unescape_segment(at, equals, NULL) : NULL;
        if (name && g_ascii_strcasecmp(name, "password") == 0) {
            keep_secret(&split->password, equals + 1, end);
        } else if (name && g_ascii_strcasecmp(name, "sslpassword") == 0) {
            keep_secret(&split->key_password, equals + 1, end);
        } else {
            g_string_append_len(g_string_append_c(rest, separator), at, end - at);
            separator = '&';
        }
        at = end;
    }
}

RfSplitUrl rf_url_split(const char *url)
{
    if (rf_url_sqlite_path(url))
        return (RfSplitUrl){g_strdup(url)};
    RfSplitUrl split = {0};
    GString *rest = g_string_new(NULL);
    const char *options = find_options(url);
    const char *slashes = g_strstr_len(url, options - url, "://");
    const char *user = slashes ? slashes + strlen("://") : url;
    const char *host = memrchr(user, '@', (gsize)(options - user));
    const char *colon = host ? memchr(user, ':', (gsize)(host - user)) : NULL;
    g_string_append_len(rest, url, (colon ? colon : options) - url);
    if (colon) {
        keep_secret(&split.password, colon + 1, host);
        g_string_append_len(rest, host, options - host);
    }
    split_options(&split, rest, options);

    /* A connection string of another kind, such as "host=db password=…". */
    const char *word = strcasestr(rest->str, "password");
    const char *after = word ? word + strlen("password") : "";
    if (after[strspn(after, " ")] == '=') {
        keep_secret(&split.password, strchr(after, '=') + 1, rest->str + rest->len);
        g_string_truncate(rest, (gsize)(word - rest->str));
    }
    split.url = g_string_free(rest, FALSE);
    return split;
}

void rf_split_url_clear(RfSplitUrl *split)
{
    g_clear_pointer(&split->url, g_free);
    g_clear_pointer(&split->password, g_free);
    g_clear_pointer(&split->key_password, g_free);
}

char *rf_url_without_password(const char *url)
{
    g_auto(RfSplitUrl) split = rf_url_split(url);
    return g_steal_pointer(&split.url);
}

static gboolean is_literal(const char *secret)
{
    return secret && !(g_str_has_prefix(secret, "${") && strchrnul(secret, '}') == strchr(secret, 0) - 1);
}

gboolean rf_url_has_password(const char *url)
{
    g_auto(RfSplitUrl) split = rf_url_split(url);
    return is_literal(split.password) || is_literal(split.key_password);
}
