#pragma once

#include "base/text.h"

typedef enum {
    RF_TOKEN_END,
    RF_TOKEN_WORD,      /* a keyword, a function or a column */
    RF_TOKEN_NAME,      /* "a column" or [a column] */
    RF_TOKEN_TEXT,      /* 'text' */
    RF_TOKEN_NUMBER,    /* 12.5 */
    RF_TOKEN_PARAMETER, /* $name */
    RF_TOKEN_SYMBOL,
    RF_TOKEN_FAULT,
} RfTokenKind;

typedef struct {
    RfTokenKind kind;
    RfText source;
    const char *fault; /* what is wrong with it, if there is more to say than that it is unexpected */
} RfToken;

/* The first token from `at` on, in valid UTF-8 that ends with a NUL. */
RfToken rf_token_read(const char *at);

static inline const char *rf_token_end(RfToken token)
{
    return token.source.bytes + token.source.length;
}

/* Whether it is this symbol, or this word in any case. */
gboolean rf_token_is(RfToken token, const char *spelling);
gboolean rf_token_is_keyword(RfToken token);

/* The name or text that it stands for, without quotes or "$". */
char *rf_token_contents(RfToken token);
