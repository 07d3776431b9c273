#pragma once

#include "jobs/preview.h"
#include "model/graph.h"
#include "model/profiles.h"

/* The steps that fit what was clicked in a table. */

typedef enum {
    RF_SPOT_HEADER,
    RF_SPOT_TYPE,
    RF_SPOT_SHARE,
    RF_SPOT_CELL,
} RfSpotKind;

typedef struct {
    RfSpotKind kind;
    RfTable *table;
    guint column;
    guint64 row;                    /* of a cell */
    RfShare share;                  /* of `profile` */
    const RfColumnProfile *profile; /* NULL if it is not known yet */
} RfSpot;

typedef enum {
    /* About some rows. The argument is a formula, or the value to replace. */
    RF_OFFER_KEEP,
    RF_OFFER_REMOVE,
    RF_OFFER_REPLACE,
    /* About the column. */
    RF_OFFER_RENAME,
    RF_OFFER_FILL_WITH,
    RF_OFFER_FILL_DOWN,
    RF_OFFER_SPLIT,
    RF_OFFER_SORT,
    RF_OFFER_SORT_DOWN,
    RF_OFFER_GROUP,
    RF_OFFER_DROP,
    RF_OFFER_MERGE,
    RF_OFFER_CONVERT, /* the argument is the type's name */
} RfOfferKind;

/* Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfOfferKind kind;
    const char *label;
    char *column;
    char *argument;
    char *typed;     /* what the user fills in; NULL if the offer asks for nothing */
    GPtrArray *list; /* of texts: a split's new columns, or each value to merge followed by its target */
    RfTable *table;  /* that a split is fitted to */
} RfOffer;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfOffer, rf_unref)

RfOffer *rf_offer_new(RfOfferKind kind, const char *label, const char *column, const char *argument);
void rf_offer_set_typed(RfOffer *offer, const char *text);
/* FALSE while it waits for a value that would change anything. */
gboolean rf_offer_is_ready(const RfOffer *offer);
/* Of RfOffer. */
GPtrArray *rf_offers_at(const RfSpot *spot);
char *rf_word_spot(const RfSpot *spot);

/* Puts the offer's step after `place.from`, as one edit: before `place.to` or, without that, before all that
 * follows the port. A source that can declare its types is changed instead of being followed by a conversion.
 * Returns the step that has the result. `known` is as for rf_follow_renaming(). */
RfStep *rf_offer_take(const RfOffer *offer, RfFlow *flow, RfPlace place, const RfPreview *known,
                      GError **error);
