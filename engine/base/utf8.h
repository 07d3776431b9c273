#pragma once

#include <glib.h>

#define RF_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What g_utf8_validate_len() says (UTF-8 without NULs), many times faster on long text. */
gboolean rf_is_text(const char *bytes, gsize length);
