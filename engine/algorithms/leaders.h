#pragma once

#include "table/column.h"

/* Tells which rows may yet be among the first `wanted` in the order of their keys, so that a sort need not
 * keep the others. Rows must come in the order that settles ties. Starts zeroed but for `wanted`. */
typedef struct {
    guint wanted;
    GArray *keys; /* of RfText: the best so far */
    RfArena arena;
    RfText bound; /* `wanted` earlier rows have this key or a lower one; zero-length until that is so */
} RfLeaders;

#define RF_MOST_LEADERS 50000

/* Puts the hopeful rows of `keys`, none of which is zero-length, in `rows` and returns how many they are. */
guint rf_leaders_admit(RfLeaders *self, const RfColumn *keys, guint32 *rows);
void rf_leaders_clear(RfLeaders *self);
