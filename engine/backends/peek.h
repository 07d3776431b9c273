#pragma once

#include "plan/links.h"

/* What only the data can tell of the rows at a port. Starts with `column`. */
typedef struct {
    int column; /* whose different cells are wanted, or -1 */
    RfSchema *schema;
    RfColumn *cells; /* in order of appearance; a few more than RF_MAX_COLUMNS at most */
} RfPeek;

void rf_peek_clear(RfPeek *peek);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfPeek, rf_peek_clear)

/* Runs the flow up to there, as a preview would, but on all the data. It adds a tap to the links. */
gboolean rf_peek(RfLinks *links, RfSource source, RfPeek *peek, GError **error);
