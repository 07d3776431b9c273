#pragma once

#include "base/buffer.h"
#include "base/text.h"

/* In a prepared pattern the wildcards are bytes that UTF-8 never has, and all else stands for itself. */
#define RF_LIKE_ANY_RUN '\xff'
#define RF_LIKE_ANY_CHARACTER '\xfe'

/* Appends a LIKE pattern in that form. `escape` may be empty. */
void rf_like_prepare(RfBuffer *to, RfText pattern, RfText escape, gboolean fold);
