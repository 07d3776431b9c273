#pragma once

#include "algorithms/row-sorter.h"
#include "steps/combine/near-misses.h"
#include "steps/combine/pairing.h"
#include "steps/measures.h"
#include "table/spool.h"

/* The right rows come first, and go into an index in memory that the left rows then stream past. If they
 * outgrow it, both sides are sorted by key and merged; or, with no keys, the right rows go to a spool. */

enum {
    RF_PORT_LEFT_ONLY = RF_PORT_EXTRA,
    RF_PORT_RIGHT_ONLY
};

typedef struct RfPairingIndex RfPairingIndex;

typedef struct {
    RfOperator op;
    RfPairingRule rule;
    GArray *keys[RF_N_SIDES]; /* of RfKeyPart */
    GArray *added;            /* of RfKeyPart: the right columns that follow the left ones */

    RfPacking *packings[RF_N_SIDES];
    gboolean wants_right_only;
    RfBuffer no_partner; /* a packed right row of empty cells */
    guint64 n_rows[RF_N_SIDES];

    RfPairingIndex *index;
    gboolean index_recalled; /* it has had all the right rows from the start */
    RfSorter *by_key;
    RfSorter *results; /* of the merge */
    RfCursor *cursor;  /* over the results */
    RfSpool *product;

    /* For inspection. */
    _Atomic guint64 n_left_rows, n_matched;
    RfNearMisses *near_misses; /* may be NULL */
} RfPairing;

extern const RfOperatorClass rf_pairing_class;

/* For RF_PICK_AGREED, a packed right row is followed by a digest of the values of its added columns. */
#define RF_DIGEST_BYTES 16

static inline gboolean rf_partners_agree(RfText a, RfText b)
{
    return memcmp(a.bytes + a.length - RF_DIGEST_BYTES, b.bytes + b.length - RF_DIGEST_BYTES,
                  RF_DIGEST_BYTES) == 0;
}

/* The message has the keys between these. */
#define RF_DISAGREEMENT_START "Several rows of the lookup table match"
#define RF_DISAGREEMENT_END \
    ", and they disagree. Set “If several rows match” (on_duplicate) to use the first or the last"

/* Counts left rows as RF_MEASURE_REPEATED_KEYS; `left` (may be NULL) has one of them at `row`. */
void rf_pairing_measure_repeats(RfPairing *self, RfTask *task, guint64 count, RfBatch *left, guint row);

/* ---- pairing-output.c ---- */

/* Rows of a left batch, in order, each with a packed right row, or NULL for none, or `rf_disagreement`. */
typedef struct {
    guint capacity;
    guint count;
    gsize bytes; /* roughly, of the rows that they make */
    guint32 *rows;
    const char **partners;
} RfPairs;

extern const char rf_disagreement[];

RfPairs rf_pairs_new(guint capacity);
void rf_pairs_clear(RfPairs *pairs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfPairs, rf_pairs_clear)

static inline void rf_pairs_add(RfPairs *pairs, guint32 row, const char *partner)
{
    pairs->rows[pairs->count] = row;
    pairs->partners[pairs->count++] = partner;
}

/* A long row that is repeated costs nothing here, but does in the step that writes or keeps it. */
static inline gboolean rf_pairs_are_full(const RfPairs *pairs)
{
    return pairs->count == pairs->capacity || pairs->bytes > (gsize)4 << 20;
}

guint rf_pairing_batch_rows(const RfPairing *self);
/* About the size of the batch's longest row. */
gsize rf_pairing_row_bytes(const RfPairing *self, RfBatch *left);
/* Both send rows to the ports that have them. `owner` is the shared struct that the packed rows are in. The
 * first empties `pairs`. */
gboolean rf_pairing_emit(RfPairing *self, RfTask *task, RfBatch *left, RfPairs *pairs, gpointer owner,
                         GError **error);
void rf_pairing_emit_right_only(RfPairing *self, RfTask *task, const char **rows, guint count,
                                gpointer owner);

/* ---- pairing-index.c ---- */

RfPairingIndex *rf_pairing_index_new(RfAccount *account);
void rf_pairing_index_free(RfPairingIndex *index);
/* Readies an index that is full for another join, and gives its reservation back. */
void rf_pairing_index_reset(RfPairingIndex *index);
/* In turn. FALSE, with nothing added, if the budget has no room. */
gboolean rf_pairing_index_add(RfPairing *self, RfBatch *right, const RfColumn *keys, const guint64 *hashes,
                              const RfColumn *packed);
/* Gives all its rows to `by_key` or `product`, whichever there is. */
gboolean rf_pairing_index_hand_over(RfPairing *self, guint worker, GError **error);
gboolean rf_pairing_index_push(RfPairing *self, RfTask *task, RfBatch *left, GError **error);
void rf_pairing_index_find_near_misses(RfPairing *self, RfTask *task);
RfProduce rf_pairing_index_produce(RfPairing *self, RfTask *task);

/* ---- pairing-memo.c ---- */

/* An edit before a join changes only its left rows, so previews keep the index with the right ones. */

/* The index that was left for these rows, if it is the one that `self` would build; or NULL. */
RfPairingIndex *rf_pairing_recall_index(RfPairing *self);
/* Takes the index from `self`, and keeps it if there is a place. */
void rf_pairing_leave_index(RfPairing *self);

/* ---- pairing-merge.c ---- */

/* `key` is NULL for a row with an empty key. */
gboolean rf_pairing_merge_add_right(RfPairing *self, guint worker, const RfText *key, guint64 position,
                                    RfText row, GError **error);
gboolean rf_pairing_merge_push(RfPairing *self, RfTask *task, RfBatch *left, GError **error);
gboolean rf_pairing_merge_finish(RfPairing *self, RfTask *task, GError **error);
RfProduce rf_pairing_merge_produce(RfPairing *self, RfTask *task, GError **error);

/* ---- pairing-product.c ---- */

gboolean rf_pairing_product_push(RfPairing *self, RfTask *task, RfBatch *left, GError **error);
RfProduce rf_pairing_product_produce(RfPairing *self, RfTask *task, GError **error);
