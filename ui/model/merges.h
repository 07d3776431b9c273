#pragma once

#include "jobs/value-groups.h"
#include "model/background.h"
#include "model/offers.h"

/* Which of a column's values the user wants merged, and into what. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfValueGroups *groups;
    char *column;
    guint8 *ticked;    /* by value */
    GHashTable *typed; /* index to a target other than the suggested one */
} RfMerges;

/* An RfWork for an RfTablePart. Merges by spelling may be wrong, so they start without a tick. */
gpointer rf_merges_find(gpointer part, GCancellable *cancellable, GError **error);

static inline const RfGroupedValue *rf_merges_value(const RfMerges *self, guint index)
{
    return &g_array_index(self->groups->values, RfGroupedValue, index);
}

/* In the background, gives a GArray with the indexes of the values that have `text` in them, in any case. */
void rf_merges_search(const RfMerges *self, const char *text, GCancellable **slot, RfWorkDone done,
                      gpointer owner);

/* The value itself unless another was suggested or typed. */
const char *rf_merges_target(const RfMerges *self, guint index);
/* Ticks it too, or not if that is the value itself. What was to be merged into the value follows it. */
void rf_merges_set_target(RfMerges *self, guint index, const char *target);
/* Sets the tick of every value that has a target. */
void rf_merges_tick_all(RfMerges *self, gboolean ticked);
/* With an empty list if nothing would change. */
RfOffer *rf_merges_to_offer(const RfMerges *self);
char *rf_word_merges(const RfMerges *self, guint *n_changed);
