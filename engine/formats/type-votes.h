#pragma once

#include "table/column.h"
#include "table/schema.h"

/* How much of a source decides its columns' types. */
#define RF_DETECTED_BYTES ((guint64)10 << 20)

/* What the cells of one column of text read as. Starts zeroed. */
typedef struct {
    guint64 cells;  /* that are not empty */
    guint64 values; /* those that are not markers either */
    guint64 fits[RF_N_TYPES];
    gboolean codes;
} RfTypeVotes;

void rf_type_votes_add(RfTypeVotes *votes, const RfColumn *texts);

/* The type that nine in ten of the values fit, or else text; the name is NULL. */
RfField rf_type_votes_result(const RfTypeVotes *votes);
