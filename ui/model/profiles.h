#pragma once

#include "jobs/column-profile.h"

#include <gio/gio.h>

/* The profiles of a table's columns, each worked out in the background when it is first asked for.
 *
 * Signal "arrived" (guint column). */
#define RF_TYPE_PROFILES (rf_profiles_get_type())
G_DECLARE_FINAL_TYPE(RfProfiles, rf_profiles, RF, PROFILES, GObject)

/* `table` may be NULL. */
void rf_profiles_set_table(RfProfiles *self, RfTable *table);
/* NULL until it has arrived. */
RfColumnProfile *rf_profiles_get(RfProfiles *self, guint column);
/* Drops the requests that are still waiting, for columns that may have left the view. */
void rf_profiles_drop_requests(RfProfiles *self);

/* Some of a column's cells, as a chart shows them. */
typedef enum {
    RF_SHARE_NONE,
    RF_SHARE_VALID,
    RF_SHARE_MISMATCHED,
    RF_SHARE_EMPTY,
    RF_SHARE_BAR, /* the first; the others follow */
} RfShare;

/* One past its last bar. */
RfShare rf_share_end(const RfColumnProfile *profile);
/* The nearest share after `share` (1) or before it (-1) that has any cells, or else `share`. */
RfShare rf_share_beside(const RfColumnProfile *profile, RfShare share, int direction);
guint64 rf_share_count(const RfColumnProfile *profile, RfShare share);
/* NULL unless the share is a bar. */
const RfBar *rf_share_bar(const RfColumnProfile *profile, RfShare share);
/* "10 to under 20: 31 rows (4%)" */
char *rf_word_share(const RfColumnProfile *profile, RfShare share);
/* "90 valid · 2 mismatched · 8 empty" */
char *rf_word_quality(const RfColumnProfile *profile);
/* A few lines. */
char *rf_word_statistics(const RfColumnProfile *profile);
