#pragma once

#include "algorithms/sorter.h"
#include "table/number.h"

/* Random samples. Each row has a priority that depends on the seed and its position alone, and a sample is
 * the rows of the lowest priorities, so neither workers nor memory can change it. */
typedef struct {
    guint64 start;
    guint64 numerator; /* of the fraction */
    unsigned __int128 denominator;
} RfDraw;

/* `fraction` is from 0 to 1. */
RfDraw rf_draw_new(guint64 seed, RfNumber fraction);

#define RF_DRAW_STRIDE G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)
#define RF_DRAW_FIRST_MIX G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9)
#define RF_DRAW_SECOND_MIX G_GUINT64_CONSTANT(0x94d049bb133111eb)

/* SplitMix64. Each of its steps can be undone, so no two positions have the same priority. */
static inline guint64 rf_draw_priority(const RfDraw *draw, guint64 position)
{
    guint64 bits = draw->start + (position + 1) * RF_DRAW_STRIDE;
    bits = (bits ^ bits >> 30) * RF_DRAW_FIRST_MIX;
    bits = (bits ^ bits >> 27) * RF_DRAW_SECOND_MIX;
    return bits ^ bits >> 31;
}

/* The fraction of `n_rows`, rounded down exactly. */
guint64 rf_draw_share(const RfDraw *draw, guint64 n_rows);

/* Priorities below a bound are in the sample. It is wider than they are so that it can admit them all. */
typedef unsigned __int128 RfBound;
#define RF_NO_BOUND ((RfBound)1 << 64)

/* Admits each row with the fraction as its chance. */
RfBound rf_draw_chance_bound(const RfDraw *draw);
/* Admits exactly the share of the first `n_rows` positions. */
RfBound rf_draw_exact_bound(const RfDraw *draw, guint64 n_rows);
/* Above the exact bound of any input of more than `n_rows` rows, but for a chance of e^-100. */
RfBound rf_draw_safe_bound(const RfDraw *draw, guint64 n_rows);
/* For when that chance has come. Returns FALSE. */
gboolean rf_draw_fail_uneven(GError **error);

/* To sample class by class, add the class of each of `rows` (NULL: the first `count`) to a sorter. A row's
 * position is `first` plus its index in `keys`. */
gboolean rf_draw_add_classes(const RfDraw *draw, RfSorter *classes, guint worker, const RfColumn *keys,
                             guint64 first, const guint32 *rows, guint count, GError **error);
/* Stands for `count` rows of a class that are known not to be drawn. */
gboolean rf_draw_add_hopeless(RfSorter *classes, RfText key, guint64 count, GError **error);

typedef enum {
    RF_SHARES_EQUAL,
    RF_SHARES_PROPORTIONAL,
} RfShares;

typedef struct {
    guint64 n_classes;
    guint64 n_dropped; /* with no row in the sample */
    guint64 n_short;   /* with some, but fewer than their equal share */
    RfBuffer first;    /* the key of the first that is either; the caller clears it */
} RfClassTally;

/* Closes `classes`, and gives `chosen` a record for each row of the sample, with its position as sequence. */
gboolean rf_draw_from_classes(const RfDraw *draw, RfShares shares, RfSorter *classes, RfAccount *account,
                              RfSorter *chosen, RfClassTally *tally, GError **error);
