#pragma once

#include "formula/regex.h"

/* Cuts text into parts at a separator or else at the matches of a pattern. For one thread. */
typedef struct {
    RfText separator;
    RfMatcher *matcher; /* its own; NULL with a separator */
    RfText rest;
    gboolean done; /* the last part has been given */
} RfSplitter;

void rf_splitter_clear(RfSplitter *splitter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfSplitter, rf_splitter_clear)

void rf_splitter_start(RfSplitter *splitter, RfText text);
/* The next part, a view of the text; zero-length once there are no more. With `last` it is all that is left.
 * A pattern that takes too much work sets `error`, and ends the parts. */
RfText rf_splitter_next(RfSplitter *splitter, gboolean last, GError **error);
