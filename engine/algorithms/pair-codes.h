#pragma once

#include "algorithms/id-cache.h"
#include "algorithms/key-table.h"
#include "table/schema.h"

/* Makes one number of a key of two parts, so that an id cache can serve it. One part is a number or a date;
 * the other is its *kind*, of which there must be few. One thread at a time adds. */
typedef struct {
    RfKeyPart number, kind;
    RfKeyTable *kinds;
    guint stride;
    gint serves;
} RfPairCodes;

/* NULL if the parts are not of that sort. */
RfPairCodes *rf_pair_codes_new(const RfSchema *schema, const RfKeyPart *parts, guint n_parts);
void rf_pair_codes_free(RfPairCodes *self);

/* What can be done for a batch before its turn. */
typedef struct {
    RfColumn *keys; /* NULL once the codes have proved of no use */
    guint64 *hashes;
} RfKinds;

/* Any thread may ask at any time. `self` may be NULL. */
RfKinds rf_pair_codes_prepare(const RfPairCodes *self, RfBatch *rows);
void rf_kinds_clear(RfKinds *kinds);

/* The rows with their codes as one more column, or NULL if those are of no use. Empties `cache` whenever the
 * codes change their meaning. */
RfBatch *rf_pair_codes_add(RfPairCodes *self, RfBatch *rows, const RfKinds *kinds, RfIdCache *cache);
